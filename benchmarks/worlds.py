"""How long a world takes to build, and to be played and graded, through the Python API."""

import statistics
import time

import workaday
from benchmarks.client import expect
from benchmarks.servers import KEY
from workaday.kernel import load_world

SEEDS = range(1, 101)
TARGETS_MS = (50, 50, 250)
# The calls that make a world write what it puts off until it is read, and what that is.
LAZY_PARTS = {
    "program": ("every table and document written out", [("search", {"words": "plate"})]),
    "trip": (
        "both mailboxes and both parents ready",
        [
            ("open", {"url": f"hub.example/{path}"})
            for path in ("mailbox/father", "mailbox/mother", "thread/mother")
        ],
    ),
}


def measure(world: str, seed: int) -> list[float]:
    began = time.perf_counter()
    episode = workaday.start(world, seed, key=KEY)
    built = time.perf_counter() - began
    for tool, args in LAZY_PARTS[world][1]:
        episode.call(tool, **args)
    written = time.perf_counter() - began

    began = time.perf_counter()
    episode = workaday.start(world, seed, key=KEY)
    episode.play(load_world(world).policy("oracle").script)
    expect(f"The oracle's reward on seed {seed}", episode.grade().reward, 1)
    return [built, written, time.perf_counter() - began]


def markdown(world: str) -> str:
    measure(world, 0)  # a process imports the world, and reads its templates, once
    labels = ("a new world", f"a new world, with {LAZY_PARTS[world][0]}", "a whole oracle episode, graded")
    timings = zip(*(measure(world, seed) for seed in SEEDS), strict=True)
    lines = ["| Measure | Median | Slowest | Target |", "| --- | --- | --- | --- |"]
    for label, target_ms, seconds in zip(labels, TARGETS_MS, timings, strict=True):
        median_ms, slowest_ms = statistics.median(seconds) * 1000, max(seconds) * 1000
        verdict = (
            "met"
            if slowest_ms <= target_ms
            else "met at the median"
            if median_ms <= target_ms
            else "**missed**"
        )
        lines.append(
            f"| `{world}`: {label} | {median_ms:.3g} ms | {slowest_ms:.3g} ms | {target_ms} ms: {verdict} |"
        )
    return "\n".join(lines)
