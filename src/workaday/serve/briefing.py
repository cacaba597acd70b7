"""What a player is told on sitting down to an episode."""

from collections.abc import Sequence

import msgspec

from workaday.kernel import Episode, Step

RESUMED = (
    "This attempt was cut off after {steps} step(s), and goes on from there. What they did still stands."
)
UNRECALLED = "Your last calls and their replies, which this conversation has lost, were:"
HOW_TO_ACT = "You act only through the command `{wa}`. Start with `{wa} help`."


def briefing(episode: Episode) -> str:
    return f"{episode.brief}\n\n{RESUMED.format(steps=episode.steps)}" if episode.steps else episode.brief


def retold(steps: Sequence[Step]) -> str:
    """For steps that outlived the conversation in which they were taken."""
    told = [f"{step.tool} {msgspec.json.encode(step.args).decode()}\n{step.text}" for step in steps]
    return "\n\n".join([UNRECALLED, *told])
