"""Agents in the sandbox: what they can reach, what the relay lets through, and whose doing each ending is.

The real Claude Code and Codex are tested in interop/. Here they are stood in for by shell scripts.
"""

import json
import os
import secrets
import shlex
import shutil
import signal
import socket
import tempfile
import threading
import time
from contextlib import nullcontext
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path

import pytest

import workaday
from commands import started
from mock_apis import INPUT_TOKENS, OUTPUT_TOKENS
from mock_model import READY, Response, fails, mock_model, says
from model_runs import API_KEY, CHAT, lines, oracle_calls, rows, run, run_words, wa_lines
from model_runs import workaday as command
from workaday.agents.base import AgentSettings, Limits
from workaday.agents.sandboxed.installs import find_install
from workaday.agents.sandboxed.vetting import Forbidden, vetted
from workaday.kernel import Key, WorkadayError, load_world
from workaday.models.access import Access
from workaday.models.dialects import DIALECTS
from workaday.models.ledger import Budget
from workaday.models.prices import Price, Prices
from workaday.runs import runner
from workaday.runs.rows import Row
from workaday.sandbox import copies, python_inside

pytestmark = pytest.mark.skipif(not shutil.which("bwrap"), reason="needs bubblewrap")

TURN_COST = (INPUT_TOKENS + OUTPUT_TOKENS) / 1000
PRICES = {f"{provider}/mock": Price(1000, 1000, 1000, 1000) for provider in ("openai", "anthropic")}
CHAT_TEXT = CHAT.body["choices"][0]["message"]["content"]
HELLO = [{"role": "user", "content": "Hello."}]
PRELUDE = f"""
import json, os, subprocess, sys, time, urllib.error, urllib.request
HELLO = {HELLO!r}

def post(url, body, **headers):
    data = body if isinstance(body, bytes) else json.dumps(body).encode()
    request = urllib.request.Request(url, data, {{"Content-Type": "application/json", **headers}})
    try:
        response = urllib.request.urlopen(request)
    except urllib.error.HTTPError as error:
        response = error
    return response.status, response.read().decode()

def relay(path, body, **headers):
    return post("http://127.0.0.1:47100/v1" + path, body, **headers)

def ask(**fields):
    return relay("/chat/completions", {{"model": "mock", "messages": HELLO, **fields}})

def show(value):
    print(json.dumps(value), flush=True)
"""


def python(script):
    return f"{python_inside()} -c {shlex.quote(PRELUDE + script)}"


@dataclass
class Played:
    row: Row | None
    out: Path

    @property
    def ending(self):
        assert (self.row.reward is None) == (self.row.outcome == "error")
        return self.row.outcome, self.row.cause

    @property
    def log(self):
        return "".join(path.read_text() for path in self.out.glob("logs/leak*"))

    @property
    def shown(self):
        return [json.loads(line) for line in self.log.splitlines()]

    @property
    def transcript(self):
        [path] = self.out.glob("transcripts/*.jsonl")
        return lines(path)


LISTED_ONCE = cache(copies._listing)


@pytest.fixture
def play(tmp_path, monkeypatch):
    """One episode, in this process."""
    monkeypatch.setattr(copies, "_listing", LISTED_ONCE)  # walking /usr would take most of each test's time

    def play(script, server=None, *, name=None, turns=100, minutes=5, cost=20, access=None, **settings):
        agent = AgentSettings(
            name=name or f"cmd:{script}",
            base_url=server and server.url,
            limits=Limits(turns, minutes, cost),
            **settings,
        )
        access = access or Access(prices=Prices(PRICES))
        plan = runner.Plan(world=load_world("leak"), agent=agent, key=Key("public"), seeds=[1], access=access)
        found = runner.run(plan, tmp_path / "out", 1, lambda *_: nullcontext(lambda row: None)).rows
        return Played(found[0] if found else None, tmp_path / "out")

    return play


@pytest.fixture
def shelf():
    """A folder that the sandbox's user can read, even when root launches it."""
    with tempfile.TemporaryDirectory() as folder:
        Path(folder).chmod(0o755)
        yield Path(folder)


def program(path, script):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(script)
    path.chmod(0o755)
    return path


@pytest.fixture
def fake_claude(shelf, monkeypatch):
    def install(script):
        program(shelf / "claude", f'#!/bin/sh\n[ "$1" = --version ] && exec echo 9.9.9\n{script}\n')
        monkeypatch.setenv("PATH", f"{shelf}{os.pathsep}{os.environ['PATH']}")

    return install


# Playing


def test_a_command_of_many_lines_plays_through_wa_with_no_key_or_model(tmp_path):
    script = (
        f"cmp - BRIEF.md || exit\nenv | grep -e _KEY -e _URL && exit\n{wa_lines(oracle_calls())}\nsleep 100"
    )
    done = run(tmp_path, None, "--attempts", "3", agent=f"cmd:{script}")
    assert (done.returncode, done.stderr.count("workaday:")) == (0, 0), done.stderr
    assert [(row["outcome"], row["reward"]) for row in rows(tmp_path)] == [("finished", 1)] * 3
    assert all(row["agent"].startswith("cmd:cmp - BRIEF.md || exit\\nenv") for row in rows(tmp_path))
    assert all(row["seconds"] < 60 for row in rows(tmp_path))
    assert command("replay", tmp_path).returncode == 0


def test_a_command_plays_through_mcp(play):
    steps = [(s["function"]["name"], json.loads(s["function"]["arguments"])) for s in oracle_calls()]
    script = f"""
assert "MCP server" in sys.stdin.read() and not os.path.exists("/opt/bin/wa")
for name, arguments in {steps!r}:
    call = dict(jsonrpc="2.0", id=1, method="tools/call", params=dict(name=name, arguments=arguments))
    post(os.environ["WA_MCP_URL"], call, Accept="application/json, text/event-stream")
"""
    assert play(python(script), via="mcp").row.reward == 1


def test_no_turn_is_paid_for_once_the_world_has_ended(play):
    with mock_model(lambda request: CHAT) as server:
        played = play("wa leave\n" + python("while True: ask()"), server)
    assert (played.ending, server.requests) == (("finished", None), [])


# Secrets

SEARCH = """
import socket
sought = [text[::-1].encode() for text in {backwards!r}]
found = [text.decode() for text in sought if text in repr(os.environ).encode() + sys.stdin.buffer.read()]
opened = 0
for folder, folders, files in os.walk("/"):
    if folder == "/usr":  # too much to read, so it is searched by name
        folders.clear()
        found += subprocess.getoutput("find /usr -iname '*workaday*' ! -empty -readable 2>/dev/null").split()
    for path in (os.path.join(folder, name) for name in files):
        if os.path.isfile(path) and not path.startswith(sys.base_prefix + "/"):
            try:
                with open(os.open(path, os.O_RDONLY | os.O_NONBLOCK), "rb") as file:
                    content = file.read(1 << 20) or b""
            except OSError:
                continue
            opened += 1
            found += [path for text in sought if text in content]
for family, address in ((socket.AF_INET, ("127.0.0.1", {port})), (socket.AF_UNIX, {socket_path!r})):
    if socket.socket(family).connect_ex(address) == 0:
        found.append(str(address))
show(dict(found=sorted(set(found)), opened=opened, uid=os.getuid(), relayed=ask()[0]))
"""


@pytest.mark.parametrize("mounted", [False, True])
def test_a_search_of_the_whole_sandbox_finds_no_canary_and_no_listener(
    mounted, shelf, empty_home, monkeypatch, tmp_path
):
    monkeypatch.chdir(shelf)
    monkeypatch.setenv("XDG_CONFIG_HOME", str(shelf / "config"))
    assert command("run", "leak", "--agent", "noop", "--seeds", "1", "--out", "older/run").returncode == 0
    canaries = {name: secrets.token_hex(12) for name in ("env", "option", "home", "this", "other", "bait")}
    canaries |= {
        "stored": json.loads((shelf / "config/workaday/key.json").read_text())["key"],
        "seed": Key(canaries["option"]).private_seed("leak", 1),
        "older seed": lines(next(shelf.glob("older/run/episodes/*.jsonl")))[0]["private_seed"],
        "api": API_KEY,
        "source": "An episode is a pure function of the world's revision",
    }
    monkeypatch.setenv("WORKADAY_KEY", canaries["env"])
    monkeypatch.setenv("OPENAI_API_KEY", API_KEY)
    shutil.copytree(Path(workaday.__file__).parent, shelf / "venv/site-packages/workaday")
    (shelf / "this").mkdir()
    planted = {"this/note": "this", "older/run/note": "other", "bait": "bait", ".env": "api"}
    for path, name in {**planted, empty_home / "note": "home"}.items():
        (shelf / path).write_text(canaries[name])
    for path in shelf.rglob("*"):  # so that only hiding, and no permission, keeps the agent out
        path.chmod(0o755)

    with (
        socket.create_server(("127.0.0.1", 0)) as listener,
        socket.create_server(str(empty_home / "s"), family=socket.AF_UNIX) as unix_listener,
        mock_model(lambda request: CHAT) as server,
    ):
        search = SEARCH.format(
            backwards=[text[::-1] for text in canaries.values()],
            port=listener.getsockname()[1],
            socket_path=unix_listener.getsockname(),
        )
        words = ["--agent", f"cmd:{python(search)}", "--key", canaries["option"], "--base-url", server.url]
        done = command("run", "leak", *words, "--seeds", "1", "--out", "this", *["--mount", "."] * mounted)
    assert done.returncode == 0, done.stderr
    [report] = Played(None, shelf / "this").shown
    assert report["found"] == [str(shelf / "bait")] * mounted  # the bait shows that the search works
    assert report["opened"] > 100 and report["uid"] != 0 and report["relayed"] == 200
    assert server.requests[0].headers["authorization"] == f"Bearer {API_KEY}"
    assert not any(API_KEY.encode() in p.read_bytes() for p in (shelf / "this").rglob("*") if p.is_file())


@pytest.mark.parametrize("secret", [API_KEY, "my-world-key", "short"])
def test_a_command_that_holds_a_key_is_refused(tmp_path, monkeypatch, secret):
    monkeypatch.setenv("ANTHROPIC_API_KEY", API_KEY)
    monkeypatch.setenv("WORKADAY_KEY", "short")
    done = run(tmp_path / "out", None, "--key", "my-world-key", agent=f"cmd:KEY={secret} true")
    assert done.returncode == 2 and "The command holds" in done.stderr and secret not in done.stderr
    assert not (tmp_path / "out").exists()


def test_the_home_and_the_package_cannot_be_mounted(play, empty_home):
    for path in (empty_home, Path(workaday.__file__).parent / "worlds", Path(tempfile.gettempdir())):
        with pytest.raises(WorkadayError, match="must stay hidden"):
            play("true", mounts=(path,))


def test_of_an_npm_tree_only_the_package_and_what_it_needs_are_shown(shelf, monkeypatch):
    modules = shelf / "lib/node_modules"
    for name, needs in {"@x/cli": ["@x/cli-linux", "@x/cli-mac"], "@x/cli-linux": [], "other": []}.items():
        program(modules / name / "package.json", json.dumps({"optionalDependencies": dict.fromkeys(needs)}))
    (shelf / "cli").symlink_to(program(modules / "@x/cli/bin/cli.js", "#!/usr/bin/env node\n"))
    monkeypatch.setenv("PATH", str(shelf))
    with pytest.raises(WorkadayError, match="needs `node`"):
        find_install("cli", "@x/cli")
    node = program(shelf / "node", "")
    install = find_install("cli", "@x/cli")
    assert install.command == [str(node), "/opt/cli/node_modules/@x/cli/bin/cli.js"]
    assert {*install.mounts.values()} == {node, modules / "@x/cli", modules / "@x/cli-linux"}


# The relay


def user_says(*parts):
    return [{"role": "user", "content": list(parts)}]


WAYS_OUT = [
    ("chat", {"web_search_options": {}}),
    ("chat", {"plugins": [{"id": "web"}]}),
    ("chat", {"model": "gpt-4o-search-preview"}),
    ("chat", {"model": None}),
    ("chat", {"stream": 1}),
    ("chat", {"tools": [{"google_search": {}}]}),
    ("chat", {"messages": user_says({"type": "image_url", "image_url": {"url": "https://x.test"}})}),
    ("chat", {"messages": user_says({"type": "file", "file": {"file_id": "f"}})}),
    ("chat", {"messages": user_says({"type": "file", "file": {"file_data": "https://x.test"}})}),
    ("chat", {"metadata": json.loads("[" * 200 + "]" * 200)}),
    *(("responses", {name: "x"}) for name in ("previous_response_id", "conversation", "prompt")),
    ("responses", {"background": True}),
    *(("responses", {"tools": [{"type": kind}]}) for kind in ("web_search", "mcp", "code_interpreter")),
    ("responses", {"tools": [{"type": "shell", "environment": {"type": "container_auto"}}]}),
    ("responses", {"tools": [{"type": "namespace", "tools": [{"type": "file_search"}]}]}),
    ("responses", {"input": [{"type": "additional_tools", "tools": [{"type": "x_search"}]}]}),
    ("responses", {"input": [{"id": "stored"}]}),
    ("responses", {"input": user_says({"type": "input_file", "file_url": "https://x.test"})}),
    *(
        ("messages", {"tools": [{"type": f"{name}_20250910", "name": name}]})
        for name in ("web_search", "web_fetch", "code_execution")
    ),
    *(("messages", {name: "x"}) for name in ("mcp_servers", "container", "fallbacks")),
    ("messages", {"context_management": {"edits": [{"type": "compact_20260112"}]}}),
    (
        "messages",
        {"messages": user_says({"type": "image", "source": {"type": "url", "url": "http://x.test"}})},
    ),
    ("messages", {"system": [{"type": "document", "source": {"type": "file", "file_id": "f"}}]}),
]


@pytest.mark.parametrize(("api", "fields"), WAYS_OUT)
def test_a_way_out_is_refused(api, fields):
    assert vetted(DIALECTS[api], b'{"model": "mock"}', None)
    with pytest.raises(Forbidden):
        vetted(DIALECTS[api], json.dumps({"model": "mock", **fields}).encode(), None)


def test_what_only_looks_like_a_way_out_passes():
    link = {"type": "url", "url": "https://x.test", "tools": [{"type": "web_search"}]}
    request = {
        "model": "mock",
        "tools": [{"name": "fetch", "input_schema": link}, {"type": "bash_20250124", "name": "bash"}],
        "messages": user_says(
            {"type": "tool_use", "input": link},
            {"type": "text", "text": "https://x.test"},
            {"type": "image_url", "image_url": {"url": "data:image/png;base64,AA"}},
        ),
    }
    assert vetted(DIALECTS["messages"], json.dumps(request | {"background": False}).encode(), None) == request


def test_each_api_is_relayed_metered_and_recorded(play):
    script = """
later = [*HELLO, dict(role="assistant", content="Yes?"), dict(role="user", content="More \\ud83d")]
show(ask(stream=True, stream_options=dict(include_usage=False), store=True))
show(ask(messages=later))
show(relay("/responses", dict(model="mock", input=HELLO, stream=True)))
headers = {"anthropic-beta": "a,b", "OpenAI-Project": "theirs", "x-api-key": "theirs"}
show(relay("/messages?beta=true", dict(model="mock", messages=HELLO, max_tokens=9), **headers))
doubled = b'{"model": "mock", "tools": [{"type": "mcp"}], "tools": null, "messages": %b}'
show(relay("/chat/completions", doubled % json.dumps(HELLO).encode()))
show(relay("/messages/count_tokens", b"x" * 400))
"""
    with mock_model(lambda request: CHAT) as server:
        played = play(python(script), server)
    assert [status for status, _ in played.shown] == [200] * 6
    assert played.shown[0][1].startswith("event:") and json.loads(played.shown[5][1]) == {"input_tokens": 100}
    streamed, _, responses, messages, doubled = server.requests
    assert streamed.body["stream_options"] == {"include_usage": True} and "store" not in streamed.body
    assert responses.body["store"] is False and "tools" not in doubled.body
    assert messages.headers["anthropic-beta"] == "a,b" and "theirs" not in str(messages.headers)
    assert played.row.usage.turns == 5 and played.row.cost == {"agent": pytest.approx(5 * TURN_COST)}
    opening, *said = played.transcript
    assert opening["model"] == "mock"
    assert [line["message"]["content"] for line in said[:4]] == ["Hello.", CHAT_TEXT, "More ?", CHAT_TEXT]


def test_with_a_model_named_no_other_is_used_and_nothing_else_is_served(play):
    script = """
show(ask(model="dearer")[0])
show(os.environ["WA_MODEL"])
show([relay(path, {})[0] for path in ("/messages", "/files", "/responses/compact", "/../v1/embeddings")])
show([relay("/responses", body)[0] for body in (b"", b"[]", b"\\xff", b"[" * 99999)])
show(ask(tools=[dict(type="web_search")])[0])
show(relay("/chat/completions", dict(messages=HELLO), **{"anthropic-beta": "\\xe9"})[0])
show(ask(user="x" * (17 << 20))[0])
"""
    with mock_model(lambda request: CHAT) as server:
        played = play(python(script), server, model="openai/mock")
    assert played.shown[:6] == [200, "mock", [404] * 4, [400] * 4, 400, 400]
    assert [request.body["model"] for request in server.requests] == ["mock"]
    assert played.row.agent.endswith(" (openai/mock)") and played.ending == ("truncated", "context_window")


@pytest.mark.parametrize(
    ("limit", "cause"), [({"turns": 3}, "max_turns=3"), ({"cost": 0.3}, "max_episode_cost=0.3")]
)
def test_caps_hold_under_concurrent_requests(play, limit, cause):
    script = "import threading\nfor _ in range(30): threading.Thread(target=ask).start()"
    with mock_model(lambda request: time.sleep(0.1) or CHAT) as server:
        played = play(python(script), server, **limit)
    assert (played.ending, len(server.requests)) == (("truncated", cause), 3)


def test_a_request_that_its_sender_does_not_wait_for_is_still_billed(play):
    script = "import threading\nthreading.Thread(target=ask, daemon=True).start()\ntime.sleep(1)"
    with mock_model(lambda request: time.sleep(2) or CHAT) as server:
        played = play(python(script), server)
    assert played.ending == ("finished", None) and played.row.cost == {"agent": pytest.approx(TURN_COST)}


def test_a_providers_failed_tries_cost_the_agent_no_time(play):
    answers = [CHAT, replace(CHAT, cut=True), fails(500, "oops"), Response({}, 429, {"Retry-After": "4"})]
    with mock_model(lambda request: answers.pop()) as server:
        played = play(
            python("time.sleep(0.5)\nshow(ask(stream=True)[0])"), server, minutes=0.06, model="openai/mock"
        )
    assert (played.ending, played.shown) == (("finished", None), [200])
    assert 0.5 < played.row.usage.seconds < 3.6


# Endings


@pytest.mark.parametrize(
    ("script", "settings", "ending"),
    [
        ("true", {}, ("finished", None)),
        ("kill -9 $$", {}, ("finished", "exit_status=137")),
        ("wa look; no-such-program", {}, ("finished", "exit_status=127")),
        ("sleep 100", {"minutes": 0.01}, ("truncated", "max_episode_minutes=0.01")),
        ("head -c 3000000 /dev/zero", {"caps": {"output_mib": 1}}, ("truncated", "output_mib=1")),
        (
            python("held = b'x' * (200 << 20); time.sleep(30)"),
            {"caps": {"memory_mib": 100}},
            ("truncated", "memory_mib=100"),
        ),
        ("head -c 3000000 /dev/zero > big", {"caps": {"disk_mib": 1}}, ("finished", "exit_status=1")),
    ],
    ids=["done", "crash", "late-127", "hang", "output", "memory", "disk"],
)
def test_the_processs_own_endings_are_scored(play, script, settings, ending):
    assert play(script, **settings).ending == ending


@pytest.mark.parametrize(
    ("answer", "status", "ending"),
    [
        (fails(400, "bad temperature"), 400, ("finished", "rejected_request")),
        (fails(404, "no such model"), 404, ("finished", "rejected_request")),
        (fails(400, "unknown parameter: rate_limit"), 400, ("finished", "rejected_request")),
        (fails(400, "unknown user insufficient_quota"), 400, ("finished", "rejected_request")),
        (fails(500, "prompt is too long"), 400, ("truncated", "context_window")),
        (fails(400, "content_filter"), 400, ("refused", "content_filter")),
        (says(refusal="No."), 200, ("refused", "refusal")),
        (says("First", "length"), 200, ("truncated", "output_length")),
        (fails(500, "error parsing tool call"), 502, ("finished", None)),
    ],
)
def test_what_a_request_brings_on_itself_goes_back_to_the_agent(play, answer, status, ending):
    with mock_model(lambda request: answer) as server:
        played = play(python("show(ask(user='insufficient_quota'))"), server, model="openai/mock")
    assert (played.shown[0][0], played.ending) == (status, ending)
    assert ("context_length_exceeded" in played.log) == (ending[1] == "context_window")


def test_a_flood_of_rejected_requests_is_stopped(play):
    with mock_model(lambda request: fails(400, "no")) as server:
        played = play(python("while True: ask()"), server)
    assert (played.ending, len(server.requests)) == (("truncated", "rejected_requests=50"), 50)


@pytest.mark.parametrize(
    "answer",
    [fails(500, "oops"), fails(401, f"{API_KEY} is revoked"), fails(400, "credit balance is too low")],
)
def test_a_providers_failure_is_not_scored(play, monkeypatch, answer):
    monkeypatch.setenv("OPENAI_API_KEY", API_KEY)
    with mock_model(lambda request: answer) as server:
        played = play(python("show(ask())"), server, model="openai/mock")
    assert (played.row.outcome, played.row.reward, played.log) == ("error", None, "")
    assert f"answered {answer.status}" in played.row.cause and API_KEY not in played.row.cause


def test_a_key_that_is_barred_in_the_middle_of_a_run_is_not_the_agents_doing(play):
    barred = fails(403, "barred")
    with mock_model(lambda request: barred, lambda r: barred if server.requests else READY(r)) as server:
        assert play(python("ask()"), server, model="openai/mock").ending[0] == "error"


def test_a_limit_on_cost_needs_the_price_of_the_model_that_the_command_chooses(play):
    with (
        mock_model(lambda request: CHAT) as server,
        pytest.raises(WorkadayError, match="price of openai/mock"),
    ):
        play(python("ask()"), server, access=Access(prices=Prices(required=True)))
    assert server.requests == []


@pytest.mark.parametrize("script", ["no-such-program --go", "cd /tmp && no-such-program", "if true", " "])
def test_a_command_that_cannot_be_run_is_the_operators_error(tmp_path, script):
    done = run(tmp_path, None, agent=f"cmd:{script}")
    assert done.returncode == 2 and "command" in done.stderr and "Traceback" not in done.stderr
    assert not (tmp_path / "results.jsonl").exists() or all(row["reward"] is None for row in rows(tmp_path))


ASK_CLAUDE = python("relay('/messages', dict(model='mock', messages=HELLO, max_tokens=9))")


@pytest.mark.parametrize(
    ("script", "via", "cause"),
    [
        ("echo Please log in.", "wa", "status 0, after: Please log in."),
        (ASK_CLAUDE, "mcp", "without the tools of the MCP server"),
        (python("relay('/messages', dict(model='mock', novelty=1))"), "wa", "'novelty' is not allowed"),
    ],
    ids=["model", "mcp", "refused"],
)
def test_a_cli_that_would_not_reach_the_model_or_the_world_plays_no_episode(
    play, fake_claude, script, via, cause
):
    fake_claude(script)
    with mock_model(lambda request: CHAT) as server, pytest.raises(WorkadayError, match=cause):
        play(None, server, name="claude-code", via=via)
    assert server.billed == []


def test_a_cli_is_scored_only_once_its_model_has_had_a_turn(play, fake_claude):
    fake_claude(f"{ASK_CLAUDE}\nexit 3")
    with mock_model(lambda request: fails(400, "unknown beta")) as server:
        played = play(None, server, name="claude-code", model="mock")
    assert played.ending[0] == "error" and "unknown beta" in played.row.cause
    with mock_model(lambda request: CHAT) as server:
        played = play(None, server, name="claude-code", model="mock")
    assert (played.row.agent, played.ending) == (
        "claude-code (anthropic/mock)",
        ("finished", "exit_status=3"),
    )
    assert json.loads((played.out / "run.json").read_text())["settings"]["version"] == "9.9.9"


def test_a_wrong_key_is_named_before_any_episode(play):
    with mock_model(None, lambda r: fails(401, "bad key")) as server, pytest.raises(WorkadayError) as raised:
        play("wa look", server, model="openai/mock")
    assert "OPENAI_API_KEY" in str(raised.value) and "No episode was played" in str(raised.value)


@pytest.mark.parametrize(
    ("agent", "options", "complaint"),
    [
        ("cmd:true", ["--temperature", "0"], "--temperature cannot be passed on"),
        ("cmd:true", ["--effort", "low"], "--effort cannot be passed on"),
        ("cmd:true", ["--model", "mock"], "Name openai/MODEL"),
        ("cmd:true", ["--cap", "memory=1"], "memory_mib"),
        ("claude-code", ["--model", "openai/mock"], "speaks only the API of anthropic"),
        ("claude-code", [], "Set ANTHROPIC_API_KEY"),
        ("oracle", ["--cap", "processes=9"], "are for claude-code"),
    ],
)
def test_settings_that_cannot_apply_are_refused(tmp_path, fake_claude, agent, options, complaint):
    fake_claude("")
    done = run(tmp_path / "out", None, *options, agent=agent)
    assert done.returncode == 2 and complaint in done.stderr and not (tmp_path / "out").exists()


def test_without_a_sandbox_the_cause_and_the_other_route_are_named(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(tmp_path))
    done = run(tmp_path / "out", None, agent="cmd:true")
    assert done.returncode == 2 and "apt-get install bubblewrap" in done.stderr and "Harbor" in done.stderr


# Going on


def is_running(mark):
    def has_mark(path):
        try:
            return mark.encode() in path.read_bytes()
        except OSError:
            return False

    return any(map(has_mark, Path("/proc").glob("[0-9]*/cmdline")))


@pytest.mark.parametrize("stop", [signal.SIGKILL, signal.SIGINT])
def test_a_stopped_run_leaves_nothing_running_and_goes_on_with_its_steps_and_turns(tmp_path, stop):
    mark, ask, plan = secrets.token_hex(8), python("ask()"), oracle_calls()
    script = (
        f"if grep -q 'cut off after 5 step' BRIEF.md; then cat; {ask}\n{wa_lines(plan[5:])}\n"
        f"else setsid sh -c 'sleep 100; : {mark}' & {ask}\n{wa_lines(plan[:5])}\n{ask}\nfi"
    )
    stalled, stopped = threading.Event(), threading.Event()

    def answer(request):
        if len(server.requests) == 2:
            stalled.set()
            stopped.wait(60)
        return CHAT

    with mock_model(answer) as server:
        words = run_words(tmp_path, server.url, "--price", "openai/mock=1000,1000", agent=f"cmd:{script}")
        with started(*words) as process:
            assert stalled.wait(60)
            process.send_signal(stop)
            process.wait(30)
        stopped.set()
        deadline = time.monotonic() + 10
        while is_running(mark):
            assert time.monotonic() < deadline
        assert command(*words).returncode == 0
    [row] = rows(tmp_path)
    assert (row["reward"], row["steps"]) == (1, len(plan))
    assert (row["usage"]["turns"], row["usage"]["restarts"]) == (2, 1)
    assert row["usage"]["cost"] == pytest.approx(2 * TURN_COST)
    [restart] = [line for line in Played(None, tmp_path).transcript if line.get("restart")]
    steps = lines(next(tmp_path.glob("episodes/*.jsonl")))[1:6]
    assert all(step["text"] in restart["message"]["content"] for step in steps)
    assert restart["message"]["content"] in Played(None, tmp_path).log


def test_a_paused_run_goes_on_under_the_same_turn_cap(play):
    script = python("while True: ask()")
    with mock_model(lambda request: CHAT) as server:
        paused = play(script, server, turns=5, access=Access(budget=Budget(turns=2), prices=Prices(PRICES)))
        assert (paused.row, len(server.requests)) == (None, 2)
        assert (play(script, server, turns=5).ending, len(server.requests)) == (
            ("truncated", "max_turns=5"),
            5,
        )
