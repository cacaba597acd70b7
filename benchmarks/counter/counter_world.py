"""The counter as a Workaday world: one action and a 200-byte observation."""

from collections.abc import Sequence

import msgspec

from workaday.kernel import Context, Credit, Grader, Step, World, check, tool


def observation(count: int) -> str:
    return str(count).ljust(200, ".")


class Tally(msgspec.Struct):
    count: int
    journaled: int


@check("count")
def counted(tally: Tally) -> Credit:
    """The counter moved, once for each step in the journal."""
    return Credit(0 < tally.count == tally.journaled, f"{tally.count} counted in {tally.journaled} steps.")


class Counter(World):
    name = "counter"
    revision = 1
    grader = Grader(revision=1, evidence=Tally, evidence_version=1, checks=[counted])
    policies = ()
    briefs = ("request",)
    max_steps = 10**9

    def __init__(self, ctx: Context) -> None:
        super().__init__(ctx)
        self.count = 0

    def brief(self, name: str) -> str:
        return observation(0)

    @tool
    def increment(self) -> str:
        """Add one to the counter."""
        self.count += 1
        return observation(self.count)

    def evidence(self, steps: Sequence[Step]) -> Tally:
        return Tally(self.count, len(steps))
