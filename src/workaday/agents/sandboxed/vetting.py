"""Which requests may go on to a provider: none that has it fetch, run or recall anything, or go unmetered."""

import json
import re
from typing import Any

import msgspec

from workaday.kernel.errors import excerpt
from workaday.models.dialects import Dialect
from workaday.models.dialects.base import as_object, as_objects, as_text
from workaday.models.logfile import encode

MAX_DEPTH = 100  # well inside the limits of whatever has to read the request or write it out again

# An allow-list, since every gateway has fields of its own for searching the web or switching models.
_SHARED = "model stream temperature top_p tools tool_choice metadata service_tier"
_OPENAI = (
    "store stream_options parallel_tool_calls top_logprobs user safety_identifier "
    "prompt_cache_key prompt_cache_retention prompt_cache_options"
)
FIELDS = {
    "chat": f"{_SHARED} {_OPENAI} messages max_tokens max_completion_tokens n stop seed logprobs logit_bias "
    "frequency_penalty presence_penalty response_format reasoning reasoning_effort verbosity functions "
    "function_call top_k min_p repetition_penalty chat_template_kwargs".split(),
    "responses": f"{_SHARED} {_OPENAI} input instructions max_output_tokens max_tool_calls reasoning text "
    "include truncation client_metadata".split(),
    "messages": f"{_SHARED} messages system max_tokens stop_sequences top_k thinking output_config "
    "output_format cache_control context_management speed".split(),
}
OWN_TOOL = re.compile(
    r"function|custom|namespace|local_shell|apply_patch|computer(_use_preview)?"
    r"|(bash|text_editor|computer|memory|tool_search_tool_[a-z0-9]+)(_\d{8})"
)
HOSTED_PART = re.compile(
    r"url$|file_id|item_reference|container|mcp|web_|file_search|code_|image_generation|advisor|compact_\d"
)
SEARCHING_MODEL = re.compile(r"search|:online|sonar|compound|^@", re.IGNORECASE)
FREE_FORM = ("arguments", "input_schema", "parameters")


class Forbidden(Exception):
    """The relay will not send this request on. The message is for the agent."""


def vetted(dialect: Dialect, body: bytes, only_model: str | None) -> dict[str, Any]:
    """The request's fields as they are to be sent."""
    request = {name: value for name, value in _parse(body).items() if value is not None}
    for name in request.keys() - FIELDS[dialect.api]:
        if request.pop(name) is not False:  # such as `background`, switched off
            raise Forbidden(f"The field {excerpt(name)!r} is not allowed.")
    request["model"] = only_model or _chosen_model(request.get("model"))
    _check_tools(request.get("tools"))
    for name in (dialect.history, "system", "instructions", "context_management"):
        _check_content(request.get(name))
    if not isinstance(request.get("stream", False), bool):
        raise Forbidden("`stream` is true or false.")
    if dialect.api == "responses":
        if any(item.keys() <= {"id", "type"} and "id" in item for item in as_objects(request.get("input"))):
            raise Forbidden("Stored items are not allowed: send the whole conversation.")
        request["store"] = False
    elif dialect.api == "chat":
        request.pop("store", None)
        if request.get("stream"):
            request["stream_options"] = as_object(request.get("stream_options")) | {"include_usage": True}
    return request


def _parse(body: bytes) -> dict[str, Any]:
    try:
        # JavaScript cuts text in the middle of a surrogate pair, which only `json` will read.
        request = msgspec.json.decode(encode(json.loads(body)), type=dict[str, Any])
    except (ValueError, msgspec.DecodeError, RecursionError):
        raise Forbidden("The body must be a JSON object, and not compressed.") from None
    level: list[Any] = [request]
    for _ in range(MAX_DEPTH):
        parts = (part for value in level for part in (value.values() if isinstance(value, dict) else value))
        level = [part for part in parts if isinstance(part, dict | list)]
    if level:
        raise Forbidden(f"The body is nested more than {MAX_DEPTH} deep.")
    return request


def _chosen_model(name: Any) -> str:
    if not (isinstance(name, str) and re.fullmatch(r"[!-~]{1,200}", name)):
        raise Forbidden("`model` must name a model.")
    if SEARCHING_MODEL.search(name):
        raise Forbidden("A model that searches the web is not allowed.")
    return name


def _check_tools(tools: Any) -> None:
    for tool in as_objects(tools):
        kind = as_text(tool.get("type")) or "custom"
        is_run_by_the_agent = (
            OWN_TOOL.fullmatch(kind)
            or (kind == "shell" and as_object(tool.get("environment")).get("type") == "local")
            or (kind == "tool_search" and tool.get("execution") == "client")
        )
        # Gemini's hosted tools have no type, and no name.
        if not is_run_by_the_agent or not (tool.get("type") or tool.get("name") or tool.get("function")):
            raise Forbidden(f"The tool {excerpt(kind)!r} would run at the provider, which is not allowed.")
        _check_tools(tool.get("tools"))


def _check_content(value: Any) -> None:
    if isinstance(value, list):
        for part in value:
            _check_content(part)
    elif isinstance(value, dict):
        kind = as_text(value.get("type"))
        if HOSTED_PART.match(kind):
            raise Forbidden(f"Content of type {excerpt(kind)!r} is not allowed.")
        for name, part in value.items():
            if name == "tools":
                _check_tools(part)
            elif name not in FREE_FORM and (kind, name) != ("tool_use", "input"):
                if _points_elsewhere(name.lower(), part):
                    raise Forbidden(f"{excerpt(name)!r} is not allowed: send the content itself, as data.")
                _check_content(part)


def _points_elsewhere(name: str, value: Any) -> bool:
    if not isinstance(value, str):
        return False
    if name.endswith(("url", "uri")):
        return not value.startswith("data:")
    return name == "file_id" or (name in ("data", "file_data") and bool(re.match(r"\s*\w+://", value)))
