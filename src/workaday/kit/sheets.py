"""The header and the rows of a sheet, as people type one or save it from a spreadsheet."""

import csv
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass

from workaday.kernel import Refusal
from workaday.kernel.errors import excerpt

MAX_CHARACTERS = 20_000
MAX_ROWS = 200
HEADER_LINES = 4  # a heading may be wrapped inside its cell
SEPARATORS = ",;\t|"
# "#12" and a lone "#" begin rows and headers. A line with no letter or digit is empty, or a rule.
SKIPPED = re.compile(r"\s*(?://|#(?!\d| *[,;\t|])|(?:```|~~~)\w*\s*$)|[-\s,;|:=+_\"]*$", re.A)

# The column that a heading stands for, and its rank: of two headings for one column, the lower is read.
Naming = Callable[[str], tuple[str, int] | None]


@dataclass(frozen=True)
class Row:
    line: int
    text: str  # as written, with its quotes and spaces
    separator: str
    cells: Sequence[str]
    headings: Sequence[str]
    columns: Mapping[str, int]

    def cell(self, position: int) -> str:
        return self.cells[position] if position < len(self.cells) else ""

    def __getitem__(self, column: str) -> str:
        return self.cell(self.columns[column])

    def refusal(self, problem: str) -> Refusal:
        return Refusal(f'Line {self.line}, "{excerpt(self.text)}": {problem}')


def words(text: str) -> list[str]:
    """ASCII only, because what counts as a letter elsewhere changes with Python's version."""
    return [word.lower() for word in re.findall(r"[A-Za-z]+", text)]


def read_sheet(text: str, wanted: Sequence[str], naming: Naming) -> list[Row]:
    """The rows below the first line that names every wanted column. A later header replaces that one."""
    if len(text) > MAX_CHARACTERS:
        raise Refusal(f"The sheet has {len(text):,} characters. Shorten it to {MAX_CHARACTERS:,} or fewer.")
    text = text.encode(errors="replace").decode().replace("\ufeff", "")
    lines = re.split(r"\r\n|\r|\n" if re.search(r"[\r\n]", text.strip()) else r"(?:\\r)?\\n|\r\n|\r|\n", text)
    start, separator = _find_header(lines, wanted, naming)
    if separator == "|" and lines[start].lstrip().startswith("|"):  # Markdown's outer bars are optional
        lines = [line.strip().removeprefix("|") for line in lines]
    rows: list[Row] = []
    headings: Sequence[str] = ()
    columns: Mapping[str, int] = {}
    for line, written, cells in _records(lines, start, separator):
        row = Row(line, written, separator, cells, headings, columns)
        if not headings or not _missing(cells, wanted, naming):
            headings, columns = cells, {column: _position(row, column, naming) for column in wanted}
        elif len(rows) == MAX_ROWS:
            raise row.refusal(f"the sheet has more than {MAX_ROWS} rows. Merge some, or leave them out.")
        else:
            rows.append(row)
    return rows


def _find_header(lines: Sequence[str], wanted: Sequence[str], naming: Naming) -> tuple[int, str]:
    declared = re.match(r'"?sep=([!#-/:-@^~])', lines[0], re.A | re.I)
    separators = SEPARATORS + (declared[1] if declared else "")
    nearest, lacks = next((at for at, line in enumerate(lines) if line.strip()), 0), list(wanted)
    # A comment may list the columns, so it is the header only if no other line is.
    for at in sorted(range(len(lines)), key=lambda at: bool(SKIPPED.match(lines[at]))):
        for separator in filter(lines[at].__contains__, separators):
            missing = _missing(_record(lines, at, at + HEADER_LINES, separator)[0], wanted, naming)
            if not missing:
                return at, separator
            if len(missing) < len(lacks):
                nearest, lacks = at, missing
    raise Refusal(
        f'Line {nearest + 1}, "{excerpt(lines[nearest])}": there is no column for {" or ".join(lacks)}. '
        f"Begin the sheet with the header {','.join(wanted)}."
    )


def _missing(cells: Sequence[str], wanted: Sequence[str], naming: Naming) -> list[str]:
    named = {name[0] for name in map(naming, set(cells)) if name}
    return [column for column in wanted if column not in named]


def _position(header: Row, column: str, naming: Naming) -> int:
    names = enumerate(map(naming, header.cells))
    (rank, first), *others = sorted((name[1], at) for at, name in names if name and name[0] == column)
    if others and others[0][0] == rank:
        both = '" and "'.join(excerpt(header.cells[at]) for at in (first, others[0][1]))
        raise header.refusal(f'"{both}" could each be the column {column}. Give that name to one column.')
    return first


def _records(lines: Sequence[str], start: int, separator: str) -> Iterator[tuple[int, str, list[str]]]:
    lines = [*lines, ""]  # so that a quote left open on the last line also runs on
    at = start
    while at < len(lines):
        if at > start and SKIPPED.match(lines[at]):
            at += 1
            continue
        cells, used = _record(lines, at, len(lines), separator)
        # A stray quote would swallow the rows below it.
        if used > 1 and not _record(lines, at, at + used, separator, strict=True)[0]:
            raise Refusal(
                f'Line {at + 1}, "{excerpt(lines[at])}": a quotation mark is left open. '
                "Close it at the end of its cell, or remove it."
            )
        yield at + 1, "\n".join(lines[at : at + used]), cells
        at += used


def _record(
    lines: Sequence[str], start: int, stop: int, separator: str, strict: bool = False
) -> tuple[list[str], int]:
    """The cells of the record that begins at `start`, none if it is malformed, and how many lines it took."""
    reader = csv.reader(
        (lines[at] + "\n" for at in range(start, min(stop, len(lines)))),
        delimiter=separator,
        escapechar="\\" if separator == "|" else None,
        skipinitialspace=True,
        strict=strict,
    )
    try:
        cells = next(reader, [])
    except csv.Error:
        cells = []
    return [" ".join(cell.split()).strip("*` ") for cell in cells], reader.line_num
