"""The world's templates and phrases."""

from pathlib import Path

from workaday.kit.texts import Texts

FOLDER = Path(__file__).parent / "texts"
TEXTS = Texts(FOLDER)
