"""Worlds are found through the entry-point group `workaday.worlds`, ours exactly as a third party's."""

from functools import cache
from importlib.metadata import entry_points

from workaday.kernel.errors import WorkadayError, excerpt
from workaday.kernel.world import World

GROUP = "workaday.worlds"


def world_names() -> list[str]:
    return sorted(entry_points(group=GROUP).names)


@cache
def load_world(name: str) -> type[World]:
    for entry in entry_points(group=GROUP, name=name):
        world: type[World] = entry.load()
        if world.name != name:
            raise WorkadayError(f"The entry point {name!r} leads to a world named {world.name!r}.")
        return world
    raise WorkadayError(f"There is no world {excerpt(name)!r}. Installed: {', '.join(world_names())}.")
