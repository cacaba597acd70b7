"""Tool calls and definitions that any reader can parse, whatever an agent wrote."""

from contextlib import suppress
from typing import Any

import msgspec

from workaday.adapters.atif.schema import ToolCall
from workaday.models.dialects.base import as_object, as_objects
from workaday.models.logfile import UNREADABLE

MAX_DEPTH = 64  # Harbor reads with pydantic, whose parser stops at 200 levels


def tool_call(call_id: str, name: str, arguments: str) -> ToolCall:
    """ATIF insists on an object, so other arguments are wrapped, as they are for a model's server."""
    with suppress(*UNREADABLE):
        if is_shallow(parsed := msgspec.json.decode(arguments, type=dict)):
            return ToolCall(call_id, name, parsed)
    return ToolCall(call_id, name, {"unparsed": arguments}, {"unparsed": True})


def definitions(tools: Any) -> list[dict[str, Any]]:
    """A world's tools, or any API's, as OpenAI functions. Other fields may hold a server's credentials."""
    functions = []
    for entry in as_objects(tools):
        tool = as_object(entry.get("function")) or entry
        name, description = tool.get("name") or tool.get("type"), tool.get("description")
        parameters = tool.get("parameters") or tool.get("input_schema") or tool.get("schema")
        if not isinstance(name, str):
            continue
        function: dict[str, Any] = {"name": name}
        if isinstance(description, str):
            function["description"] = description
        if isinstance(parameters, dict) and is_shallow(parameters):
            function["parameters"] = parameters
        functions.append({"type": "function", "function": function})
    return functions


def is_shallow(value: Any, depth: int = MAX_DEPTH) -> bool:
    if not isinstance(value, dict | list):
        return True
    items = value.values() if isinstance(value, dict) else value
    return depth > 0 and all(is_shallow(item, depth - 1) for item in items)
