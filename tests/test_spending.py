"""The ledger, prices, and the limits on an episode and on a run."""

import asyncio
import time
from collections import Counter
from dataclasses import replace

import pytest

from commands import workaday
from mock_apis import INPUT_TOKENS, OUTPUT_TOKENS
from mock_judge import with_judge
from mock_model import Response, fails, in_turn, mock_model
from model_runs import CHAT, LOOK, lines, oracle, play, rows, run, run_words
from workaday.agents.base import Limits
from workaday.models.access import Access
from workaday.models.dialects import DIALECTS
from workaday.models.ledger import Books, Budget, Ledger, Payer
from workaday.models.model import Model
from workaday.models.prices import Price, Prices
from workaday.models.turns import Tokens

A_DOLLAR_A_TURN = ("--price", f"openai/org/mock={1e6 / INPUT_TOKENS},0")


def spent(out):
    return sum(line.get("cost") or 0 for line in lines(out / "ledger.jsonl"))


def test_the_ledger_equals_the_servers_bill_for_every_role(tmp_path):
    script, seen = with_judge(oracle(calls_a_turn=10)), set()

    def flaky(request):
        first_time = (key := str(request.body)) not in seen
        seen.add(key)
        return fails(500, "Not now.") if first_time else script(request)

    prices = {"org/mock": (3, 15), "one": (1, 2), "two": (5, 25)}
    judges = ["--judge", "openai/one", "--judge"]
    given = [f"--price={'anthropic' if m == 'two' else 'openai'}/{m}={a},{b}" for m, (a, b) in prices.items()]
    with mock_model(flaky) as server:
        done = run(tmp_path, server.url, *judges, f"anthropic/two@{server.url}", *given, seeds="1-3")
    bill = Counter()
    for model in server.billed:
        bill[model] += (INPUT_TOKENS * prices[model][0] + OUTPUT_TOKENS * prices[model][1]) / 1e6
    books = Books(tmp_path / "ledger.jsonl").by_role
    assert books["agent"].cost + books["preflight"].cost == pytest.approx(bill["org/mock"])
    assert books["judge"].cost == pytest.approx(bill["one"] + bill["two"]) and bill["one"] and bill["two"]
    assert not any(spend.unanswered for spend in books.values())
    assert sum(row["cost"]["agent"] for row in rows(tmp_path)) == pytest.approx(books["agent"].cost)
    assert rows(tmp_path)[0]["cost"]["judge"] > 0
    summary = f"spent ${bill.total():.4f} (agent"
    assert summary in done.stdout and summary in workaday("report", tmp_path)


def test_a_voice_is_entered_under_its_own_role(tmp_path):
    async def speak(url):
        ledger = Ledger(tmp_path / "ledger.jsonl", Budget())
        async with Access(prices=Prices({"openai/v": Price(1e6, 0, 0, 0)})).client(ledger, print) as client:
            body = b'{"model": "v", "messages": [{"role": "user", "content": "Hello?"}]}'
            await client.complete(
                Model.named("openai/v", url), DIALECTS["chat"], body, Payer("voice", "night")
            )
        ledger.close()

    with mock_model(in_turn(CHAT)) as server:
        asyncio.run(speak(server.url))
    assert Books(tmp_path / "ledger.jsonl").cost_of("night") == {"voice": INPUT_TOKENS}


def test_a_run_pauses_at_25_dollars_and_the_cap_survives_a_move(tmp_path):
    first, moved = tmp_path / "first", tmp_path / "moved"
    with mock_model(oracle(calls_a_turn=10)) as server:
        options = (*A_DOLLAR_A_TURN, "--attempts", "10")
        done = run(first, server.url, *options)
        assert (
            done.returncode == 1 and "Paused at --max-cost 25" in done.stderr and "yet to end" in done.stdout
        )
        assert spent(first) == pytest.approx(25) and len(server.billed) == 25
        assert run(first.rename(moved), server.url, *options).returncode == 1
        assert len(server.billed) == 25
        assert run(moved, server.url, *options, "--max-cost", "100").returncode == 0
    assert [row["reward"] for row in rows(moved)] == [1] * 10
    assert len(server.requests) == sum(row["usage"]["turns"] for row in rows(moved))
    assert spent(moved) == pytest.approx(len(server.billed))


def test_answers_that_were_cut_off_count_towards_the_cap(tmp_path):
    with mock_model(in_turn(replace(LOOK, cut=True))) as server:
        price = ("--price", f"anthropic/mock={1e6 / INPUT_TOKENS},0")
        done = run(tmp_path, server.url, *price, "--max-cost", "4", agent="anthropic/mock")
    assert "Paused" in done.stderr and len(server.requests) == 3
    assert "3 request(s) brought no bill" in done.stdout and "about $3.00" in done.stdout


def test_a_run_pauses_at_its_turns_and_its_minutes(tmp_path):
    def slow(request):
        time.sleep(0.05)
        return LOOK

    with mock_model(slow) as server:
        done = run(tmp_path, server.url, "--max-run-turns", "11", seeds="1-5")
        assert "Paused at --max-run-turns 11" in done.stderr and len(server.requests) == 11
        done = run(tmp_path, server.url, "--max-run-minutes", "0.02", seeds="1-5")
        assert "Paused at --max-run-minutes 0.02" in done.stderr and rows(tmp_path) == []


def test_an_episode_is_truncated_at_the_worlds_cost_or_the_operators(tmp_path):
    with mock_model(in_turn(LOOK)) as server:
        run(tmp_path / "a", server.url, *A_DOLLAR_A_TURN)
        run(tmp_path / "b", server.url, *A_DOLLAR_A_TURN, "--max-episode-cost", "2.5")
    found = [(row["outcome"], row["cause"], row["steps"]) for name in "ab" for row in rows(tmp_path / name)]
    assert found == [("truncated", "max_episode_cost=20", 20), ("truncated", "max_episode_cost=2.5", 3)]


def test_an_episodes_minutes_count_the_models_time_and_not_the_providers(tmp_path):
    limits, waited = Limits(100, 1 / 60, 20), set()

    def slow(request):
        time.sleep(0.6)
        return LOOK

    def limited(request):
        if request.turn in waited:
            return CHAT
        waited.add(request.turn)
        return replace(fails(429, "Slow down."), headers={"Retry-After": "1"})

    assert play(slow, tmp_path / "slow", limits=limits).row.cause.startswith("max_episode_minutes=")
    assert play(limited, tmp_path / "limited", limits=limits).ending == ("finished", None)


def test_an_unknown_price_is_never_shown_as_nothing(tmp_path):
    with mock_model(in_turn(LOOK)) as server:
        done = run(tmp_path, server.url, "--max-turns", "3")
    [row] = rows(tmp_path)
    assert (row["cause"], row["cost"], row["usage"]["cost"]) == ("max_turns=3", {"agent": None}, None)
    assert "spent unknown" in done.stdout and "$0" not in done.stdout and "is unknown" in done.stderr


@pytest.mark.parametrize(
    "options",
    [
        ("--max-cost", 5),
        ("--max-episode-cost", 5),
        ("--max-cost", 5, *A_DOLLAR_A_TURN, "--judge", "openai/local"),
    ],
)
def test_a_limit_on_cost_is_refused_until_every_price_is_given(options, tmp_path):
    with mock_model(in_turn(CHAT)) as server:
        assert "Give --price openai/" in workaday(
            *run_words(tmp_path / "out", server.url, *options), status=2
        )
    assert not server.billed and not (tmp_path / "out").exists()


def test_a_limit_on_cost_is_refused_if_the_server_counts_no_tokens(tmp_path):
    with mock_model(in_turn(Response({"choices": LOOK.body["choices"]})), preflight=None) as server:
        words = run_words(tmp_path, server.url, *A_DOLLAR_A_TURN, "--max-cost", 5)
        assert "does not count tokens" in workaday(*words, status=2)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (("--max-cost", "0"), "above 0"),
        (("--max-cost", "nan"), "finite"),
        (("--price", "3,15"), "write PROVIDER/MODEL=INPUT,OUTPUT"),
        (("--price", "openai/m=-1,2"), "write PROVIDER/MODEL=INPUT,OUTPUT"),
        (("--extra-body", "[]"), "a JSON object"),
        (("--extra-body", '{"model": "dearer"}'), "sets model itself"),
        (("--judge", "gpt"), "no model 'gpt'"),
        (("--judge", "openai/j", "--judge", "openai/j"), "named twice"),
        (("--model", "openai/m"), "are for claude-code"),
    ],
)
def test_a_bad_option_is_named(options, cause, tmp_path):
    with mock_model(in_turn(CHAT)) as server:
        assert cause in workaday(*run_words(tmp_path / "out", server.url, *options), status=2)


def test_list_prices_know_the_cache_and_batches():
    prices, opus = Prices(), Model.named("anthropic/claude-opus-4-5")
    # $5 a million in and $25 out; a tenth to read the cache, 1.25 times to write it and twice for an hour.
    assert prices.cost(opus, Tokens(10_000, 1000, 6000, 3000, 1000)) == pytest.approx(
        (1000 * 5 + 1000 * 25 + 6000 * 0.5 + 2000 * 6.25 + 1000 * 10) / 1e6
    )
    mini = Model.named("openai/gpt-4o-mini")
    assert prices.cost(mini, Tokens(1000, 10, terms={"processing": "batch"})) == pytest.approx(
        prices.cost(mini, Tokens(1000, 10)) / 2
    )
    assert [prices.knows(Model.named(name)) for name in ("openai/my-llama", "openai/whisper-1")] == [
        False,
        False,
    ]


def test_a_price_that_is_given_later_covers_what_was_spent_before(tmp_path):
    with mock_model(in_turn(LOOK)) as server:
        run(tmp_path, server.url, "--max-run-turns", "6")
        assert (
            "Paused at --max-cost 5" in run(tmp_path, server.url, *A_DOLLAR_A_TURN, "--max-cost", "5").stderr
        )
    assert len(server.requests) == 6


def test_one_answer_without_counts_stops_nothing(tmp_path):
    with mock_model(in_turn(LOOK, Response({"choices": [{"finish_reason": "content_filter"}]}))) as server:
        done = run(tmp_path, server.url, *A_DOLLAR_A_TURN, "--max-cost", "9")
    assert rows(tmp_path)[0]["outcome"] == "refused" and "1 request(s) brought no bill" in done.stdout


def test_a_long_wait_ends_at_the_runs_minutes(tmp_path):
    with mock_model(in_turn(replace(fails(429, "Later."), headers={"Retry-After": "600"}))) as server:
        assert "Paused at --max-run-minutes" in run(tmp_path, server.url, "--max-run-minutes", "0.1").stderr
