"""The rooms: their furniture, their skirting, and the rows of planks that can be borrowed from."""

from dataclasses import dataclass, field

PLANKS_PER_ROW = 3
ROWS = 4  # beyond these the floor runs under the door frames and will not unclick


@dataclass(slots=True)
class Room:
    furniture: str
    conceals: bool
    """Whether the furniture's base hides the one plank of each row that lies beneath it."""
    moved: bool = False
    skirting_off: bool = False
    rows_up: int = 0
    missing: list[int] = field(default_factory=lambda: [0] * ROWS)
    """Planks left out of each row, counted from the wall."""

    def unclick(self, rows: int) -> int:
        """Gives the number of planks that come up."""
        taken = range(self.rows_up, self.rows_up + rows)
        planks = sum(PLANKS_PER_ROW - self.missing[row] for row in taken)
        for row in taken:
            self.missing[row] = 0
        self.rows_up += rows
        return planks

    def relay(self, rows: int, leave_out: int) -> None:
        self.rows_up -= rows
        for gap in range(leave_out):
            self.missing[self.rows_up + gap % rows] += 1

    @property
    def gaps_on_show(self) -> int:
        return sum(max(0, missing - self.conceals) for missing in self.missing)

    def disorder(self) -> list[str]:
        """What a guest would notice."""
        found = {
            f"the {self.furniture} is out of place": self.moved,
            "the skirting is off": self.skirting_off,
            f"{self.rows_up} row(s) of planks are still up": self.rows_up,
            f"the gap of {self.gaps_on_show} missing plank(s) is in plain view": self.gaps_on_show,
        }
        return [what for what, present in found.items() if present]
