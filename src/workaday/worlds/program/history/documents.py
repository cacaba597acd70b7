"""A document of the programme's library. Its text is written only when somebody reads it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Literal

Folder = Literal["programme", "customer", "procedures", "design", "rig", "quality", "cost", "minutes", "mail"]


@dataclass(frozen=True)
class Version:
    date: str
    write: Callable[[], str]


@dataclass(frozen=True)
class Document:
    name: str
    folder: Folder
    title: str
    versions: Sequence[Version]
    """The oldest first. All but the last are superseded."""
