"""The server's half of `wa`: command lines in, and help out, all from the tool declarations."""

import json
import math
import textwrap
from collections.abc import Mapping, Sequence
from typing import Any

from workaday.kernel import Episode, Refusal, Reply, Tool
from workaday.kernel.errors import excerpt

HELP_FLAGS = ("--help", "-h")
PREAMBLE = """\
Usage: wa TOOL [ARGUMENTS]
Give arguments in order, as name=value or as --name value. Quote text that has spaces.
`wa help TOOL` explains one tool, and `wa brief` repeats the brief."""


def run_command(episode: Episode, argv: Sequence[str]) -> Reply:
    tools = episode.world.tools
    name, *words = argv or ["help"]
    if name in ("help", *HELP_FLAGS):
        return Reply(text=_help(tools, words), done=episode.done)
    if name == "brief" and name not in tools:
        return Reply(text=episode.brief, done=episode.done)
    tool = tools.get(name) or tools.get(_identifier(name))
    if tool is None:
        return episode.call_json(name, json.dumps(words).encode())
    if len(words) == 1 and words[0] in HELP_FLAGS:
        return Reply(text=_explain(tool), done=episode.done)
    try:
        args = parse_arguments(tool, words)
    except Refusal as refusal:
        return episode.refuse(name, " ".join(words), f"{refusal} Usage: {tool.usage}")
    return episode.call(tool.name, **args)


def parse_arguments(tool: Tool, words: Sequence[str]) -> dict[str, Any]:
    given: dict[str, str] = {}
    unnamed: list[str] = []
    remaining = iter(words)
    for word in remaining:
        flagged = word.startswith("--")
        spelling, equals, value = word.removeprefix("--").partition("=")
        name = _identifier(spelling)
        if word == "--":
            unnamed.extend(remaining)
        elif name in tool.parameters and (equals or flagged):
            if name in given:
                raise Refusal(f"{name} is given twice.")
            if (text := value if equals else next(remaining, None)) is None:
                raise Refusal(f"--{name} needs a value.")
            given[name] = text
        elif name.isidentifier() and (flagged or (equals and " " not in value)):
            raise Refusal(f"There is no argument {excerpt(spelling)!r}.")
        else:
            unnamed.append(word)
    free = [name for name in tool.parameters if name not in given]
    if len(unnamed) > len(free):
        raise Refusal("There are too many arguments. Quote text that has spaces.")
    given.update(zip(free, unnamed, strict=False))
    return {name: _value(name, tool.parameters[name], text) for name, text in given.items()}


def _identifier(word: str) -> str:
    return word.lower().replace("-", "_")


def _value(name: str, schema: Mapping[str, Any], text: str) -> Any:
    if "enum" in schema:
        spellings = {_identifier(str(option)): option for option in schema["enum"]}
        return spellings.get(_identifier(text).replace(" ", "_"), text)
    if schema.get("type") == "string":
        return text
    try:
        value = json.loads(text)
    except (ValueError, RecursionError):
        value = math.nan
    if isinstance(value, float) and not math.isfinite(value):
        raise Refusal(f"{name} takes a value of type {schema.get('type', 'JSON')}, not {excerpt(text)!r}.")
    return value


def _help(tools: Mapping[str, Tool], asked: Sequence[str]) -> str:
    if asked and (tool := tools.get(_identifier(asked[0]))):
        return _explain(tool)
    return "\n\n".join([PREAMBLE, *map(_explain, tools.values())])


def _explain(tool: Tool) -> str:
    notes = [
        f"{name}: {schema['description']}"
        for name, schema in tool.parameters.items()
        if "description" in schema
    ]
    paragraphs = [textwrap.indent(textwrap.fill(text, 100), "    ") for text in (tool.description, *notes)]
    return "\n".join([f"wa {tool.usage}", *paragraphs])
