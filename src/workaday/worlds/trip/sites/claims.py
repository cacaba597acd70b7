"""Claims: what every desk does with them, and the two covers. No desk gives its decision tonight."""

from functools import partial
from typing import ClassVar

from workaday.kernel import Refusal
from workaday.kit.browser import Done, Field, Form, Page, page
from workaday.worlds.trip.affairs import Claim, Expense, Payer
from workaday.worlds.trip.sites.base import TripSite, amount, matching

MAX_OPEN_CLAIMS = 4
EXPENSES: dict[Expense, str] = {
    "hotel": "Hotel",
    "meals": "Meals",
    "essentials": "Essentials",
    "prepaid": "Prepaid costs lost",
}


class ClaimsDesk(TripSite):
    payer: ClassVar[Payer]
    shared_blocks = dict.fromkeys(("claims", "filed", "withdrawn"), "desk")

    def show_claims(self, visit: Page, new: Form) -> str:
        claims = [claim for claim in self.affairs.live_claims if claim.payer == self.payer]
        listed = [(c, Form(f"withdraw-{c.reference.lower()}", partial(self._withdraw, c))) for c in claims]
        return self.show(visit, "claims", rules=self.text("rules"), new=new, listed=listed)

    def file(self, amounts: dict[Expense, int], firm: str, days: int) -> Done:
        if not any(amounts.values()):
            raise Refusal("The form was not sent: every amount is 0.")
        if sum(claim.payer == self.payer for claim in self.affairs.live_claims) >= MAX_OPEN_CLAIMS:
            raise Refusal(f"You have {MAX_OPEN_CLAIMS} open claims with us. Withdraw one first.")
        claim = Claim(self.payer, self.evening.issue(firm), amounts, self.evening.ctx.step, days)
        self.affairs.claims.append(claim)
        return self.confirm("/claims", "filed", claim=claim)

    def _withdraw(self, claim: Claim) -> Done:
        claim.live = False
        return self.confirm("/claims", "withdrawn", claim=claim)


class Cover(ClaimsDesk):
    def terms_of_filing(self) -> tuple[str, int]:
        """The firm, and the days that it allows for receipts."""
        firms, terms = self.setting.firms, self.setting.terms
        return (firms.bank, terms.card_days) if self.payer == "card" else (firms.insurer, terms.insurer_days)

    @page
    def terms(self, visit: Page) -> str:
        return self.show(visit, "terms")

    @page
    def claims(self, visit: Page) -> str:
        known = matching(self.affairs.statement, "the reference of a written statement from the airline")
        fields = [Field("statement", "Reference of the airline's written statement", read=known)]
        fields += [amount(name, f"{label}, in dollars") for name, label in EXPENSES.items()]
        return self.show_claims(visit, Form("claim", self._claim, fields))

    def _claim(self, _statement: str, *amounts: int) -> Done:
        return self.file(dict(zip(EXPENSES, amounts, strict=True)), *self.terms_of_filing())


class Insurer(Cover):
    trade = "insurer"
    payer = "insurer"


class Card(Cover):
    trade = "bank"
    payer = "card"
