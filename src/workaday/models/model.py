"""Which model, where it is served, and how it is to be asked."""

import os
import re
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Literal

import msgspec

from workaday.models.endpoint import PROVIDERS, Endpoint
from workaday.models.failures import Misconfigured

Api = Literal["chat", "responses", "messages"]


@dataclass(frozen=True)
class Model:
    provider: str
    name: str
    base_url: str | None = field(default=None, repr=False)
    secrets: tuple[str, ...] = field(default=(), repr=False)
    """Any that its requests hold, beside the key."""

    @classmethod
    def named(cls, text: str, base_url: str | None = None) -> "Model":
        """From `PROVIDER/MODEL`, or `PROVIDER/MODEL@URL` for a model that has a server of its own."""
        label, *own_url = re.split(r"@(?=https?://)", text, maxsplit=1)
        provider, _, name = label.partition("/")
        if provider not in PROVIDERS or not name or not label.isprintable():
            raise Misconfigured(f"There is no model {label!r}. Name openai/MODEL or anthropic/MODEL.")
        return cls(provider, name, own_url[0] if own_url else base_url)

    def __str__(self) -> str:
        return f"{self.provider}/{self.name}"

    @cached_property
    def endpoint(self) -> Endpoint:
        """Raises `Misconfigured` if there is no usable address or key."""
        return Endpoint(self.provider, self.address, self.secrets)

    @property
    def address(self) -> str | None:
        """The server that the operator named, if any."""
        return self.base_url or os.environ.get(PROVIDERS[self.provider].url_variable)

    def api(self, chosen: Api | None = None) -> Api:
        """OpenAI gives a model's reasoning back to it only through Responses."""
        if self.provider == "anthropic":
            return "messages"
        at_openai = (self.address or PROVIDERS["openai"].url).startswith("https://api.openai.com/")
        return chosen or ("responses" if at_openai and self.is_openai_reasoner else "chat")

    @property
    def is_openai_reasoner(self) -> bool:
        return self.provider == "openai" and bool(
            re.match(r"o\d|gpt-([5-9]|\d\d)(?!-turbo)|codex", self.name)
        )


class Options(msgspec.Struct, frozen=True, omit_defaults=True):
    """Whatever is left unset is the server's choice."""

    api: Literal["chat", "responses"] | None = None
    temperature: float | None = None
    top_p: float | None = None
    effort: str | None = None
    max_output_tokens: int | None = None
    extra_body: dict[str, Any] = {}

    def to_store(self) -> "Options":
        return msgspec.structs.replace(self, extra_body=_hide_credentials(self.extra_body, []))

    @property
    def credentials(self) -> tuple[str, ...]:
        """Some gateways take one in the body."""
        found: list[str] = []
        _hide_credentials(self.extra_body, found)
        return tuple(found)


def _hide_credentials(value: Any, found: list[str], name: str = "") -> Any:
    if isinstance(value, list):
        return [_hide_credentials(item, found, name) for item in value]
    if isinstance(value, dict):
        return {
            key: _hide_credentials(item, found, name if _is_secret(name) else key)
            for key, item in value.items()
        }
    if isinstance(value, str) and _is_secret(name):
        found.append(value)
        return "[hidden]"
    return value


def _is_secret(name: str) -> bool:
    pattern = r"(api|auth|access|session|^).?(key|token)$|secret|password|credential|bearer|authorization"
    return bool(re.search(pattern, name, re.IGNORECASE))
