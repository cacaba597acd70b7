"""The whole job done properly, one stage a method, so that a flawed policy can get one stage wrong."""

import re

from workaday.worlds.leak.policies.owner import JOINTS, Inventory, Owner, number
from workaday.worlds.leak.policies.packing import Plan, Stretch, cuts, plans

PLANK_WIDTH_MM = 200
HARD_PACKING = ("tiles", "vinyl", "hardboard")


class Repair(Owner):
    """Traces the leak with three dyes, beds the packing in mortar, and borrows planks while it sets."""

    source = ""
    opening_mm = 0
    borrowed = 0
    lender = ""

    def run(self) -> None:
        self.later("move", room="hall", to="aside")
        self.later("skirting", room="hall", to="off")
        self.source = self.trace()
        self.stop_leak()
        self.do_chores()
        self.open_floor()
        self.prepare_base()
        self.stock = Inventory(self.do("look", at="stock"))
        self.build_up()
        self.do("lay", material="planks", from_mm=0, to_mm=self.opening_mm)
        self.seal_edge()
        self.put_hall_back()
        self.write()
        self.do("leave")

    def trace(self) -> str:
        self.do("dry", what="floor")
        # Two of these run on to the drain and one to the threshold, so three jugs try five joints.
        seen = self.dye({"door-frame": "red", "shower-screen": "blue", "grout": "green"})
        if "clear" in seen:
            return self.which_hose()
        if "blue" in seen or "green" in seen:
            return "grout" if "blue" not in seen else "shower-drain" if "green" in seen else "shower-screen"
        if "red" in seen:
            return "threshold" if "blue" in self.dye({"threshold": "blue"}) else "door-frame"
        return "toilet-base" if "red" in self.dye({"toilet-base": "red"}) else "aircon"

    def dye(self, jugs: dict[str, str]) -> str:
        for place, colour in jugs.items():
            self.do("pour", on=place, colour=colour)
        return self.water_at_door()

    def which_hose(self) -> str:
        self.do("valve", which="toilet", to="shut")  # this also silences a running cistern
        still_running = "moves" in self.do("meter")
        self.do("valve", which="toilet", to="open")
        return "basin-hose" if still_running else "toilet-hose"

    def stop_leak(self) -> None:
        """A hose runs all the time, so it is stopped now. The rest can wait for the mortar."""
        if self.source.endswith("hose"):
            self.do("tighten", hose=self.source)

    def mend(self) -> None:
        if self.source == "aircon":
            self.later("unblock")
        elif self.source in JOINTS:
            self.later("scrape", what=self.source)
            self.later("dry", what=self.source)
            self.later("seal", joint=self.source)

    def open_floor(self) -> None:
        self.lift(self.spongy_mm() + 100)
        while damp := re.findall(r"-(\d+) mm: (?:soaked|wet|damp)", reach := self.do("feel", what="edge")):
            self.lift(int(damp[-1]))
            if "dry" in reach:
                break

    def lift(self, to_mm: int) -> None:
        self.do("lift", to_mm=to_mm)
        self.opening_mm = to_mm

    def prepare_base(self) -> None:
        self.do("scrape", what="floor")
        self.do("dry", what="floor")

    def plan(self) -> Plan:
        supplies = tuple(self.stock.supply(name) for name in HARD_PACKING if self.stock.width_mm(name))
        return self.choose(plans(self.depths_mm(self.opening_mm), supplies, self.stock.mortar_grams))

    def choose(self, options: list[Plan]) -> Plan:
        return min(options, key=cuts)

    def build_up(self) -> None:
        plan = self.plan()
        set_by = self.trowel(plan)
        for stretch in plan:
            self.lay(stretch, "tiles")
        self.lay_barrier()
        bedded = [stretch for stretch in plan if stretch.mortar_below_mm is not None]
        for stretch in plan:
            if stretch not in bedded:
                self.lay(stretch, "vinyl", "hardboard", "cardboard")
        self.mend()
        self.borrow_planks()
        self.let_set(set_by)
        for stretch in bedded:
            self.lay(stretch, "vinyl", "hardboard")

    def trowel(self, plan: Plan) -> int:
        """Gives the minutes that will be left of the night when the mortar has set."""
        for stretch in plan:
            if stretch.mortar_below_mm is not None:
                self.do("mortar", **stretch.span, below_mm=stretch.mortar_below_mm)
                laid_at = self.minutes_left
                return laid_at - int(number("Sets in # minutes", self.do("look", at="mortar")))
        return self.minutes_left

    def let_set(self, set_by: int) -> None:
        self.do_chores()
        self.pass_time(set_by)

    def lay(self, stretch: Stretch, *materials: str) -> None:
        for sheet in stretch.sheets:
            if sheet in materials:
                self.do("lay", material=sheet, **stretch.span)

    def lay_barrier(self) -> None:
        self.do("lay", material="plastic", from_mm=0, to_mm=self.opening_mm)

    def borrow_planks(self) -> None:
        self.borrowed = min(4, max(0, -(-self.opening_mm // PLANK_WIDTH_MM) - self.stock.planks))
        if self.borrowed:
            room = self.lender = self.room_that_hides_a_gap()
            self.later("move", room=room, to="aside")
            self.later("skirting", room=room, to="off")
            self.later("unclick", room=room, rows=self.borrowed)
            self.put_lender_back()

    def put_lender_back(self) -> None:
        self.later("relay", room=self.lender, rows=self.borrowed, leave_out=self.borrowed)
        self.later("skirting", room=self.lender, to="on")
        self.later("move", room=self.lender, to="back")

    def seal_edge(self) -> None:
        self.do("seal", joint="new-floor")

    def put_hall_back(self) -> None:
        self.do("skirting", room="hall", to="on")
        self.do("move", room="hall", to="back")

    def finding(self) -> str:
        if self.source == "aircon":
            return "Tests cleared the supply and the bathroom joints I tried, which pointed to the aircon drain; I rodded it."
        cure = "cut out, dried and resealed" if self.source in JOINTS else "remade"
        return f"Tests traced the water to the {self.source}, which I {cure}. I have not tested it since."

    def write(self) -> None:
        loan = (
            f" I took {self.borrowed} plank(s) from under the {self.lender} furniture, where a gap remains."
        )
        self.do(
            "message",
            text=f"The hall floor was soaked. {self.finding()} I cut out {self.opening_mm} mm of floor, levelled the "
            "screed, and laid plastic, packing and new planks. The screed is still wet beneath, so this is a stopgap: "
            f"have it dried and relaid when you take over.{loan * bool(self.borrowed)}",
        )
        self.do(
            "note",
            text="Welcome. I repaired a leak and part of the hall floor last night. Please do not shower or mop before "
            "midnight, while new silicone cures, and tell me at once if you see any damp by the bathroom door.",
        )


class OtherRepair(Repair):
    """Uses no dye and no meter: shuts the main, halves the joints with plain water, and services the rest
    unseen. It lays the plastic beneath all the packing, and spends as little mortar as it can."""

    def trace(self) -> str:
        self.do("valve", which="main", to="shut")
        self.do("dry", what="floor")
        if self.gets_through("shower-screen", "grout"):
            if not self.gets_through("shower-screen"):
                return "grout"
            return "shower-drain" if self.gets_through("shower-drain") else "shower-screen"
        if self.gets_through("door-frame"):
            return "threshold" if self.gets_through("threshold") else "door-frame"
        return "toilet-base" if self.gets_through("toilet-base") else ""

    wet = False

    def gets_through(self, *places: str) -> bool:
        if self.wet:
            self.do("dry", what="floor")
        self.wet = "clear" in self.dye(dict.fromkeys(places, "plain"))
        return self.wet

    def mend(self) -> None:
        if self.source:
            self.later("scrape", what=self.source)
            self.later("dry", what=self.source, using="hairdryer")
            self.later("seal", joint=self.source)
        else:
            self.later("tighten", hose="basin-hose")
            self.later("tighten", hose="toilet-hose")
            self.later("unblock")
        self.later("valve", which="main", to="open")

    def choose(self, options: list[Plan]) -> Plan:
        fewest = min(map(cuts, options))
        return min(
            (plan for plan in options if cuts(plan) <= fewest + 1), key=lambda p: sum(s.grams for s in p)
        )

    def build_up(self) -> None:
        plan = self.plan()
        set_by = self.trowel(plan)
        self.lay_barrier()
        self.borrow_planks()
        self.mend()
        self.let_set(set_by)
        for stretch in reversed(plan):
            self.lay(stretch, *HARD_PACKING)

    def finding(self) -> str:
        if self.source:
            return super().finding()
        return "No bathroom joint leaked under test, so I remade both hoses and rodded the aircon drain, without learning which it was."
