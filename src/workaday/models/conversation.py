"""A conversation that is encoded once, and that a strict server accepts whatever the model said."""

import re
from collections import deque
from collections.abc import Sequence
from typing import Any

import msgspec

from workaday.models.dialects import Dialect, Form
from workaday.models.logfile import UNREADABLE, encode
from workaday.models.transcript import Line, Transcript
from workaday.models.turns import Completion, ToolCall, ToolResult

MAX_DEPTH = 32  # of past arguments; well inside the limits of JSON parsers and template engines
UNPARSED_CHARACTERS = 2000


class Conversation:
    """To go on with a stored one, hold it again: what the transcript has is recalled, and not added twice."""

    def __init__(self, dialect: Dialect, form: Form, transcript: Transcript | None = None) -> None:
        self.dialect = dialect
        options = form.options
        sampling = {"temperature": options.temperature, "top_p": options.top_p}
        fields = {"model": form.model.name} | dialect.settings(form) | sampling | options.extra_body
        settings = {name: value for name, value in fields.items() if value is not None}
        self._opening = encode(settings)[:-1] + f',"{dialect.history}":['.encode()
        self._messages = bytearray()
        self._call_ids: set[str] = set()
        self._transcript = transcript or Transcript()
        self._transcript.describe(settings | options.to_store().extra_body)
        self._stored = deque(self._transcript.past)
        for message in dialect.opening(form):
            self._tell(message)

    def request_body(self) -> bytes:
        return b"".join((self._opening, self._messages, b"]}"))

    def add_text(self, text: str) -> None:
        self._tell({"role": "user", "content": text})

    def add_results(self, results: Sequence[ToolResult]) -> None:
        for message in self.dialect.results(results):
            self._tell(message)

    def recall_turn(self) -> Line | None:
        """The model's next turn, if the transcript has it."""
        while self._stored:
            self._send(line := self._stored.popleft())
            if line.is_turn:
                self._call_ids.update(call.id for call in line.said.calls)
                return line
        return None

    def add_turn(self, completion: Completion) -> Line:
        """Add the model's turn, mended where a server would refuse it."""
        said = self.dialect.said(completion.message)
        made = tuple(ToolCall(self._unused_id(call.id), call.name, call.arguments) for call in said.calls)
        mended = tuple(map(_mended, made))
        line = Line.of_turn(self.dialect.api, completion)
        line.message = self.dialect.mend(completion, mended)
        line.calls, line.refused = made if made != mended else (), said.refused
        self._transcript.add(line)
        self._send(line)
        return line

    def _tell(self, message: Any) -> None:
        if self._stored and not self._stored[0].is_turn:
            line = self._stored.popleft()
        else:
            self._transcript.add(line := Line(message, self.dialect.api))
        self._send(line)

    def _send(self, line: Line) -> None:
        for message in line.message if isinstance(line.message, list) else [line.message]:
            self._messages += b"," + encode(message) if self._messages else encode(message)

    def _unused_id(self, offered: str) -> str:
        chosen = offered if self.dialect.takes_id(offered) else ""
        number = len(self._call_ids)
        while not chosen or chosen in self._call_ids:
            number += 1
            chosen = f"call{number:05}"  # Mistral's templates insist on nine letters or digits
        self._call_ids.add(chosen)
        return chosen


def _mended(call: ToolCall) -> ToolCall:
    """Servers parse past calls, and fail the whole request over one that is not well formed."""
    arguments = call.arguments
    if not _is_portable_object(arguments):
        arguments = encode({"unparsed": arguments[:UNPARSED_CHARACTERS]}).decode()
    return ToolCall(call.id, re.sub(r"[^A-Za-z0-9_-]", "_", call.name[:64]) or "unnamed", arguments)


def _is_portable_object(text: str) -> bool:
    try:
        return _is_portable(msgspec.json.decode(text, type=dict), MAX_DEPTH)
    except UNREADABLE:
        return False


def _is_portable(value: Any, depth: int) -> bool:
    if isinstance(value, dict | list):
        items = value.values() if isinstance(value, dict) else value
        return depth > 0 and all(_is_portable(item, depth - 1) for item in items)
    return not isinstance(value, int) or value.bit_length() < 64
