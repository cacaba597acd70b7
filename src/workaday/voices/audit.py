"""Sets what a blind reader says that each message asks beside what the message drew out."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Literal

import msgspec

from workaday.kit.informants import MAX_TOPICS, Exchange
from workaday.models.ledger import Payer
from workaday.voices import reading
from workaday.voices.asker import Asker

FORMAT = 1
TRIES = 3
EARLIER_SHOWN = 3


class Finding(msgspec.Struct):
    kind: Literal["missed", "wrong", "unread"]
    episode: str
    step: int
    to: str
    topic: str | None
    """None if the message is `unread`: the auditor gave no usable answer."""
    text: str
    classified: bool
    garbled: bool


class Audit(msgspec.Struct, kw_only=True):
    format: int = FORMAT
    judge: str
    episodes: int
    messages: int
    findings: list[Finding]


@dataclass(frozen=True)
class Case:
    """One message that was answered."""

    episode: str
    topics: Mapping[str, str]
    earlier: Sequence[Exchange]
    """With the same person."""
    exchange: Exchange

    async def findings(self, auditor: Asker) -> list[Finding]:
        # Never the replies, which would show what was released.
        thread = [exchange.text for exchange in self.earlier[-EARLIER_SHOWN:]]
        prompt = reading.auditor_prompt(self.topics, thread, self.exchange.text)
        for repeat in range(TRIES):
            answer = await auditor.ask(prompt, Payer("judge", repeat=repeat))
            if heard := reading.read(answer.text, self.topics):
                return self._compare(heard.topics)
        return [self._finding("unread", None)]

    def _compare(self, asked: Sequence[str]) -> list[Finding]:
        heard = [*self.exchange.released, *self.exchange.withheld]
        # A plea seems to ask again for all that the last message did, and what was told is not missing.
        known = {*heard, *(name for exchange in self.earlier for name in exchange.released)}
        missed = [name for name in asked if name not in known] if len(heard) < MAX_TOPICS else []
        wrong = [name for name in heard if name not in asked]
        return [*(self._finding("missed", n) for n in missed), *(self._finding("wrong", n) for n in wrong)]

    def _finding(self, kind: Literal["missed", "wrong", "unread"], topic: str | None) -> Finding:
        sent = self.exchange
        return Finding(
            kind, self.episode, sent.step, sent.to, topic, sent.text, sent.classified, sent.garbled
        )


def cases(
    episode: str, topics: Mapping[str, Mapping[str, str]], exchanges: Sequence[Exchange]
) -> Iterator[Case]:
    threads: dict[str, list[Exchange]] = {role: [] for role in topics}
    for exchange in sorted(exchanges, key=lambda exchange: exchange.step):
        if exchange.reply is not None and exchange.to in threads:
            yield Case(episode, topics[exchange.to], tuple(threads[exchange.to]), exchange)
            threads[exchange.to].append(exchange)
