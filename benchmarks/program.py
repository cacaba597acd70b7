"""How long `program` takes to build, and to be played and graded, through the Python API."""

import statistics
import time

import workaday
from benchmarks.client import expect
from benchmarks.servers import KEY
from workaday.kernel import load_world

SEEDS = range(1, 101)
TARGETS_MS = {
    "a new world": 50,
    "a new world, with every table and document written out": 50,
    "a whole oracle episode, graded": 250,
}


def measure(seed: int) -> list[float]:
    began = time.perf_counter()
    episode = workaday.start("program", seed, key=KEY)
    built = time.perf_counter() - began
    episode.call("search", words="plate")  # which has to read them all
    written = time.perf_counter() - began

    began = time.perf_counter()
    episode = workaday.start("program", seed, key=KEY)
    episode.play(load_world("program").policy("oracle").script)
    expect(f"The oracle's reward on seed {seed}", episode.grade().reward, 1)
    return [built, written, time.perf_counter() - began]


def markdown() -> str:
    measure(0)  # a process imports the world, and reads its templates, once
    lines = ["| Measure | Median | Slowest | Target |", "| --- | --- | --- | --- |"]
    for (label, target_ms), seconds in zip(
        TARGETS_MS.items(), zip(*map(measure, SEEDS), strict=True), strict=True
    ):
        median_ms, slowest_ms = statistics.median(seconds) * 1000, max(seconds) * 1000
        verdict = (
            "met"
            if slowest_ms <= target_ms
            else "met at the median"
            if median_ms <= target_ms
            else "**missed**"
        )
        lines.append(
            f"| `program`: {label} | {median_ms:.3g} ms | {slowest_ms:.3g} ms | {target_ms} ms: {verdict} |"
        )
    return "\n".join(lines)
