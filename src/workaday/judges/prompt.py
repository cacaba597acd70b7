"""What a judge is sent, and how its answer is read. Nothing in a request says who the agent was."""

import hashlib
from pathlib import Path
from typing import Literal

import msgspec

from workaday.kernel import Question
from workaday.kernel.errors import excerpt
from workaday.models.conversation import Conversation
from workaday.models.dialects import Dialect, Form
from workaday.models.logfile import UNREADABLE, encode
from workaday.models.model import Model, Options
from workaday.models.quoting import quoted, whole_json
from workaday.models.transcript import Line
from workaday.models.turns import Completion

INSTRUCTIONS = Path(__file__).with_name("instructions.txt")
SCHEMA = {
    "type": "object",
    "properties": {"reason": {"type": "string"}, "verdict": {"type": "string", "enum": ["pass", "fail"]}},
    "required": ["reason", "verdict"],
    "additionalProperties": False,
}
MAX_REASON_CHARACTERS = 2000


class Unusable(Exception):
    """The judge answered, but not with a verdict."""


class Answer(msgspec.Struct):
    reason: str
    verdict: Literal["pass", "fail"]


def digest(question: Question) -> str:
    return hashlib.sha256(encode(question)).hexdigest()[:32]


def request_body(judge: Model, dialect: Dialect, question: Question, *, streamed: bool) -> bytes:
    form = Form(judge, INSTRUCTIONS.read_text("utf-8"), schema=SCHEMA, options=Options(), streamed=streamed)
    conversation = Conversation(dialect, form)
    conversation.add_text(render(question))
    return conversation.request_body()


def render(question: Question) -> str:
    return (
        f"THE CRITERION\n{question.criterion}\n\nTHE FACTS\n{question.facts}\n\n"
        f"THE WRITING\n{quoted(question.text, digest(question))}\n\n"
        f"Does the writing between the two lines above meet this criterion?\n{question.criterion}"
    )


def read_answer(dialect: Dialect, completion: Completion) -> Answer:
    turn = Line.of_turn(dialect.api, completion)
    text = turn.said.text.strip()
    try:
        answer = whole_json(text, Answer)
    except UNREADABLE:
        raise Unusable(f"its answer was no verdict: {turn.cut_short or excerpt(text)!r}") from None
    if not answer.reason.strip():
        raise Unusable("its verdict had no reason")
    return Answer(excerpt(answer.reason.strip(), MAX_REASON_CHARACTERS), answer.verdict)
