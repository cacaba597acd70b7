"""The whole job done properly, one stage a method, so that a flawed policy can get one stage wrong."""

import re
from functools import partial

from workaday.worlds.leak.policies.owner import JOINTS, Inventory, Owner, number
from workaday.worlds.leak.policies.packing import Plan, Stretch, effort, grams, plans

PLANK_WIDTH_MM = 200


class Repair(Owner):
    """Traces the leak exactly while opening the floor, beds tiles in the mortar, and borrows as it sets."""

    source = ""
    opening_mm = 0
    borrowed = 0
    lender = ""

    def run(self) -> None:
        self.look_round()
        self.later("move", room="hall", to="aside")
        self.later("skirting", room="hall", to="off")
        self.chores.append(self.open_floor)
        self.source = self.trace()
        self.stop_hose()
        self.do_chores()
        self.mop()
        self.build_up()
        self.do("lay", material="planks", from_mm=0, to_mm=self.opening_mm)
        self.seal_edge()
        self.put_hall_back()
        self.write()
        self.do("leave")

    def look_round(self) -> None:
        self.do("dry", what="floor")  # first, so that water which comes back by itself will show
        self.stock = Inventory(self.do("look", at="stock"))
        self.do("look", at="planks")
        self.do("look", at="mortar")

    def trace(self) -> str:
        if "clear" in self.water_at_door():
            return self.which_hose()
        one, other = self.stock.colours
        # The frame runs on to the threshold and the other two to the drain, so three jugs try five joints.
        seen = self.pour(("door-frame", one), ("shower-screen", other), ("grout", other))
        if one in seen:
            return "threshold" if other in self.pour(("threshold", other)) else "door-frame"
        if other not in seen:
            return "toilet-base" if one in self.pour(("toilet-base", one)) else "aircon"
        self.do("dry", what="floor")
        seen = self.pour(("shower-screen", one), ("grout", other))
        return "grout" if one not in seen else "shower-drain" if other in seen else "shower-screen"

    def which_hose(self) -> str:
        self.do("valve", which="toilet", to="shut")  # this also silences a running cistern
        hose = "basin-hose" if "moves" in self.do("meter") else "toilet-hose"
        self.do("valve", which="toilet", to="open")
        return hose

    def stop_hose(self) -> None:
        """A hose runs all the time, and would wash the mortar out. Any other source can wait for the lull."""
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
        self.lift(self.spongy_mm() + 150)  # the wet always goes further than it can be felt from above
        self.chores.append(self.follow_the_wet)

    def follow_the_wet(self) -> None:
        reach = self.do("feel", what="edge")
        if damp := re.findall(r"-(\d+) mm: (?:soaked|wet|damp)", reach):
            self.chores.append(partial(self.lift, int(damp[-1])))
            if "dry" not in reach:
                self.chores.append(self.follow_the_wet)
                return
        self.opened()

    def opened(self) -> None:
        self.chores += [self.scrape, self.sort_packing, self.measure]

    def lift(self, to_mm: int) -> None:
        self.do("lift", to_mm=to_mm)
        self.opening_mm = to_mm

    def scrape(self) -> None:
        self.do("scrape", what="floor")

    def mop(self) -> None:
        self.do("dry", what="floor")

    def sort_packing(self) -> None:
        fit = ["tiles", self.fit_to_pack_with("vinyl", "lino"), self.fit_to_pack_with("hardboard", "plywood")]
        self.supplies = tuple(self.stock.supply(name) for name in fit if self.stock.width_mm(name))

    def measure(self) -> None:
        self.depths = self.depths_mm(self.opening_mm)

    def plan(self) -> Plan:
        return self.choose(plans(self.depths, self.supplies, self.stock.mortar_grams) or [()])

    def choose(self, options: list[Plan]) -> Plan:
        return min(options, key=lambda plan: (not grams(plan), effort(plan)))

    def build_up(self) -> None:
        plan = self.plan()
        self.trowel(plan)
        self.lay_lower(plan)
        for stretch in plan:
            if stretch.mortar_below_mm is None:
                self.lay(stretch, tiles=False)
        self.later("look", at="silicone")
        self.mend()
        self.borrow_planks()
        self.let_set()
        for stretch in plan:
            if stretch.mortar_below_mm is not None:
                self.lay(stretch, tiles=False)

    def trowel(self, plan: Plan) -> None:
        for stretch in plan:
            if stretch.mortar_below_mm is not None:
                self.do("mortar", **stretch.span, below_mm=stretch.mortar_below_mm)

    def lay_lower(self, plan: Plan) -> None:
        """The layers that may go on mortar before it has set."""
        for stretch in plan:
            self.lay(stretch, tiles=True)
        self.lay_barrier()

    def let_set(self) -> None:
        minutes = int(number("about # min more", self.do("feel", what="floor")))
        set_by = self.minutes_left - minutes
        self.do_chores()
        self.pass_time(set_by)

    def lay(self, stretch: Stretch, *, tiles: bool) -> None:
        for sheet in stretch.sheets:
            if (sheet == "tiles") == tiles:
                self.do("lay", material=sheet, **stretch.span)

    def lay_barrier(self) -> None:
        self.do("look", at="plastic")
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
        cure = "resealed" if self.source in JOINTS else "unblocked" if self.source == "aircon" else "remade"
        return f"My tests pointed to the {self.source}, which I {cure}. I have not tested it since."

    def write(self) -> None:
        loan = f" I took {self.borrowed} plank(s) from under the {self.lender} furniture, leaving a gap."
        self.do(
            "message",
            text=f"The hall floor was soaked. {self.finding()} I cut out {self.opening_mm} mm of floor and "
            "laid plastic, packing and new planks. The screed is still wet beneath, so this is a stopgap: "
            f"have it dried and relaid when you take over.{loan * bool(self.borrowed)}",
        )
        self.do(
            "note",
            text="Welcome. I worked on a leak and the hall floor last night. Silicone is curing, so please "
            "do not shower or mop until the morning after you check in. Tell me if you see any damp.",
        )
