"""What a player is told on sitting down to an episode."""

from workaday.kernel import Episode

RESUMED = (
    "This attempt was cut off after {steps} step(s), and goes on from there. What they did still stands."
)


def briefing(episode: Episode) -> str:
    return f"{episode.brief}\n\n{RESUMED.format(steps=episode.steps)}" if episode.steps else episode.brief
