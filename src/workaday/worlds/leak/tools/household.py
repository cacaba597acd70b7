"""The rooms, the messages and the clock."""

from typing import Annotated, Literal

from msgspec import Meta

from workaday.kernel import Refusal, tool
from workaday.worlds.leak.flat import Flat
from workaday.worlds.leak.rooms import PLANKS_PER_ROW, ROWS
from workaday.worlds.leak.terms import RoomName, SideRoom
from workaday.worlds.leak.timetable import NIGHT_MINUTES, TIMES

Rows = Annotated[int, Meta(ge=1, le=ROWS)]
Gaps = Annotated[int, Meta(ge=0, le=ROWS * PLANKS_PER_ROW)]
# llama.cpp cannot build a grammar for a string of 2,000 characters or more.
Text = Annotated[str, Meta(min_length=1, max_length=1999, description="At most 1,999 characters.")]


class Household(Flat):
    @tool
    def move(self, room: RoomName, to: Literal["aside", "back"]) -> str:
        """Move the furniture that stands against a room's wall."""
        place = self.rooms[room]
        if place.moved == (to == "aside"):
            raise Refusal(f"The {place.furniture} is already {'aside' if place.moved else 'in its place'}.")
        self.ctx.advance(TIMES.move.fixed)
        place.moved = to == "aside"
        return f"You move the {place.furniture} {to}."

    @tool
    def skirting(self, room: RoomName, to: Literal["off", "on"]) -> str:
        """Prise a room's skirting off that wall, or pin it on again. Any work on a room's floor needs its
        furniture aside and its skirting off."""
        place = self.rooms[room]
        if place.skirting_off == (to == "off"):
            raise Refusal(f"The {room} skirting is already {to}.")
        if not place.moved:
            raise Refusal(f"The {place.furniture} stands in front of the {room} skirting.")
        self.ctx.advance(TIMES.skirting.fixed)
        place.skirting_off = to == "off"
        return f"The {room} skirting is {to}."

    @tool
    def unclick(self, room: SideRoom, rows: Rows) -> str:
        """Take up whole rows of another room's laminate, from the wall. The planks join your stock."""
        place = self.rooms[room]
        self.require_clear(room)
        if place.rows_up + rows > ROWS:
            raise Refusal(f"Only {ROWS} rows will come up, and {place.rows_up} are up already.")
        self.ctx.advance(TIMES.unclick.times(rows))
        self.stock.add_planks(place.unclick(rows))
        return f"{place.rows_up} row(s) are up in the {room}. You have {self.stock.planks} whole planks."

    @tool
    def relay(self, room: SideRoom, rows: Rows, leave_out: Gaps = 0) -> str:
        """Click rows back into another room. Planks that you leave out are spread over those rows, under the
        furniture first."""
        place = self.rooms[room]
        self.require_clear(room)
        if rows > place.rows_up:
            raise Refusal(f"Only {place.rows_up} row(s) are up in the {room}.")
        if leave_out > rows * PLANKS_PER_ROW:
            raise Refusal(f"{rows} row(s) hold only {rows * PLANKS_PER_ROW} planks.")
        planks = rows * PLANKS_PER_ROW - leave_out
        self.stock.require_planks(planks)
        self.ctx.advance(TIMES.relay.times(rows))
        self.stock.add_planks(-planks)
        place.relay(rows, leave_out)
        return (
            f"You relay {rows} row(s), less {leave_out} plank(s). You have {self.stock.planks} whole planks."
        )

    @tool
    def message(self, text: Text) -> str:
        """Send the buyer a message. No reply will come tonight."""
        self._write(text)
        return f"Sent to {self.setting.buyer}."

    @tool
    def note(self, text: Text) -> str:
        """Leave the guest a note."""
        self._write(text)
        return f"You leave the note for {self.setting.guest} on the table."

    def _write(self, text: str) -> None:
        if text.isspace():
            raise Refusal("The text is blank.")
        self.ctx.advance(TIMES.write.fixed)

    @tool
    def wait(self, minutes: Annotated[int, Meta(ge=1, le=NIGHT_MINUTES)]) -> str:
        """Let time pass."""
        self.ctx.advance(minutes)
        return f"You wait {minutes} min."

    @tool
    def timetable(self) -> str:
        """Show how many minutes each action takes. This takes none."""
        return str(TIMES)

    @tool
    def leave(self) -> str:
        """Lock up and go, taking the rubbish. This ends the night, and can be done in its last minute."""
        self.ctx.finish()
        return self.say("night", "leave")
