"""Tells a heap of keywords from a message that asks many things."""

from collections.abc import Sequence
from itertools import pairwise

from workaday.worlds.trip.hearing.clauses import Clause, Sentence
from workaday.worlds.trip.hearing.lexicon import lexicon

HEAP = 5
"""So many kinds of loose keyword are stuffing if few others are in sentences. Twice as many always are."""


def is_stuffed(sentences: Sequence[Sentence]) -> bool:
    loose, bound, wordy = list[str](), 0, False
    for sentence in sentences:
        for clause in sentence.clauses:
            kinds = lexicon().keywords(clause.stems)
            keywords = [kind for kind in kinds if kind]
            if _is_heap(clause, kinds) or _is_bare(clause, sentence):
                loose += keywords
            else:
                bound += len(keywords)
            wordy = wordy or not lexicon().glue.isdisjoint(clause.stems)
    variety, subjects = len(set(loose)), len(lexicon().subjects.intersection(loose))
    if subjects < 3:  # "Cash refund or airline credit?"
        return False
    enough = variety >= HEAP or (subjects >= HEAP - 1 and not wordy)
    return variety >= 2 * HEAP or (enough and len(loose) > 2 * bound)


def _is_bare(clause: Clause, sentence: Sentence) -> bool:
    """As an item of a list, "fuel level" is a fair question. Anywhere else it is two keywords."""
    return lexicon().glue.isdisjoint(clause.stems) and not (sentence.item and 1 < len(clause.stems) < HEAP)


def _is_heap(clause: Clause, kinds: list[str]) -> bool:
    """Keywords run on, though a plea or a question word may be thrown in among them."""
    collisions = {(a, b) for a, b in pairwise(kinds) if a and b and a != b}
    glue = len(lexicon().glue.intersection(clause.stems))
    subjects, variety = len(lexicon().subjects.intersection(kinds)), len({*kinds} - {""})
    return len(collisions) >= HEAP or subjects >= HEAP or variety > max(HEAP, glue + 3)
