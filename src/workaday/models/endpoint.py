"""A server's address and credentials, and how to speak of it without giving them away."""

import base64
import json
import os
import re
from urllib.parse import parse_qsl, unquote, urlsplit

from workaday.models.failures import Misconfigured

OPENAI_URL = "https://api.openai.com/v1"
SHORT_SECRET = 8  # characters; a dummy key such as "x" is hidden only where it stands as a word


class Endpoint:
    def __init__(self, base_url: str | None) -> None:
        self.key = os.environ.get("OPENAI_API_KEY", "").strip()
        url = base_url or os.environ.get("OPENAI_BASE_URL")
        if not url and not self.key:
            raise Misconfigured("Set OPENAI_API_KEY, or name a server of your own with --base-url.")
        if not (self.key.isascii() and self.key.isprintable()):
            raise Misconfigured("OPENAI_API_KEY holds a character that cannot be sent in a header.")
        if url and not _is_web_address(url):
            raise Misconfigured(
                "The base URL must look like http://localhost:8000/v1, with any password percent-encoded."
            )
        parts = urlsplit(url or OPENAI_URL)
        # The SDK appends its path to the whole URL, so a query has to travel apart.
        self.url = parts._replace(query="", fragment="").geturl()
        self.query = dict(parse_qsl(parts.query))
        self.origin = f"{parts.scheme}://{parts.netloc.rpartition('@')[2]}"
        user, password = parts.username or "", parts.password or ""
        self._secrets = {self.key, *self.query.values()}
        if user or password:
            basic = base64.b64encode(unquote(f"{user}:{password}").encode()).decode()
            self._secrets |= {password or user, unquote(password or user), basic}
        self._secrets |= {json.dumps(secret)[1:-1] for secret in self._secrets}

    def quote(self, text: str, limit: int = 300) -> str:
        """A server's words, made fit to store and show: one short line with no credential in it."""
        for secret in sorted(filter(None, self._secrets), key=len, reverse=True):
            edge = (r"(?<!\w)", r"(?!\w)") if len(secret) < SHORT_SECRET else ("", "")
            text = re.sub(re.escape(secret).join(edge), "[hidden]", text)
        line = " ".join(text.split())
        return "".join(c if c.isprintable() else "?" for c in line[:limit]) + "..." * (len(line) > limit)


def _is_web_address(url: str) -> bool:
    try:
        parts = urlsplit(url)
        # A raw "/" or "#" in a password ends the host early, and part of the password would pass for it.
        whole = url.count("@") == parts.netloc.count("@") and url.isprintable()
        return whole and parts.scheme in ("http", "https") and bool(parts.hostname) and parts.port != 0
    except ValueError:
        return False
