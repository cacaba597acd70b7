"""The rounds as a Markdown table."""

from collections.abc import Sequence
from dataclasses import dataclass
from operator import attrgetter
from statistics import median

from benchmarks.counting import CONCURRENT_EPISODES
from benchmarks.rounds import Round
from benchmarks.turns import LONG_TURNS, SHORT_TURNS, TurnFigures


@dataclass(frozen=True)
class Unit:
    suffix: str
    scale: float


@dataclass(frozen=True)
class Target:
    ratio: float
    is_floor: bool

    def verdict(self, ratio: float) -> str:
        met = ratio >= self.ratio if self.is_floor else ratio <= self.ratio
        return (
            f"{'at least' if self.is_floor else 'at most'} {self.ratio:g}x: {'met' if met else '**missed**'}"
        )


@dataclass(frozen=True)
class Row:
    """`ours` and `baseline` are dotted paths into a round's figures."""

    label: str
    unit: Unit
    ours: str
    baseline: str | None = None
    target: Target | None = None
    peer: str = "OpenEnv"


RATE, MILLISECONDS, MICROSECONDS = Unit("", 1), Unit(" ms", 1e3), Unit(" µs", 1e6)
FOUR_TIMES = Target(4, is_floor=True)
A_QUARTER, A_TENTH = Target(0.25, is_floor=False), Target(0.1, is_floor=False)
MANY = f"{CONCURRENT_EPISODES} episodes"


def _beside_openenv(label: str, unit: Unit, figure: str, target: Target | None = None) -> list[Row]:
    return [
        Row(f"{label}, {transport}", unit, f"{pair}.workaday.{figure}", f"{pair}.openenv.{figure}", target)
        for pair, transport in (("unix", "Unix socket"), ("tcp", "TCP"))
    ]


def _beside_bare_python(label: str, command: str) -> Row:
    return Row(label, MILLISECONDS, f"commands.{command}", "commands.bare_python", peer="Bare Python")


def _beside_inspect(label: str, figure: str, target: Target | None = None) -> Row:
    return Row(f"Runner: {label}", MILLISECONDS, f"{figure}.workaday", f"{figure}.inspect", target, "Inspect")


SERVER_ROWS = [
    *_beside_openenv(f"Counter: steps/s, {MANY}", RATE, "concurrent.steps_per_second", FOUR_TIMES),
    Row(
        f"Counter: steps/s, {MANY}, TCP, ours sharing one connection",
        RATE,
        "tcp.shared_connection.steps_per_second",
        "tcp.openenv.concurrent.steps_per_second",
        FOUR_TIMES,
    ),
    *_beside_openenv("Counter: first observation", MILLISECONDS, "first_observation_seconds", A_TENTH),
    *_beside_openenv("Counter: steps/s, 1 episode", RATE, "alone.steps_per_second"),
    *_beside_openenv(
        f"Counter: server CPU per step, {MANY}", MICROSECONDS, "concurrent.cpu_seconds_per_step"
    ),
    Row("`leak`: first observation", MILLISECONDS, "leak.first_observation_seconds"),
    Row(f"`leak`: oracle calls/s, {MANY}", RATE, "leak.calls_per_second"),
    Row(f"`leak`: graded episodes/s, {MANY}", RATE, "leak.episodes_per_second"),
    Row("`leak`: a graded episode through `workaday.start`", MILLISECONDS, "api_episode_seconds"),
    _beside_bare_python("One `wa` call, the desk's copy", "desk_wa"),
    _beside_bare_python("One `wa` call, the installed command", "installed_wa"),
    _beside_bare_python("`workaday --help`", "help"),
]

RUNNER_ROWS = [
    _beside_inspect(f"CPU per turn, {SHORT_TURNS} turns, Chat Completions", "chat_short", A_QUARTER),
    _beside_inspect(f"CPU per turn, {LONG_TURNS} turns, Chat Completions", "chat_long", A_QUARTER),
    _beside_inspect(f"CPU per turn, {SHORT_TURNS} turns, Responses, only ours streamed", "responses"),
    _beside_inspect(f"CPU per turn, {SHORT_TURNS} turns, Messages, only ours streamed", "messages"),
    _beside_inspect("launch to an episode's first request", "first_request"),
    Row("Runner: CPU per turn, `leak`, Chat Completions", MILLISECONDS, "leak"),
]


def markdown(rows: Sequence[Row], rounds: Sequence[Round | TurnFigures]) -> str:
    lines = [
        ["Measure", "Workaday", "Baseline", "Ratio", "Target"],
        ["---"] * 5,
        *(_cells(row, rounds) for row in rows),
    ]
    return "\n".join(f"| {' | '.join(cells)} |" for cells in lines)


def _cells(row: Row, rounds: Sequence[Round | TurnFigures]) -> list[str]:
    ours = list(map(attrgetter(row.ours), rounds))
    if row.baseline is None:
        return [row.label, _summary(ours, row.unit), "", "", ""]
    baseline = list(map(attrgetter(row.baseline), rounds))
    ratio = median(mine / theirs for mine, theirs in zip(ours, baseline, strict=True))
    return [
        row.label,
        _summary(ours, row.unit),
        f"{row.peer}: {_summary(baseline, row.unit)}",
        f"{_three_figures(ratio)}x",
        row.target.verdict(ratio) if row.target else "",
    ]


def _summary(values: Sequence[float], unit: Unit) -> str:
    middle, low, high = (_three_figures(pick(values) * unit.scale) for pick in (median, min, max))
    return f"{middle}{unit.suffix} ({low} to {high})"


def _three_figures(value: float) -> str:
    return f"{float(f'{value:.3g}'):,g}"
