"""Calls made up from a tool's schema alone: well-formed ones at random, and ones that must be refused."""

import json
from collections.abc import Iterator, Mapping
from typing import Any

from workaday.kernel import Stream, Tool

TEXTS = ("ok", "{{ 7 * 7 }} {0} %s", "'; --\n\"\\", "\x1b[2J\x00", "\N{SNOWMAN}" * 9, "../../x", " ")


def random_arguments(tool: Tool, stream: Stream) -> dict[str, Any]:
    return {
        name: _random_value(schema, stream)
        for name, schema in tool.parameters.items()
        if name in tool.schema["required"] or stream.chance(0.5)
    }


def _random_value(schema: Mapping[str, Any], stream: Stream) -> Any:
    if "enum" in schema:
        return stream.choice(schema["enum"])
    match schema.get("type"):
        case "integer" | "number":
            low, high = int(schema.get("minimum", -(10**9))), int(schema.get("maximum", 10**9))
            near = stream.integer(low, min(high, low + (high - low) // 8 + 1))
            value = stream.choice((low, high, near, near, stream.integer(low, high)))
            return value - value % schema.get("multipleOf", 1)
        case "boolean":
            return stream.chance(0.5)
        case "array":
            return [_random_value(schema.get("items", {}), stream) for _ in range(stream.integer(0, 3))]
        case "object":
            return {}
    return stream.choice(TEXTS)


def malformed_arguments(tool: Tool, stream: Stream) -> Iterator[bytes]:
    yield from (b"", b"{", b"[]", b"null", b'{"\xff": 1}', b'{"no_such_argument": 1}', b"[" * 5000)
    if tool.schema["required"]:
        yield b"{}"
    for name, schema in tool.parameters.items():
        wrong = ["NaN", "1e999"]
        if "enum" in schema or schema.get("type") in ("string", "integer", "number", "boolean"):
            wrong += ["[]", "{}", "7" if schema.get("type") == "string" else '"seven"']
        if "minimum" in schema:
            wrong += [str(schema["minimum"] - 1), "-" + "9" * 30]
        if "maximum" in schema:
            wrong += [str(schema["maximum"] + 1), "9" * 30]
        for value in wrong:
            yield json.dumps({**random_arguments(tool, stream), name: "@"}).replace('"@"', value).encode()
