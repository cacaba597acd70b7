"""The three APIs, the preflight and retries."""

import json
import time
from dataclasses import replace
from email.utils import formatdate

import pytest

from mock_model import READY, Response, call, calls, fails, in_turn, mock_model, says
from model_runs import AGENTS, API_KEY, CHAT, CUT_OFF, LOOK, MISTAKES, journals, oracle, play, rows, run
from workaday.kernel import WorkadayError
from workaday.models import answers
from workaday.models.dialects import DIALECTS
from workaday.models.model import Model
from workaday.models.turns import Tokens

each_api = pytest.mark.parametrize("api", AGENTS)


def test_the_same_parallel_calls_give_the_same_steps_through_every_api(tmp_path):
    played = [play(oracle(calls_a_turn=4), tmp_path / api, api) for api in AGENTS]
    assert [each.requests[0].api.name for each in played] == list(AGENTS)
    assert [each.row.reward for each in played] == [1, 1, 1]
    assert played[0].record.steps == played[1].record.steps == played[2].record.steps
    assert len({each.row.usage.input_tokens for each in played}) == 1


@pytest.mark.parametrize("api", ["responses", "messages"])
def test_whatever_is_sent_as_a_call_is_refused_and_scored(api, tmp_path):
    played = play(
        in_turn(calls(*MISTAKES, content="\udfff"), calls(call("look", id="a.b:1")), CHAT), tmp_path, api
    )
    assert played.ending == ("finished", None)
    assert [step.ok for step in played.record.steps] == [False] * len(MISTAKES) + [True]


@each_api
@pytest.mark.parametrize(
    ("response", "ending"),
    [
        (CHAT, ("finished", None)),
        (says(""), ("finished", None)),
        (CUT_OFF, ("truncated", "output_length")),
        (says(finish_reason="length", reasoning_content="Let me th"), ("truncated", "output_length")),
        (calls(call("wait", '{"minu'), finish_reason="length"), ("truncated", "output_length")),
        (says(refusal="I will not."), ("refused", "refusal")),
        (fails(400, "prompt is too long: 201000 tokens > 200000 maximum"), ("truncated", "context_window")),
    ],
)
def test_endings_are_the_same_through_every_api(response, ending, api, tmp_path):
    assert play(in_turn(LOOK, response), tmp_path, api).ending == ending


@pytest.mark.parametrize(
    ("api", "sent_back"),
    [
        ("messages", {"type": "thinking", "thinking": "Look first.", "signature": "signed-0"}),
        ("responses", {"type": "reasoning", "encrypted_content": "sealed-0"}),
    ],
)
def test_reasoning_goes_back_signed(api, sent_back, tmp_path):
    first, second, *_ = play(
        in_turn(calls(call("look"), reasoning_content="Look first."), CHAT), tmp_path, api
    ).requests
    turn = second.messages[1]
    assert (turn["content"][0] if api == "messages" else turn).items() >= sent_back.items()
    assert second.messages[:1] == first.messages, "the prefix stays as it was cached"


@pytest.mark.parametrize(
    ("api", "fields"),
    [
        ("chat", {"reasoning_effort": "high", "max_tokens": 900}),
        ("responses", {"reasoning": {"effort": "high"}, "max_output_tokens": 900, "stream": True}),
        (
            "messages",
            {"output_config": {"effort": "high"}, "thinking": {"type": "adaptive"}, "max_tokens": 900}
            | {"cache_control": {"type": "ephemeral"}, "stream": True},
        ),
    ],
)
def test_options_reach_the_server_in_its_own_terms(api, fields, tmp_path):
    options = {"temperature": 0.0, "top_p": 0.9, "effort": "high", "max_output_tokens": 900}
    [request, *_] = play(in_turn(CHAT), tmp_path, api, extra_body={"top_k": 5}, **options).requests
    assert request.body.items() >= (fields | {"temperature": 0, "top_p": 0.9, "top_k": 5}).items()


@each_api
def test_cached_tokens_are_counted_once(api, tmp_path):
    usage = {"prompt_tokens": 1000, "completion_tokens": 5, "prompt_tokens_details": {"cached_tokens": 800}}
    used = play(in_turn(Response(CHAT.body | {"usage": usage})), tmp_path, api).row.usage
    assert (used.input_tokens, used.cached_tokens, used.output_tokens) == (3000, 2400, 15)


def test_reasoning_that_is_counted_only_in_the_total_is_paid_for():
    usage = {"prompt_tokens": 9, "completion_tokens": 1, "total_tokens": 50}
    body = json.dumps({"choices": [{"message": {}}], "usage": usage})
    assert answers.read_body(DIALECTS["chat"], 200, body).tokens == Tokens(9, 41)


@each_api
def test_a_cut_answer_is_never_acted_on(api, tmp_path):
    leave = calls(call("leave"), call("wait", '{"minutes": 5}', id="second"))
    responses = iter([replace(leave, cut=True), LOOK, CHAT, CHAT, CHAT])
    played = play(lambda _: next(responses), tmp_path, api)
    assert [step.tool for step in played.record.steps] == ["look"]


@pytest.mark.parametrize("api", ["responses", "messages"])
def test_an_error_inside_a_stream_is_tried_again(api, tmp_path):
    event = b'event: error\ndata: {"type": "error", "error": {"message": "Busy."}}\n\n'
    broken = Response(event, headers={"Content-Type": "text/event-stream", "Retry-After-Ms": "1"})
    played = play(in_turn(LOOK, broken), tmp_path, api)
    assert played.row.cause.endswith("answered 200: Busy.") and len(played.requests) > 2


@pytest.mark.parametrize("spelling", ["seconds", "milliseconds", "date"])
def test_a_retry_waits_as_long_as_the_server_asks(spelling, tmp_path):
    allowed_at = []

    def limited(request):
        if not allowed_at:
            allowed_at.append(int(time.time()) + 2)
            wait = allowed_at[0] - time.time()
            headers = {
                "seconds": {"Retry-After": "2"},
                "milliseconds": {"Retry-After-Ms": str(wait * 1000), "Retry-After": "3000"},
                "date": {"Retry-After": formatdate(allowed_at[0], usegmt=True)},
            }
            return replace(fails(429, "Slow down."), headers=headers[spelling])
        return CHAT if time.time() > allowed_at[0] - 0.05 else fails(400, "Too soon.")

    assert play(limited, tmp_path).ending == ("finished", None)


@pytest.mark.parametrize(
    ("response", "words"),
    [
        (replace(fails(429, "Daily limit."), headers={"Retry-After": "86400"}), "a wait of 86400 s"),
        (fails(429, "Check your plan.", code="insufficient_quota"), "Check your plan."),
    ],
)
def test_waiting_that_cannot_help_is_not_tried(response, words, tmp_path):
    played = play(in_turn(response), tmp_path)
    assert words in played.row.cause and len(played.requests) == 1


@each_api
@pytest.mark.parametrize(
    ("response", "words"),
    [
        (fails(401, "invalid x-api-key"), "401: invalid x-api-key\nCheck .*_API_KEY"),
        (fails(404, "model: mock"), "404: model: mock\nCheck the model's name"),
        (says('<tool_call>{"name": "check_line"}</tool_call>'), "arrive as text"),
        (says('```json\n{"name": "check_line", "parameters": {"word": "ready"}}\n```'), "arrive as text"),
        (says('[check_line(word="ready")]'), "arrive as text"),
    ],
)
def test_the_preflight_names_the_cause_before_any_episode(response, words, api, tmp_path):
    with pytest.raises(WorkadayError, match=words):
        play(in_turn(response), tmp_path, api, preflight=None)
    assert not journals(tmp_path)


@pytest.mark.parametrize("shows_tools", [True, False])
def test_the_preflight_tells_an_unwilling_model_from_a_server_that_drops_tools(shows_tools, tmp_path):
    def prose(request):
        tokens = 20 * len(request.messages) + 50 * shows_tools * len(request.body.get("tools", ()))
        return Response(says("Ready.").body | {"usage": {"prompt_tokens": tokens, "completion_tokens": 2}})

    if shows_tools:
        assert play(prose, tmp_path, preflight=None).row.reward == 0
    else:
        with pytest.raises(WorkadayError, match="does not show openai/mock its tools"):
            play(prose, tmp_path, preflight=None)


def test_a_model_that_needs_responses_gets_it(tmp_path):
    def only_responses(request):
        refusal = fails(404, "This model is only supported in v1/responses and not in v1/chat/completions.")
        return READY(request) if request.api.name == "responses" else refusal

    played = play(in_turn(LOOK, CHAT), tmp_path, preflight=only_responses)
    assert {request.api.name for request in played.requests} == {"responses"}


@pytest.mark.parametrize(
    ("name", "url", "api"),
    [
        ("openai/gpt-5.6", None, "responses"),
        ("openai/o3", "https://api.openai.com/v1", "responses"),
        ("openai/gpt-4o", None, "chat"),
        ("openai/gpt-35-turbo", None, "chat"),
        ("openai/gpt-5.6", "http://localhost:4000/v1", "chat"),
        ("anthropic/claude-opus-5-5", None, "messages"),
    ],
)
def test_openais_own_reasoning_models_use_responses(name, url, api):
    assert Model.named(name, url).api() == api


@pytest.mark.parametrize("suffix", ["", "/v1", "/v1/"])
def test_anthropic_gets_only_its_own_key_and_the_folder_none(suffix, tmp_path, monkeypatch):
    monkeypatch.setenv("ANTHROPIC_API_KEY", API_KEY)
    monkeypatch.setenv("OPENAI_API_KEY", "sk-another-company")
    with mock_model(lambda request: fails(500, str(request.headers))) as server:
        done = run(tmp_path, server.url.removesuffix("/v1") + suffix, agent="anthropic/mock")
    headers = str(server.requests[0].headers)
    assert API_KEY in headers and "anthropic-version" in headers and "another-company" not in headers
    assert "answered 500" in rows(tmp_path)[0]["cause"]
    assert API_KEY not in done.stdout + "".join(path.read_text() for path in tmp_path.rglob("*.json*"))


def test_a_credential_in_the_body_is_sent_and_not_stored(tmp_path):
    extra = {"route": {"api_key": API_KEY}, "min_tokens": 2}
    played = play(in_turn(CHAT), tmp_path, extra_body=extra)
    assert played.requests[0].body.items() >= extra.items()
    stored = "".join(path.read_text() for path in tmp_path.rglob("*.json*"))
    assert API_KEY not in stored and '"min_tokens": 2' in stored


def test_no_mixture_of_bad_values_spoils_the_transcript(tmp_path):
    response = calls(call("look"), content="\ud800", reasoning_details=[float("nan")])
    assert play(in_turn(response, CHAT), tmp_path).row.usage.turns == 4


@pytest.mark.parametrize(
    ("response", "outcome"),
    [
        (fails(503, "The content filter service is unavailable."), "error"),
        (Response({"detail": [{"msg": "Bad field.", "input": "my context window"}]}, 422), "error"),
        (fails(400, "'tool_calls': array too long.", code="array_above_max_length"), "truncated"),
    ],
)
def test_only_a_servers_own_words_about_the_request_make_it_the_models_doing(response, outcome, tmp_path):
    assert play(in_turn(LOOK, response), tmp_path).row.outcome == outcome


def test_a_credential_that_the_server_repeats_is_not_stored(tmp_path, monkeypatch):
    monkeypatch.setenv("OPENAI_CUSTOM_HEADERS", "X-Gateway: open-sesame")

    def echo(request):
        return fails(400, f"{request.body['token']} {request.headers['x-gateway']}")

    assert play(echo, tmp_path, extra_body={"token": API_KEY}).row.cause.endswith("[hidden] [hidden]")
    assert API_KEY not in "".join(path.read_text() for path in tmp_path.rglob("*.json*"))


def test_a_model_too_weak_for_the_preflight_can_play_without_it(tmp_path):
    with mock_model(in_turn(says('{"name": "look"}')), preflight=None) as server:
        assert "--no-preflight" in run(tmp_path, server.url).stderr
        assert run(tmp_path, server.url, "--no-preflight").returncode == 0
    assert rows(tmp_path)[0]["reward"] == 0
