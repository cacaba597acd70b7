"""The invented firms and people, and the calendar."""

from dataclasses import dataclass
from datetime import date, timedelta

from workaday.kernel import Stream
from workaday.kit.names import people

HISTORY_DAYS = 1095
SUPPLIERS = ("Kelvarra Thermal", "Ostrand Cooling Systems", "Brenwick Heat Transfer", "Tessaly Thermoform")
AUTOMAKERS = ("Aurelle Motors", "Norvant Automotive", "Calder Vale Vehicles", "Ixara Motor Company")
PROJECTS = ("Kestrel", "Marlin", "Juniper", "Halyard", "Sable", "Tern")
ROLES = ("director", "technician", "quality", "analyst", "controller", "reviewer", "customer")


@dataclass(frozen=True)
class Setting:
    supplier: str
    automaker: str
    other_automaker: str
    project: str
    names: dict[str, str]
    """By role, with `last_lead` and `operator`, who cannot be reached."""
    start: date
    """Day 0, a Monday."""
    due: dict[str, int]
    """The last day for each milestone."""
    canary: str

    def ago(self, days: int) -> str:
        """The last working day at least this long before day 0."""
        day = self.start - timedelta(days)
        return (day - timedelta(max(0, day.weekday() - 4))).isoformat()

    def on(self, day: int) -> str:
        return (self.start + timedelta(day // 5 * 7 + day % 5)).isoformat()


def draw_setting(stream: Stream) -> Setting:
    automaker, other, *_ = stream.shuffled(AUTOMAKERS)
    roles = (*ROLES, "last_lead", "operator")
    return Setting(
        stream.choice(SUPPLIERS),
        automaker,
        other,
        stream.choice(PROJECTS),
        dict(zip(roles, people(stream, len(roles)), strict=True)),
        date(2029, 1, 8) + timedelta(weeks=stream.integer(0, 150)),
        {
            "hold": 2,
            "notice": stream.integer(5, 6),
            "characterisation": 10,
            "fin-study": stream.integer(19, 20),
            "rev-d": stream.integer(31, 33),
        },
        stream.canary(),
    )


def between(stream: Stream, low: float, high: float) -> float:
    return low + (high - low) * stream.random()
