"""Requests written out, and answers read back, as batch files."""

import json

import pytest

from commands import workaday
from mock_batch import answer
from mock_judge import is_reference, judge, known, verdict, with_judge
from mock_model import fails, says
from model_runs import lines, oracle, rows, run_words


class Rounds:
    """A run of two episodes under the code rubric, whose first requests are written out."""

    def __init__(self, folder):
        self.out, self.requests, self.answers = (
            folder / "run",
            folder / "requests.jsonl",
            folder / "answers.jsonl",
        )
        workaday(*run_words(self.out, None, agent="false-message", seeds="1-2"))
        self.command = ("regrade", self.out, "--judge", "openai/gpt-4o", "--write-batch", self.requests)
        assert f"Wrote {len(known()) + 6} request(s)" in workaday(*self.command)

    def read(self, status):
        return workaday(*self.command, "--read-batch", self.answers, status=status)

    def next(self, script, status):
        answer(self.requests, script, self.answers)
        return self.read(status)

    @property
    def rubrics(self):
        return {row["rubric"] for row in rows(self.out)}


def test_answers_are_read_back_and_paid_for_once(tmp_path):
    rounds = Rounds(tmp_path)
    assert rounds.rubrics == {"code"}
    assert "2 changed" in rounds.next(judge(), 0)
    assert [row["reward"] for row in rows(rounds.out)] == [pytest.approx(11 / 13)] * 2
    ledger = lines(rounds.out / "ledger.jsonl")
    assert sum(line.get("cost", 0) > 0 for line in ledger) == len(known()) + 6
    assert "0 changed" in rounds.read(0) and not rounds.requests.exists()
    assert lines(rounds.out / "ledger.jsonl") == ledger


@pytest.mark.parametrize("miss", [verdict(True), says("Pass."), None])
def test_a_batch_that_misses_a_reference_is_rejected_whole(miss, tmp_path):
    rounds = Rounds(tmp_path)
    failing = next(prompt for prompt, passes in known().items() if not passes)
    written = rounds.requests.read_bytes()
    printed = rounds.next(lambda request: miss if request.prompt == failing else judge()(request), 1)
    assert "A batch is rejected" in printed
    assert rounds.rubrics == {"code"} and not (rounds.out / "verdicts.jsonl").exists()
    assert rounds.requests.read_bytes() == written
    billed = sum(line.get("type") == "billed" for line in lines(rounds.out / "ledger.jsonl"))
    assert billed == len(known()) + 6 - (miss is None)


def test_what_expired_or_was_no_use_goes_out_again_with_the_references(tmp_path):
    rounds = Rounds(tmp_path)

    def on_the_note(response):
        return judge(
            lambda request: response if "The note tells the guest" in request.prompt else verdict(True)
        )

    for response in (None, fails(500, "Down."), says("Hmm."), fails(400, "Stopped.", code="content_filter")):
        rounds.next(on_the_note(response), 1)
        rounds.read(1)  # reading a file twice is not another try
        asked = answer(rounds.requests, judge(), tmp_path / "unread.jsonl")
        assert (sum(map(is_reference, asked)), len(asked)) == (len(known()), len(known()) + 2)
    rounds.next(on_the_note(says("Hmm.")), 0)
    assert [row["reward"] for row in rows(rounds.out)] == [pytest.approx(12 / 13)] * 2


def test_an_agent_and_its_judges_work_through_the_same_files(tmp_path):
    script, out, read = with_judge(oracle(calls_a_turn=40)), tmp_path / "run", []
    for number in range(4):
        folder = tmp_path / str(number)
        options = ("--attempts", 2, "--judge", "openai/a", "--judge", "openai/b", *read)
        workaday(*run_words(out, None, *options, "--write-batch", folder / "b.jsonl"), status=int(number < 3))
        files = sorted(folder.glob("*"))
        counts = [len(answer(path, script, path.with_suffix(".out"))) for path in files]
        assert counts == [[2], [2], [len(known()) + 3] * 2, []][number]
        read = [f"--read-batch={path.with_suffix('.out')}" for path in files]
    assert [(row["rubric"], row["reward"]) for row in rows(out)] == [("judged", 1)] * 2


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_answers_are_read_as_windows_saves_them(encoding, tmp_path):
    rounds = Rounds(tmp_path)
    answer(rounds.requests, judge(), rounds.answers)
    rounds.answers.write_bytes(
        ("\r\n" + rounds.answers.read_text().replace("\n", "\r\n\r\n")).encode(encoding)
    )
    assert "2 changed" in rounds.read(0)


def test_a_file_that_holds_no_answers_is_named(tmp_path):
    rounds = Rounds(tmp_path)
    for content, cause in [
        (rounds.requests.read_text(), "line 1, is a request"),
        ('{"custom_id": "a", "response": null}\n{"custom_id"', "line 2, is not JSON"),
        ('{"custom_id": "a", "response": null}\n{"custom_id": "a", "response": {}}', "answers 'a' again"),
        ("[1]", "line 1, is not a batch answer"),
    ]:
        rounds.answers.write_text(content)
        assert cause in rounds.read(2)
    rounds.requests.touch()
    assert "overwrite the answers" in workaday(*rounds.command, "--read-batch", rounds.requests, status=2)


def test_nothing_is_written_past_the_limit_on_cost(tmp_path):
    rounds = Rounds(tmp_path)
    answer(rounds.requests, lambda _: verdict(True), rounds.answers)
    printed = workaday(*rounds.command, "--read-batch", rounds.answers, "--max-cost", 0.0001, status=1)
    assert "Paused at --max-cost" in printed and not rounds.requests.exists()


def test_a_complaint_beside_an_empty_response_is_read(tmp_path):
    requests, answers, out = tmp_path / "requests.jsonl", tmp_path / "answers.jsonl", tmp_path / "run"
    words = run_words(out, None, "--write-batch", requests)
    workaday(*words, status=1)
    answer(requests, oracle(calls_a_turn=5), answers)
    workaday(*words, "--read-batch", answers, status=1)
    error = {"error": {"message": "This model's maximum context length is 4096 tokens."}}
    line = {"custom_id": lines(requests)[0]["custom_id"], "response": {"status_code": 400}, "error": error}
    answers.write_text(json.dumps(line))
    workaday(*words, "--read-batch", answers)
    assert rows(out)[0]["cause"] == "context_window"
