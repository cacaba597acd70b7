"""Words, their stems, and the concepts that they stand for."""

import re
import tomllib
from collections.abc import Iterator, Sequence
from functools import cache, lru_cache
from pathlib import Path
from typing import NamedTuple

from workaday.worlds.trip.prose import TOPICS

TEXTS = Path(__file__).parent.parent / "texts"


class Cue(NamedTuple):
    name: str
    topic: str
    hint: bool
    needs: list[frozenset[str]]
    bars: frozenset[str]


class Lexicon:
    def __init__(self, source: str) -> None:
        tables = tomllib.loads(source)
        self.subjects = frozenset(tables["subjects"])
        self.pronouns: dict[str, list[str]] = {word: of.split() for word, of in tables["pronouns"].items()}
        # A cue is filed under the concepts of its first group, so that few need trying.
        self._cues: dict[tuple[str, str], list[Cue]] = {}
        for role, of in topics().items():
            for cue in (_cue(topic, n, line) for topic in of for n, line in enumerate(tables["cues"][topic])):
                for concept in cue.needs[0]:
                    self._cues.setdefault((role, concept), []).append(cue)
        self._spellings: dict[str, str] = tables["spellings"]
        self._unstemmed = frozenset(tables["words"]["unstemmed"].split())
        self.glue = frozenset(map(self._stem, tables["words"]["glue"].split()))
        self._keywords = self.subjects.union(tables["words"]["keywords"].split())
        self.fillers = frozenset(map(self._stem, tables["words"]["fillers"].split()))
        self._meanings = self._index(tables["subjects"] | tables["concepts"])
        self._manners = self._index(tables["manners"])

    def stems(self, text: str) -> list[str]:
        words = re.findall(r"[a-z_]+|[0-9]+", text)
        return [self._stem(part) for word in words for part in self._spellings.get(word, word).split()]

    def concepts(self, stems: Sequence[str]) -> list[str]:
        """In order of appearance, once each."""
        return list(dict.fromkeys(_look_up(self._meanings, stems)))

    def manner(self, stems: Sequence[str]) -> list[str]:
        return list(dict.fromkeys(_look_up(self._manners, stems)))

    def keywords(self, stems: Sequence[str]) -> list[str]:
        """For each word, the topical concept that it stands for by itself, or an empty string."""
        meanings = (self._meanings.get(" " + stem, ()) for stem in stems)
        return [next((concept for concept in of if concept in self._keywords), "") for of in meanings]

    def cued(self, role: str, concepts: Sequence[str]) -> list[Cue]:
        present = set(concepts)
        fired = {
            cue.name: cue
            for concept in concepts
            for cue in self._cues.get((role, concept), ())
            if present.isdisjoint(cue.bars) and not any(map(present.isdisjoint, cue.needs))
        }
        return list(fired.values())

    def _stem(self, word: str) -> str:
        return word if word in self._unstemmed else _stem(word)

    def _index(self, table: dict[str, str]) -> dict[str, list[str]]:
        """The start of a phrase is listed too, with no meaning, so that a look-up knows when to read on."""
        index: dict[str, list[str]] = {}
        for concept, entries in table.items():
            for entry in entries.split():
                phrase = ""
                for word in entry.split("-"):
                    phrase += " " + self._stem(word)
                    index.setdefault(phrase, [])
                index[phrase].append(concept)
        return index


@cache
def lexicon() -> Lexicon:
    return Lexicon((TEXTS / "lexicon.toml").read_text("utf-8"))


@cache
def topics() -> dict[str, list[str]]:
    return {role: list(of) for role, of in TOPICS.items()}


def _cue(topic: str, number: int, line: str) -> Cue:
    terms = line.removeprefix("~").split()
    needs = [frozenset(term.split("|")) for term in terms if term[0] != "-"]
    bars = frozenset(term[1:] for term in terms if term[0] == "-")
    return Cue(f"{topic} {number}", topic, line[0] == "~", needs, bars)


def _look_up(index: dict[str, list[str]], stems: Sequence[str]) -> Iterator[str]:
    """The meanings of every entry that does not lie inside a longer one."""
    covered = 0
    for start in range(len(stems)):
        phrase, end, longest = "", 0, list[str]()
        for at in range(start, len(stems)):
            phrase += " " + stems[at]
            if phrase not in index:
                break
            if index[phrase]:
                end, longest = at + 1, index[phrase]
        if end > covered:
            covered = end
            yield from longest


@lru_cache(maxsize=8192)
def _stem(word: str) -> str:
    if len(word) < 4 or word[0] == "_":
        return word
    if word.endswith(("ies", "ied")) and len(word) > 4:
        word = word[:-3] + "y"
    elif word[-1] == "s" and word[-2] != "s":
        word = word[:-1]
    if word.endswith(("ed", "ing")) and len(root := word[: -2 if word[-1] == "d" else -3]) > 2:
        if root[-1] == root[-2] and root[-1] not in "lsf" and len(root) > 3:
            word = root[:-1]  # stopped
        elif len(root) == 3 and root[0] not in "aeiou" and root[1] in "aeiou" and root[2] not in "wxy":
            word = root + "e"  # hired
        else:
            word = root
    if len(word) > 4 and word != "plane":
        word = word.removesuffix("e")
    if len(word) > 6:
        word = word.replace("isation", "ization")
        word = word[:-1] + "z" if word.endswith("is") else word
    return word
