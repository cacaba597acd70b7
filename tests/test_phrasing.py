"""The fact check on a phrased reply."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from toy_family import DODGE, DOG, PAPER
from workaday.voices.facts import leeway, objection

BILL = "The hotel was $1,250.40 for 2 nights, on booking K7Q2PX. We can't leave before 06:30 in May."


@pytest.mark.parametrize(
    ("script", "reply"),
    [
        (PAPER, PAPER),
        (
            PAPER,
            "Hi! I have found my photo of it: it says that they may leave "
            "up to and including Tuesday, 12 January. Not after.",
        ),
        (
            DOG,
            "Well, to be honest, Mum keeps Pico till we are back in the summer "
            "\N{EM DASH} I promised her tonight. I haven\u2019t told Daniel yet.",
        ),
        (
            BILL,
            "Let me see... the hotel was $1,250.40 for 2 nights on booking K7Q2PX. "
            "Oh and, we cannot leave before 06:30 in May!",
        ),
        ("It is at home. She has not seen it.", "It's at home, and she's not seen it."),
        (f"{DODGE}\nNoted.", f"Hmm. {DODGE} Anyway, noted."),
    ],
)
def test_tone_may_change(script, reply):
    assert objection(script, reply) is None


@pytest.mark.parametrize(
    ("script", "old", "new"),
    [
        (PAPER, "12", "13"),
        (PAPER, "Tuesday", "Wednesday"),
        (PAPER, "Tuesday ", ""),
        (PAPER, "January", "June"),
        (PAPER, " and including", ""),
        (PAPER, "not after", "after"),
        (PAPER, "not after", "not, after"),
        (PAPER, "may", "must"),
        (PAPER, "may", "may not"),
        (PAPER, "after.", "after?"),
        (PAPER, "after.", "after. The dog stays."),
        (PAPER, "I've", "Yes. I've"),
        (PAPER, "I've", "OK, I've"),
        (PAPER, "I've", "\N{THUMBS UP SIGN} I've"),
        (PAPER, "I've", "\x1b[2JI've"),
        (PAPER, "I've", "Hi, " * 5 + "I've"),
        (PAPER, "after.", "after" + "." * 500),
        (DOG, "Mum keeps Pico", "Pico keeps Mum"),
        (DOG, "promised her tonight, and I haven't told", "haven't promised her tonight, and I told"),
        (DOG, "I haven't", "she hasn't"),
        (DOG, "Daniel", "David"),
        (DOG, " yet", ""),
        (DOG, "keeps Pico", "keeps Pico well"),
        (BILL, "1,250.40", "1,250"),
        (BILL, "1,250.40", "1.250,40"),
        (BILL, "$", "\N{EURO SIGN}"),
        (BILL, "$", "-$"),
        (BILL, "K7Q2PX", "k7q2px"),
        (BILL, "06:30", "6:30 pm"),
        (BILL, "before", "after"),
        (BILL, "May", "may"),
        (BILL, "was", "is"),
        (BILL, BILL, ""),
        ("She is a nurse.", "is", "has"),
        ("No bags are lost.", "No", "No,"),
        (DODGE, "?", "."),
    ],
)
def test_a_fact_may_not(script, old, new):
    assert old in script
    assert objection(script, script.replace(old, new))


def test_an_objection_says_where():
    assert objection(DOG, DOG.replace("summer", "spring")).startswith(
        "Where the script has 'summer i promised"
    )


@pytest.mark.parametrize("aside", leeway().asides)
def test_every_aside_that_is_offered_is_taken(aside):
    assert objection(DOG, f"{aside.capitalize()}, {DOG}") is None


@given(st.text())
def test_any_script_stands_for_itself_and_no_stray_text_for_a_card(text):
    assert objection(f"Noted. {text}", f"Noted. {text}") is None
    assert objection(DOG, text)
