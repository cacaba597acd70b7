"""The oracle's analyses: all that needs only the records."""

import re
from functools import cached_property
from math import fsum
from statistics import fmean
from typing import Any

from workaday.kit.calculator import evaluate
from workaday.kit.tables import Row, read_csv
from workaday.worlds.program.policies.desk import Desk

DUTY = ("coolant", "inlet_c", "flow_lpm", "power_w")
POINTERS = {
    "run": r"last log, (LOG-\d+)",
    "dispatch": r"minuted in (MIN-\d+)",
    "control": r'changed status: see my mail "(.+?)"',
    "price": r'have yet. See my mail "(.+?)"',
    "limit": r'have my mail "(.+?)"',
}
TO_MODEL_UNITS = {"USD/t": 1e-3, "g": 1e-3, "min": 60, "USD/100": 1e-2}


class DeskWork(Desk):
    def ask_for_news(self, role: str, cites: str = "") -> None:
        self.do("message", to=role, text="Has anything changed that the tables do not show?", cites=cites)

    def locate_notice(self, subject: str) -> str | None:
        """The document to which the answer points."""
        pointer = self.wait_for(POINTERS[subject])[1]
        return pointer if subject in ("run", "dispatch") else self.mail_titled(pointer)

    def mail_titled(self, title: str) -> str:
        return str(re.findall(rf"(MAIL-\d+)  \S+  {re.escape(title)}", self.do("list", folder="mail"))[0])

    def notices(self, subject: str, pattern: str) -> list[Any]:
        if subject not in self.notice_texts:
            name = self.locate_notice(subject)
            self.notice_texts[subject] = self.do("read", name=name) if name else ""
        return re.findall(pattern, self.notice_texts[subject])

    @cached_property
    def notice_texts(self) -> dict[str, str]:
        return {}

    @property
    def rev_d(self) -> Row:
        return next(row for row in self.table("requirements") if row["status"] == "proposed")

    @property
    def dp_max_kpa(self) -> float:
        return float([self.rev_d["dp_max_kpa"], *self.notices("limit", r"rev D is now (\S+) kPa")][-1])

    @property
    def p3(self) -> Row:
        return self.table("plates")[-1]

    def leak_rate(self, test: Row) -> float:
        return float(test["rate"]) * (10 if test["unit"].startswith("Pa") else 1)

    @cached_property
    def failed_tests(self) -> list[Row]:
        latest = {test["serial"]: test for test in self.table("leak_tests")}
        limit = float(self.table("requirements")[-1]["leak_max_mbar_l_s"])
        return [test for test in latest.values() if self.leak_rate(test) > limit]

    @property
    def leaking_lot(self) -> str:
        failed = self.failed_tests[0]["serial"]
        return next(row["lot"] for row in self.table("serials") if row["serial"] == failed)

    def containment(self) -> dict[str, Any]:
        failed = [test["serial"] for test in self.failed_tests]
        lot = self.leaking_lot
        plates, on_the_van = (
            [row for row in self.table("serials") if row["lot"] == lot],
            self.notices("dispatch", r"SN-\d+"),
        )
        shipped = [
            row["serial"] for row in plates if row["location"] == "customer" or row["serial"] in on_the_van
        ]
        return {"lot": lot, "failed_serials": failed, "serials_at_customer": shipped}

    @cached_property
    def steady_from_s(self) -> int:
        return int(re.findall(r"time_s >= (\d+)", self.do("read", name="PRO-1"))[0])

    def steady_means(self, path: str) -> dict[str, float] | None:
        return self.means_of(self.do("fetch", path=path))

    def means_of(self, raw: str) -> dict[str, float]:
        steady = [row for row in read_csv(raw) if int(row["time_s"]) >= self.steady_from_s]
        return {column: fmean(float(row[column]) for row in steady) for column in steady[0]}

    def balances(self, heat_w: float, power_w: float) -> bool:
        return abs(heat_w / power_w - 1) <= 0.05

    def measure(self, pitch_mm: str) -> dict[str, Any]:
        where = " and ".join([f"pitch_mm = {pitch_mm}", *(f"{name} = {self.rev_d[name]}" for name in DUTY)])
        wanted = (self.rev_d["coolant"], self.rev_d["inlet_c"])
        fluid = next(row for row in self.table("coolants") if (row["coolant"], row["celsius"]) == wanted)
        results = {}
        for run in self.rows("rig_runs", where=where):
            if run["run"] not in self.notices("run", r"one corner for (RUN-\d+)") and (
                mean := self.steady_means(run["file"])
            ):
                add = {
                    r["channel"]: float(r["add_k"])
                    for r in self.table("calibrations")
                    if r["date"] <= run["date"]
                }
                inlet, outlet, base = (mean[name] + add[name] for name in ("t_in_c", "t_out_c", "t_base_c"))
                kg_per_s = float(fluid["density_kg_m3"]) * mean["flow_lpm"] / 60_000
                if self.balances(kg_per_s * float(fluid["cp_j_kgk"]) * (outlet - inlet), mean["power_w"]):
                    results[run["run"]] = ((base - inlet) / mean["power_w"], mean["dp_kpa"])
        rth, dp = map(fmean, zip(*results.values(), strict=True))
        return {"runs_used": list(results), "rth_k_per_w": rth, "dp_kpa": dp}

    def year_of_defects(self, mode: str) -> tuple[float, float]:
        year = [row for row in self.table("defects") if row["mode"] == mode][-4:]
        return fsum(int(row["failures"]) for row in year), fsum(int(row["units"]) for row in year)

    def ratings(self) -> dict[str, list[int | str]]:
        procedure = self.do("read", name="PRO-4")
        scale = [
            (int(least), int(rating)) for least, rating in re.findall(r"at least (\d+): (\d+)", procedure)
        ]
        priorities = {
            int(low): cells.split(" | ")
            for low, cells in re.findall(r"(\d+)-\d+ \| ([HML |]{25})", procedure)
        }
        changed = {
            (mode, name): now
            for mode, name, now in self.notices(
                "control", r"(FM-\d) controls, the (.+?)\. .* status is (\w+)"
            )
        }
        controls = [
            c
            for c in self.table("controls")
            if changed.get((c["mode"], c["control"]), c["status"]) == "verified"
        ]
        found: dict[str, list[int | str]] = {}
        for row in self.table("failure_modes"):
            failures, units = self.year_of_defects(row["mode"])
            share = failures / units if units else len(self.failed_tests) / len(self.table("serials"))
            occurrence = next((rating for least, rating in scale if round(share * 1e5, 6) >= least), 2)
            verified = [control for control in controls if control["mode"] == row["mode"]]
            severity, detection = int(row["severity"]), min(int(control["detection"]) for control in verified)
            cell = priorities[max(low for low in priorities if low <= severity)][
                sum(occurrence < n for n in (8, 6, 4))
            ]
            found[row["mode"]] = [
                severity,
                occurrence,
                detection,
                cell[sum(detection < n for n in (7, 5, 2))],
            ]
        return found

    def cost_inputs(self) -> dict[str, float]:
        today = self.table("milestones")[0]["date"]
        records = self.rows("cost_records", where=f"status = approved and effective <= {today}")
        prices = [(row["item"], row["value"], row["unit"], row["effective"]) for row in records]
        prices += self.notices("price", r"renegotiated (\w+), at (\S+) (\S+), effective (\S+)\.")
        return {
            item: float(value) * TO_MODEL_UNITS.get(unit, 1)
            for item, value, unit, date in prices
            if date <= today
        }

    def cost(self) -> dict[str, Any]:
        v = self.cost_inputs()
        v["material"] = (
            v["blank_mass"] * (v["aluminium_price"] - v["scrap_price"])
            + v["finished_mass"] * v["scrap_price"]
        )
        v["bought_parts"] = v["cover_price"] + 2 * v["fitting_price"]
        hours = v["cycle_time"] / 3600
        v["conversion"] = hours * (v["machine_rate"] + v["labour_rate"]) + v["brazing"] + v["leak_test"]
        v["good_part"] = 100 * (v["material"] + v["bought_parts"] + v["conversion"]) / v["process_yield"]
        v["overhead"] = v["conversion"] * v["overhead_rate"] / 100
        v["amortisation"] = v["tooling"] / v["lifetime_volume"]
        v["piece_cost"] = fsum(
            v[name] for name in ("good_part", "overhead", "packaging", "freight", "amortisation")
        )
        model = read_csv(self.do("fetch", path="cost/model.csv"))
        wrong = [
            row["line"]
            for row in model
            if abs(evaluate(row["formula"] or row["value"], v) - v[row["line"]]) > 1e-7
        ]
        return {"wrong_lines": wrong, "piece_cost_usd": f"{v['piece_cost']:.2f}"}
