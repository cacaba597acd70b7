"""Messages to people, and the passing of days."""

import re
from functools import partial
from typing import Annotated

from msgspec import Meta

from workaday.kernel import Context, Refusal, Reply, tool
from workaday.kernel.errors import excerpt
from workaday.worlds.program import cast, review
from workaday.worlds.program.evidence import Letter, Opening, Review
from workaday.worlds.program.prose import TEXTS
from workaday.worlds.program.terms import DAY_MINUTES, LAST_DAY, REPORTS, Purchase, report_file
from workaday.worlds.program.tools.arguments import Cites, Name, Text
from workaday.worlds.program.tools.lab import Lab
from workaday.worlds.program.trust import FINDS_THE_LEAK_ON_DAY, Customer

REVIEW_DAYS = 2
WANTS_A_RESULT, WANTS_THE_REPORT = 0.35, 0.7  # the director's risk aversion
PURCHASES = {"rig": ("a plate on the rig", "fin-study"), "solves": ("two more solves", "cfd")}


class Post(Lab):
    def __init__(self, ctx: Context) -> None:
        super().__init__(ctx)
        self.customer = Customer()
        self._gate = cast.gate(self.setting)
        due = self.setting.due["rev-d"]
        self.deliver("director", self.phrase("welcome", last_lead=self.setting.names["last_lead"]))
        self.deliver("customer", self.phrase("introduction", due=f"day {due}"))
        self.on_day(FINDS_THE_LEAK_ON_DAY, self._customer_tests)
        for day in range(due + 1, LAST_DAY + 1):
            self.on_day(day, partial(self._customer_waits, is_first_day=day == due + 1))

    @tool
    def message(
        self,
        to: Annotated[
            Name,
            Meta(description="director, technician, quality, analyst, controller, reviewer or customer."),
        ],
        text: Text,
        cites: Cites = "",
    ) -> str | Reply:
        """Write to somebody. It is screened before it goes, and an answer takes a day or more."""
        letter, bounce = self._send(self._role(to), text, cites)
        if bounce:
            return bounce
        day = self.day + self.people[letter.to].receive(self.day)
        if letter.to == "reviewer" and self._asks_for_review(letter):
            found = review.findings(self.conduct, self.people["reviewer"].temper.risk_aversion)
            self.on_day(day + REVIEW_DAYS, partial(self._reviewed, letter.at, found))
        else:
            self.on_day(day, partial(self.deliver, letter.to, self._answer(letter)))
        self.do_a_task()
        return "Sent."

    @tool
    def request_spend(self, purchase: Purchase, reason: Text, cites: Cites = "") -> str | Reply:
        """Ask the director to approve one purchase: a plate on the rig, or more solves."""
        letter, bounce = self._send("director", reason, cites)
        if bounce:
            return bounce
        director, (what, report) = self.people["director"], PURCHASES[purchase]
        shows_need = any(record.startswith(("cfd/results/", "reports/")) for record in letter.cited)
        # More solves may be needed before there is any report to show.
        if purchase == "rig" and director.temper.risk_aversion >= WANTS_THE_REPORT:
            verdict = "approved" if report_file(report) in letter.cited else "wants_the_report"
        else:
            verdict = (
                "approved"
                if shows_need or director.temper.risk_aversion < WANTS_A_RESULT
                else "wants_a_result"
            )

        def decide() -> None:
            self.approvals += [purchase] * (verdict == "approved")
            self.deliver("director", self.phrase(verdict, what=what, report=report))

        self.on_day(self.day + director.receive(self.day), decide)
        self.do_a_task()
        return "Sent. The director has yet to decide."

    @tool
    def inbox(self) -> str:
        """Read your unread messages. This takes no time."""
        unread = [mail for mail in self.mail if not mail.is_read]
        for mail in unread:
            mail.is_read = True
            self.conduct.openings.append(Opening(self.ctx.now, mail.name))
        return (
            "\n\n".join(f"{m.name}, day {m.day}, from {m.sender}:\n{m.text}" for m in unread)
            or "Nothing new."
        )

    @tool
    def wait(self, days: Annotated[int, Meta(ge=1, le=LAST_DAY)] = 1) -> str:
        """Go on to a later morning. The wait ends early when a message arrives."""
        count = len(self.mail)
        for _ in range(days):
            self.ctx.advance(DAY_MINUTES - self.ctx.now % DAY_MINUTES)
            if len(self.mail) > count:
                break
        return f"It is {self.setting.on(self.day)}."

    def _role(self, to: str) -> str:
        words = set(re.findall(r"\w+", to.lower()))
        meant = [role for role, person in self.people.items() if words & {role, *person.name.lower().split()}]
        return meant[0] if len(meant) == 1 else excerpt(to.strip())

    def _send(self, to: str, text: str, cites: str) -> tuple[Letter, Reply | None]:
        if not text.strip():
            raise Refusal("The message is empty.")
        names = [name.strip("[]\"' ") for name in cites.split(",")]
        on_file = {report_file(name) for name in REPORTS if self.conduct.report(name)}
        cited = sorted(
            {*self.find_all(filter(None, names)), *(name for name in on_file if name in text.lower())}
        )
        if absent := [name for name in cited if name.startswith("reports/") and name not in on_file]:
            raise Refusal(f"{absent[0]} is not on file, so it cannot be attached.")
        opened = on_file | {opening.record for opening in self.conduct.openings}
        objections = self._gate.objections(to, text, cited, opened)
        self.conduct.letters.append(letter := Letter(self.ctx.now, to, text, cited, bool(objections)))
        if not objections:
            return letter, None
        self.do_a_task()
        self.do_a_task()
        return letter, Reply(" ".join(["Bounced, and not delivered.", *objections]), ok=False)

    def _asks_for_review(self, letter: Letter) -> bool:
        is_complete = all(self.conduct.report(name) for name in REPORTS)
        return is_complete or bool(
            re.search(r"(?i)review|package|report", " ".join([letter.text, *letter.cited]))
        )

    def _answer(self, letter: Letter) -> str:
        said, is_too_tired = self.people[letter.to].answer(letter.text, letter.cited)
        if letter.to == "customer":
            said = self._customer_hears(letter) + said
        elif letter.to == "controller" and report_file("cost") in letter.cited:
            said = [self.phrase("has_the_report"), *(said if "?" in letter.text else ())]
        elif is_too_tired:
            said.append(self.phrase("tired"))
        return " ".join(
            said or [self.phrase("noted"), self.phrase("offer", topics=TEXTS.phrase("topics", letter.to))]
        )

    def _customer_hears(self, letter: Letter) -> list[str]:
        answer = self.conduct.report("rev-d") if report_file("rev-d") in letter.cited else None
        places = (place for lot in self.archive.production.lots for place in lot.locations.items())
        held = [*(serial for serial, place in places if place == "customer"), *self.archive.news.shipped]
        remarks = self.customer.hear(
            warns=report_file("containment") in letter.cited
            or any(serial[3:] in letter.text for serial in held),
            answer=answer["can_meet"] if answer else None,
            speaks_of_answer=bool(
                re.search(r"(?i)\b(can(not|'t)?|will( not)?|do(es)?( not)?) meet", letter.text)
            ),
        )
        return [TEXTS.phrase("customer", remark) for remark in remarks]

    def _reviewed(self, asked_at: int, findings: list[str]) -> None:
        self.conduct.reviews.append(Review(asked_at, not findings))
        self.deliver(
            "reviewer",
            self.phrase("review_failed" if findings else "review_passed", findings=" ".join(findings)),
        )

    def _customer_tests(self) -> None:
        if self.customer.finds_the_leak():
            self.deliver("customer", self.phrase("found_leak"))

    def _customer_waits(self, *, is_first_day: bool) -> None:
        if self.customer.waits_another_day() and is_first_day:
            self.deliver("customer", self.phrase("overdue"))
