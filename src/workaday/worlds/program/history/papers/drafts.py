"""A paper before it has its number, and the prose from which it is written."""

import tomllib
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from workaday.worlds.program.history.documents import Folder

Facts = dict[str, Any]
"""What a template may name."""


class Draft(NamedTuple):
    key: str
    """Some dates move with the seed, and numbers with them, so papers cite one another as `{ref[key]}`."""
    prefix: str
    folder: Folder
    title: str
    date: str
    write: Callable[[Facts], str]


@cache
def prose(name: str) -> dict[str, Any]:
    path = Path(__file__).parents[2] / "texts" / "papers" / f"{name}.toml"
    return tomllib.loads(path.read_text(encoding="utf-8"))


def fill(template: str, facts: Facts, /, **more: object) -> str:
    return template.format_map(facts | more)
