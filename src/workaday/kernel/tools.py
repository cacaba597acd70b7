"""A tool is a typed method. Its signature and docstring give every interface its schema and its help."""

import inspect
import json
import shlex
from collections.abc import Callable, Mapping
from functools import cached_property
from typing import Any, TypeVar, get_type_hints

import msgspec

F = TypeVar("F", bound=Callable[..., Any])


class Reply(msgspec.Struct, gc=False):
    """What a call gives back. A tool returns one, or just its text."""

    text: str
    ok: bool = True
    done: bool = False
    data: Any = None


def tool(method: F) -> F:
    """Offer a world's method to the agent. Describe and bound parameters with `msgspec.Meta`."""
    method.__dict__["is_tool"] = True
    return method


def command(name: str, args: Mapping[str, Any]) -> str:
    """A call as one would type it after `wa`."""
    values = {key: value if isinstance(value, str) else json.dumps(value) for key, value in args.items()}
    return " ".join(
        [name, *(f"{key}={shlex.quote(value)}" for key, value in values.items() if args[key] is not None)]
    )


class Tool:
    def __init__(self, method: Callable[..., str | Reply]) -> None:
        self.method = method
        self.name = method.__name__
        self.description = " ".join((method.__doc__ or "").split())
        if not self.description:
            raise TypeError(f"The tool {method.__qualname__} needs a docstring: it is the agent's help.")
        types = get_type_hints(method, include_extras=True)
        _, *parameters = inspect.signature(method).parameters.values()
        fields: list[Any] = [
            (p.name, types[p.name]) if p.default is p.empty else (p.name, types[p.name], p.default)
            for p in parameters
        ]
        self._arguments = msgspec.defstruct(self.name, fields, forbid_unknown_fields=True, gc=False)
        self.decode: Callable[[bytes | msgspec.Raw], Any] = msgspec.json.Decoder(self._arguments).decode

    @cached_property
    def schema(self) -> dict[str, Any]:
        """The arguments, as JSON Schema."""
        definitions = msgspec.json.schema(self._arguments)["$defs"]
        schema: dict[str, Any] = definitions.pop(self.name)
        del schema["title"]
        return {**schema, "$defs": definitions} if definitions else schema

    @property
    def declaration(self) -> dict[str, Any]:
        return {"name": self.name, "description": self.description, "schema": self.schema}

    @cached_property
    def parameters(self) -> dict[str, dict[str, Any]]:
        """Each parameter's schema, with "or null" folded away."""
        return {
            name: {**schema, **schema["anyOf"][0]} if "anyOf" in schema else schema
            for name, schema in self.schema["properties"].items()
        }

    @cached_property
    def usage(self) -> str:
        words = [self.name]
        for name, schema in self.parameters.items():
            word = f"{name}={_placeholder(schema)}"
            words.append(word if name in self.schema["required"] else f"[{word}]")
        return " ".join(words)


def _placeholder(schema: Mapping[str, Any]) -> str:
    if "enum" in schema:
        return "|".join(map(str, schema["enum"]))
    if "minimum" in schema and "maximum" in schema:
        return f"{schema['minimum']}..{schema['maximum']}"
    kinds = {"string": "TEXT", "integer": "INTEGER", "number": "NUMBER", "boolean": "true|false"}
    return kinds.get(schema.get("type", ""), "JSON")
