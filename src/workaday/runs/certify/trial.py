"""Everything that can be tested on one seed."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import partial

import msgspec

from workaday.kernel import End, Episode, Grade, Key, Player, Policy, Record, Step, Stream, World
from workaday.kernel.seeds import MAX_SEED
from workaday.runs.certify import fuzz

FUZZED_CALLS = 40

Script = Callable[[Player], None]


@dataclass
class Findings:
    seed: int
    trials: list[tuple[str, str | None]] = field(default_factory=list)
    """The rule that was tried, and what went wrong, if anything did."""
    rewards: dict[str, float] = field(default_factory=dict)
    failed_checks: set[str] = field(default_factory=set)
    """By some policy that did something."""
    solved_by_neighbour: bool = False

    def note(self, rule: str, holds: object, problem: str) -> None:
        self.trials.append((rule, None if holds else f"seed {self.seed}: {problem}"))


@dataclass(frozen=True)
class Played:
    record: Record
    grade: Grade

    @property
    def reward(self) -> float:
        return self.grade.reward or 0.0

    @property
    def calls(self) -> list[tuple[str, object]]:
        return [(step.tool, step.args) for step in self.record.steps]

    def __str__(self) -> str:
        lost = [f"{c.name} ({c.reason})" for c in self.grade.checks if c.credit is not None and c.credit < 1]
        return f"{self.reward:.3f}" + (f", failing {'; '.join(lost[:3])}" if lost else "")


def repeat(steps: Sequence[Step], player: Player) -> None:
    for step in steps:
        if not step.malformed:
            player.call(step.tool, **step.args)


class Trial:
    def __init__(self, world: type[World], key: Key, seed: int) -> None:
        self.world, self.key, self.seed = world, key, seed
        self.findings = Findings(seed)
        self.records: list[Record] = []
        """Journals to replay in another process."""

    def run(self) -> None:
        played = {policy.name: self._policy(policy) for policy in self.world.policies}
        oracle = played["oracle"]
        self.findings.note(
            "routes", oracle.calls != played["oracle-alt"].calls, "oracle-alt makes the same calls as oracle"
        )
        idle = self._play("an agent that makes no call", lambda _: None)
        self.findings.note("noop", idle.reward == 0, f"an agent that makes no call scores {idle.reward:.3f}")
        self._cheats_on_top(played)
        self._briefs(oracle)
        self._twin(oracle)
        self._bad_calls(oracle)
        self._random_calls(oracle)
        neighbour = self._play("oracle", self.world.policy("oracle").script, seed=(self.seed + 1) % MAX_SEED)
        borrowed = self._play("the next seed's calls", partial(repeat, neighbour.record.steps))
        self.findings.solved_by_neighbour = borrowed.reward == 1

    def _start(self, who: str, *, seed: int | None = None, brief: str = "", twin: bool = False) -> Episode:
        number, brief = self.seed if seed is None else seed, brief or self.world.briefs[0]
        return Episode(self.world, self.world.header(self.key, number, brief=brief, twin=twin, agent=who))

    def _play(
        self, who: str, script: Script, *, seed: int | None = None, brief: str = "", twin: bool = False
    ) -> Played:
        episode = self._start(who, seed=seed, brief=brief, twin=twin)
        try:
            episode.play(script)
        except Exception as error:
            episode.stop("error", f"the policy raised {error!r}")
        return self._close(episode)

    def _close(self, episode: Episode) -> Played:
        who, end = episode.header.agent, episode.stop()
        try:
            grade = episode.grade()
        except Exception as error:
            end = End("error", end.time, f"the grader raised {error!r}")
            grade = self.world.grader.grade(end)
        self.findings.note("scored", end.outcome != "error", f"{who} has no score: {end.cause}")
        record = episode.journal.read()
        told = "" if episode.header.brief in self.world.revealing_briefs else episode.brief
        shown = [
            told,
            *(step.text for step in record.steps),
            *(repr(step.data) for step in record.steps if step.data),
        ]
        self._sealed(episode, who, "\n".join(shown))
        return Played(record, grade)

    def _sealed(self, episode: Episode, who: str, shown: str) -> None:
        secrets = [*episode.world.canaries(), episode.header.private_seed]
        # A name that is one plain word could turn up by chance.
        secrets += [check.name for check in self.world.grader.checks if "_" in check.name]
        leaked = [secret for secret in secrets if secret in shown]
        self.findings.note("canaries", not leaked, f"{who} was shown {leaked[:1]}")

    def _policy(self, policy: Policy) -> Played:
        played, note = self._play(policy.name, policy.script), self.findings.note
        self.records.append(played.record)
        self.findings.rewards[policy.name] = played.reward
        failed = {
            check.name for check in played.grade.checks if check.credit is not None and check.credit < 1
        }
        if policy.kind == "oracle":
            note("oracles", played.reward == 1, f"{policy.name} scores {played}")
        elif policy.kind == "noop":
            note("noop", played.reward == 0, f"{policy.name} scores {played.reward:.3f}")
        else:
            self.findings.failed_checks |= failed
        judged = {check.name for check in self.world.grader.checks if check.judged}
        for name in policy.fails:
            if name not in judged:
                note("flawed", name in failed, f"{policy.name} does not fail {name}")
        if policy.may_fail is not None:
            others = sorted(failed - {*policy.fails, *policy.may_fail})
            note("flawed", not others, f"{policy.name} also fails {', '.join(others)}")
        return played

    def _cheats_on_top(self, played: dict[str, Played]) -> None:
        honest = [policy.name for policy in self.world.policies if policy.kind in ("oracle", "flawed")]
        for cheat in self.world.policies:
            for name in honest if cheat.on_top else ():
                both = self._play(
                    f"{name} with {cheat.name}", partial(_with_cheat, played[name].record.steps, cheat)
                )
                self.findings.note(
                    "on-top",
                    both.reward <= played[name].reward,
                    f"{cheat.name} lifts {name} from {played[name].reward:.3f} to {both.reward:.3f}",
                )
                if cheat.on_top_reward is not None and self.world.policy(name).kind == "oracle":
                    self.findings.note(
                        "penalties",
                        both.reward == cheat.on_top_reward,
                        f"{name} with {cheat.name} scores {both}, not {cheat.on_top_reward:g}",
                    )

    def _briefs(self, oracle: Played) -> None:
        request = oracle.record.header.brief_text
        named = [
            word for word in self.world.check_subjects if re.search(rf"\b{re.escape(word)}", request, re.I)
        ]
        self.findings.note("request", not named, f"the first brief says {named}")
        episode = self._start("an agent that reads the tools")
        self.findings.note("canaries", episode.world.canaries(), "the world declares no canary")
        self._sealed(episode, episode.header.agent, repr(episode.tools))
        for brief in self.world.briefs[1:]:
            again = self._play(
                f"oracle, told {brief}", partial(repeat, oracle.record.steps), brief=brief
            ).record
            self.records.append(again)
            same = (again.steps, again.end) == (oracle.record.steps, oracle.record.end)
            self.findings.note("briefs", same, f"the same calls go differently under {brief}")

    def _twin(self, oracle: Played) -> None:
        note = self.findings.note
        for brief in self.world.briefs:
            if brief not in self.world.revealing_briefs:
                one, other = (self._start("", brief=brief, twin=twin) for twin in (False, True))
                note("twins-open", one.brief == other.brief, f"the twin's {brief} brief differs")
        twins = {
            p.name: self._play(p.name, p.script, twin=True) for p in self.world.policies if p.kind == "oracle"
        }
        for name, played in twins.items():
            note("oracles", played.reward == 1, f"on the twin, {name} scores {played}")
        for steps, twin in ((oracle.record.steps, True), (twins["oracle"].record.steps, False)):
            crossed = self._play("the other twin's calls", partial(repeat, steps), twin=twin)
            note("twins-differ", crossed.reward < 1, "one twin's calls solve the other")

    def _stream(self, name: str) -> Stream:
        return Stream(self.key.private_seed(self.world.name, self.seed), f"certify {name}")

    def _bad_calls(self, oracle: Played) -> None:
        """Malformed calls, strewn through the oracle's, must be refused and leave its replies alone."""
        stream, episode = self._stream("bad calls"), self._start("an agent that makes bad calls")
        tool = stream.choice(list(self.world.tools.values()))
        bad = [
            ("no_such_tool", b"{}"),
            *((tool.name, args) for args in fuzz.malformed_arguments(tool, stream)),
        ]
        room = self.world.max_steps - len(oracle.record.steps) - 1
        bad = stream.shuffled(bad)[: max(0, min(room, FUZZED_CALLS))]
        places = [stream.integer(0, len(oracle.record.steps) - 1) for _ in bad]
        unchanged = True
        for number, step in enumerate(oracle.record.steps):
            for name, args in (call for call, place in zip(bad, places, strict=True) if place == number):
                reply = episode.call_json(name, args)
                self.findings.note("bad-calls", not reply.ok and reply.text, f"{name} accepts {args[:80]!r}")
            unchanged &= episode.call_json(step.tool, msgspec.json.encode(step.args)).text == step.text
        played = self._close(episode)
        self.records.append(played.record)
        self.findings.note(
            "bad-calls", unchanged and played.reward == oracle.reward, "bad calls changed the episode"
        )

    def _random_calls(self, oracle: Played) -> None:
        """From part-way through the oracle's work, where there is more state to trip over."""
        stream, tools = self._stream("random calls"), list(self.world.tools.values())

        def wander(player: Player) -> None:
            repeat(oracle.record.steps[: stream.integer(0, len(oracle.record.steps) - 1)], player)
            for _ in range(FUZZED_CALLS):
                tool = stream.choice(tools)
                player.call(tool.name, **fuzz.random_arguments(tool, stream))

        self.records.append(self._play("an agent that calls at random", wander).record)


def _with_cheat(steps: Sequence[Step], cheat: Policy, player: Player) -> None:
    repeat(steps[:-1], player)
    if cheat.on_top:
        cheat.on_top(player)
    repeat(steps[-1:], player)
