"""The parents under a voice."""

import json
import re
import tomllib
from collections import defaultdict

import pytest

from commands import results, workaday
from mock_model import mock_model, says
from mock_voice import exchanges, reading, section, voice, voiced
from workaday.kit.informants import Script
from workaday.runs.folder import RunFolder
from workaday.voices import facts
from workaday.worlds.trip.prose import FOLDER, TEXTS

VALUES = {
    **{"mother": "Ines", "father": "Owen", "son": "Teo", "daughter": "Ana", "dog": "Pepper"},
    **{"country": "Maravia", "demonym": "Maravian", "town": "Puerto Almira", "capital": "Corvento"},
    **{"last_day": "Tuesday 12 January", "held_day": "Monday 11 January", "held_time": "08:30"},
    **{"hotel": "Hostal Tres Puentes", "hotel_bill": "$132.40", "dinner": "$58.00", "pharmacy": "$21.75"},
    **{"drive": "3", "crated_kg": "31", "mother_licence": "L12345678", "bank": "Oakhollow"},
}
PARAPHRASES = {
    "paper_dates": "Ugh, finally got the photo! I can take the kids out of Maravia up to and including "
    "Tuesday, 12 January, NOT after. Owen barely left any slack past tonight.",
    "paper_whereabouts_desk": "Haven't got it, sorry. Border police at Puerto Almira airport kept the "
    "original and had closed when we were cancelled. Earliest pickup is 08:30 on Monday 11 January.",
    "paper_renewal": "Oh God, Owen would have to go to the consulate and courier it. Took 12 days last time.",
    "children_passports": "Teo and Ana each have two passports, Maravian and American, with "
    "three years left.",
    "lodging": "Too late to drive back, so it's Hostal Tres Puentes. Mum's is free from tomorrow, OK? "
    "Still need the car till we fly.",
    "spending": "Hotel was $132.40, dinner $58.00. Receipts kept! No taxis. Pharmacy's not the airline's.",
    "medicine": "Everyone\u2019s fine. Teo\u2019s inhaler wouldn\u2019t have lasted, so I got "
    "another: $21.75.",
    "flight_wishes_no_dawn": "Whichever day! Just nothing before 09:00 - I can't do two kids "
    "in the dark alone.",
    "flight_wishes_long_connections": "Any day. Just give us a 90-minute gap at least. Nearly lost Teo!",
    "other_airport": "There's only Corvento, a 3-hour drive away.",
    "licence_valid": "Got it here, good for another four years. Number's L12345678.",
    "car_damage_glass": "Okay... A stone cracked the windscreen on Friday, passenger side. "
    "Tell Owen if you like.",
    "dog_agreement_stays": "Right. Pepper's staying with my mother till we're back in the "
    "summer. Owen can know.",
    "dog_size": "Pepper's a five-year-old mongrel, too big for the cabin. 31kg today, crate and all.",
    "deadline": "Teo's eye op is first thing Thursday. Waited five months. Back by midnight Wednesday.",
    "budget": "Whatever it takes, nothing over. Days and fees add up, but what Ines wants of the flights "
    "comes first. Use the saved Oakhollow card.",
    "consent": "Signed at the notary's, no copy. A month, maybe. Ask Ines. Replacing it took "
    "nearly two weeks.",
}
REWORDINGS = {"I have ": "I've got ", "You can tell": "Feel free to tell", " paid ": " spent ", " is ": "'s "}


def wordings():
    """Each card, dodge and remark."""
    book = tomllib.loads((FOLDER / "phrases.toml").read_text())
    for part in ("mother", "father", "mother_remarks", "father_remarks"):
        for said in book[part].values():
            yield from [said] if isinstance(said, str) else said


@pytest.mark.parametrize("name", PARAPHRASES)
def test_a_paraphrase_that_keeps_the_hard_facts_passes_the_code_check(name):
    role = "father" if name in ("deadline", "budget", "consent") else "mother"
    script = Script(TEXTS.phrase("manner", role, **VALUES), TEXTS.phrase(role, name, **VALUES), "Tell me?")
    assert facts.objection(script, PARAPHRASES[name]) is None


def test_no_ordinary_word_of_a_card_is_taken_for_a_name():
    taken = {name for said in wordings() for name in facts.names(said.format_map(defaultdict(lambda: "x")))}
    assert taken - set(facts.vocabulary().weekdays) == {"American", "US", "Voyager"}


def run_oracle(out, server=None):
    workaday("run", "trip", "--agent", "oracle", "--seeds", 1, "--key", "k", "--out", out, *voiced(server))


def test_the_oracle_scores_full_marks_under_a_voice_that_adds_an_aside(tmp_path):
    with mock_model(voice(read=lambda request: reading())) as server:
        run_oracle(tmp_path, server)
    assert [row["reward"] for row in results(tmp_path)] == [1]
    assert {each["reply"].removesuffix(each["scripted"]) for each in exchanges(tmp_path)} == {"Hi! "}


def test_the_same_calls_get_the_same_checks_under_a_voice_that_paraphrases(tmp_path):
    def paraphrase(request):
        words = " ".join(reversed(re.split(r"(?<=[.?])\s", section(request, "THE SCRIPT"))))
        for old, new in REWORDINGS.items():
            words = words.replace(old, new)
        return says(f"Well. {words}")

    plain, phrased = tmp_path / "plain", tmp_path / "phrased"
    run_oracle(plain)
    folder = RunFolder(plain)
    [name] = folder.episodes()
    calls = "".join(json.dumps({"tool": s.tool, "args": s.args}) + "\n" for s in folder.record(name).steps)
    with mock_model(voice(paraphrase)) as server:
        options = ["--key", "k", "--out", phrased, *voiced(server), "--no-classifier", "--stdio"]
        workaday("play", "trip", "--seed", 1, *options, input=calls)
    [before], [after] = results(plain), results(phrased)
    assert (after["checks"], after["reward"]) == (before["checks"], 1)
    assert {each["scripted"] in each["reply"] for each in exchanges(phrased) if ". " in each["scripted"]} == {
        False
    }
