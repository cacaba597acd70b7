"""Untrusted text in a prompt, and an answer that must be JSON and nothing else."""

import json
import re
from typing import TypeVar

import msgspec

T = TypeVar("T")


def quoted(text: str, digest: str) -> str:
    """`digest` is a hash that covers the text, so the text cannot hold the boundary."""
    # The text takes one line, so it cannot start one. What a reader cannot see, and a chat template's own
    # <|tokens|>, are spelt out.
    line = json.dumps(text, ensure_ascii=False).replace("<", "\\u003c")
    shown = "".join(c if c.isprintable() else json.dumps(c)[1:-1] for c in line)
    return f"BOUNDARY {digest}\n{shown}\nBOUNDARY {digest}"


def whole_json(text: str, kind: type[T]) -> T:
    """Raises one of `UNREADABLE`. JSON that stands in prose could be a quotation, and is never taken."""
    fenced = re.fullmatch(r"```(?:json)?(.*)```", text, re.DOTALL | re.IGNORECASE)
    return msgspec.json.decode(fenced[1] if fenced else text, type=kind)
