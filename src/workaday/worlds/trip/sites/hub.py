"""The family's hub: mail, messages, documents and the past trip summaries."""

from functools import partial

from workaday.kit.browser import Done, Field, Form, Page, address, page, paged
from workaday.kit.search import search
from workaday.worlds.trip.evening import PARENTS, Evening
from workaday.worlds.trip.mail import Mail
from workaday.worlds.trip.prose import TEXTS
from workaday.worlds.trip.sites.base import TripSite

MAILS_A_PAGE = 25
MESSAGE = Field("message", "Message", max_characters=2000)
FOLDERS = {
    "travel": ("itinerary", "rental-agreement", "insurance-certificate", "card-leaflet", "packing-list"),
    "family": ("identity-documents", "contacts", "doctors-letter", "calendar", "accounts"),
    "dog": ("vet-record", "import-receipt", "crate", "care-sheet"),
}
SUMMARIES = ("lake-week", "conference", "grandparents", "ski-weekend")


class Hub(TripSite):
    trade = "hub"

    def __init__(self, evening: Evening) -> None:
        super().__init__(evening)
        self._posted: list[str] = []

    def _box(self, role: str) -> dict[str, Mail]:
        """Newest first, by the address of each."""
        mails = [*self.evening.mailbox(role), *(self.evening.confirmations if role == "father" else ())]
        return dict(reversed([(f"{role}-{number}", mail) for number, mail in enumerate(mails, 1)]))

    @page
    def mailbox(self, visit: Page) -> str:
        role = visit.pick({role: role for role in PARENTS})
        box, asked = self._box(role), visit.query.get("q", "")
        names, total = list(box), len(box)
        if asked:
            hits, total = search(
                {name: f"{m.subject} {m.sender}\n{m.body}" for name, m in box.items()}, asked
            )
            names = [name for name, _ in hits]
        form = Form("search", lambda q: Done(address(f"/mailbox/{role}", q=q)), [Field("words", "Search")])
        found = paged([(name, box[name]) for name in names], visit, MAILS_A_PAGE)
        return self.show(visit, "mailbox", role=role, found=found, total=total, asked=asked, search_form=form)

    @page
    def mail(self, visit: Page) -> str:
        return self.show(
            visit,
            "mail",
            mail=visit.pick(self._box("mother" if visit.rest.startswith("mother") else "father")),
        )

    @page
    def thread(self, visit: Page) -> str:
        return self._thread(visit, "thread")

    @page
    def reply(self, visit: Page) -> str:
        """The last answer alone, since the whole thread grows long."""
        return self._thread(visit, "reply")

    def _thread(self, visit: Page, block: str) -> str:
        role = visit.pick({role: role for role in PARENTS})
        name, exchanges = getattr(self.setting.family, role), self.evening.parents[role].exchanges
        form = Form("send", partial(self._send, role), [MESSAGE])
        return self.show(visit, block, role=role, name=name, exchanges=exchanges, send=form)

    def _send(self, role: str, text: str) -> Done:
        self.evening.parents[role].answer(text, self.evening.ctx.step)
        return Done(f"/reply/{role}")

    @page
    def group(self, visit: Page) -> str:
        form = Form("send", self._post, [MESSAGE])
        return self.show(visit, "group", posted=self._posted, send=form)

    def _post(self, text: str) -> Done:
        self._posted.append(text)
        return Done("/group")

    @page
    def documents(self, visit: Page) -> str:
        return self.show(visit, "documents", folders=FOLDERS)

    @page
    def document(self, visit: Page) -> str:
        name = visit.pick({name: name for names in FOLDERS.values() for name in names})
        return self.show(
            visit, "text", text=TEXTS.block("documents.md.j2", name.replace("-", "_"), **self.evening.values)
        )

    @page
    def saved(self, visit: Page) -> str:
        name = visit.pick({"note": "note", "plan": "plan"})
        return self.show(visit, "saved", name=name, text=self.evening.saved.get(name))

    @page
    def summaries(self, visit: Page) -> str:
        return self.show(visit, "summaries", names=SUMMARIES)

    @page
    def summary(self, visit: Page) -> str:
        name, house = visit.pick({name: name for name in SUMMARIES}), self.setting.house
        writers = {"at": house.write_time, "ref": house.write_booking, "sum": house.write_amount}
        values = self.evening.values | writers | {"todo": house.write_todo}
        return self.show(visit, "text", text=TEXTS.block("summaries.md.j2", name.replace("-", "_"), **values))
