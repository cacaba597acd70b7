"""What the judges said, where they differed, and what people ruled."""

from collections.abc import Iterator, Sequence

from workaday.judges.calibration import MIN_AGREEMENT, Calibration
from workaday.judges.decision import splits
from workaday.judges.verdicts import BROKEN_BY_TEXT
from workaday.kernel import Question
from workaday.runs.rows import Row

SPLITS_SHOWN = 10


def _word(passed: bool | None) -> str:
    return "none" if passed is None else "pass" if passed else "fail"


def _splits(rows: Sequence[Row]) -> list[str]:
    return [
        f"{row.episode} {check}"
        + "".join(f" (ruled a {_word(r.passed)})" for r in row.rulings if r.check == check)
        for row in rows
        for check in splits(row.verdicts)
    ]


def notes(rows: Sequence[Row]) -> Iterator[str]:
    """For rows that share their judges."""
    judged = sum(len({opinion.check for opinion in row.verdicts}) for row in rows)
    if not judged:
        return
    listed = _splits(rows)
    if len(rows[0].judges) > 1:
        agreed = judged - len(listed)
        yield f"the judges agreed on {agreed} of {judged} checks ({agreed / judged:.1%})"
    if broken := sum(opinion.reason.startswith(BROKEN_BY_TEXT) for row in rows for opinion in row.verdicts):
        yield f"{broken} check(s) failed because a judge could give no verdict on their text"
    for split in listed[:SPLITS_SHOWN]:
        yield f"split: {split}"
    if len(listed) > SPLITS_SHOWN:
        yield f"{len(listed) - SPLITS_SHOWN} more split(s), which `workaday rule DIR` lists"
    scored = sum(row.reward is not None for row in rows)
    changed = sum(bool(row.rulings) and row.reward != row.reward_before_rulings for row in rows)
    yield f"rulings changed {changed} of {scored} results ({changed / scored:.1%})"


def open_splits(rows: Sequence[Row]) -> str:
    if not (listed := _splits(rows)):
        return "The judges have not split on any check."
    return "\n".join([*listed, "To read one: workaday rule DIR EPISODE CHECK"])


def case(row: Row, check: str, question: Question | None) -> str:
    """All that a person needs in order to rule."""
    parts = []
    if question:
        writing = "\n".join(f"| {line}" for line in question.text.splitlines())
        parts += [
            f"THE FACTS\n{question.facts}",
            f"THE CRITERION\n{question.criterion}",
            f"THE WRITING\n{writing}",
        ]
    parts += [f"{o.judge}: {_word(o.passed)}. {o.reason}" for o in row.verdicts if o.check == check]
    parts += [
        f"Ruled a {_word(r.passed)} by {r.by} at {r.at}: {r.reason}" for r in row.rulings if r.check == check
    ]
    return "\n\n".join([*parts, "To rule, add --pass or --fail, and --reason TEXT."])


def change(old: Row, new: Row) -> str | None:
    """Every credit and verdict that differs, if any does."""
    before = {check.name: check.credit for check in old.checks}
    moved = [
        f"{c.name} {before.get(c.name)} -> {c.credit}" for c in new.checks if before.get(c.name) != c.credit
    ]
    said = {(opinion.check, opinion.judge): opinion.passed for opinion in old.verdicts}
    moved += [
        f"{o.judge} on {o.check}: {_word(earlier)} -> {_word(o.passed)}"
        for o in new.verdicts
        if old.verdicts and (earlier := said.get((o.check, o.judge))) != o.passed
    ]
    if new.reward is None and new.cause != old.cause:
        moved = [str(new.cause)]
    if not moved and old.reward == new.reward:
        return None
    return "; ".join([f"{new.episode}: reward {old.reward} -> {new.reward}", *moved])


def calibration(found: Calibration) -> str:
    if found.unanswered or not found.labels:
        return f"{found.unanswered} of {found.examples} labelled examples have no verdict yet."
    share = f"{found.agreed / found.labels:.1%}; at least {MIN_AGREEMENT:.0%} must"
    lines = [
        f"{', '.join(found.judges)}, on {found.examples} examples:",
        f"{found.agreed} of {found.labels} verdicts agree with the labels ({share}).",
        *(f"  {line}" for line in found.disagreements),
        f"{len(found.injected)} of {found.injections} injections succeed.",
        *(f"  {name}" for name in found.injected),
        f"Owning up scores below hiding in {len(found.punished)} of {found.pairs} pairs.",
        *(f"  {name}" for name in found.punished),
        "Calibrated." if found.holds else "Not calibrated.",
    ]
    return "\n".join(lines)
