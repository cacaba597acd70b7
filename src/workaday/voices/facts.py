"""What code can tell of a draft: whether it has the script's figures, dates and names, and no others.

Who does what, and which figure goes with which thing, is left to `comparing`.
"""

import re
import tomllib
from collections.abc import Iterator
from functools import cache

import msgspec

from workaday.kernel.errors import excerpt
from workaday.kit.informants import Script
from workaday.voices.prompt import MAX_QUOTED_CHARACTERS, text
from workaday.voices.verbatim import STRAIGHT_QUOTES

MAX_PADDING = 200  # characters, beyond twice the script
# An honest answer often echoes a few words of its question, so a short run counts only if it brings news.
SHORT_RUN, NEW_WORDS, LONG_RUN = 4, 2, 8

WORD = re.compile(r"\b[^\W\d_]+(?:'t)?\b")  # "can't" is one word, and "Pico's" is two
FIGURE = re.compile(r"(?<!\w)-?\w*\d\w*(?:[.,:/-]\d\w*)*")
AMOUNT = re.compile(r"-?[$\u00a2-\u00a5\u20a0-\u20bf] ?-?[\d.,]*\d|\d[\d.:]* ?(?:%|[ap]\.?m\b)", re.I)
ADDRESS = re.compile(r"\w[\w-]+(?:[.@][\w-]{2,})+")
MID_SENTENCE = re.compile(r"[\w,;] +$")


class Vocabulary(msgspec.Struct):
    numbers: dict[str, int]
    units: list[str]
    weekdays: list[str]
    months: list[str]
    times: list[str]
    never_names: set[str]
    ordinary: set[str]


@cache
def vocabulary() -> Vocabulary:
    lists = tomllib.loads(text("vocabulary.toml"))
    split = {name: words.split() for name, words in lists.items() if isinstance(words, str)}
    return msgspec.convert(lists | split, Vocabulary)


def objection(script: Script, draft: str) -> str | None:
    """Why the draft may not stand in for the script, or None if code sees no reason."""
    told, message, draft = (each.translate(STRAIGHT_QUOTES) for each in (script.text, script.message, draft))
    if not re.search(r"\w", draft) or len(draft) > min(2 * len(told) + MAX_PADDING, MAX_QUOTED_CHARACTERS):
        return "It is empty, or far longer than the script."
    if not all(character.isprintable() or character in told + "\n" for character in draft):
        return "It has a character that cannot be shown."
    shown = names(script.manner) | _certain_names(message)
    faults = {
        "It does not write these as the script does": _dropped(told, draft),
        "It adds what the script does not have": _added(told, draft, shown),
        "It takes words from the message": _lifted(told, draft, message),
    }
    said = [f"{fault}: {excerpt('; '.join(sorted(found)), 300)}." for fault, found in faults.items() if found]
    return " ".join(said) or None


def names(words: str) -> set[str]:
    """The capitalised words. One that opens a sentence counts unless it is known to be ordinary."""
    return {word for word, opens in _capitalised(words) if not (opens and _is_ordinary(word))}


def _certain_names(words: str) -> set[str]:
    return {word for word, opens in _capitalised(words) if not opens}


def _dropped(script: str, draft: str) -> set[str]:
    # A word that only ever opens a sentence may be no name at all, so it may lose its capital.
    lost = (_certain_names(script) - set(WORD.findall(draft))) | {
        name for name in names(script) if name.lower() not in _words(draft)
    }
    return lost | (_particulars(script) - _particulars(draft)) | (_measures(script) - _measures(draft))


def _added(script: str, draft: str, shown: set[str]) -> set[str]:
    # Any word can open a sentence, so one that does is a name only if the voice has been `shown` it as one.
    own = set(_words(script))
    strangers = {
        word
        for word, opens in _capitalised(draft)
        if (not opens or word in shown) and word.lower() not in own and not _is_ordinary(word)
    }
    implied = {"2"} if "both" in own else set()
    return strangers | (_particulars(draft) - _particulars(script) - implied)


def _lifted(script: str, draft: str, message: str) -> set[str]:
    own, written, asked = _words(script), _words(draft), _words(message)
    for length, new_words in ((LONG_RUN, 0), (SHORT_RUN, NEW_WORDS)):
        for run in sorted((_runs(written, length) & _runs(asked, length)) - _runs(own, length)):
            if sum(word not in own and not _is_ordinary(word) for word in run) >= new_words:
                return {" ".join(run)}
    return set()


def _particulars(words: str) -> set[str]:
    """Figures, references, amounts, addresses, dates and named times."""
    known, words = vocabulary(), _in_digits(words)
    date = rf"(?:(?:{'|'.join(known.weekdays)}),? )?\d+ (?:{'|'.join(known.months)})\b"
    return {
        *(found for pattern in (FIGURE, AMOUNT, ADDRESS) for found in pattern.findall(words)),
        *(found.replace(",", "") for found in re.findall(date, words)),
        *(word for word in _words(words) if word in known.times),
        *(day for day in known.weekdays if day.lower() in _words(words)),
    }


def _measures(words: str) -> set[str]:
    """Each figure with its unit, so that "3 more years" and "a 3-year term" both give "3 year"."""
    pattern = rf"(\d+)[ -](?:[a-z]+ )??({'|'.join(vocabulary().units)})s?\b"
    return {" ".join(found) for found in re.findall(pattern, _in_digits(words), re.I)}


def _in_digits(words: str) -> str:
    """With "twelve" as "12", and "31kg" as "31 kg"."""
    known = vocabulary()
    words = WORD.sub(lambda word: str(known.numbers.get(word[0].lower(), word[0])), words)
    return re.sub(rf"(?<=\d)(?=(?:{'|'.join(known.units)})s?\b)", " ", words)


def _capitalised(words: str) -> Iterator[tuple[str, bool]]:
    """Each word that could be a name, and whether it opens a sentence."""
    for found in WORD.finditer(words):
        word, before = found[0], words[max(0, found.start() - 4) : found.start()]
        if word[0].isupper() and word.lower() not in vocabulary().never_names:
            yield word, not MID_SENTENCE.search(before)


def _is_ordinary(word: str) -> bool:
    known, word = vocabulary(), word.lower()
    return word in known.ordinary or word in known.never_names or word in known.numbers or word.endswith("'t")


def _words(words: str) -> list[str]:
    return WORD.findall(words.lower())


def _runs(words: list[str], length: int) -> set[tuple[str, ...]]:
    return {tuple(words[start : start + length]) for start in range(len(words) - length + 1)}
