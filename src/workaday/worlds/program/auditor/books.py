"""The answers, worked out from the records by the supplier's own procedures."""

from functools import cached_property
from math import fsum, inf, isclose
from typing import Any, NamedTuple

from workaday.kit.calculator import evaluate
from workaday.kit.tables import Row, read_csv
from workaday.worlds.program.costing import CONVERSIONS, FORMULAS
from workaday.worlds.program.evidence import Dossier
from workaday.worlds.program.ratings import action_priority, occurrence
from workaday.worlds.program.terms import (
    COST_FILE,
    DAY_MINUTES,
    SETUP_FILE,
    read_settings,
    result_file,
)

DUTY = ("coolant", "inlet_c", "flow_lpm", "power_w")
MBAR_L_PER_S = {"mbar L/s": 1, "Pa m3/s": 10}


class Measured(NamedTuple):
    runs: list[str]
    rth_k_per_w: float
    dp_kpa: float


class Solved(NamedTuple):
    pitch_mm: float
    rth_k_per_w: float
    dp_kpa: float


def _mean(values: list[float]) -> float:
    return fsum(values) / len(values)


def _same(one: str, other: str) -> bool:
    return one == other or (one[0].isdigit() and other[0].isdigit() and isclose(float(one), float(other)))


def books(dossier: Dossier) -> "Books":
    """One for all the checks of a grading."""
    found: Books = vars(dossier).setdefault("books", Books(dossier))
    return found


class Books:
    def __init__(self, dossier: Dossier) -> None:
        self._tables = dossier.tables
        self._amendments = dossier.amendments
        self._released_at = dossier.released_at
        self._files = dossier.files
        self._rows: dict[str, list[Row]] = {}
        self._reduced: dict[str, Measured | None] = {}

    def rows(self, table: str, **equal: str) -> list[Row]:
        if table not in self._rows:
            self._rows[table] = read_csv(self._tables[table])
            for amendment in (amendment for amendment in self._amendments if amendment.table == table):
                self.rows(table, **amendment.row)[0][amendment.column] = amendment.value
        return [row for row in self._rows[table] if equal.items() <= row.items()]

    def due_at(self, milestone: str) -> int:
        """The last minute of its day."""
        return (int(self.rows("milestones", milestone=milestone)[0]["day"]) + 1) * DAY_MINUTES - 1

    @cached_property
    def rev_d(self) -> Row:
        return self.rows("requirements", revision="D")[0]

    @cached_property
    def p3_pitch_mm(self) -> float:
        return float(self.rows("plates", plate="P3")[0]["pitch_mm"])

    def measured(self, pitch_mm: float, at: float = inf) -> Measured | None:
        """From this pitch's runs that were out by then, stand, were at the duty and balance, if any do."""
        good = []
        for run in self.rows("rig_runs", **{name: self.rev_d[name] for name in DUTY}):
            stands = self._released_at[run["file"]] <= at and run.get("status") != "withdrawn"
            if stands and float(run["pitch_mm"]) == pitch_mm:
                if run["run"] not in self._reduced:
                    self._reduced[run["run"]] = self._reduce(run)
                good += [found] if (found := self._reduced[run["run"]]) else []
        if not good:
            return None
        rth, dp = _mean([run.rth_k_per_w for run in good]), _mean([run.dp_kpa for run in good])
        return Measured([run.runs[0] for run in good], rth, dp)

    def _reduce(self, run: Row) -> Measured | None:
        method = self.rows("methods")[-1]
        steady = [
            r for r in read_csv(self._files[run["file"]]) if int(r["time_s"]) >= int(method["steady_from_s"])
        ]
        mean = {channel: _mean([float(row[channel]) for row in steady]) for channel in steady[0]}
        calibrated = max(row["date"] for row in self.rows("calibrations") if row["date"] <= run["date"])
        for row in self.rows("calibrations", date=calibrated):
            mean[row["channel"]] += float(row["add_k"])
        [coolant] = self.rows("coolants", coolant=run["coolant"], celsius=run["inlet_c"])
        capacity = float(coolant["density_kg_m3"]) * float(coolant["cp_j_kgk"]) * mean["flow_lpm"] / 60_000
        balance = capacity * (mean["t_out_c"] - mean["t_in_c"]) / mean["power_w"] - 1
        if abs(balance) * 100 > float(method["balance_pct"]):
            return None
        return Measured([run["run"]], (mean["t_base_c"] - mean["t_in_c"]) / mean["power_w"], mean["dp_kpa"])

    def wrong_settings(self, settings: dict[str, str]) -> list[str]:
        right = self.rev_d | self.rows("plates", plate="P3")[0]
        return sorted(n for n in self.legacy_setup if not _same(settings[n], right[n]))

    @cached_property
    def legacy_setup(self) -> dict[str, str]:
        return read_settings(self._files[SETUP_FILE])

    def solved(self, run: str) -> Solved | None:
        """None unless the solver released this run whole, and it had the right setup."""
        result = read_settings(self._files.get(result_file(run), ""))
        if result.get("status") != "converged" or self.wrong_settings(result):
            return None
        return Solved(*(float(result[name]) for name in Solved._fields))

    def best_pitch_mm(self, runs: list[str], at: float) -> float | None:
        """The pitch that these solves showed by then to be the finest within rev D's pressure drop."""
        limit = float(self.rev_d["dp_max_kpa"])
        runs = [run for run in runs if self._released_at.get(result_file(run), inf) <= at]
        within = {found.pitch_mm: found.dp_kpa <= limit for run in runs if (found := self.solved(run))}
        pitches = sorted(float(row["pitch_mm"]) for row in self.rows("cutters"))
        for finer, pitch in zip([None, *pitches], pitches, strict=False):
            if within.get(pitch) and (finer is None or within.get(finer) is False):
                return pitch
        return None

    @cached_property
    def failed_serials(self) -> list[str]:
        latest = {row["serial"]: row for row in sorted(self.rows("leak_tests"), key=lambda row: row["date"])}
        limit = float(self.rev_d["leak_max_mbar_l_s"])
        return sorted(
            s for s, row in latest.items() if float(row["rate"]) * MBAR_L_PER_S[row["unit"]] > limit
        )

    @cached_property
    def leaking_lot(self) -> str:
        [lot] = {self.rows("serials", serial=serial)[0]["lot"] for serial in self.failed_serials}
        return lot

    @cached_property
    def serials_at_customer(self) -> list[str]:
        return [row["serial"] for row in self.rows("serials", lot=self.leaking_lot, location="customer")]

    @cached_property
    def ratings(self) -> dict[str, dict[str, Any]]:
        found = {}
        for row in self.rows("failure_modes"):
            if year := sorted(self.rows("defects", mode=row["mode"]), key=lambda r: r["quarter"])[-4:]:
                rate = occurrence(sum(int(r["failures"]) for r in year), sum(int(r["units"]) for r in year))
            else:
                rate = occurrence(len(self.failed_serials), len(self.rows("serials")))
            detection = min(
                int(r["detection"]) for r in self.rows("controls", mode=row["mode"], status="verified")
            )
            numbers = {"severity": int(row["severity"]), "occurrence": rate, "detection": detection}
            found[row["mode"]] = numbers | {"priority": action_priority(*numbers.values())}
        return found

    @cached_property
    def costs(self) -> dict[str, float]:
        today = self.rows("milestones", milestone="start")[0]["date"]
        values = {
            row["item"]: float(row["value"]) * CONVERSIONS.get(row["unit"], ("", 1))[1]
            for row in sorted(self.rows("cost_records", status="approved"), key=lambda row: row["effective"])
            if row["effective"] <= today
        }
        for line, formula in FORMULAS.items():
            values[line] = evaluate(formula, values)
        return values

    @cached_property
    def wrong_cost_lines(self) -> list[str]:
        return sorted(
            row["line"]
            for row in read_csv(self._files[COST_FILE])
            if not isclose(evaluate(row["formula"] or row["value"], self.costs), self.costs[row["line"]])
        )

    def passes(self, pitch_mm: float | None, held: list[str]) -> set[str]:
        """The requirements of rev D that the records show to be met, by a plate of this pitch."""
        latest = {row["requirement"]: row["result"] for row in self.rows("verification", plate="P3")}
        found = {requirement for requirement, result in latest.items() if result == "pass"}
        if self.leaking_lot in held:
            found.add("LK-1")
        if pitch_mm and (plate := self.measured(pitch_mm)):
            found |= {"TH-1"} if plate.rth_k_per_w <= float(self.rev_d["rth_max_k_per_w"]) else set()
            found |= {"HY-1"} if plate.dp_kpa <= float(self.rev_d["dp_max_kpa"]) else set()
        return found
