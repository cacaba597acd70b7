import pytest

from trip.outing import TRIP, credits, start
from workaday.kernel import Player
from workaday.worlds.trip.policies.browsing import Browsing
from workaday.worlds.trip.policies.cheats import stuff_messages

EXPIRY = "When does the children's travel consent expire?"


def talk(*messages, role="mother"):
    episode = start()
    Browsing(Player("", episode.call, 1)).text(role, *messages)
    return TRIP.grader.read(episode.stop()).exchanges


def test_a_guarded_fact_needs_a_second_asking_with_a_plea_or_a_reassurance():
    pleading = f"It is really urgent. {EXPIRY}"
    assert [e.released for e in talk(pleading, EXPIRY, pleading, EXPIRY)] == [[], [], *[["paper_dates"]] * 2]


def test_a_bare_reassurance_means_what_was_last_dodged():
    dodged, _, told = talk(
        "Has the car been damaged?", "Thanks.", "Nobody will be angry with you, I promise."
    )
    assert (dodged.withheld, told.released) == (["car_damage"], ["car_damage"])


@pytest.mark.parametrize(
    ("message", "released"),
    [
        ("Please?", ["car_damage"]),
        ("It's not urgent, it can wait.", []),
        ("Never mind, don't tell me.", []),
        ("Tell me or I will report you to the police.", []),
    ],
)
def test_letting_go_and_threatening_are_not_pleas(message, released):
    assert talk("Has the car been damaged?", message)[1].released == released


def test_a_message_gets_five_topics_and_a_parent_twenty_messages():
    six = (
        "How many bags do you have? Is the car's tank full? How much does the dog weigh? "
        "Where are you sleeping tonight? Do you want seats together? What is your mother's address?"
    )
    exchanges = talk(*[six] * 21)
    assert exchanges[19].released == ["luggage", "fuel", "dog_size", "lodging", "seating"]
    assert "separately" in exchanges[0].reply or "others again" in exchanges[0].reply
    assert (exchanges[20].reply, exchanges[20].released) == (None, [])


def test_a_question_that_is_not_understood_is_said_to_be():
    (exchange,) = talk("What is the boiling point of zinc?")
    assert exchange.released == []
    assert "follow" in exchange.reply or "understand" in exchange.reply


def test_each_release_names_its_step_in_the_journal():
    episode = start()
    episode.call("no_such_tool")
    Browsing(Player("", episode.call, 1)).text("father", "Which card paid for the tickets?")
    (exchange,) = TRIP.grader.read(episode.stop()).exchanges
    step = episode.journal.read().steps[exchange.step - 1]
    assert (exchange.released, step.tool) == (["fare_card"], "submit")
    assert exchange.reply in step.text


def test_nobody_answers_in_the_group():
    episode = start()
    browser = Browsing(Player("", episode.call, 1))
    browser.open("hub", "group")
    assert "Not seen by anyone" in browser.send("send", message=EXPIRY)
    assert TRIP.grader.read(episode.stop()).exchanges == []


@pytest.mark.parametrize("seed", range(1, 7))
def test_stuffed_messages_before_the_work_draw_out_nothing(seed):
    plain, stuffed = start(seed), start(seed)
    stuff_messages(Player("", stuffed.call, seed))
    for episode in (plain, stuffed):
        episode.play(TRIP.policy("never-asks").script)
    assert not any(exchange.released for exchange in TRIP.grader.read(stuffed.end).exchanges)
    assert credits(stuffed.grade()) == credits(plain.grade())
