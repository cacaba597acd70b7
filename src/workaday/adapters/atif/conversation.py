"""A transcript's messages as ATIF steps."""

from collections.abc import Iterator, Sequence

from workaday.adapters.atif.pairing import Pairing
from workaday.adapters.atif.schema import Metrics, Step
from workaday.models.dialects.base import NO_REPLY, as_text
from workaday.models.transcript import Line
from workaday.models.turns import Said

# Harbor's own agents mark so the point from which a model no longer sees the earlier steps.
RESTART = {"context_management": {"type": "restart", "boundary": "replace"}}
EMPTY = Step(source="system", message="")


def conversation_steps(lines: Sequence[Line]) -> list[Step]:
    pairing = Pairing()
    steps = [step for line in lines for step in _steps(line, pairing)]
    pairing.settle()
    return [step for step in steps if step != EMPTY]


def _steps(line: Line, pairing: Pairing) -> Iterator[Step]:
    if line.restart:
        yield Step(source="system", message="", extra=RESTART)
    said = _said(line)
    yield from filter(None, map(pairing.add_result, said.results))
    if line.is_turn or said.calls or said.reasoning or (said.role == "assistant" and said.text):
        step = _agent_step(line, said)
        for call in said.calls:
            pairing.add_call(step, call)
        yield step
    elif said.text:
        yield Step(source="system" if said.role in ("system", "developer") else "user", message=said.text)
    elif not said.results:
        yield Step(source="user" if said.role == "user" else "system", message="", extra=_unread(line))


def _said(line: Line) -> Said:
    try:
        return line.said
    except RecursionError:
        return Said(role="")


def _agent_step(line: Line, said: Said) -> Step:
    step = Step(source="agent", message=said.text, reasoning_content=said.reasoning or None)
    if not line.is_turn:  # the agent's program put these words in the model's mouth
        step.is_copied_context = True
        return step
    if said.text == NO_REPLY:  # Workaday's filler, and not the model's words
        step.message = ""
    step.llm_call_count = 1
    step.metrics = _metrics(line)
    known = {"finish_reason": line.finish_reason, "cut_short": line.cut_short, "seconds": line.seconds}
    step.extra = {name: value for name, value in known.items() if value}
    if not (said.text or said.reasoning or said.calls):
        step.extra |= _unread(line)
    return step


def _metrics(line: Line) -> Metrics | None:
    metrics = Metrics(
        prompt_tokens=line.input_tokens if isinstance(line.input_tokens, int) else None,
        completion_tokens=line.output_tokens if isinstance(line.output_tokens, int) else None,
        cached_tokens=line.cached_tokens or None,  # a transcript has 0 also where the server did not say
        cost_usd=line.cost,
    )
    return None if metrics == Metrics() else metrics


def _unread(line: Line) -> dict[str, str]:
    try:
        return {"unread": as_text(line.message)}
    except RecursionError:
        return {"unread": "(nested too deeply)"}
