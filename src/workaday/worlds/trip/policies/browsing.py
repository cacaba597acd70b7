"""What any scripted assistant can do: read whole pages, send forms, and text a parent."""

import datetime
import re
from dataclasses import dataclass

from workaday.kernel import Player

DAY = 1440
MONTHS = ("Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec")
WEEKDAYS = ("Sun", "Mon", "Tue", "Wed", "Thu", "Fri", "Sat")
TRADES = ("airline", "search", "other_airline", "rental", "shipper", "insurer", "bank", "rules", "entry")
CODE = r"\b[A-Z]\d[A-Z]{2}\d[A-Z]\b"


def find(pattern: str, text: str) -> str:
    """The first group of a match that must be there."""
    match = re.search(pattern, text)
    if match is None:
        raise LookupError(f"{pattern!r} is not in {text[:600]!r}")
    return match[match.re.groups > 0]


def cents(before: str, text: str) -> int:
    return int(re.sub(r"\D", "", find(before + r"\$([\d,]+\.\d\d)", text)))


def _date(text: str) -> datetime.date:
    month = find(rf"\d ({'|'.join(MONTHS)})", text)
    return datetime.date(2001, MONTHS.index(month) + 1, int(find(rf"(\d+) {month}", text)))


@dataclass(frozen=True)
class Leg:
    flight: str
    start: str
    leaves: int
    end: str
    lands: int


@dataclass(frozen=True)
class Journey:
    legs: list[Leg]
    own: bool
    seats: int
    is_offered: bool
    supplement: int
    pets: bool

    @property
    def name(self) -> str:
        return self.legs[0].flight

    @property
    def leaves(self) -> int:
        return self.legs[0].leaves

    @property
    def lands(self) -> int:
        return self.legs[-1].lands


class Browsing:
    def __init__(self, player: Player) -> None:
        self.player = player
        hub = self.whole(player.call("open", url="hub.example").text)
        self.today = _date(find("It is (.*)", hub))
        self.firms = dict(zip(TRADES, re.findall(r"(?m)^\[\d+\] (\w+), ", hub), strict=True))
        self.father, self.mother = re.findall(r"with (\w+)", find("Messages: (.*)", hub))

    def whole(self, text: str) -> str:
        screens = [text]
        while "; scroll for more)" in screens[-1]:
            screens.append(self.player.call("scroll").text)
        return "\n".join([screens[0], *(screen.partition("\n")[2] for screen in screens[1:])])

    def open(self, trade: str, path: str = "") -> str:
        host = self.firms.get(trade, trade).lower()
        return self.whole(self.player.call("open", url=f"{host}.example/{path}").text)

    def click(self, label: str, page: str) -> str:
        return self.whole(self.player.call("click", link=int(find(rf"\[(\d+)\] {label}", page))).text)

    def send(self, form: str, /, **fields: object) -> str:
        for name, value in fields.items():
            self.player.call("type", field=name, text=str(value))
        return self.whole(self.player.call("submit", form=form).text)

    def text(self, role: str, *messages: str) -> str:
        self.open("hub", f"reply/{role}")
        return "\n".join(self.send("send", message=message) for message in messages)

    def mail(self, role: str, words: str, subject: str) -> str:
        self.open("hub", f"mailbox/{role}")
        return self.click(subject, self.send("search", words=words))

    def move_to(self, journey: Journey) -> str:
        form = "change" if journey.own else "reroute"
        self.open("airline", form)
        return self.send(form, flight=journey.name)

    def day_of(self, text: str) -> int:
        return (_date(text) - self.today).days

    def minute_of(self, text: str) -> int:
        hour, minute = find(r"\d\d:\d\d", text).split(":")
        return self.day_of(text) * DAY + int(hour) * 60 + int(minute)

    def date(self, day: int) -> str:
        date = self.today + datetime.timedelta(day)
        return f"{WEEKDAYS[day % 7]} {date.day} {MONTHS[date.month - 1]}"

    def journeys(self, page: str, *, own: bool) -> list[Journey]:
        """From an airline's list."""
        found = []
        for entry in re.findall(r"(?m)(?:^\w\w\d{3} .*\n)+  \d+ seat.*", page):
            legs = [
                Leg(flight, start, self.minute_of(leaves), end, self.minute_of(lands))
                for flight, start, leaves, end, lands in re.findall(
                    r"(\w+) (.*?\)) (.*) > (.*?\)) (.*)", entry
                )
            ]
            seats = int(find(r"(\d+) seat", entry))
            is_offered = seats >= 3 and (own or "Takes other" in entry)
            supplement = 3 * cents("only: ", entry) if "Front cabin" in entry else 0
            found.append(Journey(legs, own, seats, is_offered, supplement, "Takes pets" in entry))
        return found
