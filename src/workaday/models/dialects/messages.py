"""Anthropic's Messages."""

import json
import re
from collections import defaultdict
from collections.abc import Sequence
from typing import Any

from workaday.models.dialects.base import (
    NO_REPLY,
    Dialect,
    Form,
    as_count,
    as_object,
    as_objects,
    as_reason,
    as_text,
    text_of,
    tool_call,
)
from workaday.models.turns import Completion, Said, Tokens, ToolCall, ToolResult

MAX_TOKENS = 32_000  # the API insists on a limit, and every model since Claude 4 allows this one
CACHED = {"type": "ephemeral"}
DELTA_FIELDS = {"text": "text", "thinking": "thinking", "signature": "signature", "partial_json": "input"}


class Messages(Dialect):
    api = "messages"
    provider = "anthropic"
    path = "/messages"

    def settings(self, form: Form) -> dict[str, Any]:
        options = form.options
        tools = [
            {"name": tool["name"], "description": tool["description"], "input_schema": tool["schema"]}
            for tool in form.tools
        ]
        output: dict[str, Any] = {"effort": options.effort} if options.effort else {}
        if form.schema:
            output["format"] = {"type": "json_schema", "schema": form.schema}
        return {
            # The first mark caches what all episodes share. The second follows the conversation's end.
            "system": [{"type": "text", "text": form.system, "cache_control": CACHED}],
            "cache_control": CACHED if tools else None,
            "tools": tools or None,
            "max_tokens": options.max_output_tokens or MAX_TOKENS,
            "thinking": options.effort and {"type": "adaptive"},
            "output_config": output or None,
            "stream": form.streamed or None,
        }

    def takes_id(self, call_id: str) -> bool:
        return bool(re.fullmatch(r"[A-Za-z0-9_-]+", call_id))

    def results(self, results: Sequence[ToolResult]) -> list[Any]:
        blocks = [{"type": "tool_result", "tool_use_id": r.id, "content": r.text} for r in results]
        return [{"role": "user", "content": blocks}] if blocks else []

    def assemble(self, events: Sequence[dict[str, Any]]) -> Any:
        whole: dict[str, Any] = {}
        blocks: dict[str, dict[str, Any]] = {}
        pieces: dict[tuple[str, str], list[str]] = defaultdict(list)
        for event in events:
            index, delta = str(event.get("index")), as_object(event.get("delta"))
            match event.get("type"):
                case "error":
                    return {"error": event.get("error") or event}
                case "message_start":
                    whole = as_object(event.get("message"))
                case "content_block_start":
                    blocks[index] = as_object(event.get("content_block"))
                case "content_block_delta" if index in blocks:
                    for name in delta.keys() & DELTA_FIELDS:
                        pieces[index, DELTA_FIELDS[name]].append(as_text(delta[name]))
                case "message_delta":
                    counts = {k: v for k, v in as_object(event.get("usage")).items() if v is not None}
                    whole |= delta | {"usage": as_object(whole.get("usage")) | counts}
                case "message_stop":
                    # A call's input stays text, as the model wrote it: it may not be JSON.
                    for (index, name), texts in pieces.items():
                        blocks[index][name] = "".join(texts)
                    return whole | {"content": list(blocks.values())}
        return None

    def read(self, body: Any) -> Completion | None:
        match body:
            case {"content": list(blocks)}:
                message = {"role": "assistant", "content": blocks}
                return Completion(message, as_reason(body.get("stop_reason")), _tokens(body.get("usage")))
        return None

    def said(self, message: Any) -> Said:
        message = as_object(message)
        blocks = as_objects(message.get("content"))
        return Said(
            as_text(message.get("role")),
            text_of(message.get("content")),
            text_of(blocks, "thinking"),
            tuple(
                tool_call(block.get("id"), block.get("name"), block.get("input"))
                for block in blocks
                if block.get("type") == "tool_use"
            ),
            tuple(
                ToolResult(as_text(block.get("tool_use_id")), text_of(block.get("content")))
                for block in blocks
                if block.get("type") == "tool_result"
            ),
        )

    def mend(self, completion: Completion, calls: Sequence[ToolCall]) -> Any:
        remaining = iter(calls)
        blocks = []
        for block in as_objects(as_object(completion.message).get("content")):
            match block.get("type"):
                case "tool_use":
                    call = next(remaining)
                    fields = {"id": call.id, "name": call.name, "input": json.loads(call.arguments)}
                    blocks.append({"type": "tool_use", **fields})
                case "text" if as_text(block.get("text")).strip():
                    blocks.append({"type": "text", "text": as_text(block["text"])})
                # Thinking that was cut off has no signature, and would be refused.
                case "thinking" if block.get("signature") or completion.finish_reason != "max_tokens":
                    blocks.append(block)
                case "redacted_thinking":
                    blocks.append(block)
        if not blocks or blocks[-1]["type"] not in ("text", "tool_use"):
            blocks.append({"type": "text", "text": NO_REPLY})
        return {"role": "assistant", "content": blocks}


def _tokens(usage: Any) -> Tokens | None:
    usage = as_object(usage)
    fresh, written = as_count(usage.get("input_tokens")), as_count(usage.get("output_tokens"))
    if fresh is None or written is None:
        return None
    cached = as_count(usage.get("cache_read_input_tokens")) or 0
    stored = as_count(usage.get("cache_creation_input_tokens")) or 0
    for_an_hour = as_count(as_object(usage.get("cache_creation")).get("ephemeral_1h_input_tokens")) or 0
    terms = {"speed": "fast"} if usage.get("speed") == "fast" else {}
    return Tokens(fresh + cached + stored, written, cached, stored, min(stored, for_an_hour), terms)
