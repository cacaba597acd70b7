"""A row of `results.jsonl`: one episode's result."""

import msgspec

from workaday.agents.base import Usage
from workaday.kernel import End, Header, Outcome, Result, Rubric, WorkadayError, load_world


class Row(msgspec.Struct, kw_only=True):
    world: str
    seed: int
    twin: bool
    attempt: int
    brief: str
    agent: str
    outcome: Outcome
    cause: str | None
    rubric: Rubric
    reward: float | None
    steps: int
    checks: list[Result]
    world_time: int
    world_revision: int
    grader_revision: int
    key_fingerprint: str
    episode: str
    """The name of its journal and transcript."""
    seconds: float | None = None
    usage: Usage | None = None


def graded_row(name: str, header: Header, steps: int, end: End) -> Row:
    grader = load_world(header.world).grader
    try:
        grade = grader.grade(end)
    except WorkadayError as error:
        raise WorkadayError(f"{name}: {error}") from None
    except Exception as error:  # a broken grader must not pass for a low score
        end = End("error", end.time, f"the grader raised {error!r}")
        grade = grader.grade(end)
    return Row(
        world=header.world,
        seed=header.seed,
        twin=header.twin,
        attempt=header.attempt,
        brief=header.brief,
        agent=header.agent,
        outcome=end.outcome,
        cause=end.cause,
        rubric=grade.rubric,
        reward=grade.reward,
        steps=steps,
        checks=grade.checks,
        world_time=end.time,
        world_revision=header.revision,
        grader_revision=grader.revision,
        key_fingerprint=header.key_fingerprint,
        episode=name,
    )
