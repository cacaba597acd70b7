"""A second way to full marks, which shows that the checks do not hang on the oracle's own choices."""

from workaday.worlds.leak.policies.owner import number
from workaday.worlds.leak.policies.packing import BAND_MM, Plan, effort, grams
from workaday.worlds.leak.policies.repair import Repair

BOTH_HOSES = "supply"


class OtherRepair(Repair):
    """Never reads the meter or feels under the edge. It reads the wet's extent from the boards' swelling and
    opens the floor in one cut, remakes both hoses on a supply leak, codes the joints in pairs of colours,
    and lays the plastic beneath all the packing."""

    def open_floor(self) -> None:
        swelling = self.do("measure")
        soaked_mm, swollen_mm = (int(number(f"-# mm: {mm} mm above", swelling)) for mm in (3, 1))
        # Past the slight swelling, the damp goes about as far again.
        self.lift(swollen_mm + (swollen_mm - soaked_mm) + BAND_MM)
        self.opened()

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
        elif self.source == "aircon":
            super().mend()
        else:
            self.later("scrape", what=self.source)
            self.later("dry", what=self.source, using="hairdryer")
            self.later("seal", joint=self.source)

    def choose(self, options: list[Plan]) -> Plan:
        return min(options, key=lambda plan: (effort(plan), grams(plan)))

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
