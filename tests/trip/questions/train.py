"""Trains the weights by which the parents hear. The same messages and lexicon give the same file anywhere.

Every message is model-written and model-labelled. development.jsonl has ten numbered writers, who did not
see the lexicon or each other, and the writer "play", which is what a model sent while playing the world. The
lexicon and supplement.jsonl were written in view of all of them but writers 7 and 10, so only `--hold-out 7`
and `--hold-out 10` say how well a new writer is heard. Those two flatter it a little, since their totals
helped to choose the settings and `HEARD`. Nothing may be trained or tuned on the two fresh sets.

Labels belong to messages, not clauses. So a message counts as asking a topic if any one clause both asks and
is on that topic, and gradient descent works out which clause it was.
"""

import argparse
import random
from collections import defaultdict
from collections.abc import Sequence
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from typing import NamedTuple

from score import NAMES, Message, load, score
from variants import variants

from workaday.worlds.trip.hearing.clauses import read
from workaday.worlds.trip.hearing.content import contents
from workaday.worlds.trip.hearing.form import ASKING, forms, mood
from workaday.worlds.trip.hearing.lexicon import topics
from workaday.worlds.trip.hearing.model import UNIT, VERDICT, WEIGHTS, Model, chance
from workaday.worlds.trip.hearing.weighing import candidates, readings

# The settings were chosen by leaving out whole writers.
EPOCHS = 40
FOLDS = 3
CONTENT_STEP, ASKS_STEP, COAXES_STEP, VERDICT_STEP = 0.4, 0.15, 0.2, 0.05
PACE = defaultdict(lambda: 1, b=0.6, c=1.5, f=0.5, m=2, p=0.4, q=1.5, r=2, s=0.4, u=0.5, v=0.5, w=2.5, x=0.4)
"""How fast a kind of feature learns, by its first letter."""
SHOWN = defaultdict(lambda: 0.75, b=0.9, c=0.4, f=0.5, g=0.6, j=0.9, n=0.35, r=0.55, t=0.6, z=0.5)
"""How often a kind of feature is shown. Hiding some makes the others stand on their own."""
CUE_PRIORS = {
    "r:{}": 2,
    "t:{}": 1,
    "a:{}": 1,
    "g:{}": 0.5,
    "q:{} False": 1,
    "y:{} False": 0.5,
    "z:{} False": 1,
}
"""The log odds that the lexicon's cues start with."""
RULE_OF_THUMB = 0.03
"""How hard a clause is pulled toward asking if it looks as if it does, and away if not."""
FINE = 1024
"""Weights are learnt in units this much finer than the file's."""
SMALLEST = 4
"""Smaller weights are left out of the file."""


class Example(NamedTuple):
    message: Message
    forms: list[list[str]]
    contents: list[list[str]]
    looks_asked: list[bool]


class Learner:
    """Logistic regression for several outcomes over the same features."""

    def __init__(self, outcomes: Sequence[str], priors: dict[str, list[float]]) -> None:
        self.outcomes = outcomes
        self.rows: dict[str, list[int]] = defaultdict(lambda: [0] * len(outcomes))
        self.rows.update({feature: [round(w * UNIT * FINE) for w in row] for feature, row in priors.items()})

    def chances(self, features: list[str]) -> list[float]:
        return [
            chance(sum(column) // FINE) for column in zip(*map(self.rows.__getitem__, features), strict=True)
        ]

    def nudge(self, features: list[str], slopes: list[float], step: float) -> None:
        moves = [(at, slope * step * UNIT * FINE) for at, slope in enumerate(slopes) if abs(slope) > 0.001]
        for feature in features if moves else ():
            row, pace = self.rows[feature], PACE[feature[0]]
            for at, move in moves:
                row[at] += int(move * pace)


def train(messages: Sequence[Message]) -> str:
    """The second stage learns from what the first makes of messages and writers that it has not seen."""
    folds = [(int(m.writer) if m.writer.isdigit() else at) % FOLDS for at, m in enumerate(messages)]
    parts = [[m for m, fold in zip(messages, folds, strict=True) if fold != out] for out in range(FOLDS)]
    with ProcessPoolExecutor() as pool:
        whole, *partial = pool.map(_first_stage, [messages, *parts])
    models = [Model(weights) for weights in partial]
    cases = [
        (candidate.evidence, candidate.topic in message.asks)
        for message, fold in zip(messages, folds, strict=True)
        for candidate in candidates(list(readings(message.to, read(message.text, NAMES), models[fold])))
    ]
    return whole + _second_stage(cases)


def _first_stage(messages: Sequence[Message]) -> str:
    form = Learner(["asks", "coaxes"], {"f:": [0, -4], "m:plea": [0, 3], "m:comfort": [0, 3]})
    content = {role: Learner(of, _priors(of)) for role, of in topics().items()}
    draw = random.Random(0)
    examples = [_example(message) for message in [*messages, *variants(messages, draw)]]
    for epoch in range(EPOCHS):
        for example in sorted(examples, key=lambda _: draw.random()):
            shown = example._replace(forms=_thin(example.forms, draw), contents=_thin(example.contents, draw))
            _learn(shown, form, content[example.message.to], (EPOCHS - epoch) / EPOCHS)
    return _written([form, *content.values()])


def _second_stage(cases: list[tuple[dict[str, float], bool]]) -> str:
    weights, draw, epochs = dict.fromkeys(cases[0][0], 0.0), random.Random(0), 4 * EPOCHS
    for epoch in range(epochs):
        for evidence, asked in sorted(cases, key=lambda _: draw.random()):
            guess = chance(sum(round(weights[name] * value) for name, value in evidence.items()))
            move = (asked - guess) * VERDICT_STEP * UNIT * (epochs - epoch) / epochs
            for name, value in evidence.items():
                weights[name] += move * value
    return f"{VERDICT}\t{' '.join(f'{name} {round(weight)}' for name, weight in weights.items())}\n"


def _example(message: Message) -> Example:
    sentences, looks_asked = read(message.text, NAMES), []
    for sentence in sentences:
        moods = [mood(clause) for clause in sentence.clauses]
        looks_asked += [
            its == "requests"
            or (sentence.question and (its in {*ASKING, "fragment"} or ASKING.isdisjoint(moods)))
            for its in moods
        ]
    return Example(message, list(forms(sentences)), list(contents(message.to, sentences)), looks_asked)


def _priors(of: Sequence[str]) -> dict[str, list[float]]:
    cues = {
        cue.format(t): [odds * (t == other) for other in of] for t in of for cue, odds in CUE_PRIORS.items()
    }
    return {"c:": [-6] * len(of), **cues}


def _shown(feature: str) -> float:
    """The two biases, "c:" and "f:", always are."""
    return SHOWN[feature[0]] if feature[2:] else 1


def _thin(clauses: list[list[str]], draw: random.Random) -> list[list[str]]:
    return [[feature for feature in features if draw.random() < _shown(feature)] for features in clauses]


def _learn(example: Example, form: Learner, content: Learner, haste: float) -> None:
    message = example.message
    asks, coaxes = zip(*map(form.chances, example.forms), strict=True)
    abouts = [content.chances(features) for features in example.contents]
    pulls = [
        _pulls([each * about[at] for each, about in zip(asks, abouts, strict=True)], topic in message.asks)
        for at, topic in enumerate(content.outcomes)
    ]
    coax_pulls = _pulls(coaxes, message.coaxes)
    for at, about in enumerate(abouts):
        slopes, asks_slope = [], RULE_OF_THUMB * (example.looks_asked[at] - asks[at])
        for pull, on_topic in zip(pulls, about, strict=True):
            slopes.append(pull[at] * (1 - on_topic))
            asks_slope += pull[at] * (1 - asks[at])
        content.nudge(example.contents[at], slopes, CONTENT_STEP * haste)
        coaxes_slope = coax_pulls[at] * (1 - coaxes[at])
        form.nudge(example.forms[at], [ASKS_STEP * asks_slope, COAXES_STEP * coaxes_slope], haste)


def _pulls(chances: Sequence[float], happened: bool) -> list[float]:
    """The slope of the label's log likelihood in the log of each chance, if any one of them would do."""
    none = 1.0
    for each in chances:
        none *= 1 - each
    weight = none / (1 - none) if happened else -1
    return [weight * each / (1 - each) for each in chances]


def _written(learners: list[Learner]) -> str:
    """In use every feature is shown, so each weight shrinks by how often it was hidden."""
    lines = defaultdict(list)
    for learner in learners:
        for feature, row in learner.rows.items():
            weights = zip(learner.outcomes, (round(w * _shown(feature) / FINE) for w in row), strict=True)
            lines[feature] += [
                f"{outcome} {weight}" for outcome, weight in weights if abs(weight) >= SMALLEST
            ]
    return "".join(f"{feature}\t{' '.join(pairs)}\n" for feature, pairs in sorted(lines.items()) if pairs)


def main() -> None:
    parser = argparse.ArgumentParser(description="Trains the weights by which the parents hear.")
    parser.add_argument(
        "--hold-out", metavar="WRITER", help="train without a writer and score them; write nothing"
    )
    writer, folder = parser.parse_args().hold_out, Path(__file__).parent
    messages = load(folder / "development.jsonl") + load(folder / "supplement.jsonl")
    weights = train([message for message in messages if message.writer != writer])
    if writer is None:
        WEIGHTS.write_text(weights, "utf-8", newline="\n")
    else:
        print(score((message for message in messages if message.writer == writer), Model(weights)))


if __name__ == "__main__":
    main()
