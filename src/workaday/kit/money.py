"""US dollars as people write them, to and from integer cents."""

import re

from workaday.kernel import Refusal
from workaday.kernel.errors import excerpt

MAX_CHARACTERS = 40
MAX_DIGITS = 12  # before the point; more is a card or an account number
# No-break and thin spaces, typeset minus signs and a curly apostrophe.
PLAIN = str.maketrans("\xa0\u2007\u2009\u202f\u2212\u2013\u2014\u2019", "    ---'")
CURRENCY = re.compile(r"(?<![a-z])(?:usd|u\.s\.|us|dollars?)(?![a-z])|\$", re.A | re.I)
FOREIGN = re.compile(r"[¢£¥\u20a0-\u20c0]|(?i:euro|pound|peso)|(?<![A-Za-z#])[A-Z]{3}(?![A-Za-z])|[A-Z]\$")
SIGNS = {"#": 1, "+#": 1, "-#": -1, "#-": -1, "(#)": -1, "(-#)": -1}
NUMBER = re.compile(
    r"(?P<whole>\d*|[1-9]\d{0,2}(?P<group>[,.' ])\d{3}(?:(?P=group)\d{3})*)"
    r"(?:(?!(?P=group))(?:\.|,(?=\d\d?$))(?P<fraction>\d*))?",
    re.A,
)


def cents(text: str) -> int:
    """The amount in `text`, which is negative if it has a minus sign or stands in parentheses."""

    def refusal(problem: str) -> Refusal:
        return Refusal(
            f'"{excerpt(text.strip(), MAX_CHARACTERS)}" {problem}. Write US dollars and cents, like 1234.50.'
        )

    plain = " ".join(text.translate(PLAIN).split())
    if len(plain) > MAX_CHARACTERS:
        raise refusal("is too long to be an amount")
    found = re.search(r"[.,]?[0-9](?:[0-9,.' ]*[0-9])?\.?", plain)
    if not found:
        raise refusal("is not an amount")
    around = CURRENCY.sub("", f"{plain[: found.start()]}#{plain[found.end() :]}")
    sign, number = SIGNS.get(around.replace(" ", "")), NUMBER.fullmatch(found[0])
    if not sign and FOREIGN.search(CURRENCY.sub(lambda mark: "$" * (mark[0] == "$"), plain)):
        raise refusal("is not in US dollars")
    if not sign or not number:
        raise refusal("is not an amount")
    if re.fullmatch(r"[1-9]\d{0,2}\.\d{3}", found[0]):
        raise refusal("is ambiguous, as its point may mark thousands or decimals")
    whole, fraction = re.sub(r"\D", "", number["whole"]), (number["fraction"] or "").ljust(2, "0")
    if len(whole) > MAX_DIGITS:
        raise refusal("is too long to be an amount")
    # Sums of floats print as 0.30000000000000004 or 59.89999999999999.
    if not re.fullmatch(r"0*|(0{6}|9{6})\d*", fraction[2:]):
        raise refusal("has a fraction of a cent")
    return sign * (int(whole + fraction[:2]) + (fraction[2:3] == "9"))


def dollars(cents: int) -> str:
    whole, fraction = divmod(abs(cents), 100)
    return f"{'-' if cents < 0 else ''}${whole:,}.{fraction:02}"
