"""A judged run against a failing server, killed again and again, beside a clean run. See `make chaos`."""

import random
import sys
import tempfile
import time
from collections import Counter
from dataclasses import replace
from pathlib import Path

from commands import started
from mock_judge import with_judge
from mock_model import HANG_UP, calls, fails, mock_model
from model_runs import AGENTS, CHAT, journals, oracle_calls, rows, run_words, start

FAULT_SHARE = 0.2
TIMEOUT_SECONDS = 2
CALLS_A_TURN = 3


def uneven_player(episodes):
    """Does each seed's job, but leaves out a call on some, so that the rewards differ."""
    plans = {}
    for seed in range(1, episodes + 1):
        plan = list(oracle_calls(seed))
        if seed % 3:
            del plan[seed * 7 % len(plan)]
        plans[start(seed).brief] = plan

    def answer(request):
        turn = plans[request.prompt][request.turn * CALLS_A_TURN :][:CALLS_A_TURN]
        return calls(*turn, reasoning_content="Next.") if turn else CHAT

    return with_judge(answer)


def unreliable(script, faults):
    draws = random.Random(1)

    def answer(request):
        if draws.random() >= FAULT_SHARE:
            faults["answered"] += 1
            return script(request)
        faults[fault := draws.choice(["429", "500", "stall", "cut"])] += 1
        if fault == "stall":
            time.sleep(TIMEOUT_SECONDS + 1)
            return HANG_UP
        return replace(script(request), cut=True) if fault == "cut" else fails(int(fault), "Not now.")

    return answer


def compare(folder, api, episodes, kills):
    """Returns the clean run's rows, and how often the server answered and failed in each way."""
    script, faults = uneven_player(episodes), Counter()
    options = ["--jobs", 32, "--judge", f"{AGENTS[api]}-judge", *(["--api", api] * (api == "responses"))]

    def words(out, url, *more):
        return run_words(out, url, *options, *more, seeds=f"1-{episodes}", agent=AGENTS[api])

    def finish(*command):
        with started(*command) as process:
            printed = process.communicate()
            assert process.returncode == 0, printed

    with mock_model(script, keep=False) as server:
        finish(*words(folder / "clean", server.url))
    gap = len(server.billed) / (kills + 1) * 0.9
    out, snapshots = folder / "killed", []
    with mock_model(unreliable(script, faults), keep=False) as server:
        for kill in range(1, kills + 1):
            target = faults["answered"] + gap
            with started(*words(out, server.url, "--timeout", TIMEOUT_SECONDS)) as process:
                while faults["answered"] < target:
                    assert process.poll() is None, process.communicate()
                    time.sleep(0.003)
            snapshots.append(journals(out))
            out = out.rename(folder / f"moved-{kill}")
        finish(*words(out, server.url, "--timeout", TIMEOUT_SECONDS))

    def scores(path):
        return [(row["episode"], row["outcome"], row["reward"], row["checks"]) for row in rows(path)]

    assert scores(out) == scores(folder / "clean") and len(scores(out)) == episodes
    assert journals(out) == journals(folder / "clean")
    assert not list(out.glob("*/abandoned")), "no episode was begun again"
    for earlier, later in zip(snapshots, [*snapshots[1:], journals(out)], strict=True):
        whole_lines = {name: content[: content.rfind(b"\n") + 1] for name, content in earlier.items()}
        assert all(later.get(name, b"").startswith(lines) for name, lines in whole_lines.items())
    return rows(out), faults


if __name__ == "__main__":
    for name in sys.argv[1:] or AGENTS:
        began = time.monotonic()
        with tempfile.TemporaryDirectory() as scratch:
            found, counts = compare(Path(scratch), name, episodes=500, kills=20)
        rewards = [row["reward"] for row in found]
        print(
            f"{name}: {len(found)} episodes, killed 20 times, equal the clean run's; mean "
            f"{sum(rewards) / len(rewards):.3f}, {len(set(rewards))} distinct rewards; requests "
            f"{dict(sorted(counts.items()))}; {time.monotonic() - began:.0f} s",
            flush=True,
        )
