"""JSON lines, over each transport."""

import asyncio
import json
import resource
import socket
import threading
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from commands import Client, results, started, workaday
from toy import Office
from workaday.kernel import Episode, Key, load_world, rehearse
from workaday.serve.host import Host
from workaday.serve.lines import MAX_LINE_BYTES, LineSplitter, listen

LEAK = load_world("leak")
BAD_LINES = [
    (b'{"id": 1, "tool": "fly", "args": {}}', "no tool 'fly'"),
    (b'{"id": 1, "tool": "wait", "args": {"minutes": "ten"}}', "Expected `int`, got `str`"),
    (b'{"id": 1, "tool": "wait", "args": {"minutes": NaN}}', "JSON has no number NaN"),
    (b'{"id": 1, "tool": "wait", "args": {"minutes": -5}}', ">= 1"),
    (b'{"id": 1, "tool": "wait", "args": {"minutes": 1e999}}', "Bad arguments"),
    (b'{"id": 1, "tool": "wait", "args": {"minutes": ' + b"9" * 9000 + b"}}", "Bad arguments"),
    (b'{"id": 1, "tool": "wait", "args": [5]}', "Expected `object`"),
    (b'{"id": 1, "tool": 7}', "Expected `str"),
    (b'{"id": 1}', "exactly one of"),
    (b'{"id": 1, "tool": "look", "args": {', "not a request"),
    (b'{"id": 1, "tool": "look", "args": ' + b"[" * 200_000, "not a request"),
    (b'{"id": 1, "tool": "lo\xffok"}', "UTF-8"),
    (b'{"id": 1, "tool": "note", "args": {"text": "\xff"}}', "UTF-8"),
    (b'{"id": 1, "tool": "note", "args": {"text": "' + b"x" * 3 * MAX_LINE_BYTES + b'"}}', "over the limit"),
    (b'{"id": 1, "op": "grade"}', "Only the operator"),
]


def oracle_steps(seed):
    return rehearse(LEAK, LEAK.header(Key("public"), seed), LEAK.policy("oracle").script)


@pytest.fixture(params=[(), ("--port", 0)], ids=["unix", "tcp"])
def server(request, tmp_path):
    with started("serve", "--out", tmp_path, "--key", "public", *request.param) as process:
        found = SimpleNamespace(**json.loads(process.stdout.readline()), process=process)
        operator = Client(found.address)
        found.op = lambda op, **args: operator.ask(op=op, token=found.token, args=args)
        found.start = lambda seed: found.op("start", world="leak", seed=seed)["data"]["episode"]
        yield found


def test_bad_lines_are_refused_and_change_nothing(server):
    client, (first, *_) = Client(server.address), oracle_steps(1)
    client.ask(token=server.start(1), argv=["help"])
    for line, cause in BAD_LINES:
        reply = client.raw(line)
        assert (reply["ok"], reply["done"]) == (False, False)
        assert cause in reply["text"]
    assert client.raw(b'{"id": "mine", "tool": "wait", "args": {"minutes": -Infinity}}')["id"] == "mine"
    assert client.raw(b'{"id": "\\ud800", "tool": NaN}')["id"] is None
    assert client.ask(id=10**40, argv=["help"])["id"] == 10**40
    assert client.ask(tool=first.tool, args=first.args) == {
        "id": 1,
        "ok": True,
        "text": first.text,
        "done": False,
    }


def test_an_episodes_token_reaches_its_own_tools_and_nothing_else(server):
    assert server.address.startswith(("unix:", "tcp:127.0.0.1:"))
    mine, theirs, agent = server.start(1), server.start(1), Client(server.address)
    for token in (None, "", "guess", "\N{SNOWMAN}", server.token):
        assert "no open episode" in Client(server.address).ask(token=token, tool="look")["text"]
    for op in ("start", "fork", "grade", "close"):
        args = {"world": "leak", "seed": 1} if op == "start" else {"episode": mine}
        refused = agent.ask(token=mine, op=op, args=args)
        assert (refused["ok"], "data" in refused) == (False, False)
    assert set(agent.ask(token=mine, tool="leave")) == {"id", "ok", "text", "done"}
    assert not server.op("grade", episode=theirs)["done"]


def test_the_operator_starts_forks_grades_and_closes(server, tmp_path):
    *work, leave = oracle_steps(2)
    original, client = server.start(2), Client(server.address)
    for step in work:
        assert client.ask(token=original, tool=step.tool, args=step.args)["text"] == step.text
    fork = server.op("fork", episode=original)["data"]["episode"]
    assert client.ask(token=fork, tool=leave.tool)["done"]
    assert server.op("grade", episode=fork)["data"]["reward"] == 1
    assert server.op("close", episode=original)["data"]["reward"] == 0.9
    assert not client.ask(token=original, tool="look")["ok"]
    assert "no world 'nope'" in server.op("start", world="nope", seed=1)["text"]
    assert "Expected `int`" in server.op("start", world="leak", seed="x")["text"]
    server.process.terminate()
    assert server.process.wait(60) == 0
    assert [(row["attempt"], row["reward"]) for row in results(tmp_path)] == [(2, 1), (1, 0.9)]
    assert "2 of 2" in workaday("replay", tmp_path)


def test_64_episodes_at_once_get_the_replies_that_they_would_alone(server):
    def play(seed, token):
        client, steps = Client(server.address), oracle_steps(seed)
        return all(client.ask(token=token, tool=s.tool, args=s.args)["text"] == s.text for s in steps)

    with ThreadPoolExecutor(64) as pool:
        assert all(pool.map(play, range(64), [server.start(seed) for seed in range(64)]))


def test_requests_sent_ahead_are_all_answered_in_order(server):
    client, token = Client(server.address), server.start(1)
    lines = [json.dumps({"id": n, "token": token, "argv": ["help"]}).encode() for n in range(600)]

    def send():
        client.socket.sendall(b"\r\n\n".join(lines))
        client.socket.shutdown(socket.SHUT_WR)

    threading.Thread(target=send).start()
    assert [json.loads(line)["id"] for line in client.lines] == list(range(600))


def test_episodes_waiting_on_an_outside_party_stall_no_other():
    waiting, released = threading.Semaphore(0), threading.Event()

    def colleague(words):
        waiting.release()
        return "Sorry to keep you." if released.wait(60) else "Nobody else got through."

    host = Host(keeper=None)
    *slow, quick = (
        host.admit(Episode(Office, Office.header(Key("k"), seed), parties={"colleague": colleague}))
        for seed in range(51)
    )

    def converse(address):
        callers = [Client(address) for _ in slow]
        for caller, token in zip(callers, slow, strict=True):
            phone = json.dumps({"token": token, "tool": "phone", "args": {"words": "?"}})
            caller.socket.sendall(f'{phone}\n{{"tool": "boast"}}\n'.encode())
        assert all(waiting.acquire(timeout=60) for _ in slow)
        assert Client(address).ask(token=quick, tool="read")["ok"]
        released.set()
        return {(caller.read()["text"], caller.read()["text"]) for caller in callers}

    async def serve():
        async with listen(host) as address:
            return await asyncio.to_thread(converse, address)

    assert asyncio.run(serve()) == {("Sorry to keep you.", "Said.")}


@given(st.lists(st.sampled_from([b"a", b"bc", b"\n", b"d\ne", b"x" * (MAX_LINE_BYTES // 2)]), max_size=12))
def test_lines_do_not_depend_on_how_the_stream_is_cut(chunks):
    splitter = LineSplitter()
    found = [line for chunk in [*chunks, b"\n"] for line in splitter.feed(chunk)]
    assert found == [
        line if len(line) <= MAX_LINE_BYTES else None for line in b"".join(chunks).split(b"\n") if line
    ]


def test_stdio_opens_with_the_brief_and_never_shows_the_score(tmp_path):
    calls = [json.dumps({"id": 2, "tool": step.tool, "args": step.args}).encode() for step in oracle_steps(3)]
    with started("play", "leak", "--seed", 3, "--key", "public", "--out", tmp_path, "--stdio") as process:
        out, err = process.communicate(b"\n".join([*(line for line, _ in BAD_LINES), *calls]), 60)
    opening, *replies = map(json.loads, out.splitlines())
    assert set(opening) == {"brief", "tools"}
    assert all(cause in reply["text"] for (_, cause), reply in zip(BAD_LINES, replies, strict=False))
    assert [reply["ok"] for reply in replies] == [False] * len(BAD_LINES) + [True] * len(calls)
    assert replies[-1]["done"]
    assert (process.returncode, err) == (0, b"")
    assert b"reward" not in out
    assert results(tmp_path)[0]["reward"] == 1


def test_a_guessable_operator_token_is_refused(tmp_path, monkeypatch):
    monkeypatch.setenv("WORKADAY_TOKEN", "admin")
    assert "at least 16" in workaday("serve", "--out", tmp_path, status=2)


@pytest.mark.parametrize("with_token", [False, True])
def test_hoarding_connections_costs_nobody_their_score(tmp_path, with_token):
    def few_descriptors():
        resource.setrlimit(resource.RLIMIT_NOFILE, (128, 128))

    with started("serve", "--out", tmp_path, "--key", "public", preexec_fn=few_descriptors) as process:
        served = json.loads(process.stdout.readline())
        operator, bystander = Client(served["address"]), Client(served["address"])
        start = {"op": "start", "token": served["token"], "args": {"world": "leak", "seed": 1}}
        hoarders, bystanders = (operator.ask(**start)["data"]["episode"] for _ in range(2))
        bystander.ask(token=bystanders, tool="look")
        hoard = []
        for number in range(300):
            hoard.append(Client(served["address"]))
            hoard[-1].ask(token=hoarders if with_token else f"guess {number}", argv=["brief"])
        assert bystander.ask(tool="leave")["done"]
        assert Client(served["address"]).ask(token=hoarders, tool="leave")["done"]
        assert operator.ask(**start)["ok"]
    assert [row["reward"] for row in results(tmp_path)] == [0, 0]
