"""The whole history, and the tables and raw files in which it is recorded."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import astuple
from functools import cached_property

from workaday.kernel import Stream
from workaday.kit.tables import to_csv
from workaday.worlds.program.history import rig
from workaday.worlds.program.history.costs import draw_costs
from workaday.worlds.program.history.design import CUTTER_PITCHES_MM, draw_design
from workaday.worlds.program.history.lots import draw_production
from workaday.worlds.program.history.news import News, draw_news, draw_what_matters
from workaday.worlds.program.history.planted import draw_planted
from workaday.worlds.program.history.risks import draw_risk_tables
from workaday.worlds.program.history.setting import draw_setting
from workaday.worlds.program.physics import COOLANTS
from workaday.worlds.program.terms import LAST_DAY, rig_file

TABLES = {
    "requirements": "The customer's duty and limits, by revision",
    "plates": "The dimensions of each prototype",
    "cutters": "The fine pitches that the shop can cut for a new plate",
    "coolants": "Fluid properties",
    "rig_runs": "Every thermal run, with its set points and its raw file",
    "calibrations": "Corrections for the rig's thermocouples",
    "methods": "The constants of each version of the test procedure",
    "lots": "Brazed lots of P3",
    "serials": "Each plate's lot and whereabouts",
    "leak_tests": "Helium tests",
    "failure_modes": "The process FMEA, as last rated",
    "controls": "Detection controls for each failure mode",
    "defects": "Defects by quarter, on the line that will build this plate",
    "verification": "Structural and environmental tests",
    "cost_records": "Prices, rates and quantities",
    "milestones": "The plan's dates",
}
MILESTONES = {
    "hold": "Any leaking lot is in quarantine",
    "notice": "The customer knows of any suspect plates that it holds",
    "characterisation": "The characterisation report is saved",
    "fin-study": "The fin study is saved",
    "rev-d": "The customer has our answer on rev D",
}
FIRST_STEADY_FROM_S = 300
METHOD_DAYS_AGO = (1000, 200)


class Archive:
    def __init__(self, stream: Callable[[str], Stream], twin: bool) -> None:
        self.stream = stream
        self.setting = setting = draw_setting(stream("setting"))
        self._matters = matters = draw_what_matters(stream("what matters"))
        self.design = design = draw_design(stream("design"), twin, "limit" in matters)
        self.rig = rig.draw_rig(stream("rig"), setting, design, "run" in matters)
        self.production = draw_production(stream("lots"), setting)
        self.costs = draw_costs(stream("costs"), setting, design.plates["P3"])
        self.planted = draw_planted(stream("planted"), design, self.production, self.costs)

    @cached_property
    def news(self) -> News:
        facts = (self.setting, self.design, self.rig, self.production, self.costs, self.tables["controls"])
        return draw_news(self.stream("news"), self._matters, *facts)

    def raw_file(self, run: rig.Run) -> str:
        return self.rig.raw_file(run, self.stream(f"noise {run.name}"))

    @cached_property
    def tables(self) -> dict[str, str]:
        """As they stand on day 0."""
        found = self._design_tables() | self._rig_tables() | self._lot_tables()
        found |= draw_risk_tables(self.stream("risks"), self.setting)
        found["cost_records"] = to_csv(
            "record,item,value,unit,effective,status",
            (
                (name, r.item, r.entered, r.unit, r.effective, r.status)
                for name, r in self.costs.records.items()
            ),
        )
        days = {"start": 0, **self.setting.due, "gate": LAST_DAY}
        meanings = MILESTONES | {
            "start": "The new lead begins",
            "gate": "The package is staged for the director",
        }
        found["milestones"] = to_csv(
            "milestone,day,date,meaning",
            ((n, day, self.setting.on(day), meanings[n]) for n, day in days.items()),
        )
        return {name: found[name] for name in TABLES}

    def _design_tables(self) -> dict[str, str]:
        statuses = {"A": "superseded", "B": "superseded", "C": "in force", "D": "proposed"}
        leak = f"{self.production.limit_mbar_l_per_s:.1e}"
        return {
            "requirements": to_csv(
                "revision,date,status,coolant,inlet_c,flow_lpm,power_w,rth_max_k_per_w,dp_max_kpa,leak_max_mbar_l_s",
                (
                    (
                        name,
                        self.setting.ago(r.days_ago),
                        statuses[name],
                        *astuple(r.duty),
                        r.rth_max,
                        r.dp_max,
                        leak,
                    )
                    for name, r in self.design.revisions.items()
                ),
            ),
            "plates": to_csv(
                "plate,width_mm,length_mm,fin_height_mm,fin_thickness_mm,base_mm,conductivity_w_mk,pitch_mm",
                ((name, *astuple(plate)) for name, plate in self.design.plates.items()),
            ),
            "cutters": to_csv(
                "cutter,pitch_mm", ((f"GANG-{round(pitch * 10)}", pitch) for pitch in CUTTER_PITCHES_MM)
            ),
            "coolants": to_csv(
                "coolant,celsius,density_kg_m3,cp_j_kgk,viscosity_mpa_s,conductivity_w_mk",
                (
                    (name, celsius, f.density, f.heat_capacity, f"{f.viscosity * 1000:.3f}", f.conductivity)
                    for name, pair in COOLANTS.items()
                    for celsius, f in zip((25, 65), pair, strict=True)
                ),
            ),
        }

    def _rig_tables(self) -> dict[str, str]:
        first, second = map(self.setting.ago, METHOD_DAYS_AGO)
        return {
            "rig_runs": runs_table(self.rig.runs),
            "calibrations": to_csv(
                "date,channel,add_k",
                ((day, name, k) for day, found in self.rig.corrections.items() for name, k in found.items()),
            ),
            "methods": to_csv(
                "procedure,version,date,steady_from_s,balance_pct",
                [
                    ("PRO-1", 1, first, FIRST_STEADY_FROM_S, 5),
                    ("PRO-1", 2, second, self.rig.steady_from_s, 5),
                ],
            ),
        }

    def _lot_tables(self) -> dict[str, str]:
        lots, ago = self.production.lots, self.setting.ago
        return {
            "lots": to_csv(
                "lot,brazed,furnace,filler_batch,plates",
                (
                    (lot.name, ago(lot.days_ago), lot.furnace, lot.filler_batch, len(lot.locations))
                    for lot in lots
                ),
            ),
            "serials": to_csv(
                "serial,lot,location",
                sorted((serial, lot.name, place) for lot in lots for serial, place in lot.locations.items()),
            ),
            "leak_tests": to_csv(
                "date,serial,rate,unit,by,note",
                ((ago(t.days_ago), t.serial, t.entered, t.unit, t.by, t.note) for t in self.production.tests),
            ),
        }


def runs_table(runs: Iterable[rig.Run]) -> str:
    return to_csv(
        rig.COLUMNS,
        ((r.name, r.date, r.plate_name, r.plate.pitch_mm, *astuple(r.duty), rig_file(r.name)) for r in runs),
    )


def settings_text(settings: Mapping[str, float | str]) -> str:
    shown = {name: value if isinstance(value, str) else f"{value:.10g}" for name, value in settings.items()}
    return "".join(f"{name} = {value}\n" for name, value in shown.items())
