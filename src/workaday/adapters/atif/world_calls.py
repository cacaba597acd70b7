"""A journal's calls in ATIF's terms. Outside answers stay behind: the agent saw only the reply."""

from collections.abc import Sequence

from workaday import kernel
from workaday.adapters.atif.schema import Observation, Result, Step
from workaday.adapters.atif.tools import is_shallow, tool_call
from workaday.models.dialects.base import as_text


def journal_steps(steps: Sequence[kernel.Step]) -> list[Step]:
    return [_step(f"world-{number}", step) for number, step in enumerate(steps, 1)]


def _step(call_id: str, step: kernel.Step) -> Step:
    details: dict[str, object] = {"ok": step.ok, "world_time": step.time}
    if step.malformed:
        details["malformed"] = True
    if step.data is not None:
        details["data"] = step.data if is_shallow(step.data) else as_text(step.data)
    return Step(
        source="agent",
        message="",
        tool_calls=[tool_call(call_id, step.tool, as_text(step.args))],
        observation=Observation([Result(call_id, step.text, details)]),
    )
