"""A world's only source of randomness, time, timers and outside answers."""

import bisect
from collections.abc import Callable, Mapping
from typing import Any

import msgspec

from workaday.kernel.errors import Drift, OutOfTime
from workaday.kernel.journal import Answer, Header, Journal
from workaday.kernel.seeds import Stream

Party = Callable[[Any], Any]
"""Someone outside the world, such as a model that voices a person. What it gives is stored as JSON."""


class Context:
    __slots__ = (
        "_deadline",
        "_journal",
        "_parties",
        "_timers",
        "finished",
        "header",
        "heard",
        "now",
        "script",
        "step",
    )

    def __init__(
        self, header: Header, deadline: int | None, journal: Journal, parties: Mapping[str, Party]
    ) -> None:
        self.header = header
        self.now = 0
        """The world's clock, in a unit of the world's choosing."""
        self.step = 0
        """The running call's number in the journal, for evidence to cite. No reply may depend on it."""
        self.finished = False
        self.heard: list[Answer] = []
        """Outside answers that the journal does not hold yet."""
        self.script: list[Answer] | None = None
        """During a replay, the recorded answers that stand in for the parties."""
        self._deadline = deadline
        self._journal = journal
        self._parties = parties
        self._timers: list[tuple[int, Callable[[], None]]] = []

    @property
    def twin(self) -> bool:
        """Whether to change the one hidden fact that sets this seed's twin apart."""
        return self.header.twin

    def stream(self, name: str) -> Stream:
        """The stream of this name, from its start."""
        return Stream(self.header.private_seed, name)

    def after(self, delay: int, action: Callable[[], None]) -> None:
        """Run `action` when the clock has moved on by `delay`. Timers due together run in the order set."""
        bisect.insort(self._timers, (self.now + delay, action), key=lambda timer: timer[0])

    def advance(self, duration: int) -> None:
        """Move the clock. If the deadline comes first, the tool stops here and the episode ends."""
        wanted = self.now + duration
        reached = wanted if self._deadline is None else min(wanted, self._deadline)
        while self._timers and self._timers[0][0] <= reached:
            self.now, action = self._timers.pop(0)
            action()
        self.now = reached
        if reached < wanted:
            raise OutOfTime

    def finish(self) -> None:
        """End the episode once the running tool has replied."""
        self.finished = True

    def ask(self, party: str, question: Any) -> Any:
        """An outside party's answer, or None if this episode has no such party."""
        if party not in self.header.parties:
            return None
        if self.script is None:
            # Through JSON and back, so that the world sees now exactly what a replay will show it.
            answer = Answer(party, msgspec.json.decode(msgspec.json.encode(self._parties[party](question))))
        elif self.script and self.script[0].party == party:
            answer = self.script.pop(0)
        else:
            raise Drift(f"the world asked {party!r} something that the journal has no answer to")
        self.heard.append(answer)
        return answer.value

    def keep(self, content: bytes) -> str:
        """Store a file beside the journal. Returns its SHA-256, for replies and evidence to cite."""
        return self._journal.keep(content)
