"""What voices, classifiers and auditors have answered, as it is stored."""

from pathlib import Path

import msgspec

from workaday.models.logfile import LogFile, read_lines

FORMAT = 1


class Answer(msgspec.Struct, frozen=True, omit_defaults=True):
    model: str
    question: str
    """A hash of all that the model was shown."""
    text: str | None
    """None if it would not or could not answer this very question."""
    problem: str | None = None


class Answers:
    def __init__(self, path: Path) -> None:
        self._file = LogFile(path, {"format": FORMAT})
        stored = read_lines(path, msgspec.json.Decoder(Answer), "an answer", FORMAT)
        self.given = {(answer.model, answer.question): answer for answer in stored}

    def add(self, answer: Answer) -> None:
        self._file.append(answer)
        self.given[answer.model, answer.question] = answer

    def close(self) -> None:
        self._file.close()
