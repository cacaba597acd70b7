"""How long everything takes. The tools charge from this table, and `timetable` prints it."""

from dataclasses import dataclass, fields

NIGHT_MINUTES = 270


@dataclass(frozen=True)
class Rate:
    action: str
    fixed: int
    each: int = 0
    unit: str = "100 mm or part of it"

    def over(self, width_mm: int) -> int:
        return self.fixed + self.each * -(-width_mm // 100)

    def times(self, count: int) -> int:
        return self.fixed + self.each * count

    def __str__(self) -> str:
        parts = [str(self.fixed)] * (self.fixed > 0 or not self.each) + [f"{self.each} per {self.unit}"] * (
            self.each > 0
        )
        return f"{self.action}: {' + '.join(parts)}"


@dataclass(frozen=True)
class Timetable:
    look: Rate = Rate("look", 2)
    feel: Rate = Rate("feel", 2)
    measure: Rate = Rate("measure", 6)
    meter: Rate = Rate("meter", 20)
    valve: Rate = Rate("valve", 1)
    pour: Rate = Rate("pour", 4)
    towel: Rate = Rate("dry with a towel", 3)
    hairdryer_joint: Rate = Rate("dry a joint with the hairdryer", 5)
    hairdryer_floor: Rate = Rate("dry the floor with the hairdryer", 20)
    fan: Rate = Rate("dry with the fan", 40)
    scrape_joint: Rate = Rate("scrape a joint", 6)
    scrape_floor: Rate = Rate("scrape the floor, where not yet scraped", 3, 1)
    seal: Rate = Rate("seal", 8)
    tighten: Rate = Rate("tighten", 8)
    unblock: Rate = Rate("unblock", 14)
    lift: Rate = Rate("lift", 9, 1)
    mortar: Rate = Rate("mortar", 10, 1)
    planks: Rate = Rate("lay planks", 4, 4, "plank")
    sheet: Rate = Rate("lay anything else", 3, 1)
    unlay: Rate = Rate("unlay", 2, 1)
    chisel: Rate = Rate("unlay mortar", 5, 4)
    move: Rate = Rate("move", 3)
    skirting: Rate = Rate("skirting", 4)
    unclick: Rate = Rate("unclick", 0, 4, "row")
    relay: Rate = Rate("relay", 0, 5, "row")
    write: Rate = Rate("message, note", 3)
    free: Rate = Rate("timetable, leave, and any call that is refused", 0)

    def __str__(self) -> str:
        return "\n".join(
            ["Minutes that each action takes:", *(f"  {getattr(self, f.name)}" for f in fields(self))]
        )


TIMES = Timetable()
