"""One stored episode as a trajectory. Fields are copied by name, so nothing private comes along."""

from collections.abc import Sequence
from contextlib import suppress
from functools import cache
from math import fsum
from pathlib import Path
from typing import Any

import msgspec

from workaday.adapters.atif.conversation import conversation_steps
from workaday.adapters.atif.schema import VERSION, Agent, FinalMetrics, Metrics, Step, Trajectory
from workaday.adapters.atif.tools import definitions
from workaday.adapters.atif.world_calls import journal_steps
from workaday.kernel import Record, WorkadayError, load_world
from workaday.models.dialects.base import text_of
from workaday.models.logfile import UNREADABLE
from workaday.models.transcript import Transcript
from workaday.runs.folder import RunFolder
from workaday.runs.rows import Row

UNKNOWN_VERSION = "unknown"  # ATIF insists on an agent's version, and a run folder records none
OPEN = "The episode has not ended, so it has no outcome or reward."
UNLISTED = "The episode has ended, but results.jsonl has no row for it. `workaday regrade` adds one."


def trajectory(folder: RunFolder, name: str, row: Row | None) -> Trajectory:
    record = folder.record(name)
    header, row = record.header, _current(row, record)
    lines = Transcript(folder.transcript_path(name)).past
    settings = _request_settings(folder.transcript_path(name))
    extra = _identity(record) | _result(record, row)
    tools = definitions(settings.get("tools"))

    steps = conversation_steps(lines)
    if system_prompt := text_of(settings.get("system") or settings.get("instructions")):
        steps.insert(0, Step(source="system", message=system_prompt))
    if any(line.is_turn for line in lines):
        # Not among the steps: nothing records which of a shell's commands made which call.
        extra["world_calls"] = _numbered(journal_steps(record.steps))
    else:
        if not any(step.source == "user" for step in steps):
            steps.append(Step(source="user", message=header.brief_text))
        steps += journal_steps(record.steps)
        tools = _world_tools(header.world, header.revision) or tools

    model = settings.get("model")
    return Trajectory(
        schema_version=VERSION,
        session_id=name,
        notes=None if row else UNLISTED if record.end else OPEN,
        agent=Agent(header.agent, UNKNOWN_VERSION, model if isinstance(model, str) else None, tools),
        steps=_numbered(steps),
        final_metrics=_totals(steps),
        extra=extra,
    )


def _current(row: Row | None, record: Record) -> Row | None:
    if row is None or (record.end and row.steps == len(record.steps)):
        return row
    if row.outcome == "error":  # of an earlier try
        return None
    raise WorkadayError("its journal does not match its row in results.jsonl, and may have lost lines.")


def _request_settings(transcript: Path) -> dict[str, Any]:
    """A transcript's first line, which `Transcript` has already checked unless it is torn."""
    with suppress(FileNotFoundError, *UNREADABLE), transcript.open("rb") as file:
        return msgspec.json.decode(file.readline(), type=dict)
    return {}


@cache
def _world_tools(name: str, revision: int) -> list[dict[str, Any]]:
    """A journal does not list them, and another revision's may differ."""
    with suppress(WorkadayError, ImportError):
        if (world := load_world(name)).revision == revision:
            return definitions([tool.declaration for tool in world.tools.values()])
    return []


def _identity(record: Record) -> dict[str, Any]:
    header = record.header
    return {
        "world": header.world,
        "world_revision": header.revision,
        "key_fingerprint": header.key_fingerprint,
        "seed": header.seed,
        "twin": header.twin,
        "attempt": header.attempt,
        "brief": header.brief,
    }


def _result(record: Record, row: Row | None) -> dict[str, Any]:
    ending = row or record.end  # the row first: a grader or a judge can fail after the journal has ended
    return {
        "outcome": ending.outcome if ending else None,
        "cause": ending.cause if ending else None,
        "rubric": row.rubric if row else None,
        "reward": row.reward if row else None,
        "checks": row.checks if row else [],
        "judges": row.judges if row else [],
        **({"voice": row.voice, "classifier": row.classifier} if row and row.voice else {}),
        "grader_revision": row.grader_revision if row else None,
    }


def _numbered(steps: list[Step]) -> list[Step]:
    for number, step in enumerate(steps, 1):
        step.step_id = number
    return steps


def _totals(steps: Sequence[Step]) -> FinalMetrics:
    turns = [step.metrics or Metrics() for step in steps if step.llm_call_count]
    totals = FinalMetrics(len(steps))
    if counts := _if_all_known([turn.prompt_tokens for turn in turns]):
        totals.total_prompt_tokens = int(sum(counts))
        totals.total_cached_tokens = sum(turn.cached_tokens or 0 for turn in turns) or None
    if counts := _if_all_known([turn.completion_tokens for turn in turns]):
        totals.total_completion_tokens = int(sum(counts))
    if costs := _if_all_known([turn.cost_usd for turn in turns]):
        totals.total_cost_usd = round(fsum(costs), 10)
    return totals


def _if_all_known(figures: Sequence[float | None]) -> list[float]:
    """A sum over some of the turns would pass for the whole."""
    known = [figure for figure in figures if figure is not None]
    return known if len(known) == len(figures) else []
