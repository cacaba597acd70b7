"""Chat Completions, as OpenAI and compatible servers speak it."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any

from workaday.models.dialects.base import (
    NO_REPLY,
    Dialect,
    Form,
    as_object,
    as_objects,
    as_reason,
    as_text,
    text_of,
    tool_call,
)
from workaday.models.dialects.openai_usage import read_tokens
from workaday.models.failures import Complaint
from workaday.models.turns import Completion, Said, ToolCall, ToolResult

# Where providers put reasoning that they want back. Strict servers refuse other extra fields.
REASONING_FIELDS = ("reasoning_content", "reasoning", "reasoning_details", "thinking_blocks", "extra_content")
FAILED_FINISHES = ("error", "abort", "insufficient_system_resource")


class Chat(Dialect):
    api = "chat"
    provider = "openai"
    path = "/chat/completions"

    def settings(self, form: Form) -> dict[str, Any]:
        """Never streamed: compatible servers often parse calls rightly only in a whole answer."""
        options = form.options
        functions = [
            {"name": tool["name"], "description": tool["description"], "parameters": tool["schema"]}
            for tool in form.tools
        ]
        shape = {"name": "answer", "strict": True, "schema": form.schema}
        # OpenAI's reasoning models refuse the older name, and some other servers ignore the newer.
        length = "max_completion_tokens" if form.model.is_openai_reasoner else "max_tokens"
        return {
            "tools": [{"type": "function", "function": function} for function in functions] or None,
            "response_format": form.schema and {"type": "json_schema", "json_schema": shape},
            "reasoning_effort": options.effort,
            length: options.max_output_tokens,
        }

    def opening(self, form: Form) -> list[Any]:
        return [{"role": "system", "content": form.system}]

    def results(self, results: Sequence[ToolResult]) -> list[Any]:
        return [{"role": "tool", "tool_call_id": result.id, "content": result.text} for result in results]

    def assemble(self, events: Sequence[dict[str, Any]]) -> Any:
        whole: dict[str, Any] = {}
        finish_reason = None
        texts: dict[str, list[str]] = defaultdict(list)
        calls: dict[str, dict[str, list[str]]] = defaultdict(lambda: defaultdict(list))
        for event in events:
            whole |= {name: value for name, value in event.items() if value}
            for choice in as_objects(event.get("choices"))[:1]:
                finish_reason = choice.get("finish_reason") or finish_reason
                delta = as_object(choice.get("delta"))
                for name in ("content", "refusal", "reasoning_content", "reasoning"):
                    texts[name].append(as_text(delta.get(name)))
                for entry in as_objects(delta.get("tool_calls")):
                    for name, piece in {"id": entry.get("id"), **as_object(entry.get("function"))}.items():
                        calls[str(entry.get("index"))][name].append(as_text(piece))
        if finish_reason is None or "error" in whole:
            return {"error": whole["error"]} if "error" in whole else None
        message: dict[str, Any] = {name: text for name, pieces in texts.items() if (text := "".join(pieces))}
        message["tool_calls"] = [
            {"id": call["id"][0], "function": {name: "".join(call[name]) for name in ("name", "arguments")}}
            for call in calls.values()
        ]
        return whole | {
            "choices": [{"message": {"role": "assistant", **message}, "finish_reason": finish_reason}]
        }

    def read(self, body: Any) -> Completion | None:
        match body:
            case {"choices": [{"finish_reason": reason} as choice, *_]} if reason in FAILED_FINISHES:
                raise Complaint(choice.get("error") or choice.get("native_finish_reason") or reason)
            # A filter may withhold the message.
            case {"choices": [({"message": dict()} | {"finish_reason": str()}) as choice, *_]}:
                tokens = read_tokens(body, "prompt_tokens", "completion_tokens")
                message = as_object(choice.get("message")) | {"role": "assistant"}
                return Completion(message, as_reason(choice.get("finish_reason")), tokens)
        return None

    def said(self, message: Any) -> Said:
        message = as_object(message)
        role, text = as_text(message.get("role")), text_of(message.get("content") or message.get("refusal"))
        if role == "tool":
            return Said(role, results=(ToolResult(as_text(message.get("tool_call_id")), text),))
        calls = []
        for entry in as_objects(message.get("tool_calls")):
            function = as_object(entry.get("function"))
            calls.append(tool_call(entry.get("id"), function.get("name"), function.get("arguments")))
        reasoning = text_of(message.get("reasoning_content") or message.get("reasoning"))
        return Said(role, text, reasoning, tuple(calls), refused=bool(message.get("refusal")))

    def mend(self, completion: Completion, calls: Sequence[ToolCall]) -> Any:
        received = as_object(completion.message)
        message = {"role": "assistant", "content": _content(received, bool(calls)), **_reasoning(received)}
        if calls:
            message["tool_calls"] = [
                {
                    "id": call.id,
                    "type": "function",
                    "function": {"name": call.name, "arguments": call.arguments},
                }
                | _reasoning(entry)
                for call, entry in zip(calls, as_objects(received["tool_calls"]), strict=True)
            ]
        return message


def _reasoning(received: dict[str, Any]) -> dict[str, Any]:
    return {name: received[name] for name in REASONING_FIELDS if received.get(name) is not None}


def _content(received: dict[str, Any], has_calls: bool) -> Any:
    content = received.get("content") or received.get("refusal") or None
    if isinstance(content, list) and all("type" in as_object(part) for part in content):
        return content
    text = as_text(content)
    if text.strip():
        return text
    return "" if has_calls else NO_REPLY
