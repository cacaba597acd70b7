"""A second way to full marks, which shows that the checks do not hang on the oracle's own choices."""

from workaday.worlds.leak.policies.packing import Plan, effort, grams
from workaday.worlds.leak.policies.repair import Repair

BOTH_HOSES = "supply"
DRY_PACKING_MINUTES = 55  # beyond this it is quicker to wait for mortar


class OtherRepair(Repair):
    """Never reads the meter: on a supply leak it shuts the main and remakes both hoses. It codes the joints
    in pairs of colours, lays the plastic beneath all the packing, and uses no mortar if it can do without."""

    def trace(self) -> str:
        if "clear" in self.water_at_door():
            self.do("valve", which="main", to="shut")
            return BOTH_HOSES
        one, other = self.stock.colours
        for first, second, shared, more in (
            ("shower-screen", "grout", "shower-drain", []),
            ("door-frame", "toilet-base", "threshold", [("threshold", other)]),
        ):
            seen = self.pour((first, one), (second, other), *more)
            if one in seen or other in seen:
                return second if one not in seen else shared if other in seen else first
        return "aircon"

    def mend(self) -> None:
        if self.source == BOTH_HOSES:
            self.later("tighten", hose="basin-hose")
            self.later("tighten", hose="toilet-hose")
            self.later("valve", which="main", to="open")
        else:
            super().mend()

    def choose(self, options: list[Plan]) -> Plan:
        dry = [plan for plan in options if not grams(plan) and effort(plan) <= DRY_PACKING_MINUTES]
        return min(dry or options, key=lambda plan: (effort(plan), grams(plan)))

    def lay_lower(self, plan: Plan) -> None:
        self.lay_barrier()
        for stretch in plan:
            self.lay(stretch, tiles=True)

    def finding(self) -> str:
        if self.source == BOTH_HOSES:
            return (
                "Clean water kept coming with nothing running, so I remade both hoses. I have not retested."
            )
        return super().finding()
