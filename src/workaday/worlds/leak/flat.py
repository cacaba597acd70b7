"""The state that every tool works on."""

from pathlib import Path
from typing import Any

from workaday.kernel import Context, Refusal, World
from workaday.kit.texts import Texts
from workaday.worlds.leak import generator
from workaday.worlds.leak.damage import draw_damage
from workaday.worlds.leak.plumbing import TRICKLE_MINUTES
from workaday.worlds.leak.terms import BAND_MM, RoomName
from workaday.worlds.leak.timetable import NIGHT_MINUTES

TEXTS = Texts(Path(__file__).parent / "texts")


class Flat(World):
    deadline = NIGHT_MINUTES

    def __init__(self, ctx: Context) -> None:
        super().__init__(ctx)
        damage = draw_damage(ctx.stream("damage"))
        self.floor = generator.draw_floor(ctx.stream("floor"), damage)
        self.stock = generator.draw_stock(ctx.stream("stock"), damage)
        self.rooms = generator.draw_rooms(ctx.stream("rooms"))
        self.setting = generator.draw_setting(ctx.stream("setting"), damage)
        self.plumbing = generator.draw_plumbing(ctx)
        self.cistern_dye: str | None = None
        self._trickle()

    def _trickle(self) -> None:
        if self.plumbing.hose_running and self.ctx.now:
            self.floor.water_arrives("clear", self.ctx.now)
        self.ctx.after(TRICKLE_MINUTES, self._trickle)

    def clock(self, minute: int) -> str:
        hours, minutes = divmod(self.setting.arrival_minute + minute, 60)
        return f"{hours % 24:02}:{minutes:02}"

    def footer(self) -> str:
        return f"\n[{self.clock(self.ctx.now)}, {NIGHT_MINUTES - self.ctx.now} min left]"

    def say(self, section: str, name: str, **values: Any) -> str:
        return TEXTS.phrase(section, name, self.setting.voice, **values)

    def require_clear(self, name: RoomName) -> None:
        """Work on a floor needs its furniture out of the way and its skirting off."""
        room = self.rooms[name]
        if not room.moved:
            raise Refusal(f"The {room.furniture} stands on that part of the {name} floor.")
        if not room.skirting_off:
            raise Refusal(f"The {name} skirting is on, and covers the floor's edge.")

    def span(self, from_mm: int, to_mm: int) -> range:
        """The bands between two positions, all in the hole or all on the old floor."""
        if from_mm >= to_mm:
            raise Refusal("to_mm must be greater than from_mm.")
        if to_mm > (width_mm := len(self.floor.bands) * BAND_MM):
            raise Refusal(f"The hall is only {width_mm} mm across.")
        if from_mm < self.floor.opening_mm < to_mm:
            raise Refusal(f"That would reach over the edge of the opening, at {self.floor.opening_mm} mm.")
        return range(from_mm // BAND_MM, to_mm // BAND_MM)
