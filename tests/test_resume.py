"""Whatever stops a run, the same command goes on from its last step."""

import json
import resource
import shutil
import signal
import threading
from pathlib import Path

import pytest

import chaos
from commands import results, started, workaday
from mock_judge import judge
from mock_model import HANG_UP, call, calls, fails, in_turn, mock_model
from model_runs import AGENTS, CHAT, LOOK, journals, lines, oracle, play, rows, run, run_words

RELEASED = Path(__file__).parent / "released"


@pytest.mark.parametrize("api", AGENTS)
def test_faults_and_kills_change_no_reward(api, tmp_path):
    found, faults = chaos.compare(tmp_path, api, episodes=9, kills=2)
    assert len({row["reward"] for row in found}) > 1
    assert set(faults) == {"answered", "429", "500", "stall", "cut"}


def stopped_at(turn, script):
    """Gives a script that hangs on that turn, and an event that is set when it does."""
    reached = threading.Event()

    def answer(request):
        if request.turn < turn:
            return script(request)
        reached.set()
        threading.Event().wait(3)
        return HANG_UP

    return answer, reached


def test_ctrl_c_loses_nothing_and_a_second_runner_is_refused(tmp_path):
    script, reached = stopped_at(3, oracle(calls_a_turn=5))
    with mock_model(script) as server, started(*run_words(tmp_path, server.url)) as process:
        assert reached.wait(60)
        second = run(tmp_path, server.url)
        process.send_signal(signal.SIGINT)
        complaint = process.communicate(timeout=60)[1].decode()
    assert second.returncode == 2 and "Another process is writing" in second.stderr
    assert process.returncode == 130 and "Nothing is lost" in complaint and "Traceback" not in complaint
    with mock_model(oracle(calls_a_turn=5)) as server:
        done = run(tmp_path, server.url)
    assert server.requests[0].turn == 3
    assert rows(tmp_path)[0]["reward"] == 1
    assert "brought no bill" in done.stdout


@pytest.mark.parametrize("room", [100, 3000, 9000, 14_000, 22_000])
def test_a_full_disk_is_named_and_loses_no_step(room, tmp_path):
    def fill_disk():
        resource.setrlimit(resource.RLIMIT_FSIZE, (room, room))

    with mock_model(oracle(calls_a_turn=2)) as server:
        printed = workaday(*run_words(tmp_path, server.url), status=2, preexec_fn=fill_disk)
        assert "File too large" in printed
        before = len(server.requests)
        assert run(tmp_path, server.url).returncode == 0
    [row] = rows(tmp_path)
    assert row["reward"] == 1
    assert len(server.requests) <= row["usage"]["turns"] + 1, f"{before} turns were asked for before"
    assert workaday("replay", tmp_path)


@pytest.mark.parametrize("api", AGENTS)
@pytest.mark.parametrize("torn", ["results.jsonl", "ledger.jsonl", "episodes/*.jsonl", "transcripts/*.jsonl"])
def test_a_torn_last_line_is_dropped(torn, api, tmp_path):
    script = oracle(calls_a_turn=7)
    clean = play(script, tmp_path / "clean", api)
    play(lambda request: script(request) if request.turn < 3 else fails(500, "Down."), tmp_path / "torn", api)
    [path] = (tmp_path / "torn").glob(torn)
    path.write_bytes(path.read_bytes()[:-9])
    if torn.startswith("episodes"):
        (tmp_path / "torn/results.jsonl").unlink()
    resumed = play(script, tmp_path / "torn", api)
    assert resumed.row.reward == 1
    assert [request.body for request in resumed.requests] == [request.body for request in clean.requests[3:]]
    assert journals(tmp_path / "torn") == journals(tmp_path / "clean")
    assert all(lines(path) for path in (tmp_path / "torn").rglob("*.jsonl"))


def test_steps_that_outlive_their_transcript_are_kept_and_retold(tmp_path):
    play(in_turn(calls(call("look", '{"at": "stock"}')), fails(500, "Down.")), tmp_path)
    shutil.rmtree(tmp_path / "transcripts")
    resumed = play(in_turn(CHAT), tmp_path)
    assert [step.args["at"] for step in resumed.record.steps] == ["stock"]
    retold = resumed.requests[0].messages[-1]["content"]
    assert '{"at":"stock"}' in retold and resumed.record.steps[0].text in retold


def test_other_options_on_the_same_folder_are_refused(tmp_path):
    with mock_model(in_turn(LOOK, CHAT)) as server:
        run(tmp_path, server.url, "--temperature", "0.5")
        for options, cause in [
            ([], "temperature is 0.5, not None"),
            (["--temperature", "0.5", "--max-episode-minutes", "9"], "max_episode_minutes is None, not 9.0"),
            (["--temperature", "0.5", "--judge", "openai/j"], "judged by nobody, not by openai/j"),
        ]:
            assert cause in workaday(*run_words(tmp_path, server.url, *options, seeds="1-2"), status=2)
    assert len(rows(tmp_path)) == 1


@pytest.mark.parametrize("release", ["0.1.0", "0.2.0"])
def test_a_folder_from_an_earlier_release_is_resumed_and_judged(release, tmp_path):
    """It holds a finished episode, one that ended in error after two turns, and one that was killed."""
    out = shutil.copytree(RELEASED / release, tmp_path / "run")
    before = results(out)[0]
    assert "3 of 3 episodes replay" in workaday("replay", out)
    with mock_model(in_turn(LOOK, LOOK, CHAT)) as server:
        assert run(out, server.url, seeds="1-3").returncode == 0
    assert sorted(request.turn for request in server.requests) == [2, 2, 3, 3, 4, 4]
    assert [(row["steps"], row["usage"]["turns"]) for row in rows(out)] == [(2, 5)] * 3
    with mock_model(judge()) as server:
        workaday("regrade", out, "--judge", "openai/j", "--base-url", server.url)
    after = rows(out)[0]
    assert after["usage"].items() >= before["usage"].items() and after["seconds"] == before["seconds"]


def test_a_world_that_cannot_be_built_gives_a_null_reward(tmp_path, toys_installed):
    words = ["run", "unbuildable", "--seeds", "1-2", "--key", "k", "--agent"]
    with mock_model(in_turn(CHAT)) as server:
        for number, agent in enumerate([["oracle"], ["openai/m", "--base-url", server.url]] * 2):
            workaday(*words, *agent, "--out", out := tmp_path / str(number % 2), status=1)
            assert [row["reward"] is None for row in rows(out)] == [False, True]
            assert "building the world raised" in json.dumps(rows(out)[1]["cause"])
            workaday("replay", out)
