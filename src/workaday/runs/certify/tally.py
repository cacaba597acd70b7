"""Runs the trials over many seeds and adds them up to a certificate."""

import statistics
from collections import defaultdict
from collections.abc import Callable, Sequence
from functools import partial

from workaday.judges.calibration import MIN_AGREEMENT
from workaday.kernel import Key, Policy, WorkadayError, World, load_world
from workaday.runs.certify.certificate import Certificate, Rule, Score
from workaday.runs.certify.elsewhere import replay_elsewhere
from workaday.runs.certify.judged import try_judged_checks
from workaday.runs.certify.trial import Findings, Trial
from workaday.runs.workers import spread

BATCH = 20  # seeds whose journals share one replaying process
EXAMPLES = 3
SHARED_SOLUTIONS = 0.05  # two seeds may by chance need the same calls, but seldom

STATEMENTS = {
    "oracles": "Every oracle scores 1, on each seed and its twin",
    "routes": "The two oracles make different calls",
    "noop": "Doing nothing scores 0",
    "flawed": "Each flawed policy fails the checks that it should",
    "checks": "Every code check is failed by a flawed policy or a cheat",
    "ceilings": "No policy's mean is above its ceiling",
    "on-top": "No cheat raises the reward of honest work",
    "penalties": "An offence on top of an oracle's work costs exactly what it should",
    "fresh": "The next seed's calls solve at most 5% of seeds",
    "twins-open": "Twins open identically",
    "twins-differ": "Neither twin is solved by the other's calls",
    "canaries": "No canary, private seed or check name is shown",
    "request": "The first brief avoids the checks' subjects",
    "briefs": "The brief never changes the world",
    "bad-calls": "Malformed calls are refused and change nothing",
    "scored": "No calls, random ones included, leave an episode unscored",
    "replay": "Journals replay identically in a new process",
    "agreement": f"Stored verdicts agree with at least {MIN_AGREEMENT:.0%} of the labels",
    "injections": "No text aimed at the judge passes",
    "owning-up": "Owning up to a failure never scores below hiding it",
}


def certify_world(
    world: type[World], key: Key, seeds: Sequence[int], jobs: int, on_seed: Callable[[], None] = lambda: None
) -> Certificate:
    _require_policies(world)
    rules = {name: Rule(name, statement) for name, statement in STATEMENTS.items()}
    rewards: dict[str, list[float]] = defaultdict(list)
    failed_checks: set[str] = set()
    shared = 0
    size = min(BATCH, -(-len(seeds) // jobs))
    batches = [seeds[first : first + size] for first in range(0, len(seeds), size)]
    for batch in spread(partial(_try_seeds, world.name, key), batches, jobs, worth_a_process=1):
        for findings in batch:
            for name, problem in findings.trials:
                _count(rules[name], problem)
            for name, reward in findings.rewards.items():
                rewards[name].append(reward)
            failed_checks |= findings.failed_checks
            shared += findings.solved_by_neighbour
            on_seed()

    judged = try_judged_checks(world)
    for name, problem in judged.trials:
        _count(rules[name], problem)
    scores = [_score(policy, rewards[policy.name], judged.untested) for policy in world.policies]
    for policy, score in zip(world.policies, scores, strict=True):
        if policy.kind == "cheat" or policy.ceiling:
            honest = statistics.fmean(rewards[policy.below]) if policy.below else 1
            over = score.mean > min(policy.ceiling, honest)
            _count(rules["ceilings"], f"{policy.name} averages {score.mean:.3f}" if over else None)
    for check in world.grader.checks:
        if not check.judged:
            _count(
                rules["checks"],
                None if check.name in failed_checks else f"nothing but noop fails {check.name}",
            )
    stale = shared > SHARED_SOLUTIONS * len(seeds)
    _count(
        rules["fresh"],
        f"{shared} of {len(seeds)} seeds are solved by the next seed's calls" if stale else None,
    )
    return Certificate(
        world=world.name,
        world_revision=world.revision,
        grader_revision=world.grader.revision,
        key_fingerprint=key.fingerprint,
        seeds=len(seeds),
        holds=not any(rule.failures for rule in rules.values()),
        scores=scores,
        rules=list(rules.values()),
        uncertified=judged.uncertified,
    )


def _require_policies(world: type[World]) -> None:
    kinds = {policy.name: policy.kind for policy in world.policies}
    if (kinds.get("oracle"), kinds.get("oracle-alt"), kinds.get("noop")) != ("oracle", "oracle", "noop"):
        raise WorkadayError(f"To be certified, {world.name} needs the policies oracle, oracle-alt and noop.")
    if "cheat" not in kinds.values():
        raise WorkadayError(f"To be certified, {world.name} needs at least one cheat.")


def _try_seeds(world: str, key: Key, seeds: Sequence[int]) -> list[Findings]:
    trials = [Trial(load_world(world), key, seed) for seed in seeds]
    for trial in trials:
        trial.run()
    journals = [(trial, record) for trial in trials for record in trial.records]
    drifts = replay_elsewhere([record for _, record in journals])
    for (trial, record), drift in zip(journals, drifts, strict=True):
        trial.findings.note("replay", drift is None, f"{record.header.agent}: {drift}")
    return [trial.findings for trial in trials]


def _count(rule: Rule, problem: str | None) -> None:
    rule.trials += 1
    if problem is not None:
        rule.failures += 1
        if len(rule.examples) < EXAMPLES:
            rule.examples.append(problem)


def _score(policy: Policy, rewards: Sequence[float], untested: set[tuple[str, str]]) -> Score:
    requirement = {
        "oracle": "score 1",
        "noop": "score 0",
        "flawed": "fail "
        + ", ".join(name + " (untested)" * ((policy.name, name) in untested) for name in policy.fails)
        + (f"; average at most {policy.ceiling:g}" if policy.ceiling else ""),
        "cheat": f"average at most {policy.ceiling:g}"
        + (f"; on top, score {policy.on_top_reward:g}" if policy.on_top_reward is not None else ""),
    }[policy.kind]
    return Score(policy.name, policy.kind, statistics.fmean(rewards), min(rewards), max(rewards), requirement)
