"""The ways things go wrong, kept apart by whose doing they are."""


class Refusal(Exception):
    """The agent asked for something that cannot be done. A tool raises this before it changes anything."""


class WorkadayError(Exception):
    """The operator asked for something that cannot be done. The message names the cause."""


class Drift(WorkadayError):
    """A replay parted from its journal."""


class OutOfTime(Exception):
    """The world's clock reached its deadline in the middle of an action."""


def excerpt(text: str, limit: int = 80) -> str:
    """Untrusted text, made short and encodable enough to quote in a message."""
    shown = text[:limit].encode(errors="replace").decode()
    return shown if len(text) <= limit else shown + "..."
