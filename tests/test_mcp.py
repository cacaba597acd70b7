"""MCP, through the installed command and the SDK's own client."""

import asyncio
import json
import re
import signal
import socket
import subprocess
import sys
import threading
import tomllib

import httpx2
import pytest
from mcp import Client, MCPError, StdioServerParameters, stdio_client

from commands import BIN, results, started, workaday
from mcp_http import over_http, serving
from toy import Office
from workaday.kernel import Episode, Key, load_world, world_names
from workaday.kernel.episode import MAX_CALL_BYTES
from workaday.serve.host import Host
from workaday.serve.mcp.http import mcp_app
from workaday.serve.web import MAX_CONNECTIONS, serve_app

TRANSPORTS = ["http", "stdio"]
ERAS = ["legacy", "auto"]  # with a handshake, and revision 2026-07-28
ACCEPT = {"Accept": "application/json, text/event-stream"}
HANDSHAKE = {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": {"name": "t", "version": "1"}}
BAD_CALLS = [
    ("dance", {}, "There is no tool 'dance'"),
    ("look", {"at": 3}, "Usage: look"),
    ("look", {"caf\N{LATIN SMALL LETTER E WITH ACUTE}": 1}, "unknown field"),
    ("wait", {}, "missing required field"),
]


def play(out, world="leak"):
    return ["play", world, "--seed", "5", "--key", "public", "--out", str(out)]


def request(method, params, number=1):
    return {"jsonrpc": "2.0", "id": number, "method": method, "params": params}


def call(name, arguments=None, number=1):
    return request("tools/call", {"name": name, "arguments": arguments}, number)


def lines(*messages):
    return "".join(json.dumps(message, ensure_ascii=False) + "\n" for message in messages)


def journal(out):
    (path,) = out.glob("episodes/*.jsonl")
    return path.read_bytes()


def journal_by_json_lines(out, world, calls):
    workaday(
        *play(out, world), "--stdio", input=lines(*({"tool": name, "args": args} for name, args in calls))
    )
    return journal(out)


def on_http(out, world="leak"):
    return serving(*play(out, world))


def post(process, message, url=None, **headers):
    headers = ACCEPT | process.headers | headers
    return httpx2.post(url or process.url, json=message, headers=headers, trust_env=False)


def converse(transport, out, script, era="auto", world="leak"):
    """Runs `script` with a client, and gives what it returns."""

    async def run(connection):
        async with connection as client:
            return await script(client)

    if transport == "stdio":
        launch = StdioServerParameters(
            command=str(BIN / "workaday"), args=[*play(out, world), "--mcp", "--stdio"]
        )
        return asyncio.run(run(Client(stdio_client(launch), mode=era)))
    with on_http(out, world) as process:
        outcome = asyncio.run(run(over_http(process.url, process.headers, era)))
        printed, complaints = process.communicate(timeout=60)
    assert (process.returncode, complaints) == (0, b"")
    assert b"reward" in printed
    return outcome


def calling(calls):
    async def script(client):
        return [await client.call_tool(name, args) for name, args in calls]

    return script


def text(result):
    (content,) = result.content
    return content.text


@pytest.mark.parametrize("era", ERAS)
@pytest.mark.parametrize("transport", TRANSPORTS)
@pytest.mark.parametrize("name", world_names())
def test_the_oracle_scores_1_and_leaves_the_journal_that_json_lines_would(tmp_path, name, transport, era):
    world = load_world(name)
    episode = Episode(world, world.header(Key("public"), 5))
    episode.play(next(policy.script for policy in world.policies if policy.name == "oracle"))
    steps = episode.journal.read().steps
    calls = [(step.tool, step.args) for step in steps]

    async def script(client):
        assert (client.protocol_version == "2026-07-28") == (era == "auto")
        prompt = await client.get_prompt((await client.list_prompts()).prompts[0].name)
        assert client.instructions == prompt.messages[0].content.text == episode.brief
        tools = (await client.list_tools()).tools
        assert [[t.name, t.description, t.input_schema] for t in tools] == [
            [*t.values()] for t in episode.tools
        ]
        return await calling(calls)(client)

    *replies, last = converse(transport, tmp_path / "mcp", script, era, name)
    assert [
        (text(reply), not reply.is_error, reply.meta.get("workaday/data"), reply.structured_content)
        for reply in replies
    ] == [(step.text, step.ok, step.data, None) for step in steps[:-1]]
    assert [reply.meta["workaday/done"] for reply in (*replies, last)] == [False] * len(replies) + [True]
    assert text(last) == f"{steps[-1].text}\n\nThe episode is over."
    assert not any(word in repr(last) for word in ("reward", *(check.name for check in world.grader.checks)))
    assert results(tmp_path / "mcp")[0]["reward"] == 1
    assert journal(tmp_path / "mcp") == journal_by_json_lines(tmp_path / "lines", name, calls)


@pytest.mark.parametrize("era", ERAS)
@pytest.mark.parametrize("transport", TRANSPORTS)
def test_bad_calls_get_the_episodes_refusal_and_are_steps(tmp_path, transport, era):
    calls = [*((name, args) for name, args, _ in BAD_CALLS), ("leave", {}), ("look", {})]
    *refusals, _, late = converse(transport, tmp_path / "mcp", calling(calls), era)
    for refusal, (_, _, cause) in zip(refusals, BAD_CALLS, strict=True):
        assert refusal.is_error
        assert cause in text(refusal)
    assert (late.is_error, text(late)) == (True, "The episode is over.")
    assert results(tmp_path / "mcp")[0]["steps"] == len(BAD_CALLS) + 1
    assert journal(tmp_path / "mcp") == journal_by_json_lines(tmp_path / "lines", "leak", calls)


@pytest.mark.parametrize("transport", TRANSPORTS)
def test_a_call_over_the_size_limit_is_refused_and_is_no_step(tmp_path, transport):
    async def script(client):
        with pytest.raises(MCPError):
            await client.call_tool("note", {"text": "x" * 2 * MAX_CALL_BYTES})
        await client.call_tool("leave")

    converse(transport, tmp_path, script)
    assert results(tmp_path)[0]["steps"] == 1


def test_http_serves_revision_2025_06_18_and_only_its_own_client(tmp_path):
    with on_http(tmp_path) as process:
        token = process.headers["Authorization"].split()[1]
        assert (
            post(process, request("initialize", HANDSHAKE)).json()["result"]["protocolVersion"]
            == "2025-06-18"
        )
        for status, options in [
            (403, {"Authorization": "Bearer wrong"}),
            (403, {"Authorization": ""}),
            (403, {"url": f"{process.url}/wrong"}),
            (404, {"url": f"{process.url}{token}"}),
            (403, {"Origin": "http://example.invalid"}),
            (421, {"Host": "example.invalid"}),
            (200, {"Authorization": "", "url": f"{process.url}/{token}"}),
        ]:
            reply = post(process, call("look"), **options, **{"MCP-Protocol-Version": "2025-06-18"})
            assert reply.status_code == status, options
        assert "Expected `object`, got `array`" in post(process, call("look", ["floor"])).text
        with socket.create_connection(("127.0.0.1", httpx2.URL(process.url).port), 60) as early:
            early.sendall(
                f"POST /mcp/{token} HTTP/1.1\r\nHost: localhost\r\nContent-Length: {1 << 30}\r\n\r\n".encode()
            )
            assert b" 413 " in early.recv(100)  # before any of the body
        process.terminate()
        assert process.wait(60) == 0
    assert [(row["steps"], row["outcome"]) for row in results(tmp_path)] == [(2, "truncated")]


def test_http_prints_each_clients_configuration_and_resumes_after_a_kill(tmp_path):
    with on_http(tmp_path) as process:
        codex = tomllib.loads(re.search(r"^\[mcp_servers.*?\n\n", process.printed, re.M | re.S)[0])
        assert (
            codex["mcp_servers"]["workaday"].items()
            >= {"url": process.url, "http_headers": process.headers}.items()
        )
        assert f"claude mcp add --transport http workaday {process.url} --header" in process.printed
        post(process, call("wait", {"minutes": 70}))
    with on_http(tmp_path) as process:
        assert "cut off after 1 step" in process.printed
        assert "198 min left" in post(process, call("look")).text


def test_stdio_survives_what_clients_do_to_their_servers(tmp_path):
    def launch(*calls, ending=None):
        with started(*play(tmp_path), "--mcp", "--stdio") as process:
            replies = []
            for message in (request("initialize", HANDSHAKE), request("tools/list", {}), *calls):
                process.stdin.write(lines(message).encode())
                process.stdin.flush()
                replies.append(json.loads(process.stdout.readline())["result"])
            process.send_signal(ending) if ending else process.stdin.close()
            assert process.wait(60) == (-ending if ending == signal.SIGKILL else 0)
            assert process.stdout.read() == b""
        assert replies[0]["protocolVersion"] == "2025-06-18"
        return replies[0]["instructions"], str(replies[-1])

    launch()
    for ending in (None, signal.SIGINT, signal.SIGTERM, signal.SIGKILL):
        launch(call("look"), ending=ending)
    assert results(tmp_path) == []
    assert "cut off after 4 step" in launch(call("leave"))[0]
    launch(ending=signal.SIGTERM)
    assert [(row["attempt"], row["steps"]) for row in results(tmp_path)] == [(1, 5)]
    assert all("This is attempt 2" in shown for shown in launch(call("look")))
    workaday(*play(tmp_path), "--mcp", "--stdio", "--end")
    assert "no open attempt" in workaday(*play(tmp_path), "--end", status=2)
    assert [(row["attempt"], row["steps"]) for row in results(tmp_path)] == [(1, 5), (2, 1)]


def test_stdio_answers_every_line_in_a_file_and_keeps_a_worlds_prints_off_the_wire(tmp_path):
    noisy = (
        "from workaday.kernel import Episode; build = Episode.__init__\n"
        "Episode.__init__ = lambda *args: print('noise') or build(*args)\n"
        "from workaday.cli.main import main; main()"
    )
    cancel = {"jsonrpc": "2.0", "method": "notifications/cancelled", "params": {"requestId": 99}}
    (tmp_path / "sent").write_text(
        lines(request("initialize", HANDSHAKE, 0), {"id": "odd"}, "x" * 17 * MAX_CALL_BYTES)
        + "nonsense\n"
        + lines(request("tools/list", {}, 99), cancel, call("wait", {"minutes": float("nan")}, 1))
        + lines(*(call("look", {}, number) for number in range(2, 30)), call("leave", {}, 30)).strip()
    )
    with (tmp_path / "sent").open() as sent:
        command = [sys.executable, "-c", noisy, *play(tmp_path / "run"), "--mcp", "--stdio"]
        done = subprocess.run(command, stdin=sent, capture_output=True, timeout=60, check=True)
    replies = [json.loads(line) for line in done.stdout.splitlines()]
    assert [reply["id"] for reply in replies if "error" in reply] == ["odd", None, None]
    assert [reply["id"] for reply in replies if "result" in reply and reply["id"] != 99] == list(range(31))
    assert done.stderr == b"noise\n"
    assert results(tmp_path / "run")[0]["steps"] == 30


def test_a_missing_extra_is_explained_before_any_folder_is_made(tmp_path, monkeypatch):
    (tmp_path / "mcp-1.9.dist-info").mkdir()
    (tmp_path / "mcp-1.9.dist-info/METADATA").write_text("Metadata-Version: 2.1\nName: mcp\nVersion: 1.9\n")
    (tmp_path / "mcp.py").write_text("raise ImportError")
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    printed = workaday(*play(tmp_path / "run"), "--mcp", status=2)
    assert "version 1.9 is installed" in printed
    assert re.search(r"pip install .*'mcp>=2,<3'$", printed)
    assert not (tmp_path / "run").exists()
    workaday(*play(tmp_path / "run"), "--stdio", input="")


def test_an_episode_waiting_on_an_outside_party_stalls_no_other_and_keeps_its_step(tmp_path):
    asked, answer = threading.Event(), threading.Event()

    def colleague(words):
        asked.set()
        return answer.wait(60) and words

    host = Host(keeper=None)
    slow = Episode(Office, Office.header(Key("k"), 1), parties={"colleague": colleague})
    quick = Episode(Office, Office.header(Key("k"), 2))

    def client(episode):  # as a forwarder from a loopback port would reach the socket
        transport = httpx2.AsyncHTTPTransport(uds=str(tmp_path / "s"))
        return over_http(f"http://127.0.0.1:8000/mcp/{host.admit(episode)}", {}, transport=transport)

    async def run():
        async with mcp_app(host) as app:
            async with serve_app(app, tmp_path / "s"), client(slow) as waiting, client(quick) as working:
                phoning = asyncio.create_task(waiting.call_tool("phone", {"words": "Hello"}))
                await asyncio.to_thread(asked.wait, 60)
                assert text(await working.call_tool("read")) == str(quick.world.code)
                phoning.cancel()
            assert slow.steps == 0
            answer.set()
        assert [step.text for step in slow.journal.read().steps] == ["Hello"]

    asyncio.run(run())


def test_the_callers_exception_leaves_the_app_unwrapped():
    async def run():
        async with mcp_app(Host(keeper=None)) as app, serve_app(app):
            raise KeyError

    with pytest.raises(KeyError):
        asyncio.run(run())


def test_a_listener_caps_its_connections_and_cancels_requests_quietly_on_leaving(tmp_path, caplog):
    async def run():
        begun, cancelled = asyncio.Event(), asyncio.Event()

        async def app(scope, receive, send):
            begun.set()
            try:
                await asyncio.Future()
            finally:
                cancelled.set()

        handler = signal.getsignal(signal.SIGINT)
        async with serve_app(app, tmp_path / "s"):
            assert signal.getsignal(signal.SIGINT) is handler
            clients = [await asyncio.open_unix_connection(tmp_path / "s")]
            clients[0][1].write(b"GET / HTTP/1.1\r\nHost: localhost\r\n\r\n")
            await begun.wait()
            clients += [await asyncio.open_unix_connection(tmp_path / "s") for _ in range(MAX_CONNECTIONS)]
            assert await clients[-1][0].read() == b""
        assert cancelled.is_set()
        assert await clients[0][0].read() == b""
        for _, writer in clients:
            writer.close()

    asyncio.run(asyncio.wait_for(run(), 60))
    assert not (tmp_path / "s").exists()
    assert caplog.records == []
