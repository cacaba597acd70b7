"""Tables kept as CSV text, and simple queries on them."""

import csv
import io
import math
import operator
import re
from collections.abc import Callable, Iterable, Sequence
from typing import Any

from workaday.kernel import Refusal
from workaday.kernel.errors import excerpt

Row = dict[str, str]

PAGE_ROWS = 150
COMPARISONS: dict[str, Callable[[Any, Any], bool]] = {
    "=": operator.eq,
    "==": operator.eq,
    "!=": operator.ne,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}
AGGREGATES: dict[str, Callable[[Sequence[float]], float]] = {
    "mean": lambda values: math.fsum(values) / len(values),
    "avg": lambda values: math.fsum(values) / len(values),
    "sum": math.fsum,
    "min": min,
    "max": max,
}


def to_csv(columns: str, rows: Iterable[Iterable[object]]) -> str:
    """`columns` is the header line."""
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows(rows)
    return f"{columns}\n{text.getvalue()}"


def read_csv(text: str) -> list[Row]:
    return list(csv.DictReader(io.StringIO(text)))


def query(text: str, where: str, columns: str, group_by: str, skip: int) -> str:
    try:
        header, *cells = filter(None, csv.reader(io.StringIO(re.sub("[\0\r]", "", text))))
    except (csv.Error, ValueError):
        raise Refusal("That is not a table.") from None
    rows = [dict(zip(header, [*row, *[""] * len(header)], strict=False)) for row in cells]
    for condition in filter(str.strip, re.split(r"(?i) and ", " ".join(where.split()))):
        rows = list(filter(_test(condition, header), rows))
    wanted = (
        list(dict.fromkeys(n.strip().lower() for n in columns.split(",") if n.strip() not in ("", "*")))
        or header
    )
    keys = list(dict.fromkeys(_column(name, header) for name in group_by.split(",") if name.strip()))
    if keys or any("(" in name for name in wanted):
        groups: dict[tuple[str, ...], list[Row]] = {}
        for row in rows:
            groups.setdefault(tuple(row[key] for key in keys), []).append(row)
        sums = [name for name in wanted if "(" in name] or ["count(*)"]
        wanted = [*keys, *sums]
        found = [[*key, *(_aggregate(name, group, header) for name in sums)] for key, group in groups.items()]
    else:
        wanted = [_column(name, header) for name in wanted]
        found = [[row[name] for name in wanted] for row in rows]
    page = found[skip : skip + PAGE_ROWS]
    more = f"; skip={skip + PAGE_ROWS} gives more" if skip + PAGE_ROWS < len(found) else ""
    return f"{to_csv(','.join(wanted), page)}({len(page)} of {len(found)} rows{more})"


def _column(name: str, header: Sequence[str]) -> str:
    for column in header:
        if column.lower() == name.strip().lower():
            return column
    raise Refusal(
        f"There is no column {excerpt(name.strip())!r}. There are: {excerpt(', '.join(header), 400)}."
    )


def _number(text: str) -> float | None:
    return (
        float(text)
        if re.fullmatch(r"[-+]?(\d{1,30}(\.\d*)?|\.\d+)([eE][-+]?\d{1,2})?", text, re.ASCII)
        else None
    )


def _test(condition: str, header: Sequence[str]) -> Callable[[Row], bool]:
    match = re.fullmatch(r"(?is)\s*(\w+)\s*(<=|>=|!=|==|=|<|>|~|\sin\b)\s*(.*)", condition)
    if not match or re.search(r"(?i)\sor\s+\w+\s*[=<>~]", condition):
        raise Refusal(
            f"{excerpt(condition)!r} is not a condition. Write COLUMN, then one of = != < <= > >= ~ in, "
            "then a value, and join conditions with `and`. For `or`, use: COLUMN in a,b."
        )
    column, sign = _column(match[1], header), match[2].strip().lower()
    parts = match[3].strip().strip("()[]").split(",") if sign == "in" else [match[3]]
    values = [part.strip().strip("'\"").lower() for part in parts]
    compare = COMPARISONS.get(sign, COMPARISONS["="])

    def holds(cell: str, value: str) -> bool:
        if sign == "~":
            return value in cell
        numbers = _number(cell), _number(value)
        return bool(compare(cell, value) if None in numbers else compare(*numbers))

    return lambda row: any(holds(row[column].lower(), value) for value in values)


def _aggregate(name: str, rows: Sequence[Row], header: Sequence[str]) -> str:
    match = re.fullmatch(r"(\w+)\s*\((.*)\)", name.lower())
    if match and match[1] == "count":
        return str(len(rows))
    if not match or match[1] not in AGGREGATES:
        raise Refusal(f"{excerpt(name)!r} is not one of count(*), {'(COLUMN), '.join(AGGREGATES)}(COLUMN).")
    column = _column(match[2], header)
    values = [value for row in rows if (value := _number(row[column])) is not None]
    if len(values) < len(rows):
        raise Refusal(f"The column {column} does not hold only numbers.")
    return f"{AGGREGATES[match[1]](values):.10g}"
