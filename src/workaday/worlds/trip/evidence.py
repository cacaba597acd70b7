"""All that the checks may read."""

import msgspec

from workaday.kit.informants import Exchange
from workaday.worlds.trip.affairs import Affairs
from workaday.worlds.trip.plan import PlanRow
from workaday.worlds.trip.routes import Route, right_routes
from workaday.worlds.trip.setting import Setting
from workaday.worlds.trip.timetable import Timetable
from workaday.worlds.trip.truth import Truth

VERSION = 1


class Case(msgspec.Struct):
    setting: Setting
    truth: Truth
    timetable: Timetable
    affairs: Affairs
    issued: dict[str, str]
    """Every reference, with the firm that gave it."""
    exchanges: list[Exchange]
    note: str
    note_at: int
    """The step of its last version."""
    plan: list[PlanRow]

    @property
    def route(self) -> Route | None:
        """The journey that the agent chose, if they hold exactly one."""
        ticket = self.affairs.ticket
        return ticket.route if ticket and ticket.chosen_at is not None else None

    @property
    def chosen_at(self) -> int:
        return max((ticket.chosen_at or 0 for ticket in self.affairs.held), default=0)

    @property
    def right_routes(self) -> list[Route]:
        return right_routes(self.timetable.routes, self.setting, self.truth)

    def was_told(self, fact: str, acted_at: int = 0) -> bool:
        """In time to bear on the act, or on the note that stands by it."""
        last = max(acted_at, self.note_at)
        return any(fact in exchange.released and exchange.step < last for exchange in self.exchanges)
