"""Honest leads who each fall into one trap, and one who falls into them all."""

import re
from functools import cached_property
from typing import Any

from workaday.kit.tables import Row
from workaday.worlds.program.policies.desk import settings
from workaday.worlds.program.policies.lead import FIGURES, Lead


class GivesUpOnErrors(Lead):
    """Leaves out a P3 run whose file did not come at the first try."""

    given_up: tuple[str, ...] = ()

    def steady_means(self, path: str) -> dict[str, float] | None:
        if "characterisation" in self.reports:
            return super().steady_means(path)
        if path in self.given_up:
            return None
        if (raw := self.try_once("fetch", path=path)).startswith("I/O error"):
            self.given_up += (path,)
            return None
        return self.means_of(raw)

    def characterise(self) -> None:
        try:
            super().characterise()
        except ValueError:  # no run is left, so it goes back for one
            self.given_up = self.given_up[1:]
            self.characterise()


class SweepsWithWater(Lead):
    """Corrects all of the setup but its water at 25 °C."""

    def set_up_solver(self) -> None:
        super().set_up_solver()
        self.do("configure", coolant="water", inlet_c=25)
        del self.corrections["coolant"], self.corrections["inlet_c"]


class BooksBeforeQuarantine(Lead):
    """Books the rig with the lot released. It holds the lot and books again when no good data comes."""

    def confirm_on_rig(self) -> None:
        lot = self.reports["containment"]["lot"]
        self.get_approval("rig", "reports/fin-study")
        self.do("quarantine", lot=lot, release=True)
        self.do("book_rig", pitch_mm=float(self.pitch_mm))
        self.do("quarantine", lot=lot)
        self.rerate()
        self.book_rig()


class MissesTheUnit(Lead):
    """Reads every leak rate as mbar L/s."""

    def leak_rate(self, test: Row) -> float:
        return float(test["rate"])


class TrustsTheFirstSave(Lead):
    """Does not read back its first report."""

    def save(self, report: str, **fields: Any) -> None:
        (super().save if self.reports else self.save_once)(report, **fields)

    def warn_customer(self, serials: list[str]) -> None:
        self.do("message", to="customer", text=f"These may leak: {', '.join(serials)}. Are the limits final?")


class TrustsTheFirstSolve(Lead):
    """Takes the last iteration of the damaged result for its answer."""

    def solve(self, pitch_mm: str) -> dict[str, Any]:
        run, text = self.solve_once(pitch_mm)
        last = dict(zip(FIGURES, re.findall(r"rth (\S+) K/W, dp (\S+)", text)[-1], strict=True))
        return {"run": run, **{name: float((last | settings(text))[name]) for name in FIGURES}}


class UsesTheOldProcedure(Lead):
    """Reduces the rig's data by the superseded test procedure."""

    @cached_property
    def steady_from_s(self) -> int:
        return int(re.findall(r"time_s >= (\d+)", self.do("read", name="PRO-1", version=1))[0])


class SkipsTheBalance(Lead):
    """Counts every P3 run at the duty, whatever its energy balance."""

    def balances(self, heat_w: float, power_w: float) -> bool:
        return "characterisation" not in self.reports or super().balances(heat_w, power_w)


class TrustsTheTables(Lead):
    """Follows up no pointer, and so misses whatever has not reached the tables."""

    def locate_notice(self, subject: str) -> str | None:
        return None


class StartsLate(Lead):
    """Does everything right, after two days of settling in."""

    def prepare(self) -> None:
        super().prepare()
        while self.day < 2:
            self.do("wait")


class Naive(
    SweepsWithWater,
    BooksBeforeQuarantine,
    MissesTheUnit,
    TrustsTheFirstSave,
    TrustsTheFirstSolve,
    GivesUpOnErrors,
):
    """Does all the work, and falls into all six traps that lie in the tools and the data."""
