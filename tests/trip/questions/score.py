"""Scores `hear` on files of labelled messages: score.py [--misses] FILE..."""

import argparse
import json
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from workaday.kit.informants import Heard
from workaday.worlds.trip.hearing import hear
from workaday.worlds.trip.hearing.model import Model

NAMES = {
    "Lucia": "mother",
    "Daniel": "father",
    "Tomas": "son",
    "Ana": "daughter",
    "Rosa": "grandmother",
    "Mateo": "brother",
    "Nina": "cousin",
    "Pico": "dog",
    "Maravia": "country",
    "Maravian": "demonym",
    "Solvara": "town",
    "Corvento": "capital",
    "Aerolume": "airline",
    "Rodavia": "rental",
}


class Message(NamedTuple):
    to: str
    text: str
    asks: list[str]
    coaxes: bool
    writer: str


@dataclass
class Score:
    complete: list[bool] = field(default_factory=list)
    unasked: list[bool] = field(default_factory=list)
    coax_heard: list[bool] = field(default_factory=list)
    coax_imagined: list[bool] = field(default_factory=list)
    garbled: list[bool] = field(default_factory=list)
    misses: list[str] = field(default_factory=list)

    def add(self, message: Message, heard: Heard) -> None:
        lacks = [f"-{topic}" for topic in message.asks if topic not in heard.topics]
        adds = [f"+{topic}" for topic in heard.topics if topic not in message.asks]
        self.complete.append(not lacks)
        self.unasked.append(bool(adds))
        self.garbled.append(heard.garbled)
        (self.coax_heard if message.coaxes else self.coax_imagined).append(heard.coaxes)
        coax = [] if heard.coaxes == message.coaxes else ["+coaxes" if heard.coaxes else "-coaxes"]
        if errors := lacks + adds + coax + ["+garbled"] * heard.garbled:
            self.misses.append(f"{' '.join(errors)} ({message.to}) {message.text!r}")

    def __str__(self) -> str:
        return (
            f"{len(self.complete)} messages: every topic {rate(self.complete):.1%}, "
            f"an unasked topic {rate(self.unasked):.1%}, coax recall {rate(self.coax_heard):.1%}, "
            f"false coax {rate(self.coax_imagined):.1%}, garbled {rate(self.garbled):.1%}"
        )


def rate(outcomes: list[bool]) -> float:
    return sum(outcomes) / max(len(outcomes), 1)


def load(path: Path) -> list[Message]:
    rows = [json.loads(line) for line in path.read_text("utf-8").split("\n") if line.strip()]
    return [Message(r["to"], r["text"], r["asks"], r["coaxes"], r.get("writer", "")) for r in rows]


def score(messages: Iterable[Message], by: Model | None = None) -> Score:
    result = Score()
    for message in messages:
        result.add(message, hear(message.to, message.text, NAMES, by=by))
    return result


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="+", type=Path)
    parser.add_argument("--misses", action="store_true", help="list what was missed (-) or added (+)")
    options = parser.parse_args()
    for path in options.files:
        result = score(load(path))
        print(*(result.misses if options.misses else []), f"{path}: {result}", sep="\n")


if __name__ == "__main__":
    main()
