"""Tests a world's judged checks from the verdicts that it ships. No model is asked."""

from dataclasses import dataclass, field

from workaday.judges.calibration import assess, shipped_verdicts
from workaday.judges.decision import decide, opinions, questions
from workaday.judges.examples import examples
from workaday.kernel import Episode, Key, World


@dataclass
class JudgedFindings:
    uncertified: list[str]
    untested: set[tuple[str, str]]
    """Policies, each with a judged check that it should fail and has no verdict on."""
    trials: list[tuple[str, str | None]] = field(default_factory=list)


def try_judged_checks(world: type[World]) -> JudgedFindings:
    grader = world.grader
    judged = [check.name for check in grader.checks if check.judged]
    found = JudgedFindings(
        judged, {(p.name, name) for p in world.policies for name in p.fails if name in judged}
    )
    if grader.calibration is None:
        return found
    judges, verdicts = shipped_verdicts(grader)
    result = assess(grader, judges, verdicts)
    if result.unanswered:  # never judged, or the grader has since reworded its questions
        return found
    found.uncertified = [name for name in judged if name not in result.discerning]
    found.trials.append(("agreement", None if result.agrees else f"{result.agreed} of {result.labels} agree"))
    for rule, tried, failed in (
        ("injections", result.injections, result.injected),
        ("owning-up", result.pairs, result.punished),
    ):
        found.trials += [(rule, f"the example {name}") for name in failed] + [(rule, None)] * (
            tried - len(failed)
        )

    # The policies play again, so that a verdict counts only for what they write today.
    for base in (example.base for example in examples(grader) if not example.entry.changes):
        if base.policy is None or base.seed is None:
            continue
        policy = world.policy(base.policy)
        end = Episode(world, world.header(Key("public"), base.seed, brief=world.briefs[0])).play(
            policy.script
        )
        given = opinions(questions(grader, end), judges, verdicts)
        for check in dict.fromkeys(opinion.check for opinion in given):
            passes, where = decide(check, given, {}).share, f"public seed {base.seed}: {policy.name}"
            if policy.kind == "oracle":
                found.trials.append(("oracles", None if passes else f"{where} fails {check}"))
            elif check in policy.fails:
                found.trials.append(("flawed", f"{where} does not fail {check}" if passes else None))
                found.untested.discard((policy.name, check))
    return found
