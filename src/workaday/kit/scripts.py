"""A policy's script, from a class that keeps its state."""

from collections.abc import Callable
from functools import wraps
from typing import Protocol

from workaday.kernel import Player


class Runs(Protocol):
    def run(self) -> None: ...


def script_of(kind: Callable[[Player], Runs]) -> Callable[[Player], None]:
    """The class's docstring becomes the policy's description."""

    @wraps(kind, updated=())
    def script(player: Player) -> None:
        kind(player).run()

    return script
