"""Results and certificates as terminal tables."""

import statistics
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence

from rich import box
from rich.console import Group, RenderableType
from rich.table import Column, Table
from rich.text import Text

from workaday.reports import money, verdicts
from workaday.runs.certify.certificate import Certificate
from workaday.runs.rows import Row

SHOWN = 3  # of the most-failed checks, and of the causes of errors


def plain(text: str, style: str = "") -> Text:
    """Text that a terminal shows and never obeys."""
    return Text(
        "".join(c if c.isprintable() or c == "\n" else "\N{REPLACEMENT CHARACTER}" for c in text), style
    )


def _table(title: str, *columns: str, numbers: Sequence[str] = ()) -> Table:
    made = [Column(name, justify="right" if name in numbers else "left", overflow="fold") for name in columns]
    return Table(
        *made,
        title=plain(title, "bold"),
        title_justify="left",
        box=box.SIMPLE_HEAD,
        pad_edge=False,
        padding=0,
    )


def report(rows: Iterable[Row]) -> RenderableType:
    """One table for each world, revision, rubric, panel of judges, brief and voice: they are never pooled."""
    sections: dict[str, dict[str, list[Row]]] = defaultdict(lambda: defaultdict(list))
    for row in rows:
        revisions = f"revision {row.world_revision}, grader {row.grader_revision}"
        rubric = f"{row.rubric} rubric" + (f" ({', '.join(row.judges)})" if row.judges else "")
        voice = f", voice {row.voice}, classifier {'on' if row.classifier else 'off'}" if row.voice else ""
        sections[f"{row.world} ({revisions}), {rubric}, {row.brief} brief{voice}"][row.agent].append(row)
    if not sections:
        return Text("No episode has ended yet.")
    return Group(*(part for title, agents in sections.items() for part in _section(title, agents)))


def _section(title: str, agents: dict[str, list[Row]]) -> Iterator[RenderableType]:
    paid = any(row.cost for rows in agents.values() for row in rows)
    numbers = ("scored", "mean", "median", "solved", "steps", *["cost"] * paid)
    table = _table(title, "agent", *numbers, "most failed", numbers=numbers)
    notes = []
    for agent, rows in agents.items():
        rewards = [row.reward for row in rows if row.reward is not None]
        table.add_row(
            plain(agent),
            f"{len(rewards)}/{len(rows)}",
            f"{statistics.fmean(rewards):.2f}" if rewards else "-",
            f"{statistics.median(rewards):.2f}" if rewards else "-",
            str(sum(reward == 1 for reward in rewards)),
            f"{statistics.fmean(row.steps for row in rows):.0f}",
            *[money.total(cost for row in rows for cost in row.cost.values())] * paid,
            plain(_most_failed(rows)),
        )
        notes += [f"{agent}: {note}" for note in verdicts.notes(rows)]
        if flagged := sum(bool(row.flags) for row in rows):
            notes.append(f"{agent}: {flagged} flagged, which `report --episodes` explains")
        if restarted := sum(bool(row.usage and row.usage.restarts) for row in rows):
            notes.append(f"{agent}: {restarted} episode(s) were cut off, and finished by a new process")
        if (keys := len({row.key_fingerprint for row in rows})) > 1:
            notes.append(f"{agent}: pooled from {keys} keys, under which the same seed is another world")
        if repeats := len(rows) - len({(row.key_fingerprint, row.episode) for row in rows}):
            notes.append(f"{agent}: {repeats} episode(s) stand in more than one folder, and count each time")
        endings = Counter((row.outcome, row.cause) for row in rows if row.outcome != "finished")
        for outcome in dict.fromkeys(outcome for outcome, _ in endings):
            causes = [(cause, count) for (kind, cause), count in endings.most_common() if kind == outcome]
            named = "; ".join(cause for cause, _ in causes[:SHOWN] if cause)
            count = sum(count for _, count in causes)
            notes.append(f"{agent}: {count} ended as {outcome}" + (f" ({named})" if named else ""))
    yield table
    if notes:
        yield plain("\n".join(notes) + "\n", "dim")


def _most_failed(rows: Sequence[Row]) -> str:
    failed = Counter(c.name for row in rows for c in row.checks if c.credit is not None and c.credit < 1)
    names = [name for name, _ in failed.most_common(SHOWN if len(failed) <= SHOWN else SHOWN - 1)]
    return ", ".join(names) + (f", +{len(failed) - len(names)}" if len(failed) > len(names) else "")


def scorecard(row: Row) -> RenderableType:
    """One episode's checks, with their reasons."""
    reward = "none" if row.reward is None else f"{row.reward:.2f}"
    outcome = row.outcome + (f": {row.cause}" if row.cause else "")
    title = f"{row.agent} on {row.world} seed {row.seed}: reward {reward} ({row.rubric} rubric, {outcome})"
    table = _table(title, "check", "credit", "reason", numbers=("credit",))
    for check in row.checks:
        style = "dim" if check.credit is None else "green" if check.credit == 1 else "red"
        table.add_row(
            plain(check.name),
            Text("-" if check.credit is None else f"{check.credit:g}", style),
            plain(check.reason),
        )
    return Group(table, *(plain(f"Flagged: {flag}", "red") for flag in row.flags))


def certificate(found: Certificate) -> RenderableType:
    numbers = ("mean", "min", "max")
    policies = _table(
        f"{found.world}, {found.seeds} seeds, code rubric",
        "policy",
        "kind",
        *numbers,
        "must",
        numbers=numbers,
    )
    for score in found.scores:
        figures = (f"{figure:.3f}" for figure in (score.mean, score.lowest, score.highest))
        policies.add_row(score.policy, score.kind, *figures, plain(score.requirement))
    rules = _table("Rules", "rule", "trials", "result", numbers=("trials",))
    for rule in found.rules:
        verdict = Text("holds", "green") if rule.trials else Text("not tried", "dim")
        verdict = Text(f"{rule.failures} failed", "bold red") if rule.failures else verdict
        rules.add_row(rule.statement, str(rule.trials), verdict)
    notes = [plain(example, "red") for rule in found.rules for example in rule.examples]
    if found.uncertified:
        notes.append(plain(f"Uncertified, for want of stored verdicts: {', '.join(found.uncertified)}."))
    notes.append(Text("Certified.", "bold green") if found.holds else Text("Not certified.", "bold red"))
    return Group(policies, rules, *notes)
