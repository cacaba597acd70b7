"""The Python API."""

from workaday.kernel import Episode, Grade, Reply, WorkadayError, load_world
from workaday.keys import find_key

__all__ = ["Episode", "Grade", "Reply", "WorkadayError", "start"]


def start(
    world: str, seed: int, *, brief: str = "request", twin: bool = False, key: str | None = None
) -> Episode:
    """Open an episode in this process. `key` defaults to `WORKADAY_KEY`, then to this user's stored key."""
    found = load_world(world)
    return Episode(found, found.header(find_key(key), seed, brief=brief, twin=twin))
