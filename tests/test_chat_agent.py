"""The chat agent, through the real command, against a scripted server over real HTTP."""

import base64
import socket
import threading
from pathlib import Path

import pytest

from mock_apis import INPUT_TOKENS, OUTPUT_TOKENS
from mock_model import HANG_UP, Request, Response, call, calls, fails, in_turn, mock_model, says
from model_runs import (
    API_KEY,
    CHAT,
    CUT_OFF,
    LOOK,
    MISTAKES,
    in_order,
    journals,
    lines,
    oracle,
    oracle_calls,
    play,
    rows,
    run,
    start,
    workaday,
)
from workaday.agents.chat import REMINDER
from workaday.agents.supervisor import MAX_FAILURES
from workaday.kernel import WorkadayError
from workaday.models.failures import Misconfigured
from workaday.models.model import Model


def test_a_model_that_makes_the_oracles_calls_scores_one(tmp_path: Path) -> None:
    with mock_model(oracle(calls_a_turn=1)) as server:
        assert run(tmp_path, server.url).returncode == 0
    [row] = rows(tmp_path)
    turns = len(oracle_calls())
    assert (row["outcome"], row["reward"], row["steps"]) == ("finished", 1.0, turns)
    assert (
        row["usage"].items()
        >= {
            "turns": turns,
            "input_tokens": turns * INPUT_TOKENS,
            "output_tokens": turns * OUTPUT_TOKENS,
            "cost": None,
        }.items()
    )
    first, last = server.requests[0], server.requests[-1]
    assert first.body["model"] == "org/mock"
    assert "authorization" not in first.headers
    assert [message["role"] for message in first.messages] == ["system", "user"]
    assert [tuple(tool["function"].values()) for tool in first.body["tools"]] == [
        (tool["name"], tool["description"], tool["schema"]) for tool in start().tools
    ]
    opening, *entries = lines(tmp_path / "transcripts" / f"{row['episode']}.jsonl")
    assert opening == {"format": 1, "model": "org/mock", "tools": first.body["tools"]}
    messages = [entry["message"] for entry in entries]
    assert messages[:-2] == last.messages
    steps = lines(tmp_path / "episodes" / f"{row['episode']}.jsonl")[1:-1]
    assert [m["content"] for m in messages if m["role"] == "tool"] == [step["text"] for step in steps]
    assert workaday("replay", tmp_path).returncode == 0


def test_concurrency_and_rate_limits_change_no_journal(tmp_path: Path) -> None:
    script = oracle(calls_a_turn=10)
    all_started = threading.Barrier(64, timeout=60)
    limited = set()

    def busy(request: Request) -> Response:
        if request.turn == 0:
            all_started.wait()
        elif request.turn not in limited:
            limited.add(request.turn)
            return fails(429, "Slow down.")
        return script(request)

    with mock_model(script) as server:
        run(tmp_path / "serial", server.url, "--jobs", "1", seeds="1-64")
    with mock_model(busy) as server:
        run(tmp_path / "parallel", server.url, "--jobs", "64", seeds="1-64")
    assert rows(tmp_path / "parallel")[0]["reward"] == 1.0
    assert limited and len(journals(tmp_path / "parallel")) == 64
    assert journals(tmp_path / "serial") == journals(tmp_path / "parallel")


def test_each_ending_is_kept_apart_and_only_errors_are_tried_again(tmp_path: Path) -> None:
    endings = [
        (CHAT, "finished", None),
        (LOOK, "truncated", "max_turns=5"),
        (CUT_OFF, "truncated", "output_length"),
        (fails(400, "Too long.", code="context_length_exceeded"), "truncated", "context_window"),
        (says(refusal="I will not."), "refused", "refusal"),
        (says(finish_reason="content_filter"), "refused", "content_filter"),
        (fails(503, "Overloaded."), "error", "ORIGIN answered 503: Overloaded."),
        (fails(429, "Slow down."), "error", "ORIGIN answered 429: Slow down."),
        (Response(b"<p>\nSign in"), "error", "ORIGIN sent no completion: <p> Sign in"),
    ]
    command = ("--max-turns", "5", "--jobs", "1")
    with mock_model(in_order(*(in_turn(LOOK, response) for response, _, _ in endings))) as server:
        assert run(tmp_path, server.url, *command, seeds="1-9").returncode == 1
    origin = server.url.removesuffix("/v1")
    before = rows(tmp_path)
    assert [(row["outcome"], row["cause"]) for row in before] == [
        (outcome, cause and cause.replace("ORIGIN", origin)) for _, outcome, cause in endings
    ]
    assert [row["reward"] is None for row in before] == [False] * 6 + [True] * 3
    assert workaday("replay", tmp_path).returncode == 0

    with mock_model(in_turn(LOOK, CHAT)) as server:
        assert run(tmp_path, server.url, *command, seeds="1-9").returncode == 0
    assert [request.turn for request in server.requests] == [1, 2, 3] * 3  # the first is not paid for again
    after = rows(tmp_path)
    assert after[:6] == before[:6]
    assert [row["outcome"] for row in after[6:]] == ["finished"] * 3


def test_malformed_calls_are_refused_and_scored(tmp_path: Path) -> None:
    script = in_turn(calls(*MISTAKES, content="\udfff"), says(tool_calls="look"), LOOK, CHAT)
    with mock_model(script) as server:
        assert run(tmp_path, server.url).returncode == 0
    [row] = rows(tmp_path)
    assert row["outcome"] == "finished" and row["reward"] is not None
    steps = lines(tmp_path / "episodes" / f"{row['episode']}.jsonl")[1:-1]
    assert [step["ok"] for step in steps] == [False] * (len(MISTAKES) + 1) + [True]
    assert steps[0]["args"] == '{"minutes": '
    assert lines(tmp_path / "transcripts" / f"{row['episode']}.jsonl")[-1]["message"]["role"] == "assistant"
    assert workaday("replay", tmp_path).returncode == 0


def test_a_servers_own_spelling_of_a_good_call_is_not_held_against_the_model(tmp_path: Path) -> None:
    spellings = [
        call("look", ""),
        call("look", None),
        call("look", "null"),
        call("wait", {"minutes": 1}),
        {"function": {"name": "look"}},
    ]
    played = play(
        in_turn(calls(*spellings, finish_reason="stop"), says(tool_calls=call("look")), CHAT), tmp_path
    )
    assert [step.ok for step in played.record.steps] == [True] * 6
    assert played.ending == ("finished", None)


def test_reasoning_goes_back_and_other_extra_fields_do_not(tmp_path: Path) -> None:
    signed = call("look", extra_content={"google": {"thought_signature": "c2ln"}})
    reasoning = {
        "reasoning_content": "Look first.",
        "reasoning_details": [{"type": "encrypted", "data": "x"}],
    }
    parts = [{"type": "text", "text": "Looking."}]
    played = play(
        in_turn(calls(signed | {"index": 0}, content=parts, annotations=[], **reasoning), CHAT), tmp_path
    )
    sent_back = played.requests[1].messages[2]
    assert sent_back == {"role": "assistant", "content": parts, "tool_calls": [signed], **reasoning}


def test_a_model_is_reminded_twice_and_a_call_starts_the_count_again(tmp_path: Path) -> None:
    played = play(in_turn(CHAT, says(tool_calls=[]), LOOK, CUT_OFF, says(" "), CHAT), tmp_path)
    assert played.ending == ("finished", None)
    assert played.row.usage.turns == 6
    assert [request.messages[-1]["content"] == REMINDER for request in played.requests] == [
        *(False, True, True) * 2
    ]


def test_a_model_that_never_calls_a_tool_brings_one_warning(tmp_path: Path) -> None:
    with mock_model(in_turn(says('<tool_call>{"name": "look"}</tool_call>'))) as server:
        done = run(tmp_path, server.url, seeds="1-3")
    assert done.stderr.count("tool parser") == 1
    assert [row["reward"] for row in rows(tmp_path)] == [0, 0, 0]


def test_tokens_are_unknown_when_the_server_does_not_count_them(tmp_path: Path) -> None:
    bare = Response({"choices": [{"message": {"content": "Done."}}], "usage": {"prompt_tokens": "many"}})
    usage = play(in_turn(bare), tmp_path).row.usage
    assert (usage.turns, usage.input_tokens, usage.output_tokens, usage.cost) == (3, None, None, None)


WINDOW, FILTER = ("truncated", "context_window"), ("refused", "content_filter")
ENDLESS_NESTING = b'{"choices": [{"message": {"tool_calls": [{"function": {"arguments": ' + b"[" * 200_000


@pytest.mark.parametrize(
    ("response", "ending"),
    [
        (fails(400, "request (9000 tokens) exceeds the available context size (8192 tokens)"), WINDOW),
        (
            Response({"object": "error", "message": "This model's maximum context length is 8192"}, 400),
            WINDOW,
        ),
        (Response(b"Request Entity Too Large", 413), WINDOW),
        (fails(400, "The prompt was stopped.", code="content_filter"), FILTER),
        (Response({"choices": [{"finish_reason": "content_filter"}]}), FILTER),
        (calls(call("wait", '{"minu'), finish_reason="length"), ("truncated", "output_length")),
        (fails(500, "Failed to parse input at pos 4: <tool_call> context length"), ("finished", None)),
        (fails(400, "Failed to call a function.", code="tool_use_failed"), ("finished", None)),
        (Response(ENDLESS_NESTING), ("finished", None)),
    ],
)
def test_what_the_model_brings_about_is_scored(
    response: Response, ending: tuple[str, str | None], tmp_path: Path
) -> None:
    played = play(in_turn(LOOK, response), tmp_path)
    assert played.ending == ending
    assert played.row.reward is not None


@pytest.mark.parametrize(
    ("response", "words"),
    [
        (fails(500, "Context size has been exceeded."), "500: Context size"),
        (fails(413, "Too many tokens a minute.", code="rate_limit_exceeded"), "413: Too many"),
        (fails(401, "The key was revoked."), "401: The key"),
        (fails(200, "The upstream failed \ud800\x1b."), "200: The upstream failed ??."),
        (says("I was about to", "abort"), "abort"),
        (Response({"choices": []}), "no completion"),
        (Response(b"\xff"), "no completion"),
    ],
)
def test_what_the_provider_brings_about_is_not_scored(response: Response, words: str, tmp_path: Path) -> None:
    played = play(in_turn(LOOK, response), tmp_path)
    outcome, cause = played.ending
    assert (outcome, played.row.reward) == ("error", None)
    assert cause and words in cause
    usage = played.row.usage
    assert (usage.turns, usage.input_tokens, usage.output_tokens) == (1, INPUT_TOKENS, OUTPUT_TOKENS)


def test_a_server_that_dies_part_way_gives_null_rewards_and_stops_the_run(tmp_path: Path) -> None:
    dead = fails(502, "Bad gateway.")
    dying = in_order(oracle(calls_a_turn=10), in_turn(LOOK, dead), in_turn(dead))
    with mock_model(dying) as server:
        done = run(tmp_path, server.url, "--jobs", "1", seeds="1-200")
    assert done.returncode == 2
    assert done.stderr.count("Bad gateway.") == 1
    assert [row["reward"] for row in rows(tmp_path)] == [1.0] + [None] * MAX_FAILURES


def test_an_unreachable_server_stops_the_run_with_one_message(tmp_path: Path) -> None:
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        origin = f"127.0.0.1:{deaf.getsockname()[1]}"
        done = run(tmp_path, f"http://me:hunter2@{origin}/v1", "--jobs", "16", seeds="1-500")
    assert done.returncode == 2
    assert done.stderr.count(f"no answer from http://{origin}") == 1
    assert "Traceback" not in done.stderr
    assert rows(tmp_path) == []
    assert "hunter2" not in done.stderr + "".join(path.read_text() for path in tmp_path.rglob("*.json*"))


def test_a_dropped_connection_is_tried_again(tmp_path: Path) -> None:
    responses = iter([LOOK, HANG_UP, CHAT, CHAT, CHAT])
    played = play(lambda request: next(responses), tmp_path)
    assert played.ending == ("finished", None)
    assert played.requests[1].body == played.requests[2].body


def test_a_wrong_key_stops_the_run_at_once_and_is_stored_nowhere(
    tmp_path: Path, monkeypatch: pytest.MonkeyPatch
) -> None:
    def guarded(request: Request) -> Response:
        given = request.headers["authorization"]
        return CHAT if given == "Bearer right" else fails(401, f"Incorrect API key: {given}")

    with mock_model(guarded, preflight=None) as server:
        monkeypatch.setenv("OPENAI_API_KEY", API_KEY)
        done = run(tmp_path, server.url, "--jobs", "2", seeds="1-6")
        assert done.returncode == 2 and not server.requests and not journals(tmp_path)
        assert done.stderr.count("401: Incorrect API key: Bearer [hidden]") == 1
        assert "Traceback" not in done.stderr
        monkeypatch.setenv("OPENAI_API_KEY", "right\n")
        assert run(tmp_path, server.url, seeds="1-6").returncode == 0
    assert [row["outcome"] for row in rows(tmp_path)] == ["finished"] * 6
    assert not any(API_KEY.encode() in path.read_bytes() for path in tmp_path.rglob("*.json*"))


def test_an_unknown_model_stops_the_run(tmp_path: Path) -> None:
    with pytest.raises(WorkadayError, match="404: The model `mock` does not exist"):
        play(in_turn(fails(404, "The model `mock` does not exist.")), tmp_path, preflight=None)


def test_credentials_in_the_url_are_used_and_stored_nowhere(tmp_path: Path) -> None:
    basic = base64.b64encode(b"me:open/sesame").decode()

    def echo(request: Request) -> Response:
        return fails(500, f"{request.headers['authorization']} open/sesame open%2Fsesame {request.path}")

    with mock_model(echo) as server:
        done = run(tmp_path, server.url.replace("//", "//me:open%2Fsesame@") + "?token=swordfish")
    assert server.requests[0].headers["authorization"] == f"Basic {basic}"
    assert server.requests[0].path == "/v1/chat/completions?token=swordfish"
    assert "answered 500" in rows(tmp_path)[0]["cause"]
    written = done.stdout + done.stderr + "".join(path.read_text() for path in tmp_path.rglob("*.json*"))
    assert [secret for secret in ("sesame", "swordfish", basic) if secret in written] == []


@pytest.mark.parametrize(
    ("url", "key", "advice"),
    [
        (None, "", "Set OPENAI_API_KEY"),
        ("localhost:8000/v1", "", "must look like"),
        ("http://me:12/secret@127.0.0.1/v1", "", "percent-encoded"),
        ("http://127.0.0.1:secret/v1", "", "must look like"),
        ("http://127.0.0.1/v1", "secret\N{HORIZONTAL ELLIPSIS}", "cannot be sent"),
    ],
)
def test_unusable_settings_are_refused_on_opening(
    url: str | None, key: str, advice: str, monkeypatch: pytest.MonkeyPatch
) -> None:
    monkeypatch.setenv("OPENAI_API_KEY", key)
    with pytest.raises(Misconfigured, match=advice) as refusal:
        _ = Model.named("openai/mock", url).endpoint
    assert "secret" not in str(refusal.value)
