"""OpenAI's Responses, used without stored state. A model's turn is a list of items."""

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
    joined,
    text_of,
    tool_call,
)
from workaday.models.dialects.openai_usage import read_tokens
from workaday.models.failures import Complaint
from workaday.models.turns import Completion, Said, ToolCall, ToolResult

CALLS = ("function_call", "custom_tool_call")
OUTPUTS = ("function_call_output", "custom_tool_call_output")
LAST_EVENTS = ("response.completed", "response.incomplete", "response.failed")


class Responses(Dialect):
    api = "responses"
    provider = "openai"
    path = "/responses"
    history = "input"

    def settings(self, form: Form) -> dict[str, Any]:
        options = form.options
        tools = [
            # Strict mode would make every optional argument required.
            {"type": "function", "name": tool["name"], "description": tool["description"], "strict": False}
            | {"parameters": tool["schema"]}
            for tool in form.tools
        ]
        shape = {"type": "json_schema", "name": "answer", "strict": True, "schema": form.schema}
        return {
            "instructions": form.system,
            "tools": tools or None,
            "text": form.schema and {"format": shape},
            "reasoning": options.effort and {"effort": options.effort},
            "max_output_tokens": options.max_output_tokens,
            "store": False,
            "include": ["reasoning.encrypted_content"],
            "stream": form.streamed or None,
        }

    def results(self, results: Sequence[ToolResult]) -> list[Any]:
        return [{"type": "function_call_output", "call_id": r.id, "output": r.text} for r in results]

    def assemble(self, events: Sequence[dict[str, Any]]) -> Any:
        for event in events:
            if event.get("type") == "error":
                return {"error": event.get("error") or event}
            if event.get("type") in LAST_EVENTS:
                response = as_object(event.get("response"))
                items = [e.get("item") for e in events if e.get("type") == "response.output_item.done"]
                return response | {"output": response.get("output") or items}
        return None

    def read(self, body: Any) -> Completion | None:
        match body:
            case {"status": "failed" | "cancelled" as status}:
                raise Complaint(body.get("error") or status)
            case {"output": list(items)} if not body.get("error"):
                reason = as_object(body.get("incomplete_details")).get("reason") or body.get("status")
                return Completion(
                    items, as_reason(reason), read_tokens(body, "input_tokens", "output_tokens")
                )
        return None

    def said(self, message: Any) -> Said:
        items = as_objects(message)
        thoughts = [item for item in items if item.get("type") == "reasoning"]
        spoken = [item for item in items if item.get("type", "message") == "message"]
        refusal = joined(text_of(as_objects(item.get("content")), "refusal") for item in spoken)
        results = tuple(
            ToolResult(as_text(item.get("call_id")), text_of(item.get("output")))
            for item in items
            if item.get("type") in OUTPUTS
        )
        return Said(
            "tool" if results else as_text(spoken[0].get("role", "assistant")) if spoken else "assistant",
            joined(text_of(item.get("content")) for item in spoken) or refusal,
            joined(text_of(item.get("content") or item.get("summary")) for item in thoughts),
            tuple(
                tool_call(item.get("call_id"), item.get("name"), item.get("arguments", item.get("input")))
                for item in items
                if item.get("type") in CALLS
            ),
            results,
            refused=bool(refusal),
        )

    def mend(self, completion: Completion, calls: Sequence[ToolCall]) -> Any:
        remaining = iter(calls)
        items = []
        for item in as_objects(completion.message):
            if item.get("type") in CALLS:
                call = next(remaining)
                fields = {"call_id": call.id, "name": call.name, "arguments": call.arguments}
                items.append(item | {"type": "function_call", **fields})
            elif item.get("type") in ("reasoning", "compaction") or text_of(item.get("content")).strip():
                items.append(item)
        while items and items[-1].get("type") == "reasoning":  # refused unless what it led to follows
            items.pop()
        return items or [{"role": "assistant", "content": NO_REPLY}]
