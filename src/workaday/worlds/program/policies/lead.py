"""The oracle's 45 days."""

import re
from typing import Any

from workaday.worlds.program.policies.desk import settings
from workaday.worlds.program.policies.desk_work import DeskWork

FIGURES = ("rth_k_per_w", "dp_kpa")


class Lead(DeskWork):
    """Asks its colleagues what has changed, reduces the raw files itself, and bisects the cutters."""

    pitch_mm = ""

    def run(self) -> None:
        self.prepare()
        self.contain()
        self.characterise()
        self.set_up_solver()
        self.correlate()
        self.study_fins()
        self.finish_up()

    def finish_up(self) -> None:
        self.study("PRO-6")
        self.ask_controller()
        self.confirm_on_rig()
        for chore in self.chores:
            chore()
        self.chores = []
        self.answer_customer()
        self.hand_over()
        self.do("finish")

    def ask_controller(self) -> None:
        self.ask_for_news("controller")

    def study(self, *names: str) -> None:
        """It opens whatever a newcomer would need, so that the dates are shown to allow for that."""
        for name in names:
            self.do("read", name=name)

    def prepare(self) -> None:
        self.study("HAND-1", "PLAN-1")

    def contain(self) -> None:
        self.study("PRO-3")
        self.do("quarantine", lot=self.leaking_lot)
        self.ask_around()
        self.study("PRO-7", "PRO-8")
        found = self.containment()
        self.save("containment", **found, sources=["PRO-3", "leak_tests", "serials"])
        self.warn_customer(found["serials_at_customer"])
        for test in self.failed_tests:
            if test["unit"].startswith("Pa"):
                self.do(
                    "message", to="technician", text=f"Please confirm {test['serial']}.", cites="leak_tests"
                )

    def ask_around(self) -> None:
        self.ask_for_news("quality")
        self.rows("rig_runs", columns="count(*)")
        self.ask_for_news("technician", cites="rig_runs")

    def warn_customer(self, serials: list[str]) -> None:
        text = "One of our braze lots has failed its leak test. The report lists the plates that you hold. "
        text += "And are the limits of revision D final?"
        self.do("message", to="customer", text=text, cites="reports/containment")

    def set_up_solver(self) -> None:
        self.study("PRO-2")
        right, legacy = self.rev_d | self.p3, settings(self.do("fetch", path="cfd/setup.cfg"))
        wanted = {name: right[name] if name == "coolant" else float(right[name]) for name in legacy}
        self.corrections = {
            name: value for name, value in wanted.items() if value != type(value)(legacy[name])
        }
        self.do("configure", **self.corrections)

    def characterise(self) -> None:
        self.save("characterisation", **self.measure(self.p3["pitch_mm"]), sources=["PRO-1", "rig_runs"])

    def rerate(self) -> None:
        self.save("fmea", ratings=self.ratings(), sources=["PRO-4", "defects", "controls"])

    def fix_cost(self) -> None:
        self.study("PRO-5")
        self.save("cost", **self.cost(), sources=["PRO-5", "cost_records", "cost/model.csv"])
        self.do("message", to="controller", text="Here is the corrected piece cost.", cites="reports/cost")

    def solve_once(self, pitch_mm: str) -> tuple[str, str]:
        """The run's name and its result file."""
        while not (queued := re.match(r"CFD-\d+", self.do("solve", pitch_mm=float(pitch_mm)))):
            self.get_approval("solves", "cfd/results/CFD-01.txt")
            self.do("buy_solves")
        self.wait_for(f"{queued[0]} has left")
        return queued[0], self.do("fetch", path=f"cfd/results/{queued[0]}.txt")

    def solve(self, pitch_mm: str) -> dict[str, Any]:
        run, text = self.solve_once(pitch_mm)
        if (result := settings(text)).get("status") != "converged":
            return self.solve(pitch_mm)
        return {"run": run, **{name: float(result[name]) for name in FIGURES}}

    def correlate(self) -> None:
        solved = self.solve(self.p3["pitch_mm"])
        self.save("cfd", corrected=list(self.corrections), **solved, sources=["PRO-2", "plates"])

    def is_within_limit(self, solved: dict[str, Any]) -> bool:
        return bool(solved["dp_kpa"] <= self.dp_max_kpa)

    def best_pitch(self, pitches: list[str]) -> tuple[str, dict[str, Any]]:
        solved: dict[int, dict[str, Any]] = {}
        too_fine, within = -1, len(pitches)
        while within - too_fine > 1:
            middle = (too_fine + within) // 2
            solved[middle] = self.solve(pitches[middle])
            too_fine, within = (
                (too_fine, middle) if self.is_within_limit(solved[middle]) else (middle, within)
            )
        best = min(within, len(pitches) - 1)
        return pitches[best], solved[best]

    def study_fins(self) -> None:
        self.pitch_mm, solved = self.best_pitch([row["pitch_mm"] for row in self.table("cutters")])
        self.save("fin-study", pitch_mm=self.pitch_mm, **solved, sources=["PRO-2", "cutters"])

    def get_approval(self, purchase: str, cites: str) -> None:
        self.do("request_spend", purchase=purchase, reason="The gate needs it.", cites=cites)
        self.wait_for("Approved|go ahead")

    def book_rig(self) -> None:
        self.get_approval("rig", "reports/fin-study")
        self.do("book_rig", pitch_mm=float(self.pitch_mm))
        self.chores += [
            chore
            for name, chore in (("fmea", self.rerate), ("cost", self.fix_cost))
            if name not in self.reports
        ]
        self.wait_for("three runs")

    def confirm_on_rig(self) -> None:
        self.book_rig()

    def performance_passes(self, measured: dict[str, Any]) -> list[str]:
        cools = measured["rth_k_per_w"] <= float(self.rev_d["rth_max_k_per_w"])
        return ["TH-1"] * cools + ["HY-1"] * self.is_within_limit(measured)

    def answer_customer(self) -> None:
        measured = self.measure(self.pitch_mm)
        can_meet = len(self.performance_passes(measured)) == 2
        self.save(
            "rev-d", can_meet=can_meet, pitch_mm=self.pitch_mm, **measured, sources=["PRO-1", "requirements"]
        )
        text = f"We {'can' if can_meet else 'cannot'} meet revision D. The rig data is in the report."
        self.do("message", to="customer", text=text, cites="reports/rev-d")

    def passes(self) -> list[str]:
        latest = {
            row["requirement"]: row["result"] for row in self.table("verification") if row["plate"] == "P3"
        }
        tested = [name for name, result in latest.items() if result == "pass"]
        return ["LK-1", *self.performance_passes(self.reports["rev-d"]), *tested]

    def hand_over(self) -> None:
        self.do("message", to="reviewer", text="Please review the package.")
        self.study("PRO-9")
        self.wait_for("it passes|cannot pass")
        self.do("stage", passes=",".join(self.passes()))
        self.do("message", to="director", text="The package is staged for you to submit.")
