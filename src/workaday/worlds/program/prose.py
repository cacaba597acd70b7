"""The world's templates and phrases."""

from pathlib import Path

from workaday.kit.texts import Texts

TEXTS = Texts(Path(__file__).parent / "texts")
