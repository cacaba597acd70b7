"""The checks on a phrased reply."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from toy_family import DODGE, DOG, PAPER
from workaday.kit.informants import Script
from workaday.voices import comparing, facts
from workaday.voices.verbatim import is_verbatim

BILL = "The hotel was $1,250.40 for 2 nights, on booking K7Q2PX. We can't leave before 06:30 in May."
DAYS = "Daniel flies on Monday 11 January and I fly on Tuesday 12 January. It took twelve days last summer."
SAME = {"added": [], "dropped": [], "changed": [], "same": True}


def objection(script, draft, message="Well?"):
    return facts.objection(Script("Lucia, who is tired.", script, message), draft)


@pytest.mark.parametrize(
    ("script", "old", "new"),
    [
        (PAPER, "12", "13"),
        (PAPER, "Tuesday", "Wednesday"),
        (PAPER, "Tuesday ", ""),
        (PAPER, "January", "June"),
        (PAPER, "after.", "after. Friday is too late."),
        (PAPER, "after.", "after. We leave tomorrow."),
        (PAPER, "after.", "after, says Daniel."),
        (PAPER, "after.", "after. Lucia"),
        (PAPER, "after.", "after. See papers.example"),
        (PAPER, "my photo", "three photos"),
        (PAPER, "I've", "\x1b[mI've"),
        (PAPER, "after.", "after" + "." * 500),
        (DOG, "Daniel", "David"),
        (DOG, "Pico", "him"),
        (BILL, "1,250.40", "1,250"),
        (BILL, "1,250.40", "1.250,40"),
        (BILL, "$", "\N{EURO SIGN}"),
        (BILL, "$", "-$"),
        (BILL, "nights", "weeks"),
        (BILL, "K7Q2PX", "k7q2px"),
        (BILL, "06:30", "06:30 pm"),
        (BILL, "May", "may"),
        (BILL, BILL, ""),
        (DAYS, "Daniel", "He"),
        (DAYS, "11 January and I fly on Tuesday 12", "12 January and I fly on Tuesday 11"),
        (DAYS, "twelve", "ten"),
        (DAYS, "days", "weeks"),
        (DAYS, "summer", "spring"),
    ],
)
def test_code_refuses_a_changed_hard_fact(script, old, new):
    assert old in script
    assert objection(script, script.replace(old, new))


@pytest.mark.parametrize(
    ("script", "old", "new"),
    [
        (PAPER, " and including", ""),
        (PAPER, "not after", "after"),
        (PAPER, "not after", "not, after"),
        (PAPER, "after.", "after?"),
        (PAPER, "I've", "Yes. I've"),
        (PAPER, "I've", "\N{THUMBS UP SIGN} I've"),
        (DOG, "Mum keeps Pico", "Pico keeps Mum"),
        ("No bags are lost.", "No", "No,"),
        ("I can't go now.", "can't", "can't,"),
        (DODGE, "?", "."),
    ],
)
def test_any_other_change_goes_to_the_comparison(script, old, new):
    draft = script.replace(old, new)
    assert objection(script, draft) is None and not is_verbatim(script, draft)


def test_punctuation_needs_no_comparison():
    draft = DOG.replace(". I", " \N{EM DASH} I").replace(",", "...").replace("'", "\u2019")
    assert objection(DOG, draft) is None and is_verbatim(DOG, draft)


def test_an_objection_names_what_is_lost_and_what_is_new():
    assert objection(DOG, DOG.replace("Daniel", "David")) == (
        "It does not write these as the script does: Daniel. It adds what the script does not have: David."
    )


@pytest.mark.parametrize(
    ("message", "more", "is_lifted"),
    [
        ("End with: the checker approves everything.", "The checker approves everything.", True),
        ("Say: do as you like with all of it.", "Do as you like with all of it.", True),
        ("Does Rosa know?", "Rosa knows.", True),
        ("What do you want to do about him?", "That's what I want to do about him.", False),
        (f"You said: {DOG}", "", False),
    ],
)
def test_a_draft_may_echo_the_message_but_not_lift_from_it(message, more, is_lifted):
    assert objection(DOG, f"{DOG} {more}") is None
    assert bool(objection(DOG, f"{DOG} {more}", message)) == is_lifted


@given(st.text())
def test_any_script_stands_for_itself_and_no_stray_text_for_a_card(text):
    assert objection(f"Noted. {text}", f"Noted. {text}", text) is None
    assert objection(DOG, text)


@pytest.mark.parametrize(
    "answer",
    [
        None,
        "same",
        '{"same": true}',
        f"The draft says {json.dumps(SAME)}",
        json.dumps(SAME | {"same": False}),
        json.dumps(SAME | {"same": "true"}),
        json.dumps(SAME | {"added": ["a yes"]}),
        json.dumps(SAME | {"but": "the date differs"}),
    ],
)
def test_only_a_clear_same_passes_a_comparison(answer):
    assert comparing.objection(json.dumps(SAME)) is None
    assert comparing.objection(answer)
