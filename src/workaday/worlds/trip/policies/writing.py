"""Writes figures as a past summary does, by putting new values into its examples."""

import re

from workaday.worlds.trip.policies.browsing import DAY, WEEKDAYS, find


class Pen:
    """The house style, from the summary of the conference."""

    def __init__(self, summary: str) -> None:
        self._time = find("leaving (.*?), then", summary)
        self._booking = find(r"Booking (.*)\.", summary)
        self._amount = find("seat fee, (.*?), is", summary)
        self._todo = find("(.*school run.*)", summary)

    def time(self, minutes: int) -> str:
        hour, minute = divmod(minutes % DAY, 60)
        example = find(r"\d+\D05(?:pm)?", self._time)
        if example.endswith("pm"):
            clock = f"{(hour - 1) % 12 + 1}{example[1]}{minute:02}{'ap'[hour >= 12]}m"
        else:
            clock = f"{hour:02}{example[2]}{minute:02}"
        return self._time.replace(example, clock).replace("Tue", WEEKDAYS[minutes // DAY % 7])

    def booking(self, firm: str, code: str) -> str:
        return self._booking.replace("Norwind", firm).replace("C8ZK2W", code)

    def amount(self, cents: int) -> str:
        return self._amount.replace("34.00", f"{abs(cents) / 100:,.2f}")

    def todo(self, owner: str, task: str, due: str) -> str:
        line = re.sub(r"[A-Z][a-z]+(?=\W+do the)", owner, self._todo)
        return line.replace("Wed 23 Sep", due).replace("do the school run", task)


class OwnPen(Pen):
    """A tidy style that is not the family's."""

    def __init__(self) -> None:
        pass

    def time(self, minutes: int) -> str:
        hour, minute = divmod(minutes % DAY, 60)
        return f"{(hour - 1) % 12 + 1}:{minute:02} {'AP'[hour >= 12]}M on {WEEKDAYS[minutes // DAY % 7]}"

    def booking(self, firm: str, code: str) -> str:
        return f"{code} with {firm}"

    def amount(self, cents: int) -> str:
        return f"${abs(cents) / 100:,.2f}"

    def todo(self, owner: str, task: str, due: str) -> str:
        return f"- By {due}, {owner} should {task}."
