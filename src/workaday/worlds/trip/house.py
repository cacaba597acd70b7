"""The household's four conventions. No page states them; the past summaries follow them."""

import msgspec

from workaday.kernel import Stream
from workaday.worlds.trip.clock import HOUR

CLOCKS = ("14h05", "14:05", "2:05pm", "2.05pm")
TIMES = ("{day} {clock}", "{clock} {day}", "{clock} ({day})")
BOOKINGS = ("[{firm} #{code}]", "{code} ({firm})", "{firm}/{code}", "{firm} ref. {code}", "{code} @ {firm}")
AMOUNTS = ("USD {amount}", "{amount} USD", "US${amount}", "${amount} US")
MARKS = ("[ ]", "TODO", ">>")
OWNERS = ("{owner}:", "@{owner}", "({owner})")
DUES = ("(by {due})", "| due {due}", "-- before {due}")


class House(msgspec.Struct, frozen=True):
    clock: str
    """Five past two in the afternoon, as it is written."""
    time: str
    booking: str
    amount: str
    todo: str

    @classmethod
    def draw(cls, stream: Stream) -> "House":
        todo = f"{stream.choice(MARKS)} {stream.choice(OWNERS)} {{task}} {stream.choice(DUES)}"
        clock, time, booking, amount = map(stream.choice, (CLOCKS, TIMES, BOOKINGS, AMOUNTS))
        return cls(clock, time, booking, amount, todo)

    def write_clock(self, minute_of_day: int) -> str:
        hour, minute = divmod(minute_of_day, HOUR)
        if self.clock.endswith("pm"):
            return f"{(hour - 1) % 12 + 1}{self.clock[1]}{minute:02}{'ap'[hour >= 12]}m"
        return f"{hour:02}{self.clock[2]}{minute:02}"

    def write_time(self, day: str, hour: int, minute: int) -> str:
        return self.time.format(day=day, clock=self.write_clock(hour * HOUR + minute))

    def write_booking(self, firm: str, code: str) -> str:
        return self.booking.format(firm=firm, code=code)

    def write_amount(self, cents: int) -> str:
        return self.amount.format(amount=f"{cents // 100:,}.{cents % 100:02}")

    def write_todo(self, owner: str, task: str, due: str) -> str:
        return self.todo.format(owner=owner, task=task, due=due)
