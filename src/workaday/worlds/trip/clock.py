"""Days count from the Sunday of the cancellation, and minutes from its start. All places keep one time."""

import datetime
import re

import msgspec

from workaday.kernel import Refusal
from workaday.kernel.errors import excerpt

HOUR = 60
DAY = 24 * HOUR
SUNDAY, MONDAY, TUESDAY, WEDNESDAY, THURSDAY = range(5)
NOW = 20 * HOUR + 40

WEEKDAYS = ("Sunday", "Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday")
MONTHS = (
    *("January", "February", "March", "April", "May", "June"),
    *("July", "August", "September", "October", "November", "December"),
)
TIME = re.compile(
    r"(?<![\w:.,])(?:(?P<half>\d\d?)(?:[:.](?P<past>[0-5]\d))? ?(?P<noon>[ap])\.?m\b"
    r"|(?P<hour>\d\d?(?=:)|\d\d(?=h))[:h](?P<minute>[0-5]\d)(?!\d))",  # 1h40 is a duration
    re.IGNORECASE | re.ASCII,
)


def clock(minutes: int) -> str:
    return f"{minutes % DAY // HOUR:02}:{minutes % HOUR:02}"


def minute_of_day(time: re.Match[str]) -> int:
    if time["noon"]:
        return (int(time["half"]) % 12 + 12 * (time["noon"] in "pP")) * HOUR + int(time["past"] or 0)
    return int(time["hour"]) * HOUR + int(time["minute"])


def read_time(text: str) -> int:
    time = TIME.fullmatch(text.rstrip("."))
    if not time or int(time["half"] or 0) > 12 or minute_of_day(time) >= DAY:
        raise Refusal(f"'{excerpt(text)}' is not a time. Write it as 14:30.")
    return minute_of_day(time)


class Calendar(msgspec.Struct, frozen=True):
    sunday: datetime.date

    def date(self, day: int) -> datetime.date:
        return self.sunday + datetime.timedelta(day)

    def day(self, day: int) -> str:
        date = self.date(day)
        return f"{WEEKDAYS[day % 7][:3]} {date.day} {MONTHS[date.month - 1][:3]}"

    def long_day(self, day: int) -> str:
        date = self.date(day)
        return f"{WEEKDAYS[day % 7]} {date.day} {MONTHS[date.month - 1]}"

    def stamp(self, minutes: int) -> str:
        return f"{self.day(minutes // DAY)} {clock(minutes)}"

    def spellings(self, day: int) -> str:
        """A pattern for a date as people write it, without its weekday."""
        date = self.date(day)
        name = MONTHS[date.month - 1]
        month, number = rf"(?:{name}|{name[:4]}\.?|{name[:3]}\.?)", rf"0?{date.day}(?:st|nd|rd|th)?"
        return rf"\b(?:{number}(?: of)?[ -]{month}|{month} {number}|{date.isoformat()})(?!\w)"

    def read_day(self, text: str) -> int:
        """A day in the coming two months. A weekday alone is the next of that name."""
        named = [n for n, name in enumerate(WEEKDAYS) if re.match(rf"(?i){name[:3]}", text)]
        if named and text.isalpha():
            return named[0]
        numbers = {int(number) for number in re.findall(r"[0-9]+", text)}
        for day in range(60):
            if self.date(day).day in numbers and re.search(self.spellings(day), text, re.IGNORECASE):
                if named and named[0] != day % 7:
                    raise Refusal(f"That date is {self.day(day)}.")
                return day
        raise Refusal(
            f"'{excerpt(text)}' is not a day in the next two months. Write it as {self.day(2)[4:]}."
        )
