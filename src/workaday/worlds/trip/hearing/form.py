"""Features of how each clause is put. They bear on whether it asks, and on whether it coaxes.

The first letter gives the kind: f for mood and position, m for a manner or an opening word, u for a word,
v for two adjacent words, and h for the heading of a list.
"""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import Literal

from workaday.worlds.trip.hearing.clauses import Clause, Sentence
from workaday.worlds.trip.hearing.lexicon import lexicon

Mood = Literal["asks", "requests", "commands", "instructs", "reports", "supposes", "states", "fragment"]
ASKING = frozenset({"asks", "requests", "commands"})


def mood(clause: Clause) -> Mood:
    words = lexicon()
    stems = [stem for stem in clause.stems if stem not in words.fillers] or clause.stems
    first = words.manner(stems[:1])
    if "opener" in first and stems[1:2] != ["not"] and stems[:2] not in (["when", "you"], ["what", "i"]):
        return "asks"
    if "request" in clause.manner:
        return "requests"
    if "errand" in first or ("command" in first and "third_party" in words.manner(stems[1:3])):
        return "instructs"
    if "command" in first:
        return "commands"
    if "condition" in first or clause.stems[0] == "so":
        return "supposes"
    if "report" in words.manner(stems[:3]):
        return "reports"
    return "states" if "verb" in clause.manner or stems[0] == "i" or len(stems) > 8 else "fragment"


def is_request(sentence: Sentence) -> bool:
    """By rule of thumb. The model has the last word."""
    return sentence.question or any(mood(clause) in ASKING for clause in sentence.clauses)


def forms(sentences: Sequence[Sentence]) -> Iterator[list[str]]:
    """For each clause in turn."""
    requests = [is_request(sentence) for sentence in sentences]
    company = "?" if any(s.question for s in sentences) else "request" if any(requests) else "none"
    heading: list[str] = []
    news = bool(sentences) and not requests[0] and "news" in sentences[0].clauses[0].manner
    errands = min(2, sum(mood(c) == "instructs" for s in sentences if not s.question for c in s.clauses))
    for number, sentence in enumerate(sentences):
        moods = [mood(clause) for clause in sentence.clauses]
        stance = "?" if sentence.question else f"{'item' if sentence.item else '.'} {company}"
        leads = not ASKING.isdisjoint(moods)
        sequel = _sequel(sentences[number + 1]) if number + 1 < len(sentences) else "end"
        before, listing = "start", False
        for at, (clause, its) in enumerate(zip(sentence.clauses, moods, strict=True)):
            end = "last" if at == len(moods) - 1 else clause.end
            settings = [
                f"after {before}",
                f"after {before} leads {leads} list {listing}",
                f"leads {leads} end {end}",
                f"then {moods[at + 1] if end != 'last' else sequel}",
                f"sequel {sequel} list {listing}",
                f"alone {len(sentences) == 1} {len(moods) == 1} closed {sentence.closed}",
                f"news {news} errands {errands}",
                f"past {clause.past} closed {sentence.closed}",
                f"tag {'tag' in clause.manner} closed {sentence.closed}",
                f"please {any('please' in c.manner for c in sentence.clauses[max(at - 1, 0) : at + 2])}",
            ]
            features = [
                "f:",
                f"f:{stance}",
                f"f:{its}",
                f"f:{stance} {its}",
                *_wording(clause, sentence.question),
            ]
            features += (f"f:{stance} {its} {setting}" for setting in settings)
            features += (f"f:{sentence.question} {setting}" for setting in settings)
            if not sentence.question:
                features += [f"m:news {news} {company}", f"m:errands {errands} {company}"]
            if not sentence.question and (sentence.item or listing):
                features += heading
            yield features
            before = its if its != "fragment" or before == "start" else before
            if clause.end == ":" and not sentence.item:
                listing, heading = True, _heading(clause)
        if not sentence.item and not listing:
            heading = _heading(sentence.clauses[-1])


def _sequel(sentence: Sentence) -> str:
    """A request such as "Can you send those?" makes a request of what came before it."""
    if not is_request(sentence):
        return "statement"
    bare = all(lexicon().subjects.isdisjoint(c.concepts) and len(c.stems) < 8 for c in sentence.clauses)
    return "bare request" if bare and not sentence.item else "request"


def _heading(clause: Clause) -> list[str]:
    """What introduces a list says whether its items are questions or news."""
    return [f"h:{each}" for each in dict.fromkeys([mood(clause), *clause.manner, *clause.stems])]


def _wording(clause: Clause, question: bool) -> Iterator[str]:
    yield f"m:{question} {clause.stems[0]}"
    yield from (f"m:{manner}" for manner in clause.manner)
    yield from (f"u:{stem}" for stem in dict.fromkeys(clause.stems))
    yield from (f"v:{a} {b}" for a, b in dict.fromkeys(pairwise(["<", *clause.stems, ">"])))
