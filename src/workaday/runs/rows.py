"""A row of `results.jsonl`: one episode's result."""

from collections.abc import Sequence
from dataclasses import dataclass

import msgspec
from msgspec import UNSET, UnsetType
from msgspec.structs import replace

from workaday.judges.decision import Opinion, judged_grade, opinions, questions
from workaday.judges.verdicts import Ruling, Verdicts
from workaday.kernel import End, Grade, Grader, Header, Outcome, Result, Rubric, WorkadayError, load_world
from workaday.models.ledger import Role
from workaday.models.transcript import Usage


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
    flags: list[str] = []
    world_time: int
    world_revision: int
    grader_revision: int
    key_fingerprint: str
    episode: str
    """The name of its journal and transcript."""
    seconds: float | None = None
    usage: Usage | None = None
    cost: dict[Role, float | None] = {}
    """US dollars from the ledger. None is unknown."""
    judges: list[str] = []
    verdicts: list[Opinion] = []
    rulings: list[Ruling] = []
    reward_before_rulings: float | None = None
    voice: str | UnsetType | None = UNSET
    """This field and the next are left out for a world with no informants."""
    classifier: bool | UnsetType = UNSET


@dataclass(frozen=True)
class Hearing:
    """All that the judged rubric needs, beside the evidence."""

    judges: Sequence[str]
    verdicts: Verdicts
    problem: str | None = None
    """Why a verdict is missing, if that is known."""
    earlier: Sequence[Opinion] = ()
    """Verdicts on this episode that stand in where the grader has since reworded its question."""


def graded_row(name: str, header: Header, steps: int, end: End, hearing: Hearing | None = None) -> Row:
    grader = load_world(header.world).grader
    row = Row(
        world=header.world,
        seed=header.seed,
        twin=header.twin,
        attempt=header.attempt,
        brief=header.brief,
        agent=header.agent,
        outcome=end.outcome,
        cause=end.cause,
        rubric="judged" if hearing else "code",
        reward=None,
        steps=steps,
        checks=[],
        world_time=end.time,
        world_revision=header.revision,
        grader_revision=grader.revision,
        key_fingerprint=header.key_fingerprint,
        episode=name,
        judges=list(hearing.judges) if hearing else [],
    )
    try:
        return _judged(row, grader, end, hearing) if hearing else _with_grade(row, grader.grade(end))
    except WorkadayError as error:
        raise WorkadayError(f"{name}: {error}") from None
    except Exception as error:  # a broken grader must not pass for a low score
        return _unscored(row, grader, f"the grader raised {error!r}")


def _judged(row: Row, grader: Grader[object], end: End, hearing: Hearing) -> Row:
    asked = questions(grader, end)
    known = {
        (o.check, o.judge): o for o in (*hearing.earlier, *opinions(asked, hearing.judges, hearing.verdicts))
    }
    wanted = [(check, judge) for check in asked for judge in hearing.judges]
    if missing := [judge for check, judge in wanted if (check, judge) not in known]:
        return _unscored(row, grader, hearing.problem or f"no verdict yet from {missing[0]}")
    given = [known[pair] for pair in wanted]
    rulings = {c: ruling for c, ruling in hearing.verdicts.rulings.get(row.episode, {}).items() if c in asked}
    unruled = judged_grade(grader, end, given, {})
    if not rulings:
        return replace(_with_grade(row, unruled), verdicts=given)
    row = _with_grade(row, judged_grade(grader, end, given, rulings))
    return replace(row, verdicts=given, rulings=list(rulings.values()), reward_before_rulings=unruled.reward)


def _with_grade(row: Row, grade: Grade) -> Row:
    return replace(row, reward=grade.reward, checks=grade.checks, flags=grade.flags)


def _unscored(row: Row, grader: Grader[object], cause: str) -> Row:
    return replace(_with_grade(row, grader.grade(End("error", row.world_time))), outcome="error", cause=cause)
