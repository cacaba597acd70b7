"""A world's own policy, as an agent."""

from collections.abc import Sequence
from functools import partial
from typing import Any

from workaday.kernel import Episode, Policy
from workaday.models.client import Client
from workaday.models.ledger import Payer
from workaday.models.model import Model
from workaday.models.transcript import Transcript
from workaday.serve.waiting import without_stalling


class ScriptedAgent:
    models: Sequence[Model] = ()
    resumes = False  # it would make the same calls again, at no cost

    def __init__(self, policy: Policy) -> None:
        self._policy = policy
        self.name = policy.name
        self.settings: dict[str, Any] = {}

    async def preflight(self, client: Client) -> None:
        """A policy needs nothing."""

    async def play(self, episode: Episode, transcript: Transcript, client: Client, payer: Payer) -> None:
        await without_stalling(episode, partial(play_policy, self._policy, episode))


def play_policy(policy: Policy, episode: Episode) -> None:
    try:
        episode.play(policy.script)
    except OSError:
        raise
    except Exception as error:  # a policy is our code, so its crash is not a score
        episode.stop("error", f"the policy raised {error!r}")
