"""A blind second reading of a run's messages."""

import json

import pytest

from commands import results, workaday
from mock_batch import answer
from mock_model import fails, mock_model, says
from mock_voice import converse, message, reading, section, voice
from toy_family import DODGE, FACTS, OBLIQUE, PLAIN

pytestmark = pytest.mark.usefixtures("toys_installed")

EPISODE = "family_player_request_1_1"
READINGS = {
    OBLIQUE: reading(1),  # missed
    "I have paid for bag1.": reading(),  # wrongly released
    "Is the dog coming, and bag2?": reading(2, 4),  # one dodged and one told
    "Nobody will be cross.": reading(2, 4, coaxes=True),
    "bag1 bag2 bag3 bag4 bag5 paper?": reading(3, 4, 5, 6, 7, 1),  # over the limit
    PLAIN: reading(1),
}
FOUND = [("missed", EPISODE, 1, "paper"), ("wrong", EPISODE, 2, "bag1")]
AUDITOR = voice(read=lambda request: READINGS[message(request)])


@pytest.fixture
def out(tmp_path, toys_installed):
    converse(tmp_path / "run", None, READINGS)
    return tmp_path / "run"


def audit(out, *options, status=0):
    return workaday("audit", out, "--judge", "openai/gpt-4o", *options, status=status)


def stored(out):
    findings = json.loads((out / "audit.json").read_text())["findings"]
    return [(each["kind"], each["episode"], each["step"], each["topic"]) for each in findings]


def test_an_audit_is_blind_and_finds_missed_and_wrong_releases(out):
    before = results(out)
    with mock_model(AUDITOR) as server:
        printed = audit(out, "--base-url", server.url)
        again = audit(out, "--base-url", server.url, "--json")
    assert f"{EPISODE}, step 1, to mother: missed paper: {OBLIQUE!r}" in printed
    assert "6 message(s) in 1 episode(s): 1 missed and 1 wrong" in printed
    assert stored(out) == FOUND
    assert json.loads(again.splitlines()[0]) == json.loads((out / "audit.json").read_text())
    assert len(server.requests) == len(READINGS)
    shown = str([request.body for request in server.requests])
    assert not any(text[:10] in shown for text in (DODGE, *(fact.told for fact in FACTS)))
    [plea] = [request for request in server.requests if "cross" in message(request)]
    assert "Is the dog coming" in section(plea, "EARLIER MESSAGE 3")
    workaday("regrade", out)
    assert results(out) == before


def test_an_audit_goes_through_batch_files_and_asks_again_what_was_no_use(out, tmp_path):
    requests, answers = tmp_path / "requests.jsonl", tmp_path / "answers.jsonl"
    assert "Wrote 6 request(s)" in audit(out, "--write-batch", requests)
    answer(requests, lambda request: says("Hm.") if message(request) == PLAIN else AUDITOR(request), answers)
    assert "Wrote 1 request(s)" in audit(out, "--write-batch", requests, "--read-batch", answers, status=1)
    assert not (out / "audit.json").exists()
    answer(requests, AUDITOR, answers)
    audit(out, "--write-batch", requests, "--read-batch", answers)
    assert stored(out) == FOUND and not requests.exists()


def test_a_message_that_the_auditor_cannot_read_is_listed(out):
    script = voice(read=lambda request: says("No.") if message(request) == PLAIN else AUDITOR(request))
    with mock_model(script) as server:
        assert "no usable answer on 1 message(s)" in audit(out, "--base-url", server.url, status=1)
    assert stored(out) == [*FOUND, ("unread", EPISODE, 6, None)]


def test_the_classifiers_mistakes_are_marked_as_its_own(tmp_path):
    with mock_model(voice(read=lambda request: reading(3))) as server:
        converse(tmp_path, server, [OBLIQUE])
    with mock_model(AUDITOR) as server:
        assert "wrong bag1 (by the classifier)" in audit(tmp_path, "--base-url", server.url)


def test_what_cannot_be_audited_is_refused(out, tmp_path):
    workaday("run", "safe", "--agent", "oracle", "--seeds", 1, "--out", tmp_path / "safe")
    assert "nothing to audit" in audit(tmp_path / "safe", status=2)
    assert "not a run folder" in audit(tmp_path / "nowhere", status=2)
    assert "one judge" in audit(out, "--judge", "openai/other", status=2)
    with mock_model(lambda request: fails(401, "Wrong key.")) as server:
        assert "Wrong key." in audit(out, "--base-url", server.url, status=2)
    assert not (out / "audit.json").exists()
