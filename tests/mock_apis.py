"""The mock server's three APIs: what each refuses in a request, and how each spells an answer."""

import json
import re
from itertools import pairwise

import msgspec

INPUT_TOKENS, OUTPUT_TOKENS = 100, 7  # billed for every completion


def _check_call(name, arguments, call_id, used):
    assert isinstance(call_id, str) and call_id and call_id not in used, "ids are unique"
    assert re.fullmatch(r"[A-Za-z0-9_-]{1,64}", name), "names are plain"
    assert isinstance(arguments, dict), "arguments are an object"
    _check_value(arguments)
    used.add(call_id)


def _check_value(value, depth=0):
    assert depth < 128, "arguments are not nested too deeply"
    if isinstance(value, int):
        float(value)  # llama-server's parser fails on a number that overflows a double
    elif isinstance(value, dict | list):
        for item in value.values() if isinstance(value, dict) else value:
            _check_value(item, depth + 1)


def _parts(chat):
    """A scripted answer's message, finish reason, usage, and calls as (id, name, arguments)."""
    [choice] = chat["choices"]
    message = choice.get("message") or {}
    entries = [entry if isinstance(entry, dict) else {} for entry in message.get("tool_calls") or []]
    functions = [e["function"] if isinstance(e.get("function"), dict) else {} for e in entries]
    made = [(e.get("id"), f.get("name"), f.get("arguments")) for e, f in zip(entries, functions, strict=True)]
    return message, choice.get("finish_reason"), chat.get("usage"), made


def _halves(text):
    return text[: len(text) // 2], text[len(text) // 2 :]


class Chat:
    name, history = "chat", "messages"

    def turns(self, messages):
        return sum(message["role"] == "assistant" for message in messages)

    def check(self, body):
        used, unanswered = set(), []
        for message in body["messages"]:
            if message["role"] == "tool":
                assert message["tool_call_id"] == unanswered.pop(0), "results follow their calls, in order"
                continue
            assert not unanswered, "every call has a result"
            assert isinstance(message["content"], str | list), "content is text or parts"
            assert message["content"] or "tool_calls" in message, "no turn is empty"
            assert message.get("tool_calls") != [], "no list of calls is empty"
            for entry in message.get("tool_calls", []):
                assert entry["type"] == "function"
                function = entry["function"]
                _check_call(function["name"], msgspec.json.decode(function["arguments"]), entry["id"], used)
                unanswered.append(entry["id"])
        assert not unanswered and body["messages"][-1]["role"] != "assistant", "it is the model's turn"

    def body(self, chat, turn):
        return chat

    def events(self, body):
        message, finish_reason, usage, made = _parts(body)
        deltas = [{"content": half} for half in _halves(message.get("content") or "")]
        for index, (call_id, name, arguments) in enumerate(made):
            first, second = _halves(arguments)
            deltas.append(
                {
                    "tool_calls": [
                        {"index": index, "id": call_id, "function": {"name": name, "arguments": first}}
                    ]
                }
            )
            deltas.append({"tool_calls": [{"index": index, "function": {"arguments": second}}]})
        yield from ({"choices": [{"index": 0, "delta": delta}]} for delta in deltas)
        yield {"choices": [{"index": 0, "delta": {}, "finish_reason": finish_reason}]}
        yield {"choices": [], "usage": usage}


class Messages:
    name, history = "messages", "messages"
    turns = Chat.turns

    def check(self, body):
        assert body["max_tokens"] > 0
        used, unanswered = set(), []
        for message in body["messages"]:
            content = message["content"]
            assert content, "no turn is empty"
            blocks = [{"type": "text", "text": content}] if isinstance(content, str) else content
            answered = [block["tool_use_id"] for block in blocks if block["type"] == "tool_result"]
            assert sorted(answered) == sorted(unanswered), "one message answers all of a turn's calls"
            assert blocks[-1]["type"] != "thinking", "a turn does not end with thinking"
            unanswered = []
            for block in blocks:
                assert block["type"] != "text" or block["text"].strip(), "no text is blank"
                assert block["type"] != "thinking" or block["signature"], "thinking is signed"
                if block["type"] == "tool_use":
                    assert re.fullmatch(r"[A-Za-z0-9_-]+", block["id"]), "ids are plain"
                    _check_call(block["name"], block["input"], block["id"], used)
                    unanswered.append(block["id"])
        assert body["messages"][-1]["role"] != "assistant", "it is the model's turn"

    def body(self, chat, turn):
        message, finish_reason, usage, made = _parts(chat)
        blocks = []
        if thought := message.get("reasoning_content"):
            signature = "" if finish_reason == "length" else f"signed-{turn}"
            blocks.append({"type": "thinking", "thinking": thought, "signature": signature})
        if isinstance(text := message.get("content"), str):
            blocks.append({"type": "text", "text": text})
        for call_id, name, arguments in made:
            blocks.append({"type": "tool_use", "id": call_id, "name": name, "input": arguments})
        reasons = {"length": "max_tokens", "tool_calls": "tool_use", "content_filter": "refusal"}
        stop = "refusal" if message.get("refusal") else reasons.get(finish_reason, "end_turn")
        cached = usage.get("prompt_tokens_details", {}).get("cached_tokens", 0)
        counts = {"input_tokens": usage["prompt_tokens"] - cached, "cache_read_input_tokens": cached}
        return {
            **{
                "id": f"msg_{turn}",
                "type": "message",
                "role": "assistant",
                "model": "mock",
                "content": blocks,
            },
            **{"stop_reason": stop, "usage": counts | {"output_tokens": usage["completion_tokens"]}},
        }

    def events(self, body):
        opening = {"content": [], "stop_reason": None, "usage": body["usage"] | {"output_tokens": 1}}
        yield {"type": "message_start", "message": body | opening}
        yield {"type": "ping"}
        for index, block in enumerate(body["content"]):
            if block["type"] == "tool_use":
                text = block["input"] if isinstance(block["input"], str) else json.dumps(block["input"])
                empty, deltas = (
                    {"input": {}},
                    [("input_json_delta", "partial_json", h) for h in _halves(text)],
                )
            else:
                names = [name for name in ("text", "thinking", "signature") if name in block]
                empty = dict.fromkeys(names, "")
                deltas = [(f"{name}_delta", name, half) for name in names for half in _halves(block[name])]
            yield {"type": "content_block_start", "index": index, "content_block": block | empty}
            for kind, name, piece in deltas:
                yield {"type": "content_block_delta", "index": index, "delta": {"type": kind, name: piece}}
            yield {"type": "content_block_stop", "index": index}
        usage = {"output_tokens": body["usage"]["output_tokens"], "input_tokens": None}
        yield {"type": "message_delta", "delta": {"stop_reason": body["stop_reason"]}, "usage": usage}
        yield {"type": "message_stop"}


class Responses:
    name, history = "responses", "input"

    def turns(self, items):
        own = [
            item.get("role") == "assistant" or item.get("type", "").endswith(("_call", "reasoning"))
            for item in items
        ]
        return sum(after and not before for before, after in pairwise([False, *own]))

    def check(self, body):
        assert body["store"] is False
        used, unanswered = set(), set()
        for item, following in pairwise([*body["input"], {}]):
            if item.get("type") == "function_call":
                _check_call(item["name"], msgspec.json.decode(item["arguments"]), item["call_id"], used)
                unanswered.add(item["call_id"])
            elif item.get("type") == "function_call_output":
                unanswered.remove(item["call_id"])
            elif item.get("type") == "reasoning":
                assert item["encrypted_content"], "reasoning that is not stored comes back encrypted"
                assert following.get("id"), "reasoning is followed by what it led to"
        assert not unanswered, "every call has a result"

    def body(self, chat, turn):
        message, finish_reason, usage, made = _parts(chat)
        items = []
        if thought := message.get("reasoning_content"):
            summary = [{"type": "summary_text", "text": thought}]
            items.append({"type": "reasoning", "summary": summary, "encrypted_content": f"sealed-{turn}"})
        for field, kind, name in (("content", "output_text", "text"), ("refusal", "refusal", "refusal")):
            if isinstance(message.get(field), str):
                items.append(
                    {
                        "type": "message",
                        "role": "assistant",
                        "content": [{"type": kind, name: message[field]}],
                    }
                )
        for (call_id, name, arguments), entry in zip(made, message.get("tool_calls") or [], strict=True):
            item = {"type": "function_call", "call_id": call_id, "name": name, "arguments": arguments}
            match entry:  # the two kinds of call that Codex has beside the plain one
                case {"type": "custom"}:
                    item = {"type": "custom_tool_call", "call_id": call_id, "name": name, "input": arguments}
                case {"namespace": namespace}:
                    item["namespace"] = namespace
            items.append(item)
        reason = {"length": "max_output_tokens", "content_filter": "content_filter"}.get(finish_reason)
        sent, written = usage["prompt_tokens"], usage["completion_tokens"]
        return {
            "id": f"resp_{turn}",
            "status": "incomplete" if reason else "completed",
            "incomplete_details": reason and {"reason": reason},
            "error": None,
            "output": [{"id": f"item_{turn}_{number}", **item} for number, item in enumerate(items)],
            "usage": {
                **{"input_tokens": sent, "output_tokens": written, "total_tokens": sent + written},
                "input_tokens_details": usage.get("prompt_tokens_details", {"cached_tokens": 0}),
            },
        }

    def events(self, body):
        yield {
            "type": "response.created",
            "response": body | {"status": "in_progress", "output": [], "usage": None},
        }
        for index, item in enumerate(body["output"]):
            yield {"type": "response.output_item.done", "output_index": index, "item": item}
        yield {"type": f"response.{body['status']}", "response": body}


APIS = {"/v1/chat/completions": Chat(), "/v1/messages": Messages(), "/v1/responses": Responses()}
