"""A world's prose, kept in files: Jinja templates for long texts and a TOML phrase book for short ones."""

import tomllib
from pathlib import Path
from typing import Any

import jinja2


class Texts:
    def __init__(self, folder: Path) -> None:
        self._phrases = tomllib.loads((folder / "phrases.toml").read_text(encoding="utf-8"))
        self._templates = jinja2.Environment(
            loader=jinja2.FileSystemLoader(folder),
            undefined=jinja2.StrictUndefined,
            trim_blocks=True,
            lstrip_blocks=True,
            auto_reload=False,
        )

    def render(self, template: str, /, **values: Any) -> str:
        return self._templates.get_template(template).render(values).strip()

    def block(self, template: str, name: str, /, **values: Any) -> str:
        """One block of a template that holds several texts."""
        source = self._templates.get_template(template)
        return "".join(source.blocks[name](source.new_context(values))).strip()

    def phrase(self, section: str, name: str, voice: int = 0, /, **values: Any) -> str:
        """A phrase, filled in. Where it has several wordings, a seed's `voice` always picks the same one."""
        wording: str | list[str] = self._phrases[section][name]
        if isinstance(wording, list):
            wording = wording[(voice >> sum(name.encode()) % 24) % len(wording)]
        return " ".join(wording.split()).format(**values)
