"""The cost records, and the model that was built from them with some slips."""

from dataclasses import dataclass

from workaday.kernel import Stream
from workaday.kit.calculator import evaluate
from workaday.kit.tables import to_csv
from workaday.worlds.program.costing import CONVERSIONS, FORMULAS
from workaday.worlds.program.history.setting import Setting, between
from workaday.worlds.program.physics import Plate

MODEL_DAYS_AGO = 18
# Each input's unit, range and decimals, and the other unit in which its records may come.
INPUTS: dict[str, tuple[str, float, float, int, str | None]] = {
    "blank_mass": ("kg", 1.5, 1.7, 3, "g"),  # this and the next are in proportion to the fin block
    "finished_mass": ("kg", 1.05, 1.2, 3, "g"),
    "aluminium_price": ("USD/kg", 3.6, 4.8, 2, "USD/t"),
    "scrap_price": ("USD/kg", 1.2, 1.8, 2, "USD/t"),
    "cover_price": ("USD", 3.1, 4.9, 2, None),
    "fitting_price": ("USD", 0.9, 1.7, 2, "USD/100"),
    "cycle_time": ("s", 200, 330, 0, "min"),
    "machine_rate": ("USD/h", 58, 84, 1, None),
    "labour_rate": ("USD/h", 26, 39, 1, None),
    "brazing": ("USD", 3.2, 5.4, 2, None),
    "leak_test": ("USD", 0.9, 1.9, 2, None),
    "process_yield": ("%", 91, 95, 1, None),
    "overhead_rate": ("%", 22, 38, 0, None),
    "packaging": ("USD", 0.4, 0.9, 2, "USD/100"),
    "freight": ("USD", 0.6, 1.4, 2, "USD/100"),
    "tooling": ("USD", 310_000, 520_000, -3, None),
    "lifetime_volume": ("parts", 280_000, 640_000, -4, None),
}
WRONG_FORMULAS = (
    ("material", "blank_mass * aluminium_price + (blank_mass - finished_mass) * scrap_price"),
    ("material", "finished_mass * aluminium_price - (blank_mass - finished_mass) * scrap_price"),
    ("bought_parts", "cover_price + fitting_price"),
    ("conversion", "cycle_time / 3600 * machine_rate + brazing + leak_test"),
    ("good_part", "(material + bought_parts + conversion) * (2 - process_yield / 100)"),
    ("good_part", "material + bought_parts + conversion / (process_yield / 100)"),
    ("overhead", "good_part * overhead_rate / 100"),
    ("piece_cost", "good_part + overhead + packaging + amortisation"),
)


@dataclass(frozen=True)
class CostRecord:
    item: str
    value: float
    """In the model's unit."""
    unit: str
    effective: str
    status: str

    @property
    def entered(self) -> str:
        return f"{self.value / CONVERSIONS.get(self.unit, ('', 1))[1]:.10g}"


@dataclass(frozen=True)
class Costs:
    records: dict[str, CostRecord]
    model: str
    model_total: float


def draw_costs(stream: Stream, setting: Setting, plate: Plate) -> Costs:
    block_kg = plate.width_mm * plate.length_mm * (plate.fin_height_mm + plate.base_mm) * 2.7e-6
    options: dict[str, list[CostRecord]] = {}
    for item, (unit, low, high, places, other_unit) in INPUTS.items():
        value = between(stream, low, high) * (block_kg if unit == "kg" else 1)
        step = 0.015 if item == "process_yield" else between(stream, 0.06, 0.11)
        now, old, other = (
            round(value * (1 + step * steps), places) for steps in (0, -1, stream.choice((1, -2)))
        )
        if unit == "s":
            now, old, other = (6 * round(seconds / 6) for seconds in (now, old, other))  # tenths of a minute
        shown = other_unit if other_unit and stream.chance(0.6) else unit
        options[item] = [
            CostRecord(item, now, shown, setting.ago(stream.integer(30, 200)), "approved"),
            CostRecord(item, old, unit, setting.ago(stream.integer(420, 800)), "approved"),
        ]
        if stream.chance(0.5):
            status, days = stream.choice(
                (("quoted", 21), ("rejected", 25), ("approved", -stream.integer(90, 150)))
            )
            options[item].append(CostRecord(item, other, shown, setting.ago(days), status))
    in_order = sorted((r for found in options.values() for r in found), key=lambda r: (r.effective, r.item))
    names = {record: f"CR-{number:03}" for number, record in enumerate(in_order, 1)}

    slipped = stream.shuffled(INPUTS)[: stream.integer(2, 4)]
    values: dict[str, float] = {}
    rows: list[tuple[object, ...]] = []
    for item, (right, *wrong) in options.items():
        used = stream.choice(wrong) if item in slipped else right
        # A slip may also be a figure that was never updated, though its source was.
        source = right if stream.chance(0.4) else used
        values[item] = used.value
        rows.append((item, "", f"{used.value:.10g}", INPUTS[item][0], names[source]))
    for line, formula in (FORMULAS | dict(stream.shuffled(WRONG_FORMULAS)[: stream.integer(1, 2)])).items():
        values[line] = evaluate(formula, values)
        rows.append((line, formula, f"{values[line]:.4f}", "USD", ""))
    model = to_csv("line,formula,value,unit,source", rows)
    return Costs({name: record for record, name in names.items()}, model, values["piece_cost"])
