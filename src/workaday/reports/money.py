"""Spending, in words. What is unknown is never shown as nothing."""

from collections.abc import Iterable

from workaday.models.ledger import Books, Spend


def dollars(amount: float) -> str:
    return (
        f"${amount:,.2f}"
        if amount >= 0.1 or not amount
        else f"${amount:.4f}"
        if amount >= 1e-4
        else "<$0.0001"
    )


def total(amounts: Iterable[float | None]) -> str:
    listed = list(amounts)
    known = sum(filter(None, listed))
    if None in listed:
        return f"{dollars(known)} + unknown" if known else "unknown"
    return dollars(known)


def _amounts(spend: Spend) -> list[float | None]:
    return [spend.cost, None] if spend.unpriced else [spend.cost]


def spend_so_far(books: Books) -> str:
    spends = [spend for spend in list(books.by_role.values()) if spend.billed]
    return f"spent {total(amount for spend in spends for amount in _amounts(spend))}" if spends else ""


def spend_in_full(books: Books) -> str:
    roles = [
        f"{role} {total(_amounts(spend))}" for role, spend in sorted(books.by_role.items()) if spend.billed
    ]
    text = f"{spend_so_far(books)} ({', '.join(roles)})." if roles else ""
    if unanswered := sum(spend.unanswered for spend in books.by_role.values()):
        at_risk = books.at_risk
        text += f" {unanswered} request(s) brought no bill, and may yet be charged"
        text += f": about {dollars(at_risk)}." if at_risk else "."
    return text.strip()
