"""Features of what each clause is about. They bear on its topics.

| First letter | Kind of feature                                                                   |
|--------------|-----------------------------------------------------------------------------------|
| w, b         | a word, two adjacent words                                                        |
| c, p         | a concept, a pair of concepts                                                     |
| n, r, t, g   | a cue by name, a cued topic, a hinted topic, the only cued topic                  |
| k, j, q      | a subject carried from before: alone, beside the clause's own, completing a cue   |
| s, a         | from the rest of the sentence: a concept, a cue that it completes                 |
| x, y, z      | from around: a background concept, a cue that fires there, the last clause's cues |
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import combinations, pairwise

from workaday.worlds.trip.hearing.clauses import Clause, Sentence
from workaday.worlds.trip.hearing.form import is_request
from workaday.worlds.trip.hearing.lexicon import lexicon


@dataclass
class Setting:
    """The concepts around a clause."""

    sentence: list[str] = field(default_factory=list)
    background: list[str] = field(default_factory=list)
    """Of the statements on either side of its sentence."""
    previous: list[str] = field(default_factory=list)
    subjects: list[str] = field(default_factory=list)
    """Of the last clause that had any."""
    mentioned: list[str] = field(default_factory=list)
    """Every subject so far, latest first."""


def contents(role: str, sentences: Sequence[Sentence]) -> Iterator[list[str]]:
    """For each clause in turn."""
    concepts = [_merged(clause.concepts for clause in sentence.clauses) for sentence in sentences]
    stated = [[], *([] if is_request(s) else of for s, of in zip(sentences, concepts, strict=True)), []]
    setting = Setting()
    for number, sentence in enumerate(sentences):
        setting.sentence = concepts[number]
        setting.background = _merged([stated[number], stated[number + 2]])
        setting.subjects = setting.subjects or _subjects(setting.sentence) or _subjects(setting.background)
        for clause in sentence.clauses:
            yield list(dict.fromkeys(_features(role, clause, setting)))
            setting.previous = clause.concepts or setting.previous
            setting.subjects = _subjects(clause.concepts) or setting.subjects
            setting.mentioned = _merged([_subjects(clause.concepts), setting.mentioned])


def _features(role: str, clause: Clause, setting: Setting) -> Iterator[str]:
    own, cues = _merged([clause.concepts, _referents(clause, setting)]), lexicon().cued
    vague = not _subjects(clause.concepts)
    carried = [subject for subject in setting.subjects if subject not in own]
    fired = cues(role, own)
    sure = _merged([cue.topic] for cue in fired if not cue.hint)
    yield "c:"
    yield f"c:{'sure' if sure else 'hinted' if fired else 'blank'}"
    yield from (f"w:{stem}" for stem in clause.stems)
    yield from (f"b:{a} {b}" for a, b in pairwise(clause.stems))
    yield from (f"c:{concept}" for concept in clause.concepts)
    yield from (f"p:{a} {b}" for a, b in combinations(sorted(own + carried if vague else own), 2))
    yield from (f"n:{cue.name}" for cue in fired)
    yield from (f"r:{topic}" for topic in sure)
    yield from (f"t:{cue.topic}" for cue in fired if cue.hint)
    if len(sure) == 1:
        yield f"g:{sure[0]}"
    yield from (f"k:{subject} {vague}" for subject in setting.subjects if subject not in clause.concepts)
    yield from (f"j:{subject} {mine}" for subject in carried for mine in _subjects(own))
    yield from (f"s:{concept} {bool(sure)}" for concept in setting.sentence if concept not in own)
    if vague and carried:
        yield from (
            f"q:{c.topic} {bool(sure)}" for c in cues(role, own + carried) if not c.hint and c not in fired
        )
    if not sure:
        # In "Where are the passports and the permit?" the second half borrows "where".
        borrowed = [concept for concept in setting.sentence if concept not in lexicon().subjects]
        yield from (f"a:{cue.topic}" for cue in cues(role, own + borrowed) if not cue.hint)
        yield from (f"x:{concept}" for concept in setting.background if concept not in own)
        around = cues(role, own + setting.sentence + setting.background + setting.previous)
        yield from (f"y:{cue.topic} {cue.hint}" for cue in around if cue not in fired)
        yield from (f"z:{cue.topic} {cue.hint}" for cue in cues(role, setting.previous))


def _referents(clause: Clause, setting: Setting) -> list[str]:
    """What its pronouns stand for. "It" is too common to count beside a subject."""
    found = []
    for pronoun, fitting in lexicon().pronouns.items():
        if pronoun in clause.concepts and not (pronoun == "it" and _subjects(clause.concepts)):
            candidates = (*clause.concepts, *setting.mentioned, *setting.sentence, *setting.background)
            found += [each for each in candidates if each in fitting][:1] or ["dog"] * (pronoun == "he")
    return found


def _merged(lists: Iterable[list[str]]) -> list[str]:
    return list(dict.fromkeys(each for of in lists for each in of))


def _subjects(concepts: list[str]) -> list[str]:
    subjects = lexicon().subjects
    return [concept for concept in concepts if concept in subjects]
