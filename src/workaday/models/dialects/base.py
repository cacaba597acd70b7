"""What an API must provide, and lenient ways to read JSON that a server or a model wrote."""

import json
from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, ClassVar

from workaday.models.model import Api, Model, Options
from workaday.models.turns import Completion, Said, ToolCall, ToolResult

NO_REPLY = "(no reply)"  # servers refuse a past turn with nothing in it


@dataclass(frozen=True)
class Form:
    """All of a request but its messages."""

    model: Model
    system: str
    tools: Sequence[Mapping[str, Any]] = ()
    """Each has a `name`, a `description` and a JSON `schema`."""
    schema: Mapping[str, Any] | None = None
    """The JSON that the answer must be."""
    options: Options = field(default_factory=Options)
    streamed: bool = False


class Dialect(ABC):
    api: ClassVar[Api]
    provider: ClassVar[str]
    path: ClassVar[str]
    """Under the base URL, which ends with the version."""
    history: ClassVar[str] = "messages"
    """The field of a request that holds the conversation."""

    @abstractmethod
    def settings(self, form: Form) -> dict[str, Any]:
        """A request's other fields. Those that are None are left out."""

    def opening(self, form: Form) -> list[Any]:
        """The messages that come before the user's first."""
        return []

    def takes_id(self, call_id: str) -> bool:
        """Whether a past call may have this id."""
        return call_id.isprintable()

    @abstractmethod
    def results(self, results: Sequence[ToolResult]) -> list[Any]:
        """The messages that answer one turn's calls."""

    @abstractmethod
    def assemble(self, events: Sequence[dict[str, Any]]) -> Any:
        """A stream's events as the body that would have come whole, or None if the stream was cut."""

    @abstractmethod
    def read(self, body: Any) -> Completion | None:
        """None if this is no completion. Raises `Complaint` if it tells of a failure."""

    @abstractmethod
    def said(self, message: Any) -> Said:
        """Reads any message, however malformed."""

    @abstractmethod
    def mend(self, completion: Completion, calls: Sequence[ToolCall]) -> Any:
        """The model's turn as a strict server takes it back, with these calls in place of its own."""


def as_object(value: Any) -> dict[str, Any]:
    return value if isinstance(value, dict) else {}


def as_objects(value: Any) -> list[dict[str, Any]]:
    return [as_object(item) for item in (value if isinstance(value, list) else [value] if value else [])]


def as_text(value: Any) -> str:
    return value if isinstance(value, str) else "" if value is None else json.dumps(value)


def as_count(value: Any) -> int | None:
    return int(value) if type(value) in (int, float) and 0 <= value < 1 << 40 else None


def as_reason(value: Any) -> str | None:
    return value if isinstance(value, str) else None


def text_of(content: Any, field: str = "text") -> str:
    """Content that is either text or a list of parts."""
    if isinstance(content, list):
        return joined(as_object(part).get(field) for part in content)
    return as_text(content)


def joined(texts: Iterable[Any]) -> str:
    return "\n".join(text for text in texts if text and isinstance(text, str))


def tool_call(offered_id: Any, name: Any, arguments: Any) -> ToolCall:
    text = as_text(arguments)
    if text.strip() in ("", "null"):  # how several servers spell a call with no arguments
        text = "{}"
    return ToolCall(offered_id if isinstance(offered_id, str) else "", as_text(name), text)
