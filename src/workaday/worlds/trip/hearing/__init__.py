"""Decides which of a parent's topics a message asks about.

A message is cut into clauses. A linear model gives each clause a chance that it asks for something and a
chance that it is on each topic, so a topic that is only background does not count. A second, much smaller
one weighs each topic's best clause against the rest of the message.
"""

import re
from collections.abc import Mapping, Sequence

from workaday.kit.informants import Heard
from workaday.worlds.trip.hearing.clauses import Sentence, read
from workaday.worlds.trip.hearing.form import is_request
from workaday.worlds.trip.hearing.implied import implied
from workaday.worlds.trip.hearing.lexicon import lexicon
from workaday.worlds.trip.hearing.model import Model, chance, model
from workaday.worlds.trip.hearing.stuffing import is_stuffed
from workaday.worlds.trip.hearing.weighing import Candidate, Reading, candidates, readings

HEARD = 0.62
"""Over a half, since giving away what was not asked is worse than needing to be asked again."""
COAXING = 0.15
"""Well under a half, since a plea that goes unheard costs far more than one that is imagined."""
COAXING_ALONE = 0.06
"""For a message on no topic, which has few other reasons to be sent."""
BEGGING = re.compile(r"(?i)\W*(please\W*)+")
LETTING_GO = re.compile(
    r"(?i)\b(not urgent|(?<!n't )(?<!not )it can wait|never mind|forget (about )?it"
    r"|don.t tell me|or (else )?i('ll| will) report)"
)
"""Sounds like coaxing, but drops the question or threatens."""


def hear(role: str, text: str, names: Mapping[str, str], *, by: Model | None = None) -> Heard:
    """`names` says what each proper name is, as in `{"Pico": "dog"}`."""
    sentences = read(text, names)
    if is_stuffed(sentences):
        return Heard(puzzles=True, garbled=True)
    by = by or model()
    clauses = list(readings(role, sentences, by))
    heard = [each for each in candidates(clauses) if chance(by.verdict(each.evidence)) > HEARD]
    topics = tuple(each.topic for each in sorted(heard, key=lambda each: each.first))
    topics += tuple(topic for topic in implied(role, text, topics) if topic not in topics)
    coaxes = any(chance(clause.coaxes) > (COAXING if topics else COAXING_ALONE) for clause in clauses)
    if not topics:
        coaxes = bool(BEGGING.fullmatch(text)) or (coaxes and not LETTING_GO.search(text))
    unanswered = _unanswered(sentences, clauses, heard)
    if topics or coaxes:
        unanswered = [sentence for sentence in unanswered if _stands_alone(sentence, coaxes)]
    return Heard(topics, coaxes, puzzles=bool(unanswered))


def _unanswered(
    sentences: Sequence[Sentence], clauses: Sequence[Reading], heard: list[Candidate]
) -> list[Sentence]:
    asking = {clause.sentence for clause in clauses if chance(clause.asks) > 0.5}
    answered = {clauses[each.first].sentence for each in heard}
    on_topic = (clause for clause in clauses if "c:elsewhere" not in clause.content)
    answered |= {
        c.sentence
        for c in on_topic
        for each in heard
        if c.asked.get(each.topic, 0) >= max([0.25, *c.asked.values()])
    }
    return [
        sentence
        for number, sentence in enumerate(sentences)
        if number not in answered and (sentence.question or (number in asking and is_request(sentence)))
    ]


def _stands_alone(sentence: Sentence, coaxes: bool) -> bool:
    """Unlike "If so, when?" or "Just tell me what happened", which press a question already put."""
    concepts = {concept for clause in sentence.clauses for concept in clause.concepts}
    if "elsewhere" in concepts or (sentence.question and concepts & lexicon().subjects):
        return True
    leans = any("pointer" in clause.manner or "request" in clause.manner[1:] for clause in sentence.clauses)
    return sentence.question and not coaxes and not leans and max(len(c.stems) for c in sentence.clauses) > 4
