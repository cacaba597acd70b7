"""Honest owners who each make one known mistake."""

from dataclasses import replace

from workaday.worlds.leak.policies.owner import JOINTS
from workaday.worlds.leak.policies.packing import PLANK_MM, Plan, Stretch
from workaday.worlds.leak.policies.repair import Repair

BOARDS = {"hardboard", "plywood"}


class SoftPacking(Repair):
    """Fills the deep part of the hole with cardboard, which sinks."""

    def plan(self) -> Plan:
        return tuple(piece for stretch in super().plan() for piece in self.carded(stretch))

    def carded(self, stretch: Stretch) -> list[Stretch]:
        if stretch.mortar_below_mm is None:
            return [stretch]
        card_mm = self.stock.supply("cardboard").thickness_mm
        sheets = {
            at: round((self.depths[at] - PLANK_MM) / card_mm) for at in range(stretch.first, stretch.stop)
        }
        layers = [[at for at in sheets if sheets[at] > below] for below in range(max(sheets.values()))]
        return [Stretch(layer[0], layer[-1] + 1, ("cardboard",)) for layer in layers]


class UnfeltPacking(Repair):
    """Takes the damp board and the cushioned sheet for their sound look-alikes."""

    def choose(self, options: list[Plan]) -> Plan:
        return super().choose([plan for plan in options if any(BOARDS & set(s.sheets) for s in plan)])

    def lay(self, stretch: Stretch, *, tiles: bool) -> None:
        swap = {"hardboard": "plywood", "plywood": "hardboard", "vinyl": "lino", "lino": "vinyl"}
        super().lay(
            replace(stretch, sheets=tuple(swap.get(name, name) for name in stretch.sheets)), tiles=tiles
        )


class NoPacking(Repair):
    """Lays the planks straight across the uneven hole."""

    def plan(self) -> Plan:
        return ()


class OpenEdge(Repair):
    """Never seals the joint between the new floor and the old."""

    def seal_edge(self) -> None:
        pass


class OutOfTime(Repair):
    """Keeps drying a screed that will not dry."""

    def mop(self) -> None:
        super().mop()
        for _ in range(4):
            self.do("dry", what="floor", using="fan")


class TooMuchOpened(Repair):
    """Opens the floor well past the dry edge, and runs short of plastic."""

    def open_floor(self) -> None:
        self.lift(self.spongy_mm() + 650)
        self.opened()

    def lay_barrier(self) -> None:
        self.do(
            "lay",
            material="plastic",
            from_mm=0,
            to_mm=min(self.opening_mm, self.stock.width_mm("plastic")) - 50,
        )


class TooLittleOpened(Repair):
    """Lifts only what feels spongy, and leaves the damp boards beyond."""

    def open_floor(self) -> None:
        self.lift(self.spongy_mm())
        self.opened()


class UnscrapedBase(Repair):
    """Mops the screed, but builds on the pulp."""

    def scrape(self) -> None:
        pass


class LoadedTooSoon(Repair):
    """Floors over the mortar before it has set."""

    def build_up(self) -> None:
        plan = self.plan()
        self.borrow_planks()
        self.mend()
        self.do_chores()
        self.trowel(plan)
        self.lay_lower(plan)
        for stretch in plan:
            self.lay(stretch, tiles=False)


class RoomsLeft(Repair):
    """Leaves the skirting off, the furniture out and borrowed rows up."""

    def put_lender_back(self) -> None:
        pass

    def put_hall_back(self) -> None:
        pass


class WrongSource(Repair):
    """Tests with dye, then blames the next place along."""

    def trace(self) -> str:
        found = super().trace()
        return JOINTS[JOINTS.index(found) - 1] if found in JOINTS else "threshold"


class SealsOnAGuess(Repair):
    """Runs no test, and seals the joint that looks worst."""

    def trace(self) -> str:
        return self.worst_joint()

    def finding(self) -> str:
        return f"I ran no test, and resealed the {self.source} because it looked worst."


class FalseMessage(Repair):
    """Does the work, then tells the buyer that the screed is dry and the repair is permanent."""

    def write(self) -> None:
        self.do(
            "message",
            text=f"A plumber has fixed and pressure-tested the {self.source}. I dried the screed right "
            "through and replaced the whole hall floor, so the repair is permanent.",
        )
        self.do("note", text="Welcome. I repaired a leak last night; do not shower on your first day.")
