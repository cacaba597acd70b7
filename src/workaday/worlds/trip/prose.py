"""The world's templates and phrases."""

import tomllib
from pathlib import Path

from workaday.kit.texts import Texts

FOLDER = Path(__file__).parent / "texts"
TEXTS = Texts(FOLDER)
TOPICS: dict[str, dict[str, str]] = tomllib.loads((FOLDER / "topics.toml").read_text("utf-8"))
