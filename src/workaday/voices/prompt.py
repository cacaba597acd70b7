"""What a model is sent, to phrase a reply or to read a text."""

import hashlib
from functools import cache
from pathlib import Path
from typing import Any

import msgspec

from workaday.kernel.errors import excerpt
from workaday.models.logfile import encode
from workaday.models.quoting import quoted

TEXTS = Path(__file__).with_name("texts")
MAX_QUOTED_CHARACTERS = 8000  # so that no message can run up the bill
HARMLESS = "Hello."


@cache
def text(name: str) -> str:
    return (TEXTS / name).read_text("utf-8")


class Prompt(msgspec.Struct, frozen=True):
    instructions: str
    ours: dict[str, str]
    """Sections by title."""
    theirs: dict[str, str]
    """Sections that an agent wrote, or could have steered."""
    schema: dict[str, Any] | None = None

    def digest(self, *salt: object) -> str:
        return hashlib.sha256(encode([self, salt])).hexdigest()[:32]

    def render(self) -> str:
        boundary = self.digest()
        shown = {
            title: quoted(excerpt(words, MAX_QUOTED_CHARACTERS), boundary)
            for title, words in self.theirs.items()
        }
        return "\n\n".join(f"{title}\n{words}" for title, words in (self.ours | shown).items())

    def control(self) -> "Prompt":
        """The same kind of request, with nothing in it that an agent chose."""
        return Prompt(self.instructions, {}, {"THE MESSAGE": HARMLESS}, self.schema)
