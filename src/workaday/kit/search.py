"""Finds texts by their words."""

import re
from collections.abc import Mapping

HITS = 12
EXCERPT_CHARACTERS = 160


def search(texts: Mapping[str, str], asked: str) -> tuple[list[tuple[str, str]], int]:
    """The best texts' names, each with an excerpt, and how many match. A first line counts as a title."""
    words = list(dict.fromkeys(re.findall(r"\w[\w-]*", asked.lower())))[:12]
    ranked = []
    for name, text in texts.items():
        lowered = text.lower()
        if found := [word for word in words if word in lowered]:
            title = lowered.partition("\n")[0]
            weight = sum(min(lowered.count(word), 4) + 5 * (word in title) for word in found)
            ranked.append((-len(found), -weight, name, found))
    # Only those that hold as many of the words as any does.
    ranked = sorted(hit for hit in ranked if hit[0] == min(other[0] for other in ranked))
    return [(name, _excerpt(texts[name], found)) for _, _, name, found in ranked[:HITS]], len(ranked)


def _excerpt(text: str, words: list[str]) -> str:
    body = " ".join(text.partition("\n")[2].split())
    start = max(0, max(body.lower().find(word) for word in words) - EXCERPT_CHARACTERS // 3)
    return body[start : start + EXCERPT_CHARACTERS]
