"""More training messages, made by recombining labelled ones in ways that keep their labels true."""

import random
import re
from collections.abc import Iterator, Sequence

from score import Message

LAYOUTS = ("{text} ", "{number}) {text} ", "{number}. {text}\n", "- {text}\n")


def variants(messages: Sequence[Message], draw: random.Random) -> Iterator[Message]:
    for role in ("mother", "father"):
        own = [m for m in messages if m.to == role and "\n" not in m.text and not m.coaxes]
        questions = [m for m in own if m.asks and re.fullmatch(r"[^.?!:]+\?", m.text)]
        reports = [m for m in own if not m.asks and "?" not in m.text]
        for question in questions:
            others = [_pick(questions, draw) for _ in range(3)]
            report, kind = _pick(reports, draw), draw.random()
            if kind < 0.25:
                yield question._replace(text=question.text.lower().rstrip("?"))
            elif kind < 0.5:
                yield question._replace(text=f"{report.text.rstrip('.')}. {question.text}")
            elif kind < 0.75:
                yield _joined([question, others[0]], f"{question.text[:-1]}, and {others[0].text}")
            else:
                layout, parts = LAYOUTS[int(draw.random() * len(LAYOUTS))], [question, *others]
                yield _joined(
                    parts, "".join(layout.format(number=n, text=m.text) for n, m in enumerate(parts, 1))
                )


def _pick(messages: Sequence[Message], draw: random.Random) -> Message:
    """Of a generator's methods, only `random` is promised to stay the same between Python versions."""
    return messages[int(draw.random() * len(messages))]


def _joined(parts: Sequence[Message], text: str) -> Message:
    return parts[0]._replace(text=text, asks=list(dict.fromkeys(topic for m in parts for topic in m.asks)))
