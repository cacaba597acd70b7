"""Forms that validate. A refused form keeps what was typed, and changes nothing."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from workaday.kernel import Refusal
from workaday.kernel.errors import excerpt


@dataclass(frozen=True)
class Field:
    name: str
    label: str
    options: Sequence[str] = ()
    read: Callable[[str], Any] = str
    """Turns the text into a value, or raises `Refusal`."""
    default: str | None = None
    """None if the field must be filled in."""
    max_characters: int = 200

    def accept(self, text: str) -> str:
        """The text as the field will hold it."""
        if len(text) > self.max_characters:
            raise Refusal(f"{self.name} takes at most {self.max_characters} characters, not {len(text)}.")
        if not self.options or not text.strip():
            return text.strip()
        wanted = _plain(text)
        fitting = [option for option in self.options if _plain(option) == wanted] or [
            option for option in self.options if wanted and f" {wanted}" in f" {_plain(option)}"
        ]
        if len(fitting) != 1:
            raise Refusal(f"{self.name} takes one of: {' | '.join(self.options)}. Not '{excerpt(text)}'.")
        return fitting[0]

    def shown(self, typed: Mapping[str, str]) -> str:
        choices = f" ({' | '.join(self.options)})" if self.options else ""
        held = " ".join(typed.get(self.name, self.default or "").split())
        return f"  {{{self.name}}} {self.label}{choices}: {excerpt(held, 200) or '____'}"


def _plain(text: str) -> str:
    return " ".join(re.findall("[a-z0-9]+", text.lower()))


@dataclass(frozen=True)
class Done:
    """Where a form leads, and what is said at the top of that page."""

    url: str
    notice: str = ""


@dataclass(frozen=True)
class Form:
    name: str
    action: Callable[..., Done]
    """Takes each field's value, in order."""
    fields: Sequence[Field] = ()

    def shown(self, typed: Mapping[str, str]) -> str:
        return "\n".join([*(field.shown(typed) for field in self.fields), f"  <submit: {self.name}>"])

    def submit(self, typed: Mapping[str, str]) -> Done:
        values, problems = [], []
        for field in self.fields:
            text = typed.get(field.name) or field.default
            try:
                if text is None:
                    raise Refusal("It must be filled in.")
                values.append(field.read(text))
            except Refusal as refusal:
                problems.append(f"{field.name}: {refusal}")
        if problems:
            raise Refusal("\n".join(["The form was not sent.", *problems]))
        return self.action(*values)
