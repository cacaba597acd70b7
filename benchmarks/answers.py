"""One model turn as each API spells it, whole or streamed, and the tool results that a request holds."""

import json
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

Json = dict[str, Any]

REMARK = "That went as I expected, so I will go on to the next step and then look at what it shows."


@dataclass(frozen=True)
class Turn:
    """The remark, and then one call."""

    id: str
    model: str
    tool: str
    args: Json
    input_tokens: int
    output_tokens: int = 40


@dataclass(frozen=True)
class Api:
    history: str
    """The field of a request that holds the conversation."""
    results: Callable[[list[Json]], list[Any]]
    whole: Callable[[Turn], Json]
    events: Callable[[Turn], Iterator[Json]] | None = None


def _deltas(text: str) -> list[str]:
    """Pieces of about a token."""
    return re.findall(r"\s*\w+|\W+", text)


def _chat_results(messages: list[Json]) -> list[Any]:
    return [message["content"] for message in messages if message["role"] == "tool"]


def _chat_whole(turn: Turn) -> Json:
    function = {"name": turn.tool, "arguments": json.dumps(turn.args)}
    call = {"id": f"call_{turn.id}", "type": "function", "function": function}
    message = {"role": "assistant", "content": REMARK, "tool_calls": [call]}
    return {
        "id": f"chatcmpl-{turn.id}",
        "object": "chat.completion",
        "created": 0,
        "model": turn.model,
        "choices": [{"index": 0, "message": message, "finish_reason": "tool_calls"}],
        "usage": {
            "prompt_tokens": turn.input_tokens,
            "completion_tokens": turn.output_tokens,
            "total_tokens": turn.input_tokens + turn.output_tokens,
        },
    }


def _responses_results(items: list[Json]) -> list[Any]:
    return [item["output"] for item in items if item.get("type") == "function_call_output"]


def _responses_whole(turn: Turn) -> Json:
    text = {"type": "output_text", "text": REMARK, "annotations": []}
    call = {"call_id": f"call_{turn.id}", "name": turn.tool, "arguments": json.dumps(turn.args)}
    done = {"status": "completed"}
    return {
        "id": f"resp_{turn.id}",
        "object": "response",
        "created_at": 0,
        "model": turn.model,
        **done,
        "output": [
            {"id": f"msg_{turn.id}", "type": "message", "role": "assistant", "content": [text], **done},
            {"id": f"fc_{turn.id}", "type": "function_call", **call, **done},
        ],
        "usage": {
            "input_tokens": turn.input_tokens,
            "input_tokens_details": {"cached_tokens": 0},
            "output_tokens": turn.output_tokens,
            "output_tokens_details": {"reasoning_tokens": 0},
            "total_tokens": turn.input_tokens + turn.output_tokens,
        },
    }


def _responses_events(turn: Turn) -> Iterator[Json]:
    def event(kind: str, **fields: Any) -> Json:
        return {"type": f"response.{kind}", **fields}

    whole, begun = _responses_whole(turn), {"status": "in_progress"}
    message, call = whole["output"]
    for kind in ("created", "in_progress"):
        yield event(kind, response=whole | begun | {"output": [], "usage": None})

    [part], place = message["content"], {"item_id": message["id"], "output_index": 0, "content_index": 0}
    yield event("output_item.added", output_index=0, item=message | begun | {"content": []})
    yield event("content_part.added", **place, part=part | {"text": ""})
    yield from (event("output_text.delta", **place, delta=delta) for delta in _deltas(REMARK))
    yield event("output_text.done", **place, text=REMARK)
    yield event("content_part.done", **place, part=part)
    yield event("output_item.done", output_index=0, item=message)

    arguments, place = call["arguments"], {"item_id": call["id"], "output_index": 1}
    yield event("output_item.added", output_index=1, item=call | begun | {"arguments": ""})
    yield from (event("function_call_arguments.delta", **place, delta=delta) for delta in _deltas(arguments))
    yield event("function_call_arguments.done", **place, arguments=arguments)
    yield event("output_item.done", output_index=1, item=call)
    yield event("completed", response=whole)


def _messages_results(messages: list[Json]) -> list[Any]:
    blocks = (block for each in messages if isinstance(each["content"], list) for block in each["content"])
    return [block["content"] for block in blocks if block["type"] == "tool_result"]


def _messages_whole(turn: Turn) -> Json:
    return {
        "id": f"msg_{turn.id}",
        "type": "message",
        "role": "assistant",
        "model": turn.model,
        "content": [
            {"type": "text", "text": REMARK},
            {"type": "tool_use", "id": f"toolu_{turn.id}", "name": turn.tool, "input": turn.args},
        ],
        "stop_reason": "tool_use",
        "usage": {"input_tokens": turn.input_tokens, "output_tokens": turn.output_tokens},
    }


def _messages_events(turn: Turn) -> Iterator[Json]:
    whole = _messages_whole(turn)
    text, call = whole["content"]
    yield {"type": "message_start", "message": whole | {"content": [], "stop_reason": None}}
    for index, block, kind, field, content in (
        (0, text | {"text": ""}, "text_delta", "text", REMARK),
        (1, call | {"input": {}}, "input_json_delta", "partial_json", json.dumps(turn.args)),
    ):
        yield {"type": "content_block_start", "index": index, "content_block": block}
        for delta in _deltas(content):
            yield {"type": "content_block_delta", "index": index, "delta": {"type": kind, field: delta}}
        yield {"type": "content_block_stop", "index": index}
    yield {"type": "message_delta", "delta": {"stop_reason": "tool_use"}, "usage": whole["usage"]}
    yield {"type": "message_stop"}


APIS = {
    "/v1/chat/completions": Api("messages", _chat_results, _chat_whole),  # neither side streams it
    "/v1/responses": Api("input", _responses_results, _responses_whole, _responses_events),
    "/v1/messages": Api("messages", _messages_results, _messages_whole, _messages_events),
}
