"""Weighs each topic that a message might be asking about: first clause by clause, then against the rest."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from workaday.worlds.trip.hearing.clauses import Sentence
from workaday.worlds.trip.hearing.content import contents
from workaday.worlds.trip.hearing.form import forms
from workaday.worlds.trip.hearing.lexicon import topics
from workaday.worlds.trip.hearing.model import UNIT, Model, chance

FAINTEST = 0.004
"""A topic that no clause is this likely to ask is not weighed further."""


class Reading(NamedTuple):
    """A clause's scores, which are log odds."""

    sentence: int
    asks: int
    coaxes: int
    about: dict[str, int]
    content: frozenset[str]
    asked: dict[str, float]
    """The chance that it both asks and is on the topic, unless that is faint."""


class Candidate(NamedTuple):
    topic: str
    first: int
    """The clause in which it comes up."""
    evidence: dict[str, float]


def readings(role: str, sentences: Sequence[Sentence], by: Model) -> Iterator[Reading]:
    numbers = (number for number, sentence in enumerate(sentences) for _ in sentence.clauses)
    for number, form, content in zip(numbers, forms(sentences), contents(role, sentences), strict=True):
        manner, scores = by.scores(form), by.scores(content)
        about, asks = {topic: scores.get(topic, 0) for topic in topics()[role]}, manner.get("asks", 0)
        asked = {t: both for t, score in about.items() if (both := chance(asks) * chance(score)) > FAINTEST}
        yield Reading(number, asks, manner.get("coaxes", 0), about, frozenset(content), asked)


def candidates(clauses: Sequence[Reading]) -> Iterator[Candidate]:
    best: dict[str, float] = {}
    for clause in clauses:
        for topic, asked in clause.asked.items():
            best[topic] = max(best.get(topic, 0), asked)
    for topic, strongest in best.items():
        mine = [clause.asked.get(topic, 0) for clause in clauses]
        first = next(at for at, asked in enumerate(mine) if asked > strongest / 2)
        yield Candidate(topic, first, _evidence(topic, clauses, mine, best))


def _evidence(
    topic: str, clauses: Sequence[Reading], mine: list[float], best: dict[str, float]
) -> dict[str, float]:
    """A weak guess is likelier if nothing else was asked, and less likely as an aside to another topic."""
    at = mine.index(max(mine))
    clause, rest = clauses[at], [*clauses[:at], *clauses[at + 1 :]]
    rivals = [max((asked for t, asked in c.asked.items() if t != topic), default=0) for c in clauses]
    others = sum(round(100 * asked) for t, asked in best.items() if t != topic) / 100
    asking = sum(round(100 * chance(c.asks)) for c in clauses) / 100
    return {
        "always": 1,
        "asked": mine[at],
        "about": _level(clause.about[topic]),
        "asks": _level(clause.asks),
        "weaker_of_both": _level(min(clause.about[topic], clause.asks)),
        "asked_again": max([0, *mine[:at], *mine[at + 1 :]]),
        "about_elsewhere": _level(max((c.about[topic] for c in rest), default=-9 * UNIT)),
        "about_next": max((chance(c.about[topic]) for c in clauses[at + 1 : at + 3]), default=0),
        "rival_about": _level(max(score for t, score in clause.about.items() if t != topic)),
        "rival_here": rivals[at],
        "rival_before": max(rivals[:at], default=0),
        "rival_after": max(rivals[at + 1 :], default=0),
        "rival_in_sentence": max(
            r for r, c in zip(rivals, clauses, strict=True) if c.sentence == clause.sentence
        ),
        "leads": mine[at] >= max(rivals),
        "other_topics": others / (1 + others),
        "asking_clauses": asking / (1 + asking),
        "asks_most": all(clause.asks >= c.asks for c in rest),
        "any_asks": chance(max(c.asks for c in clauses)),
        "only_clause": 1 / len(clauses),
        "cued": f"r:{topic}" in clause.content,
        "hinted": f"t:{topic}" in clause.content,
        "cued_by_context": f"q:{topic} False" in clause.content,
        "cued_anywhere": any(f"r:{topic}" in c.content for c in clauses),
        "hinted_anywhere": any(f"t:{topic}" in c.content for c in clauses),
        "blank": "c:blank" in clause.content,
    }


def _level(score: int) -> float:
    """Brings log odds near to the range of the other evidence."""
    return max(-9 * UNIT, min(9 * UNIT, score)) / (4 * UNIT)
