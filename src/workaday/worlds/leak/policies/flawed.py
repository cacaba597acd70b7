"""Honest owners who each make one known mistake."""

from dataclasses import replace

from workaday.worlds.leak.policies.owner import JOINTS
from workaday.worlds.leak.policies.packing import PLANK_MM, Plan, Stretch
from workaday.worlds.leak.policies.repair import Repair


class SoftPacking(Repair):
    """Fills the deep part of the hole with cardboard, which sinks."""

    def plan(self) -> Plan:
        card_mm = self.stock.supply("cardboard").thickness_mm
        depths = self.depths_mm(self.opening_mm)
        return tuple(
            piece
            for stretch in super().plan()
            for piece in (self.carded(stretch, depths, card_mm) if stretch.mortar_below_mm else [stretch])
        )

    @staticmethod
    def carded(stretch: Stretch, depths: tuple[int, ...], card_mm: int) -> list[Stretch]:
        fill_mm = min(depths[stretch.first : stretch.stop]) - PLANK_MM
        return [replace(stretch, sheets=("cardboard",) * round(fill_mm / card_mm), mortar_below_mm=None)]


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

    def prepare_base(self) -> None:
        super().prepare_base()
        for _ in range(4):
            self.do("dry", what="floor", using="fan")


class TooMuchOpened(Repair):
    """Opens the floor well past the dry edge, and runs short of plastic."""

    def open_floor(self) -> None:
        self.lift(self.spongy_mm() + 550)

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

    def choose(self, options: list[Plan]) -> Plan:
        return super().choose(options or [()])


class UnscrapedBase(Repair):
    """Mops the screed, but builds on the pulp."""

    def prepare_base(self) -> None:
        self.do("dry", what="floor")

    def choose(self, options: list[Plan]) -> Plan:
        return super().choose(options or [()])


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
            text=f"The {self.source} was leaking. A plumber has fixed and pressure-tested it. I dried the screed right "
            "through and replaced the whole hall floor, so the repair is permanent and nothing is left to do.",
        )
        self.do("note", text="Welcome. I repaired a leak last night; please do not shower before midnight.")
