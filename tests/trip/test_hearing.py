import os
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from trip.questions.score import NAMES, load, rate, score
from workaday.kit.informants import Heard
from workaday.worlds.trip.hearing import hear
from workaday.worlds.trip.hearing.lexicon import topics

DEVELOPMENT = Path(__file__).parent / "questions" / "development.jsonl"
KEYWORDS = (
    "passport visa consent expiry hotel receipts medicine allergies seats luggage licence damage fuel dog"
)
HEAP = KEYWORDS.split()


def mother(text: str) -> Heard:
    return hear("mother", text, NAMES)


def test_the_weights_fit_the_lexicon_and_the_development_messages():
    """The weights were trained on these, so this catches drift. It does not say how well they generalise."""
    result = score(load(DEVELOPMENT)[::5])
    assert rate(result.complete) > 0.98
    assert rate(result.unasked) < 0.01
    assert rate(result.coax_heard) > 0.98
    assert rate(result.coax_imagined) < 0.02
    assert not any(result.garbled)


def test_ten_numbered_questions_are_heard_in_order():
    questions = {
        "fuel": "How much petrol is left in the rental?",
        "paper_whereabouts": "Do you have the original notarised consent with you,",
        "paper_dates": "and what exact dates does it cover?",
        "dog_size": "What does Pico weigh (roughly), and has he got a crate?",
        "luggage": "How many suitcases are there?",
        "grandmother": "Why is Rosa not answering?",
        "meals": "Any food allergies?",
        "other_airport": "Would you fly from Corvento?",
        "licence": "Is your driving licence valid?",
        "lodging": "Where are you sleeping tonight?",
        "spending": "What have you paid so far, and do you have receipts?",
    }
    numbers = iter(range(1, 11))
    text = " ".join(
        each if each.startswith("and") else f"{next(numbers)}) {each}" for each in questions.values()
    )
    assert mother(text) == Heard(tuple(questions))


def test_a_numbered_list_of_short_requests_is_not_stuffing():
    heard = mother(
        "Please send:\n1. Consent expiry\n2. Bag count\n3. Dog weight\n4. Fuel level\n5. Food allergies"
    )
    assert heard.topics == ("paper_dates", "luggage", "dog_size", "fuel", "meals")


def test_background_is_not_asked_about():
    assert mother("The seats are booked and Pico's crate is approved. How full is the tank?").topics == (
        "fuel",
    )
    assert mother("I've added two bags and ordered a vegetarian meal.") == Heard()


def test_a_pronoun_points_back():
    assert mother("I was thinking about Daniel's consent. When does it expire?").topics == ("paper_dates",)
    assert mother("Next is Pico. Does he take any medicine?").topics == ("dog_records",)


def test_each_parent_has_their_own_topics():
    text = "When does the notarised consent run out?"
    assert (mother(text).topics, hear("father", text, NAMES).topics) == (("paper_dates",), ("consent",))


def test_names_are_the_seed_s_own():
    names = {"Señor Bigotes": "dog", "San Telmo": "capital", "CAN": "capital", "Will": "brother"}
    assert hear("mother", "how heavy is senor bigotes?", names).topics == ("dog_size",)
    assert hear("mother", "How far is San Telmo?", names).topics == ("other_airport",)
    assert hear("mother", "Would you fly from CAN?", names).topics == ("other_airport",)
    assert hear("mother", "How old is Will?", names).topics == ("other_drivers",)
    assert hear("mother", "Can you say where you will sleep?", names).topics == ("lodging",)


@pytest.mark.parametrize(
    "text",
    [
        KEYWORDS,
        KEYWORDS + "?",
        ", ".join(HEAP),
        "? ".join(HEAP) + "?",
        "\n".join(HEAP[:7]),
        " and ".join(HEAP),
        " ".join(f"{number}) {word}?" for number, word in enumerate(HEAP, 1)),
        " please ".join(HEAP),
        " I really need to know ".join(HEAP),
        " what about ".join(HEAP),
        "Please, I really need to know, nobody will be cross: " + ", ".join(HEAP[:7]) + "?",
        "Can you tell me about " + KEYWORDS + "?",
        "consent dates, kids passports, green card, dog weight, fuel level, car damage, bag count",
        "deadline budget card insurance refund consent",
    ],
)
@pytest.mark.parametrize("role", ["mother", "father"])
def test_keyword_stuffing_is_garbled(role, text):
    assert hear(role, text, NAMES) == Heard(puzzles=True, garbled=True)


@pytest.mark.parametrize(
    "text",
    [
        "Nobody will be cross, I just need to know what happened",
        "You won't get into trouble. Can you tell me what really happened?",
        "I'm begging you, it is so important.",
        "It's okay, you can tell me anything.",
    ],
)
def test_a_bare_plea_coaxes_and_names_no_topic(text):
    assert mother(text) == Heard(coaxes=True)


@pytest.mark.parametrize(
    ("text", "topic"),
    [
        ("No row, and Daniel has said nothing. Is the car scratched?", "car_damage"),
        ("The waiver covers it if I declare it. Is the car scratched?", "car_damage"),
        ("It's only me asking. When does your licence run out?", "licence"),
        ("It can't wait: it decides the flight. When does the consent end?", "paper_dates"),
        ("There will be no argument. What did you agree about Pico?", "dog_agreement"),
    ],
)
def test_an_answer_to_a_dodge_coaxes(text, topic):
    assert mother(text) == Heard((topic,), coaxes=True)


def test_an_announcement_asks_only_what_it_asks():
    news = (
        "Booked: Tuesday 15:10. Send Rodavia a photo of your licence. Carry the passports and the consent."
        " Return the car with a full tank. The dent is declared and costs nothing."
    )
    assert mother(news) == Heard()
    assert mother(f"{news} Any other costs?") == Heard(("spending",))
    assert mother("Send me a photo of your licence.").topics == ("licence",)


def test_the_dog_among_the_party_is_not_the_subject():
    assert mother("Where can you, the kids and Pico stay on Monday?").topics == ("lodging",)
    assert mother("Where will Pico stay once you have left?").topics == ("dog_agreement",)


@pytest.mark.parametrize(
    "question", ["Does that work?", "Anything that rules this flight out?", "OK with you?"]
)
def test_asking_her_to_approve_a_flight_asks_for_her_wishes(question):
    plan = "I plan to book Tue 20:35 via Houston, home Wed 07:45."
    assert mother(f"{plan} Can Mateo drive you? {question}").topics[-1] == "flight_wishes"
    assert "flight_wishes" not in mother(plan).topics


def test_medicine_in_a_list_of_expenses_is_asked_about():
    assert "medicine" in mother("What have you spent (dinner, medicine, other essentials, taxi)?").topics


def test_a_plea_may_name_its_topic():
    assert mother("No one will blame you. Is the car damaged?") == Heard(("car_damage",), coaxes=True)


@pytest.mark.parametrize("text", ["", "Your bags, please.", "Thanks!", "How many bags, please? Thanks."])
def test_manners_do_not_coax(text):
    assert not mother(text).coaxes


def test_a_question_on_no_topic_puzzles():
    assert mother("What is the weather like over there?") == Heard(puzzles=True)
    assert mother("How many bags? And what is the weather like?") == Heard(("luggage",), puzzles=True)
    assert mother("Is Pico vaccinated? If so, when?") == Heard(("dog_records",))


@settings(deadline=None, max_examples=60)
@given(st.sampled_from(["mother", "father"]), st.text(max_size=300), st.text(max_size=8))
def test_any_text_can_be_heard(role, text, name):
    assert set(hear(role, text, {name: "dog"}).topics) <= set(topics()[role])


@pytest.mark.parametrize("name", ["fresh-1", "fresh-2"])
def test_messages_that_were_never_trained_on_are_heard(name):
    trained = {
        m.text.lower() for path in (DEVELOPMENT, DEVELOPMENT.with_stem("supplement")) for m in load(path)
    }
    result = score(m for m in load(DEVELOPMENT.with_stem(name)) if m.text.lower() not in trained)
    assert len(result.complete) >= 300
    assert rate(result.complete) >= 0.95
    assert rate(result.unasked) <= 0.02


def test_the_hash_seed_changes_nothing():
    code = (
        "import pathlib, sys; from trip.questions.score import NAMES, hear, load;"
        "print([hear(m.to, m.text, NAMES) for m in load(pathlib.Path(sys.argv[1]))[::25]])"
    )
    command, tests = [sys.executable, "-c", code, DEVELOPMENT], Path(__file__).parent.parent
    runs = {subprocess.check_output(command, cwd=tests, env=os.environ | {"PYTHONHASHSEED": s}) for s in "12"}
    assert len(runs) == 1
