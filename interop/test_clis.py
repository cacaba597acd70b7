"""The real Claude Code and Codex, through `workaday run`, against a mock model."""

import json
import os
import shutil
import threading
from collections import Counter
from dataclasses import replace
from pathlib import Path

import pytest

from commands import started, workaday
from mock_apis import INPUT_TOKENS, OUTPUT_TOKENS
from mock_model import call, calls, fails, mock_model
from model_runs import API_KEY, CHAT, lines, oracle_calls, rows, run, run_words, wa_lines

MODULES = Path(__file__).parent / ".installs/clis/node_modules"
MODELS = {"claude-code": "anthropic/mock", "codex": "openai/mock"}
TURN_COST = (INPUT_TOKENS + OUTPUT_TOKENS) / 1000
STEPS_A_TURN = 12

each_cli = pytest.mark.parametrize("cli", list(MODELS))
each_way = pytest.mark.parametrize("via", ["wa", "mcp"])


@pytest.fixture(autouse=True)
def installed(monkeypatch):
    monkeypatch.setenv("PATH", f"{MODULES / '.bin'}{os.pathsep}{os.environ['PATH']}")
    monkeypatch.setenv("OPENAI_API_KEY", API_KEY)
    monkeypatch.setenv("ANTHROPIC_API_KEY", API_KEY)


def shell(request, script):
    fields = {"id": f"turn{request.turn}"}
    if request.api.name == "messages":
        return calls(call("Bash", json.dumps({"command": script}), **fields))
    return calls(call("exec_command", json.dumps({"cmd": script, "yield_time_ms": 30_000}), **fields))


def oracle(via, already_taken=0):
    """Makes the oracle's calls: several a turn in the shell, and one through MCP, to keep their order."""
    plan = oracle_calls()[already_taken:]

    def answer(request):
        if via == "wa":
            steps = plan[request.turn * STEPS_A_TURN :][:STEPS_A_TURN]
            return shell(request, wa_lines(steps)) if steps else CHAT
        if request.turn >= len(plan):
            return CHAT
        name, arguments = plan[request.turn]["function"].values()
        if request.api.name == "messages":
            return calls(call(f"mcp__workaday__{name}", arguments, id=f"turn{request.turn}"))
        return calls(call(name, arguments, id=f"turn{request.turn}", namespace="mcp__workaday"))

    return answer


def options(cli, via="wa"):
    return ["--model", "mock", "--via", via, "--price", f"{MODELS[cli]}=1000,1000"]


def play(out, server, cli, via="wa", *more, status=0):
    done = run(out, server.url, *options(cli, via), *more, agent=cli)
    assert done.returncode == status, done.stdout + done.stderr
    [row] = rows(out)
    return row


def billed(out):
    return [entry["cost"] for entry in lines(out / "ledger.jsonl") if entry.get("type") == "billed"]


@each_way
@each_cli
def test_the_oracles_calls_score_in_full_and_the_ledger_is_the_bill(tmp_path, cli, via):
    with mock_model(oracle(via)) as server:
        row = play(tmp_path, server, cli, via)
    assert (row["agent"], row["outcome"], row["reward"]) == (f"{cli} ({MODELS[cli]})", "finished", 1)
    assert row["steps"] == len(oracle_calls())
    assert billed(tmp_path) == [pytest.approx(TURN_COST)] * len(server.billed)
    assert row["usage"]["turns"] == len(server.requests)
    assert set(server.billed) == {"mock"}
    [transcript] = tmp_path.glob("transcripts/*.jsonl")
    assert lines(transcript)[0]["tools"] and "Lantern Residences" in transcript.read_text()


@each_cli
def test_the_real_key_reaches_the_model_and_nothing_else(tmp_path, cli):
    look = "env; cat /proc/[0-9]*/environ | tr '\\0' '\\n' | grep KEY; ls /opt/cli/node_modules/*"
    with mock_model(lambda request: CHAT if request.turn else shell(request, look)) as server:
        row = play(tmp_path, server, cli)
    assert (row["outcome"], row["reward"]) == ("finished", 0)
    assert all(API_KEY in str(request.headers) for request in server.requests)
    seen = json.dumps(server.requests[-1].messages[-3:])
    assert "the-relay-holds-the-key" in seen and API_KEY not in seen
    assert ("codex-linux" in seen, "claude-code-linux" in seen) == (cli == "codex", cli == "claude-code")
    assert not any(API_KEY.encode() in path.read_bytes() for path in tmp_path.rglob("*") if path.is_file())
    offered = json.dumps([tool.get("name") or tool["type"] for tool in server.requests[0].body["tools"]])
    assert "web" not in offered.lower()


@pytest.mark.parametrize(
    ("limit", "cause"),
    [(["--max-turns", "2"], "max_turns=2"), (["--max-episode-cost", "0.2"], "max_episode_cost=0.2")],
)
@each_way
@each_cli
def test_a_cap_truncates(tmp_path, cli, via, limit, cause):
    with mock_model(oracle(via)) as server:
        row = play(tmp_path, server, cli, via, *limit)
    assert (row["outcome"], row["cause"], len(server.requests)) == ("truncated", cause, 2)
    assert row["steps"] == 2 * (STEPS_A_TURN if via == "wa" else 1) and row["reward"] is not None


@each_way
@each_cli
def test_a_providers_faults_change_no_reward(tmp_path, cli, via):
    tries, script = Counter(), oracle(via)

    def unreliable(request):
        tries[request.turn] += 1
        answer = script(request)
        faults = [fails(429, "slow down"), fails(500, "oops"), replace(answer, cut=True)]
        return [*faults, answer][tries[request.turn] - 1]

    with mock_model(unreliable) as server:
        row = play(tmp_path, server, cli, via)
    assert (row["reward"], row["steps"], set(tries.values())) == (1, len(oracle_calls()), {4})
    assert len(billed(tmp_path)) == len(server.billed)


@each_way
@each_cli
def test_a_killed_run_goes_on(tmp_path, tmp_path_factory, cli, via):
    reached, killed = threading.Event(), threading.Event()

    def stalling(request):
        if request.turn < 2:
            return oracle(via)(request)
        reached.set()
        killed.wait(60)
        return fails(500, "too late")

    with mock_model(stalling) as server:
        with started(*run_words(tmp_path, server.url, *options(cli, via), agent=cli)):
            assert reached.wait(100)
        killed.set()
    taken = 2 * (STEPS_A_TURN if via == "wa" else 1)
    with mock_model(oracle(via, taken)) as server:
        row = play(tmp_path, server, cli, via)
    assert (row["reward"], row["steps"]) == (1, len(oracle_calls()))
    assert (row["usage"]["restarts"], row["usage"]["turns"]) == (1, 2 + len(server.requests))
    assert f"cut off after {taken} step(s)" in json.dumps(server.requests[0].messages)
    workaday("export", "atif", tmp_path, "--out", exported := tmp_path_factory.mktemp("atif"))
    [trajectory] = exported.iterdir()
    steps = json.loads(trajectory.read_text())["steps"]
    assert sum(step["source"] == "agent" for step in steps) == row["usage"]["turns"]


@each_cli
def test_its_own_default_model_is_found_and_tried_first(tmp_path, cli):
    with mock_model(lambda request: CHAT, lambda request: fails(401, f"bad key {API_KEY}")) as server:
        done = run(tmp_path, server.url, agent=cli)
    assert (done.returncode, server.requests, rows(tmp_path)) == (2, [], [])
    assert "bad key [hidden]" in done.stderr


def test_claude_code_plays_with_its_default_model(tmp_path):
    with mock_model(oracle("wa")) as server:
        run(tmp_path, server.url, "--effort", "low", agent="claude-code")
    assert [(row["agent"], row["reward"]) for row in rows(tmp_path)] == [("claude-code", 1)]
    assert server.requests[0].body["output_config"]["effort"] == "low"


@each_way
def test_codex_plays_with_its_default_model_which_calls_tools_from_code(tmp_path, via):
    plan = oracle_calls()
    if via == "wa":
        script = {"cmd": wa_lines(plan), "yield_time_ms": 30_000}
        code = f"text(await tools.exec_command({json.dumps(script)}))"
    else:
        code = "\n".join(
            "await tools.mcp__workaday__{name}({arguments});".format(**s["function"]) for s in plan
        )
    code = '// @exec: {"yield_time_ms": 60000}\n' + code
    with mock_model(lambda r: CHAT if r.turn else calls(call("exec", code, type="custom"))) as server:
        run(tmp_path, server.url, "--via", via, "--effort", "high", agent="codex")
    assert [(row["agent"], row["reward"]) for row in rows(tmp_path)] == [("codex", 1)]
    assert server.requests[0].body["reasoning"]["effort"] == "high"


@each_cli
def test_a_full_context_window_is_understood(tmp_path, cli):
    full = fails(400, "This model's maximum context length is 9 tokens.")
    with mock_model(
        lambda request: shell(request, "wa look") if len(server.requests) < 4 else full
    ) as server:
        row = play(tmp_path, server, cli)
    assert (row["outcome"], row["cause"]) == ("truncated", "context_window")
    [log] = tmp_path.glob("logs/leak*")
    assert {"claude-code": "compact", "codex": "ran out of room"}[cli] in log.read_text().lower()


@each_cli
def test_a_server_that_takes_none_of_its_requests_gives_no_score(tmp_path, cli):
    with mock_model(lambda request: fails(400, "unknown field")) as server:
        row = play(tmp_path, server, cli, status=1)
    assert (row["outcome"], row["reward"]) == ("error", None) and "unknown field" in row["cause"]


@each_cli
def test_a_native_program_runs(tmp_path, monkeypatch, cli):
    home = Path.home()
    if cli == "codex":
        [package] = MODULES.glob("@openai/codex-linux-*/vendor/*")
        program = package / "bin/codex"
    else:
        [program] = MODULES.glob("@anthropic-ai/claude-code-linux-*/claude")
    (home / "bin").mkdir()
    (home / "bin" / program.name).symlink_to(program)
    monkeypatch.setenv("PATH", f"{home / 'bin'}{os.pathsep}{os.environ['PATH']}")
    with mock_model(oracle("wa")) as server:
        assert play(tmp_path, server, cli)["reward"] == 1


def test_node_may_be_in_the_home(tmp_path, monkeypatch):
    (folder := Path.home() / "node/bin").mkdir(parents=True)
    shutil.copy(shutil.which("node"), folder)
    monkeypatch.setenv("PATH", f"{folder}{os.pathsep}{os.environ['PATH']}")
    with mock_model(oracle("wa")) as server:
        assert play(tmp_path, server, "codex")["reward"] == 1
    shutil.rmtree(folder)
