"""Real jobs for AI agents in sealed, seeded worlds, with rewards that have been tested."""

# Every `wa` call passes through this file, so it imports nothing until a name is asked for.
TYPE_CHECKING = False
if TYPE_CHECKING:
    from workaday.api import Episode, Grade, Reply, WorkadayError, open_voice, start

__all__ = ["Episode", "Grade", "Reply", "WorkadayError", "open_voice", "start"]


def __getattr__(name: str) -> object:
    if name not in __all__:
        raise AttributeError(f"module 'workaday' has no attribute {name!r}")
    from workaday import api

    return getattr(api, name)
