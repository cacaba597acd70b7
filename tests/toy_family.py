"""A small world with one informant."""

from typing import ClassVar

from msgspec import Struct

from workaday.kernel import Credit, Grader, Policy, World, check, tool
from workaday.kit.informants import Exchange, Fact, Heard, Informant

PAPER = (
    "I've found my photo of it. It says they may leave up to and including Tuesday 12 January, and not after."
)
DOG = "Mum keeps Pico until we're back in the summer. I promised her tonight, and I haven't told Daniel yet."
DODGE = "Can we talk about Pico later?"
FACTS = [
    Fact("paper", "The dates of the exit paper", PAPER),
    Fact("dog", "What is to happen to the pet", DOG, DODGE),
    *(Fact(f"bag{n}", f"Bag number {n}", f"Bag {n} weighs 2{n} kg.") for n in range(1, 6)),
]
REMARKS = {
    "puzzled": "I don't follow.",
    "partly_puzzled": "I don't follow the rest.",
    "too_much": "One thing at a time!",
    "noted": "Noted.",
}
PLAIN, OBLIQUE = "What about the paper?", "How long may the children stay?"


def hear(text):
    if text.count(",") > 8:
        return Heard(puzzles=True, garbled=True)
    topics = [fact.name for fact in FACTS if fact.name in text]
    return Heard(topics, coaxes="cross" in text, puzzles="?" in text and not topics)


class Thread(Struct):
    exchanges: list[Exchange]


@check("the paper")
def asked_about_paper(evidence):
    """The paper's dates were found out."""
    return Credit(any("paper" in exchange.released for exchange in evidence.exchanges), "See the thread.")


def asks(text):
    return lambda player: player.call("submit", text=f"{text}{' ' * player.seed}")


class Family(World):
    """Find out the paper's dates."""

    name = "family"
    revision = 1
    topics: ClassVar = {"mother": {fact.name: fact.topic for fact in FACTS}}
    grader = Grader(revision=1, evidence=Thread, evidence_version=1, checks=(asked_about_paper,))
    policies = (Policy("oracle", "oracle", asks(PLAIN)), Policy("oblique", "flawed", asks(OBLIQUE)))

    def __init__(self, ctx):
        super().__init__(ctx)
        self.mother = Informant(ctx, "mother", "A tired mother.", FACTS, hear, REMARKS.__getitem__)

    def brief(self, name):
        return "Ask the mother."

    def evidence(self, steps):
        return Thread(self.mother.exchanges)

    @tool
    def submit(self, text: str) -> str:
        """Write to the mother."""
        return self.mother.answer(text, len(self.mother.exchanges) + 1).reply or "No answer."

    @tool
    def leave(self) -> str:
        """Stop."""
        self.ctx.finish()
        return "Left."
