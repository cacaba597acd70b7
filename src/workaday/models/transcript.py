"""A model's conversation on disk: enough to go on with it, to add up its usage and to export it."""

from pathlib import Path
from typing import Any

import msgspec
from msgspec import UNSET, UnsetType

from workaday.models.dialects import DIALECTS
from workaday.models.logfile import LogFile, read_lines
from workaday.models.model import Api
from workaday.models.turns import Completion, Said, ToolCall

FORMAT = 1

# Every API's names for a turn that the model did not end as it wished.
CUT_SHORT = {
    "length": "output_length",
    "max_tokens": "output_length",
    "max_output_tokens": "output_length",
    "model_context_window_exceeded": "context_window",
    "content_filter": "content_filter",
    "refusal": "refusal",
}


class Line(msgspec.Struct, omit_defaults=True):
    message: Any
    """As it is sent to the server."""
    api: Api = "chat"
    restart: bool = False
    """A command was started again, with this message and without its earlier conversation."""
    finish_reason: str | UnsetType | None = UNSET
    """This field and those after it are on the model's lines only."""
    input_tokens: int | UnsetType | None = UNSET
    output_tokens: int | UnsetType | None = UNSET
    cached_tokens: int = 0
    cost: float | None = None
    seconds: float = 0
    """What this turn counts against the episode's time."""
    calls: tuple[ToolCall, ...] = ()
    """The calls as the model made them, if the message holds them mended."""
    refused: bool = False

    @classmethod
    def of_turn(cls, api: Api, completion: Completion) -> "Line":
        tokens = completion.tokens
        return cls(
            completion.message,
            api,
            finish_reason=completion.finish_reason,
            input_tokens=tokens.input if tokens else None,
            output_tokens=tokens.output if tokens else None,
            cached_tokens=tokens.cached if tokens else 0,
            cost=completion.cost,
            seconds=round(completion.seconds, 3),
        )

    @property
    def is_turn(self) -> bool:
        return self.finish_reason is not UNSET

    @property
    def said(self) -> Said:
        said = DIALECTS[self.api].said(self.message)
        return msgspec.structs.replace(said, calls=self.calls) if self.calls else said

    @property
    def cut_short(self) -> str | None:
        """`output_length`, `context_window`, `content_filter`, `refusal` or None."""
        return CUT_SHORT.get(self.finish_reason or "") or ("refusal" if self.refused else None)


class Usage(msgspec.Struct):
    """What an episode's turns add up to. Tries that failed are no part of it."""

    turns: int = 0
    input_tokens: int | None = None
    """None if the server did not say."""
    output_tokens: int | None = None
    cached_tokens: int = 0
    cost: float | None = None
    seconds: float = 0
    restarts: int = 0

    def add(self, line: Line) -> None:
        self.turns += line.is_turn
        self.restarts += line.restart
        self.cached_tokens += line.cached_tokens
        self.seconds = round(self.seconds + line.seconds, 3)
        if isinstance(line.input_tokens, int):
            self.input_tokens = (self.input_tokens or 0) + line.input_tokens
        if isinstance(line.output_tokens, int):
            self.output_tokens = (self.output_tokens or 0) + line.output_tokens
        if line.cost is not None:
            self.cost = round((self.cost or 0) + line.cost, 10)


_LINES = msgspec.json.Decoder(Line)


class Transcript:
    """Opens what is at `path`, and adds to it. With no path, nothing is stored."""

    def __init__(self, path: Path | None = None) -> None:
        self._file = LogFile(path, {"format": FORMAT}) if path else None
        self.past = read_lines(path, _LINES, "a message", FORMAT) if path else []
        """The lines that were there when it was opened."""
        self.usage = Usage()
        for line in self.past:
            self.usage.add(line)

    def describe(self, settings: dict[str, Any]) -> None:
        """Give a new transcript's first line the `model`, and whatever else every request shares."""
        if self._file:
            self._file.opening = {"format": FORMAT} | settings

    def add(self, line: Line) -> None:
        if self._file:
            self._file.append(line)
        self.usage.add(line)

    def close(self) -> None:
        if self._file:
            self._file.close()
