"""Cuts a message into sentences and clauses."""

import re
import unicodedata
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise

from workaday.worlds.trip.hearing.lexicon import lexicon

MAX_WORDS = 40
"""A longer clause is cut, since its concepts are taken in pairs."""

# Nothing turns on which child is meant, or which relative.
_ALIKE = {"son": "child", "daughter": "child", "brother": "kin", "cousin": "kin"}
_PUNCTUATION = str.maketrans({"\u2018": "'", "\u2019": "'", "\u2013": " - ", "\u2014": " - ", "\u2022": "\n"})
_REWRITES = (
    (r"\bcan't", "can not"),
    (r"\bwon't", "will not"),
    (r"n't\b", " not"),
    (r"\b(what|where|when|who|how|it|that|there|he|she|nobody|one)'s\b", r"\1 is"),
    (r"'re\b", " are"),
    (r"'m\b", " am"),
    (r"'ve\b", " have"),
    (r"'ll\b", " will"),
    (r"'d\b", " would"),
    (r"'s\b", ""),
    (r"\b([ap])\.m\b\.?", r"\1m"),
    (r"\bu\.s\b\.?", "us"),
    (r"\b(e\.g|i\.e)\.", "like"),
    (r"\b(mrs?|ms|dr|approx|vs|incl)\.", r"\1"),
    (r"\$ ?[0-9][0-9,]*(\.[0-9]+)?", " _money "),
    (r"(?<=[0-9])[:,.](?=[0-9])", ""),
    (r"&", " and "),
    (r"\bno\.(?= of\b)", "number"),
    (r"\b[0-9]{1,2}[a-f]\b(?![.)])", "seat"),
    (r"\n[ \t]+", "\n"),
    # The whole party, in which neither the children nor the dog is the subject.
    (r"\byou(,| and) (the children|the kids|_child(,| and) _child),? and (_dog|the dog)\b", "you all"),
)
_BRACKETED = r"(?<!\S)\(?(?:[0-9]{1,2}|[a-j])\)"
_DOTTED = r"(?:^|(?<=\n)|(?<=[:.?;!] ))(?:(?:[0-9]{1,2}|[a-h]|[iv]{1,3})\.|[0-9]{1,2}:|[-*])"
_ITEM = rf"(?:{_BRACKETED}|{_DOTTED})(?=\s)"
_SENTENCE = r"([^.?!\n]+)([.?!\n]*)"
_OPENER = (
    r"(?:what|which|who|whose|where|when|why|how|whether|if|is|are|was|were|do|does|did|have|has|can|could"
    r"|would|will|should|any|please|tell|let|send|i)\b"
)
_REASON = r"(?:because|so (?:i|that|we)|as (?:i|the|it))\b"
_BREAK = rf"([,;:()]| - | \+ | (?=(?:and|but|or|also|plus) {_OPENER}|{_REASON}))"


@dataclass(frozen=True)
class Clause:
    stems: list[str]
    concepts: list[str]
    manner: list[str]
    end: str
    """The mark that follows it within the sentence, if any."""
    past: bool
    """A word in it ends in -ed, which the stems no longer show."""


@dataclass(frozen=True)
class Sentence:
    clauses: list[Clause]
    question: bool
    """It ends in a question mark."""
    closed: bool
    """It ends in some mark. Those who leave off a question mark leave off the full stop too."""
    item: bool
    """It opens an item of a list."""


def read(text: str, names: Mapping[str, str]) -> list[Sentence]:
    text = _unname(_plain(text), names).lower()
    for pattern, replacement in _REWRITES:
        text = re.sub(pattern, replacement, text)
    sentences = []
    for number, part in enumerate(re.split(_ITEM, text)):
        for at, (body, end) in enumerate(re.findall(_SENTENCE, part)):
            if clauses := list(_clauses(body)):
                sentences.append(
                    Sentence(clauses, "?" in end, bool(end.strip()), item=number > 0 and at == 0)
                )
    return sentences


def _clauses(sentence: str) -> Iterator[Clause]:
    words, parts = lexicon(), [*re.split(_BREAK, sentence), ""]
    for body, end in zip(parts[::2], parts[1::2], strict=True):
        stems, past = words.stems(body), bool(re.search(r"[a-z]{2}[^e]ed\b", body))
        pieces = [p for at in range(0, len(stems), MAX_WORDS) for p in _conjuncts(stems[at : at + MAX_WORDS])]
        for piece in pieces:
            mark = end.strip() if piece is pieces[-1] else "and"
            yield Clause(piece, words.concepts(piece), words.manner(piece), mark, past)


def _conjuncts(stems: list[str]) -> list[list[str]]:
    """Parts "your licence and the dog's weight", but not "you and the children"."""
    words = lexicon()
    cuts = [at for at, stem in enumerate(stems) if stem in ("and", "or") and at]
    if not cuts:
        return [stems]
    pieces, before = list[list[str]](), frozenset[str]()
    for start, stop in pairwise([0, *cuts, len(stems)]):
        subjects = words.subjects.intersection(words.concepts(stems[start:stop]))
        if not pieces or (before and subjects - before):
            pieces.append([])
        pieces[-1] += stems[start:stop]
        before = subjects or before
    return pieces


def _plain(text: str) -> str:
    """ASCII, without accents."""
    letters = unicodedata.normalize("NFKD", text.translate(_PUNCTUATION))
    return letters.encode("ascii", "ignore").decode()


def _unname(text: str, names: Mapping[str, str]) -> str:
    """Puts `_dog` for the dog's name, and so on."""
    if not names:
        return text
    pattern, kinds = _names(tuple(names.items()))
    return pattern.sub(lambda found: kinds[(found.lastindex or 1) - 1], text.replace("_", " "))


@lru_cache(maxsize=64)
def _names(names: tuple[tuple[str, str], ...]) -> tuple[re.Pattern[str], list[str]]:
    words, choices, kinds = lexicon(), [], []
    for name, kind in sorted(names, key=lambda pair: (-len(pair[0]), pair)):
        if not (name := _plain(name).strip()):
            continue
        # The airport CAR and a brother called Will are names only when they are written so.
        stems = words.stems(name.lower())
        ordinary = len(stems) == 1 and (stems[0] in words.glue or words.concepts(stems))
        choices.append(f"({re.escape(name)})" if ordinary else f"((?i:{re.escape(name)}s?))")
        kinds.append("_" + _ALIKE.get(kind, kind))
    return re.compile(rf"\b(?:{'|'.join(choices) or '(?!)'})(?!\w)"), kinds
