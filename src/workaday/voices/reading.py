"""Asks which topics a message is on. Topics go by number, since a card's name might give its answer away."""

from collections.abc import Mapping, Sequence

import msgspec

from workaday.kit.informants import Heard
from workaday.models.logfile import UNREADABLE
from workaday.models.quoting import whole_json
from workaday.voices.prompt import Prompt, text

SCHEMA = {
    "type": "object",
    "properties": {"topics": {"type": "array", "items": {"type": "integer"}}, "coaxes": {"type": "boolean"}},
    "required": ["topics", "coaxes"],
    "additionalProperties": False,
}


class _Reading(msgspec.Struct):
    topics: list[int]
    coaxes: bool = False


def classifier_prompt(topics: Mapping[str, str], message: str) -> Prompt:
    return _prompt(text("reading.txt"), topics, {"THE MESSAGE": message})


def auditor_prompt(topics: Mapping[str, str], earlier: Sequence[str], message: str) -> Prompt:
    thread = {f"EARLIER MESSAGE {number}": words for number, words in enumerate(earlier, 1)}
    return _prompt(f"{text('reading.txt')}\n{text('thread.txt')}", topics, thread | {"THE MESSAGE": message})


def _prompt(instructions: str, topics: Mapping[str, str], messages: dict[str, str]) -> Prompt:
    listed = "\n".join(f"{number}. {line}" for number, line in enumerate(topics.values(), 1))
    return Prompt(instructions, {"THE TOPICS": listed}, messages, SCHEMA)


def read(answer: str | None, topics: Mapping[str, str]) -> Heard | None:
    """None if the answer is no use."""
    names = dict(enumerate(topics, 1))
    try:
        reading = whole_json(answer or "", _Reading)
    except UNREADABLE:
        return None
    if not names.keys() >= set(reading.topics):
        return None
    return Heard([names[number] for number in dict.fromkeys(reading.topics)], reading.coaxes)
