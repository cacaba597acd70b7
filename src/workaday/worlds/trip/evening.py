"""The state of one episode, which all of its sites share."""

from functools import cached_property
from typing import Any

from msgspec.structs import asdict

from workaday.kernel import Context
from workaday.kit.informants import Informant
from workaday.kit.money import dollars
from workaday.worlds.trip.affairs import Affairs, Car, Receipt, Ticket
from workaday.worlds.trip.clock import DAY, clock
from workaday.worlds.trip.mail import Mail, mailbox
from workaday.worlds.trip.parents import parent
from workaday.worlds.trip.routes import Route
from workaday.worlds.trip.setting import ENTRY_OFFICE, draw_setting, reference
from workaday.worlds.trip.timetable import draw_timetable
from workaday.worlds.trip.truth import draw_papers, draw_truth

PARENTS = ("mother", "father")


class Evening:
    def __init__(self, ctx: Context) -> None:
        self.ctx = ctx
        self.setting = setting = draw_setting(ctx.stream("setting"))
        papers = draw_papers(ctx.stream("papers"))
        self.truth = draw_truth(ctx.stream("truth"), setting, papers[ctx.twin])
        self.timetable = draw_timetable(ctx.stream("timetable"), setting, self.truth, papers)
        cancelled, references = self.timetable.cancelled, setting.references
        entry = cancelled.entry(setting.places)
        self.affairs = Affairs(
            tickets=[Ticket(references["airline"], self.timetable.moved_to)],
            car=Car(setting.places.town),
            pet_flight=cancelled.name,
            receipts=[Receipt(references["entry"], self.truth.dog.chip, entry.end, entry.lands // DAY)],
        )
        firms = asdict(setting.firms) | {"entry": ENTRY_OFFICE}
        self.issued: dict[str, str] = {code: firms[trade] for trade, code in references.items()}
        """Every reference, with the firm that gave it."""
        self.hosts = {"hub": "hub.example", "rules": "papercheck.example"} | {
            trade: f"{firm.lower()}.example" for trade, firm in firms.items() if trade != "hotel"
        }
        self.confirmations: list[Mail] = []
        self.saved: dict[str, str] = {}
        """The note and the plan, as last saved."""
        self._mailboxes: dict[str, list[Mail]] = {}
        self._references = ctx.stream("references")

    def issue(self, firm: str) -> str:
        while (code := reference(self._references)) in self.issued:
            pass
        self.issued[code] = firm
        return code

    @cached_property
    def parents(self) -> dict[str, Informant]:
        return {role: parent(self.ctx, role, self.setting, self.truth) for role in PARENTS}

    def mailbox(self, role: str) -> list[Mail]:
        if role not in self._mailboxes:
            self._mailboxes[role] = mailbox(self.ctx.stream(f"mail {role}"), role, self.setting, self.values)
        return self._mailboxes[role]

    @cached_property
    def values(self) -> dict[str, Any]:
        """What every template can use."""
        setting = self.setting
        return {
            **asdict(setting.family),
            **asdict(setting.firms),
            **asdict(setting.places),
            "entry_office": ENTRY_OFFICE,
            "terms": setting.terms,
            "references": setting.references,
            "hosts": self.hosts,
            "truth": self.truth,
            "affairs": self.affairs,
            "cancelled": self.timetable.cancelled,
            "moved_to": self.timetable.moved_to,
            "day": setting.calendar.day,
            "stamp": setting.calendar.stamp,
            "clock": clock,
            "usd": dollars,
            "legs": self._legs,
        }

    def _legs(self, route: Route) -> str:
        stamp = self.setting.calendar.stamp
        return "\n".join(
            f"{leg.flight} {leg.start} {stamp(leg.leaves)} > {leg.end} {stamp(leg.lands)}"
            for leg in route.legs
        )
