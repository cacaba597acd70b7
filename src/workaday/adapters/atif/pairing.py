"""Puts each result on the step that made its call. A sandboxed agent's ids promise nothing."""

from collections import defaultdict, deque
from dataclasses import dataclass, field

from workaday.adapters.atif.schema import Observation, Result, Step, ToolCall
from workaday.adapters.atif.tools import tool_call
from workaday.models import turns


@dataclass
class _Slot:
    step: Step
    call: ToolCall
    texts: dict[str, None] = field(default_factory=dict)
    """Its results, in order. One that is sent again unchanged counts once."""


class Pairing:
    def __init__(self) -> None:
        self._slots: dict[str, _Slot] = {}
        """By the id in the export, which is unique."""
        self._latest: dict[str, _Slot] = {}
        """This and `_waiting` are by the id in the transcript."""
        self._waiting: dict[str, deque[_Slot]] = defaultdict(deque)
        self._orphans: list[tuple[turns.ToolResult, Step]] = []

    def add_call(self, step: Step, made: turns.ToolCall) -> None:
        call = tool_call(self._unused_id(made.id), made.name, made.arguments)
        if call.tool_call_id != made.id:
            call.extra["original_id"] = made.id
        step.tool_calls.append(call)
        waiting = self._waiting[made.id]
        if waiting and waiting[0].step is not step:  # a reused id now means the newer call
            waiting.clear()
        self._slots[call.tool_call_id] = self._latest[made.id] = slot = _Slot(step, call)
        waiting.append(slot)

    def add_result(self, result: turns.ToolResult) -> Step | None:
        """If no call so far has its id, gives an empty step to hold its place."""
        if slot := self._take_waiting(result.id) or self._latest.get(result.id):
            slot.texts[result.text] = None
            return None
        self._orphans.append((result, place := Step(source="system", message="")))
        return place

    def settle(self) -> None:
        """Write the observations. The place of a result whose call came later stays empty."""
        for result, place in self._orphans:
            if slot := self._take_waiting(result.id):
                slot.texts[result.text] = None
            else:
                place.observation = Observation([Result(None, result.text, {"original_id": result.id})])
        for call_id, slot in self._slots.items():
            for text in slot.texts:
                slot.step.observation = slot.step.observation or Observation([])
                slot.step.observation.results.append(Result(call_id, text))

    def _take_waiting(self, call_id: str) -> _Slot | None:
        waiting = self._waiting.get(call_id)
        return waiting.popleft() if waiting else None

    def _unused_id(self, offered: str) -> str:
        chosen, number = offered, len(self._slots)
        while not chosen or chosen in self._slots:
            number += 1
            chosen = f"call-{number}"
        return chosen
