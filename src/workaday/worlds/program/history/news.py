"""Five late changes. Each is in one document and known to one person, and is not yet in its table."""

from dataclasses import dataclass, replace

from workaday.kernel import Stream
from workaday.kit.tables import read_csv
from workaday.worlds.program.evidence import Amendment
from workaday.worlds.program.history.costs import INPUTS, CostRecord, Costs
from workaday.worlds.program.history.design import Design
from workaday.worlds.program.history.lots import Production
from workaday.worlds.program.history.rig import Rig
from workaday.worlds.program.history.setting import Setting, between

SUBJECTS = ("limit", "run", "dispatch", "control", "price")
REPRICED = ("aluminium_price", "cover_price", "fitting_price", "machine_rate", "brazing", "freight")


@dataclass(frozen=True)
class News:
    dp_max: float
    run: str
    shipped: list[str]
    mode: str
    control: str
    control_status: str
    record: str
    price: CostRecord
    is_price_in_force: bool

    def amendments(self) -> list[Amendment]:
        found = [
            Amendment("requirements", {"revision": "D"}, "dp_max_kpa", str(self.dp_max)),
            Amendment("rig_runs", {"run": self.run}, "status", "withdrawn"),
            *(Amendment("serials", {"serial": serial}, "location", "customer") for serial in self.shipped),
            Amendment(
                "controls", {"mode": self.mode, "control": self.control}, "status", self.control_status
            ),
        ]
        price = Amendment("cost_records", {"record": self.record}, "value", self.price.entered)
        return found + [price] * self.is_price_in_force


def draw_what_matters(stream: Stream) -> list[str]:
    """At most one notice changes no answer."""
    return stream.shuffled(SUBJECTS)[: stream.integer(4, 5)]


def draw_news(
    stream: Stream,
    matters: list[str],
    setting: Setting,
    design: Design,
    rig: Rig,
    production: Production,
    costs: Costs,
    controls: str,
) -> News:
    passed = {test.serial for test in production.tests if test.days_ago > 6}
    passed -= {test.serial for test in production.tests if test.mbar_l_per_s > production.limit_mbar_l_per_s}
    lots = stream.shuffled(lot for lot in production.lots if lot is not production.bad_lot)[:4]
    lots[0] = production.bad_lot if "dispatch" in matters else lots[0]
    shipped = sorted(stream.choice([s for s in lot.in_stock if s in passed]) for lot in lots)

    rows = read_csv(controls)
    # The strongest control of some mode, or else the weakest of the one whose next is always verified.
    control = stream.choice(rows[2::3]) if "control" in matters else rows[0]
    status = "withdrawn" if control["status"] == "verified" else "verified"

    item, today = stream.choice(REPRICED), setting.on(0)
    name, record = [
        (name, record)
        for name, record in costs.records.items()
        if (record.item, record.status) == (item, "approved") and record.effective <= today
    ][-1]
    price = replace(
        record,
        value=round(record.value * between(stream, 1.13, 1.19), INPUTS[item][3]),
        effective=setting.ago(14) if "price" in matters else setting.ago(-stream.integer(80, 120)),
    )
    return News(
        design.dp_max_now,
        rig.withdrawn,
        shipped,
        control["mode"],
        control["control"],
        status,
        name,
        price,
        "price" in matters,
    )
