"""Whether a draft is the script itself, give or take punctuation and capitals."""

import re

BREAK = re.compile(r"[.,;:!]+(?=\s|$)|\s[-\N{EN DASH}]\s|[\n()\N{EM DASH}\N{HORIZONTAL ELLIPSIS}]")
WORD = re.compile(r"\w+(?:['.,:/-]\w+)*|\S")  # so 1,250.00 is one word, and so is each sign or emoji
STRAIGHT_QUOTES = str.maketrans("\u2018\u2019\u201c\u201d", "''\"\"")
NEGATION = re.compile(r"no|not|never|cannot|\w+n't")


def is_verbatim(script: str, draft: str) -> bool:
    return _words(script) == _words(draft)


def _words(text: str) -> list[str]:
    words: list[str] = []
    for clause in BREAK.split(text.translate(STRAIGHT_QUOTES).lower()):
        words += WORD.findall(clause)
        if words and NEGATION.fullmatch(words[-1]):  # "No, bags are lost" is not "No bags are lost"
            words.append(",")
    return words
