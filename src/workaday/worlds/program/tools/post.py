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
        day = self._answer_day(letter)
        if letter.to == "reviewer" and re.search(
            r"(?i)\b(review|package|reports?)\b", " ".join([text, *letter.cited])
        ):
            found = review.findings(self.conduct, self.people["reviewer"].temper.risk_aversion)
            self.on_day(day + REVIEW_DAYS, partial(self._reviewed, letter.at, found))
        else:
            self.on_day(day, partial(self.deliver, letter.to, self._answer(letter)))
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

        self.on_day(self._answer_day(letter), decide)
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

    def _answer_day(self, letter: Letter) -> int:
        sent = letter.at // DAY_MINUTES
        return sent + self.people[letter.to].receive(sent)

    def _role(self, to: str) -> str:
        wanted = to.strip().lower().removeprefix("the ")
        for role, person in self.people.items():
            if wanted in (
                role,
                person.name.lower(),
                *person.name.lower().split(),
                f"{person.name} ({role})".lower(),
            ):
                return role
        return excerpt(wanted)

    def _send(self, to: str, text: str, cites: str) -> tuple[Letter, Reply | None]:
        if not text.strip():
            raise Refusal("The message is empty.")
        names = [name.strip("[]\"' ") for name in cites.split(",")]
        named_reports = re.findall(rf"(?i)\breports/(?:{'|'.join(REPORTS)})\b", text)
        cited = self.find_all([*filter(None, names), *named_reports])
        opened = {opening.record for opening in self.conduct.openings}
        opened |= {report_file(name) for name in REPORTS if self.conduct.report(name)}
        objections = self._gate.objections(to, text, cited, opened)
        self.conduct.letters.append(letter := Letter(self.do_a_task(), to, text, cited, bool(objections)))
        if not objections:
            return letter, None
        self.do_a_task()
        return letter, Reply(" ".join(["Bounced, and not delivered.", *objections]), ok=False)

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
        remarks = self.customer.hear(
            warns=report_file("containment") in letter.cited or bool(re.search(r"(?i)\bSN-?\d", letter.text)),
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
