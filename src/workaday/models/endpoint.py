"""A server's address and credentials, and how to speak of it without giving them away."""

import base64
import json
import os
import re
from collections.abc import Iterable
from typing import NamedTuple
from urllib.parse import parse_qsl, unquote, urlsplit

from workaday.models.failures import Misconfigured

SHORT_SECRET = 8  # characters; a dummy key such as "x" is hidden only where it stands as a word


class Provider(NamedTuple):
    url: str
    key_variable: str
    url_variable: str


PROVIDERS = {
    "openai": Provider("https://api.openai.com/v1", "OPENAI_API_KEY", "OPENAI_BASE_URL"),
    "anthropic": Provider("https://api.anthropic.com/v1", "ANTHROPIC_API_KEY", "ANTHROPIC_BASE_URL"),
}


class Endpoint:
    def __init__(self, provider: str, url: str | None, secrets: Iterable[str] = ()) -> None:
        own_url, self.key_variable, _ = PROVIDERS[provider]
        self.key = os.environ.get(self.key_variable, "").strip()
        if not url and not self.key:
            raise Misconfigured(f"Set {self.key_variable}, or name a server of your own with --base-url.")
        if not (self.key.isascii() and self.key.isprintable()):
            raise Misconfigured(f"{self.key_variable} holds a character that cannot be sent in a header.")
        if url and not _is_web_address(url):
            raise Misconfigured(
                "The base URL must look like http://localhost:8000/v1, with any password percent-encoded."
            )
        parts = urlsplit(url or own_url)
        if provider == "anthropic":  # its base URL is written both with the version and without
            parts = parts._replace(path=parts.path.rstrip("/").removesuffix("/v1") + "/v1")
        # The SDK appends its path to the whole URL, so a query has to travel apart.
        host = parts.netloc.rpartition("@")[2]
        self.url = parts._replace(netloc=host, query="", fragment="").geturl()
        self.query = dict(parse_qsl(parts.query))
        self.origin = f"{parts.scheme}://{host}"
        self.basic: str | None = None
        user, password = parts.username or "", parts.password or ""
        self._secrets = {self.key, *self.query.values(), *secrets}
        # The SDKs add these to every request.
        headers = os.environ.get(f"{provider.upper()}_CUSTOM_HEADERS", "").splitlines()
        self._secrets |= {header.partition(":")[2].strip() for header in headers}
        if user or password:
            self.basic = base64.b64encode(unquote(f"{user}:{password}").encode()).decode()
            self._secrets |= {password or user, unquote(password or user), self.basic}
        self._secrets |= {json.dumps(secret)[1:-1] for secret in self._secrets}

    def without_secrets(self, text: str) -> str:
        for secret in sorted(filter(None, self._secrets), key=len, reverse=True):
            edge = (r"(?<!\w)", r"(?!\w)") if len(secret) < SHORT_SECRET else ("", "")
            text = re.sub(re.escape(secret).join(edge), "[hidden]", text)
        return text

    def quote(self, text: str, limit: int = 300) -> str:
        """A server's words, made fit to store and show: one short line with no credential in it."""
        line = " ".join(self.without_secrets(text).split())
        return "".join(c if c.isprintable() else "?" for c in line[:limit]) + "..." * (len(line) > limit)


def _is_web_address(url: str) -> bool:
    try:
        parts = urlsplit(url)
        # A raw "/" or "#" in a password ends the host early, and part of the password would pass for it.
        whole = url.count("@") == parts.netloc.count("@") and url.isprintable()
        return whole and parts.scheme in ("http", "https") and bool(parts.hostname) and parts.port != 0
    except ValueError:
        return False
