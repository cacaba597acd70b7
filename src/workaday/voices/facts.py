"""Whether a phrased reply still says what its script says.

The script's words must all be there, in order, and no others, but for what `leeway.toml` allows. That covers
figures, dates, names and negations without having to recognise them, and catches two that change places.
"""

import re
import tomllib
from collections import Counter
from functools import cache
from itertools import zip_longest

import msgspec

from workaday.kernel.errors import excerpt
from workaday.voices.prompt import text

MAX_ASIDES = 4
MAX_PADDING = 200  # characters, beyond twice the script
BREAK = re.compile(r"[.,;:!]+(?=\s|$)|(?<=\?)|\s[-\N{EN DASH}]\s|[\n()\N{EM DASH}\N{HORIZONTAL ELLIPSIS}]")
WORD = re.compile(r"'?\w+(?:['.,:/-]\w+)*|[^ ]")  # so 1,250.00 is one word, and so is each sign or emoji
STRAIGHT_QUOTES = str.maketrans("\u2018\u2019\u201c\u201d", "''\"\"")
NEGATIONS = {"no", "not", "never"}
CONTRACTIONS = {
    r"\b(can't|cannot)\b": "can not",
    r"\bwon't\b": "will not",
    r"n't\b": " not",
    r"'ve\b": " have",
    r"'ll\b": " will",
    r"'re\b": " are",
    r"'m\b": " am",
    r"\b(i|you|he|she|it|we|they|that|there|here|what|who)('s|'d)\b": r"\1 \2",
}
STANDS_FOR = {("'s", "is"), ("'s", "has"), ("'d", "had"), ("'d", "would")}


class Leeway(msgspec.Struct):
    glue: list[str]
    alike: list[list[str]]
    asides: list[str]


@cache
def leeway() -> Leeway:
    return msgspec.convert(tomllib.loads(text("leeway.toml")), Leeway)


def objection(script: str, reply: str) -> str | None:
    """Why the reply may not stand in for the script, or None if it may."""
    if not re.search(r"\w", reply) or len(reply) > 2 * len(script) + MAX_PADDING:
        return "It is empty, or far longer than the script."
    (wanted, own_asides), (given, asides) = _gist(script), _gist(reply)
    for place, (old, new) in enumerate(zip_longest(wanted, given)):
        if old != new and not {(old, new), (new, old)} & STANDS_FOR:
            return f"Where the script has {_from(wanted, place)}, it has {_from(given, place)}."
    if lost := _names(script) - Counter(word for clause in _clauses(reply) for word in _parts(clause)):
        return f"It does not write {next(iter(lost))!r} as the script does."
    return f"It adds more than {MAX_ASIDES} asides." if asides > own_asides + MAX_ASIDES else None


def _clauses(words: str) -> list[str]:
    return [clause.strip() for clause in BREAK.split(words.translate(STRAIGHT_QUOTES)) if clause.strip()]


def _gist(words: str) -> tuple[list[str], int]:
    """The words that must be kept, in one spelling, and the number of asides among them."""
    allowed = leeway()
    usual = {word: group[0] for group in allowed.alike for word in group}
    clauses = _clauses(words.lower())
    telling = [clause for clause in clauses if clause not in allowed.asides]
    gist = []
    for clause in telling:
        for short, full in CONTRACTIONS.items():
            clause = re.sub(short, full, clause)
        gist += (kept := [usual.get(word, word) for word in WORD.findall(clause) if word not in allowed.glue])
        if kept and kept[-1] in NEGATIONS:  # "No, bags are lost" is not "No bags are lost"
            gist.append(",")
    return gist, len(clauses) - len(telling)


def _parts(clause: str) -> list[str]:
    return re.findall(r"\w+", clause)


def _names(script: str) -> Counter[str]:
    """The words whose capitals mean something, as in "May", "US" and a booking's reference."""
    return Counter(
        word
        for clause in _clauses(script)
        for place, word in enumerate(_parts(clause))
        if word != "I" and (tail := word if place else word[1:]) != tail.lower()
    )


def _from(words: list[str], place: int) -> str:
    return repr(excerpt(" ".join(words[place : place + 4]))) if place < len(words) else "nothing more"
