"""A conversation that is encoded once, and that a strict server accepts whatever the model said."""

import json
import re
from collections.abc import Mapping, Sequence
from typing import Any, BinaryIO

import msgspec

TRANSCRIPT_FORMAT = 1

# Where providers put reasoning that they want back. Strict servers refuse other extra fields.
REASONING_FIELDS = ("reasoning_content", "reasoning", "reasoning_details", "thinking_blocks", "extra_content")
MAX_DEPTH = 32  # of past arguments; well inside the limits of JSON parsers and template engines
UNPARSED_CHARACTERS = 2000


class Completion(msgspec.Struct, frozen=True):
    message: dict[str, Any]
    """As the server sent it, so any field may hold anything."""
    finish_reason: str | None = None
    input_tokens: int | None = None
    output_tokens: int | None = None


class ToolCall(msgspec.Struct, frozen=True):
    """A call as the model made it, mistakes included."""

    id: str
    name: str
    arguments: bytes


class Conversation:
    """Each message also goes to `transcript`, as a JSON line."""

    def __init__(self, model: str, tools: Sequence[Mapping[str, Any]], transcript: BinaryIO) -> None:
        """Each tool has a `name`, a `description` and a JSON `schema`."""
        functions = [
            {"name": tool["name"], "description": tool["description"], "parameters": tool["schema"]}
            for tool in tools
        ]
        settings = {"model": model, "tools": [{"type": "function", "function": f} for f in functions]}
        self._opening = _encode(settings)[:-1] + b',"messages":['
        self._messages = bytearray()
        self._call_ids: set[str] = set()
        self._transcript = transcript
        self._write({"format": TRANSCRIPT_FORMAT, **settings})

    def request_body(self) -> bytes:
        return b"".join((self._opening, self._messages, b"]}"))

    def add_text(self, role: str, text: str) -> None:
        self._add({"role": role, "content": text})

    def add_result(self, call: ToolCall, text: str) -> None:
        self._add({"role": "tool", "tool_call_id": call.id, "content": text})

    def add_completion(self, completion: Completion) -> list[ToolCall]:
        """Add the model's turn, mended where a server would refuse it. Gives its calls as they were made."""
        received = completion.message
        entries = received.get("tool_calls") or []
        entries = [_object(entry) for entry in (entries if isinstance(entries, list) else [entries])]
        calls = [self._read_call(entry) for entry in entries]
        message = {"role": "assistant", "content": _content(received, bool(calls)), **_reasoning(received)}
        if calls:
            message["tool_calls"] = [
                _mended(call) | _reasoning(entry) for call, entry in zip(calls, entries, strict=True)
            ]
        self._add(
            message,
            finish_reason=completion.finish_reason,
            input_tokens=completion.input_tokens,
            output_tokens=completion.output_tokens,
        )
        return calls

    def _read_call(self, entry: dict[str, Any]) -> ToolCall:
        function = _object(entry.get("function"))
        arguments = _text(function.get("arguments"))
        if arguments.strip() in ("", "null"):  # how several servers spell a call with no arguments
            arguments = "{}"
        return ToolCall(
            self._unused_id(entry.get("id")),
            _text(function.get("name")),
            arguments.encode(errors="surrogatepass"),
        )

    def _unused_id(self, offered: Any) -> str:
        chosen = offered if isinstance(offered, str) and offered.isprintable() else ""
        number = len(self._call_ids)
        while not chosen or chosen in self._call_ids:
            number += 1
            chosen = f"call{number:05}"  # Mistral's templates insist on nine letters or digits
        self._call_ids.add(chosen)
        return chosen

    def _add(self, message: dict[str, Any], **notes: Any) -> None:
        encoded = _encode(message)
        self._messages += b"," + encoded if self._messages else encoded
        self._write({"message": message, **notes})

    def _write(self, line: dict[str, Any]) -> None:
        self._transcript.write(_encode(line) + b"\n")
        self._transcript.flush()


def _encode(value: Any) -> bytes:
    try:
        return msgspec.json.encode(value)
    except UnicodeEncodeError:  # a lone surrogate
        return json.dumps(value, ensure_ascii=False).encode(errors="replace")


def _object(value: Any) -> dict[str, Any]:
    return value if isinstance(value, dict) else {}


def _text(value: Any) -> str:
    return value if isinstance(value, str) else "" if value is None else json.dumps(value)


def _reasoning(received: dict[str, Any]) -> dict[str, Any]:
    return {name: received[name] for name in REASONING_FIELDS if received.get(name) is not None}


def _content(received: dict[str, Any], has_calls: bool) -> Any:
    content = received.get("content") or received.get("refusal") or None
    if isinstance(content, list) and all("type" in _object(part) for part in content):
        return content
    text = _text(content)
    if text.strip():
        return text
    return "" if has_calls else "(no reply)"  # some servers refuse a turn with nothing in it


def _mended(call: ToolCall) -> dict[str, Any]:
    """Servers parse past calls, and fail the whole request over one that is not well formed."""
    arguments = call.arguments.decode(errors="replace")
    if not _is_portable_object(call.arguments):
        arguments = _encode({"unparsed": arguments[:UNPARSED_CHARACTERS]}).decode()
    name = re.sub(r"[^A-Za-z0-9_-]", "_", call.name[:64]) or "unnamed"
    return {"id": call.id, "type": "function", "function": {"name": name, "arguments": arguments}}


def _is_portable_object(text: bytes) -> bool:
    try:
        return _is_portable(msgspec.json.decode(text, type=dict), MAX_DEPTH)
    except (msgspec.DecodeError, UnicodeError, RecursionError):
        return False


def _is_portable(value: Any, depth: int) -> bool:
    if isinstance(value, dict | list):
        items = value.values() if isinstance(value, dict) else value
        return depth > 0 and all(_is_portable(item, depth - 1) for item in items)
    return not isinstance(value, int) or value.bit_length() < 64
