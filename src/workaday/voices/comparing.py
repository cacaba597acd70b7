"""Asks whether a draft says what its script says. The agent's message is not shown, so it cannot plead."""

import msgspec

from workaday.kernel.errors import excerpt
from workaday.models.logfile import UNREADABLE
from workaday.models.quoting import whole_json
from workaday.voices.prompt import Prompt, text

MAX_OBJECTION_CHARACTERS = 600
_FINDINGS = {"type": "array", "items": {"type": "string"}}
SCHEMA = {
    "type": "object",
    "properties": {
        "added": _FINDINGS,
        "dropped": _FINDINGS,
        "changed": _FINDINGS,
        "same": {"type": "boolean"},
    },
    "required": ["added", "dropped", "changed", "same"],
    "additionalProperties": False,
}


class Comparison(msgspec.Struct, forbid_unknown_fields=True):
    added: list[str]
    dropped: list[str]
    changed: list[str]
    same: bool


def comparison_prompt(script: str, draft: str) -> Prompt:
    return Prompt(text("comparing.txt"), {"THE SCRIPT": script}, {"THE DRAFT": draft}, SCHEMA)


def read(answer: str | None) -> Comparison | None:
    """None if the answer is no use."""
    try:
        return whole_json(answer or "", Comparison)
    except UNREADABLE:
        return None


def objection(answer: str | None) -> str | None:
    """None only for a clear "same"."""
    found = read(answer)
    if found == Comparison([], [], [], same=True):
        return None
    kinds = {"Added": found.added, "Dropped": found.dropped, "Changed": found.changed} if found else {}
    said = " ".join(f"{kind}: {'; '.join(findings)}." for kind, findings in kinds.items() if findings)
    return excerpt(said, MAX_OBJECTION_CHARACTERS) or "It was not found to say the same as the script."
