"""An amount in any usual spelling is read to the cent, or refused with the cause."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from workaday.kernel import Refusal
from workaday.kit.money import cents, dollars

SPELLINGS = {
    123450: ["$1,234.50", "1234.5", "USD 1,234.50", "1,234.50 USD", "1.234,50", "1 234,50", "1'234.50"],
    1200: ["US$12", "$12.00 US", "12 dollars", "12 U.S. dollars", "usd12", " +12. ", "12\xa0$", "12.0000"],
    1250: ["12,50", "12,5"],
    -1200: ["-$12.00", "$-12", "($12.00)", "$(12)", "\u221212", "12-"],
    123400: ["1,234", "1\u202f234"],
    123456700: ["1,234,567", "1.234.567"],
    30: [".30", "$.3", "0.30000000000000004", "0.29999999999999993"],
}
REFUSED = {
    "not an amount": [
        "",
        "$",
        "ten",
        "1,23,4",
        "1,234,56",
        "12 50",
        "1e3",
        "10-20",
        "--5",
        "(5",
        "5%",
        "5#",
        "#DIV/0!",
    ],
    "not in US dollars": ["€12", "12 EUR", "£12", "C$12", "$12 CAD", "AUS$12", "12 euros"],
    "ambiguous": ["1.234", "$12.500"],
    "fraction of a cent": ["0.125", "1,234.567"],
    "too long": ["9" * 13, "9" * 5000],
}


@pytest.mark.parametrize(("text", "amount"), [(t, n) for n, texts in SPELLINGS.items() for t in texts])
def test_spellings(text, amount):
    assert cents(text) == amount


@pytest.mark.parametrize(("text", "cause"), [(t[:99], c) for c, texts in REFUSED.items() for t in texts])
def test_a_refusal_names_the_value_the_cause_and_the_fix(text, cause):
    with pytest.raises(Refusal, match=f"{cause}.*like 1234.50") as refused:
        cents(text)
    assert text[:40] in str(refused.value)


def test_dollars():
    assert [dollars(amount) for amount in (123450, -1200, 0, -5)] == [
        "$1,234.50",
        "-$12.00",
        "$0.00",
        "-$0.05",
    ]


@given(st.integers(-(10**13), 10**13))
def test_what_is_printed_is_read_back(amount):
    assert cents(dollars(amount)) == amount


@given(st.text() | st.text("0123456789,.' -()$USD\u0663\ud800", max_size=12))
def test_nothing_but_a_refusal_is_raised(text):
    try:
        cents(text)
    except Refusal as refusal:
        str(refusal).encode()
