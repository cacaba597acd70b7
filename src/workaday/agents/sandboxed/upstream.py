"""The model servers that an agent may reach, and whose doing it is when one refuses a request."""

import os

from workaday.agents.base import PROGRAMS, AgentSettings
from workaday.agents.preflight import probe
from workaday.kernel import WorkadayError
from workaday.models.client import Client
from workaday.models.endpoint import PROVIDERS
from workaday.models.failures import OUT_OF_CREDIT, ContextFull, Filtered, ModelFailure, Unpriced
from workaday.models.model import Model, Options

NEVER_THE_REQUESTS_DOING = (401, 402, 407, 408, 409, 429)


class Upstream:
    def __init__(self, settings: AgentSettings) -> None:
        """Raises `Misconfigured` if a provider that the agent must have has no key or address."""
        own_provider = PROGRAMS.get(settings.name)
        self._base_url = settings.base_url
        self.only_model = _named_model(settings, own_provider)
        self.known_model = self.only_model
        """The one that the agent is known to ask for."""
        self._options = Options(api="responses" if settings.name == "codex" else None)
        needed = self.only_model.provider if self.only_model else own_provider
        self.providers = [needed] if needed else list(filter(self._is_set_up, PROVIDERS))
        for provider in self.providers:
            _ = self.model(provider, "").endpoint

    def model(self, provider: str, name: str) -> Model:
        return self.only_model or Model(provider, name, self._base_url)

    async def probe(self, client: Client) -> None:
        if self.known_model:
            await probe(client, self.known_model, self._options)

    def _is_set_up(self, provider: str) -> bool:
        return bool(self.model(provider, "").address or os.environ.get(PROVIDERS[provider].key_variable))


def _named_model(settings: AgentSettings, own_provider: str | None) -> Model | None:
    if (name := settings.model) is None:
        return None
    if own_provider and name.partition("/")[0] not in PROVIDERS:
        name = f"{own_provider}/{name}"
    model = Model.named(name, settings.base_url)
    if own_provider not in (None, model.provider):
        raise WorkadayError(
            f"{settings.name} speaks only the API of {own_provider}. "
            f"Name {own_provider}/MODEL, with --base-url for another server that speaks it."
        )
    return model


def is_requests_doing(failure: ModelFailure, body: bytes) -> bool:
    """Whether another request would have fared better, as far as the answer shows."""
    if isinstance(failure, ContextFull | Filtered | Unpriced):
        return True
    # A server quotes a bad request, so words that were in the request prove nothing.
    if (words := OUT_OF_CREDIT.search(str(failure))) and words[0].encode() not in body:
        return False
    return failure.status in range(400, 500) and failure.status not in NEVER_THE_REQUESTS_DOING
