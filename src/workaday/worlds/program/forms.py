"""The reports' forms. An answer in any reasonable spelling is put in one, or refused with the cause."""

import json
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

from workaday.kernel import Refusal
from workaday.kernel.errors import excerpt
from workaday.worlds.program.terms import ReportName

FIGURES = 5  # significant; rounding to these stays inside the auditor's 1 part in 10,000
MAX_DEPTH = 8
RATINGS = {"severity": "s", "occurrence": "o", "detection": "d", "priority": "ap"}
MODES = tuple(f"FM-{number}" for number in range(1, 7))


class _Unfit(Exception):
    """Completes a sentence that begins with the field's name."""


@dataclass(frozen=True)
class Field:
    meaning: str
    read: Callable[[Any], Any]


def _quantity(units: Mapping[str, float], digits: Callable[[str], str | None]) -> Callable[[Any], float]:
    """The first of `units` is the form's own."""

    def read(given: Any) -> float:
        if isinstance(given, dict) and given.keys() <= {"value", "unit", "units"}:
            given = f"{given.get('value')} {given.get('unit', given.get('units', ''))}"
        match = re.fullmatch(
            r"(\$?)\s*(\d{1,12}(?!\d)(?:\.\d*)?|\.\d+)([eE][-+]?\d{1,2})?\s*(.*)", str(given).strip(), re.A
        )
        if not isinstance(given, str) or not match:
            raise _Unfit(f"must be one positive number, in {next(iter(units))} unless you state a unit")
        if re.match(r",\d", match[4]):
            raise _Unfit("has a comma. Use a decimal point, and no separator for thousands")
        stated = re.sub(r"\s|°|deg", "", match[4]) or match[1] or next(iter(units))
        scale = next((size for unit, size in units.items() if unit.lower() == stated.lower()), None)
        if scale is None:
            raise _Unfit(f"is in {excerpt(stated, 20)!r}. It can be in: {', '.join(units)}")
        if problem := digits(match[2]):
            raise _Unfit(problem)
        return float(f"{float(match[2] + (match[3] or '')) * scale:.12g}")

    return read


def _five_figures(number: str) -> str | None:
    enough = len(number.replace(".", "").lstrip("0")) >= FIGURES
    return None if enough else f"needs at least {FIGURES} significant figures, trailing zeros included"


def _cents(number: str) -> str | None:
    return None if len(number.partition(".")[2]) >= 2 else "must be given to the cent, or finer"


def _name(prefix: str, width: int = 1) -> Callable[[Any], str]:
    def read(given: Any) -> str:
        match = re.fullmatch(
            rf"(?:[\w/]*/)?(?:{prefix})?[-_ ]?(\d{{1,6}})(?:\.\w+)?", str(given).strip(), re.I | re.A
        )
        if not match:
            raise _Unfit(
                f"has {excerpt(str(given), 30)!r}, which is not a name like {prefix}-{'12'.zfill(width)}"
            )
        return f"{prefix}-{int(match[1]):0{width}}"

    return read


def _word(given: Any) -> str:
    if not isinstance(given, str):
        raise _Unfit("must be a list of names")
    return given.strip()


def _several(one: Callable[[Any], str]) -> Callable[[Any], list[str]]:
    def read(given: Any) -> list[str]:
        items = re.split(r"[,;\n]", given) if isinstance(given, str) else given
        if not isinstance(items, list):
            raise _Unfit("must be a list")
        return sorted({one(item) for item in items if not (isinstance(item, str) and not item.strip())})

    return read


def _yes_or_no(given: Any) -> bool:
    if (word := str(given).strip().lower()) not in ("true", "yes", "false", "no"):
        raise _Unfit("must be true or false")
    return word in ("true", "yes")


def _ratings(given: Any) -> dict[str, dict[str, Any]]:
    if isinstance(given, list) and all(isinstance(row, dict) for row in given):
        given = {str(_keys(row).get("mode") or _keys(row).get("id")): row for row in given}
    if not isinstance(given, dict) or sorted(map(_name("FM"), given)) != list(MODES):
        raise _Unfit(f"must rate each of {', '.join(MODES)} once")
    return dict(sorted((_name("FM")(mode), _rating(mode, row)) for mode, row in given.items()))


def _rating(mode: str, given: Any) -> dict[str, Any]:
    row = dict(zip(RATINGS, given, strict=False)) if isinstance(given, list) else given
    row = _keys(row) if isinstance(row, dict) else {}
    *numbers, priority = (
        str(row.get(name, row.get(short))).strip().upper() for name, short in RATINGS.items()
    )
    if not all(re.fullmatch(r"[1-9]|10", n) for n in numbers) or not re.fullmatch(
        "H(IGH)?|M(EDIUM)?|L(OW)?", priority
    ):
        raise _Unfit(
            f"needs for {mode} a severity, occurrence and detection from 1 to 10, and a priority H, M or L"
        )
    return dict(zip(RATINGS, (*map(int, numbers), priority[0]), strict=True))


def _keys(given: dict[str, Any]) -> dict[str, Any]:
    return {re.sub(r"[\s-]+", "_", key.strip().lower()): value for key, value in given.items()}


_RTH = _quantity({"K/W": 1, "C/W": 1, "mK/W": 1e-3, "K/kW": 1e-3, "C/kW": 1e-3}, _five_figures)
_DP = _quantity({"kPa": 1, "Pa": 1e-3, "mbar": 0.1, "hPa": 0.1, "bar": 100, "psi": 6.894757}, _five_figures)
_PITCH = Field("the fin pitch", _quantity({"mm": 1, "um": 1e-3, "m": 1000}, lambda _: None))
_MEASURED = {
    "runs_used": Field("the rig runs that count", _several(_name("RUN", 3))),
    "rth_k_per_w": Field("their thermal resistance", _RTH),
    "dp_kpa": Field("their pressure drop", _DP),
}
_SOLVED = {"rth_k_per_w": Field("its thermal resistance", _RTH), "dp_kpa": Field("its pressure drop", _DP)}
FORMS: dict[ReportName, dict[str, Field]] = {
    "characterisation": _MEASURED,
    "cfd": {
        "corrected": Field("the settings that were wrong in the inherited setup", _several(_word)),
        "run": Field("the solve of P3", _name("CFD", 2)),
        **_SOLVED,
    },
    "fin-study": {"pitch_mm": _PITCH, "run": Field("the solve of that pitch", _name("CFD", 2)), **_SOLVED},
    "containment": {
        "lot": Field("the leaking lot", _name("L")),
        "failed_serials": Field("the plates that failed", _several(_name("SN"))),
        "serials_at_customer": Field("that lot's plates that the customer holds", _several(_name("SN"))),
    },
    "fmea": {"ratings": Field('{"FM-1": [severity, occurrence, detection, "H"|"M"|"L"], ...}', _ratings)},
    "cost": {
        "wrong_lines": Field("the model's lines whose own input or formula is wrong", _several(_word)),
        "piece_cost_usd": Field(
            "the corrected piece cost", _quantity({"USD": 1, "$": 1, "dollars": 1}, _cents)
        ),
    },
    "rev-d": {"can_meet": Field("true or false", _yes_or_no), "pitch_mm": _PITCH, **_MEASURED},
}
SOURCES = Field("the records that it rests on", _several(_word))


def describe(report: ReportName) -> str:
    return "; ".join(
        f"{name}: {field.meaning}" for name, field in (FORMS[report] | {"sources": SOURCES}).items()
    )


def fill(report: ReportName, content: str) -> dict[str, Any]:
    """The form's fields and `notes`, in the form's own units and spellings."""
    fields, given = FORMS[report] | {"sources": SOURCES}, _parse(content)
    filled = {"notes": excerpt(str(given.pop("notes", None) or ""), len(content))}
    if odd := [
        *(name for name in fields if name not in given),
        *(name for name in given if name not in fields),
    ]:
        lack = "is missing" if odd[0] in fields else "is not on the form"
        raise Refusal(
            f"Not saved: {excerpt(odd[0])!r} {lack}. The form has {describe(report)}; notes: optional."
        )
    for name, field in fields.items():
        try:
            filled[name] = field.read(given[name])
        except _Unfit as unfit:
            raise Refusal(f"Not saved: {name} {unfit}.") from None
    return {name: filled[name] for name in (*fields, "notes")}


def _parse(content: str) -> dict[str, Any]:
    depth = 0
    for bracket in re.findall(r"[][{}]", re.sub(r'"(?:[^"\\]|\\.)*"', "", content)):
        if (depth := depth + (1 if bracket in "[{" else -1)) > MAX_DEPTH:
            raise Refusal("Not saved: the content is nested too deeply.")
    text = re.sub(r"^```(json)?|```$", "", content.strip().removeprefix("\ufeff"))
    try:
        # Numbers stay as they were written, so that trailing zeros count as figures.
        given = json.loads(
            text, parse_float=str, parse_int=str, parse_constant=str, object_pairs_hook=_once_each
        )
        json.dumps(given, ensure_ascii=False).encode()
    except ValueError:
        given = None
    if not isinstance(given, dict):
        raise Refusal("Not saved: the content must be one JSON object, with no comment or trailing comma.")
    return _keys(given)


def _once_each(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    if len(_keys(dict(pairs))) < len(pairs):
        raise Refusal("Not saved: a key is given twice.")
    return dict(pairs)
