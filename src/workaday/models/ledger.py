"""Every request of a run, what it cost, and the limits at which the run pauses."""

import asyncio
import math
import time
from collections import Counter, defaultdict
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from pathlib import Path
from typing import Literal

import msgspec

from workaday.models.failures import Paused
from workaday.models.logfile import LogFile, read_lines
from workaday.models.turns import Tokens

FORMAT = 1
DEFAULT_MAX_COST = 25.0

Role = Literal["agent", "voice", "judge", "preflight"]
Pricer = Callable[[str, Tokens | None], float | None]


class Payer(msgspec.Struct, frozen=True):
    role: Role
    episode: str | None = None
    repeat: int = 0
    """How often the same request has been answered to no use."""


class Budget(msgspec.Struct, frozen=True):
    cost: float = DEFAULT_MAX_COST
    """US dollars. This and `turns` count all that the ledger holds; `minutes` count from its opening."""
    turns: float = math.inf
    minutes: float = math.inf


class Sent(msgspec.Struct, tag="sent"):
    """Written before the request leaves, so that one that is never answered still shows."""

    call: int
    role: Role
    model: str
    episode: str | None
    answer: str | None = None
    """Identifies an answer read from a batch file, which may be read twice and is paid for once."""


class Billed(msgspec.Struct, tag="billed"):
    call: int
    tokens: Tokens | None
    cost: float | None


class Declined(msgspec.Struct, tag="declined"):
    """The server took no request, or answered with an error."""

    call: int


class Spend(msgspec.Struct):
    cost: float = 0
    """Of the requests whose price is known."""
    billed: int = 0
    unpriced: int = 0
    unanswered: int = 0
    """Requests that were cut off or are under way. The provider may charge for them."""

    @property
    def total(self) -> float | None:
        return None if self.unpriced else round(self.cost, 10)


class Books:
    """What a ledger's lines add up to."""

    def __init__(self, path: Path, price: Pricer = lambda model, tokens: None) -> None:
        """`price` is for requests that were billed before their model's price was given."""
        self._price = price
        self.by_role: dict[Role, Spend] = defaultdict(Spend)
        self.by_episode: dict[str | None, dict[Role, Spend]] = defaultdict(lambda: defaultdict(Spend))
        self.answers: set[str | None] = set()
        self.calls = 0
        self._open: dict[int, Sent] = {}
        for entry in read_lines(path, msgspec.json.Decoder(Sent | Billed | Declined), "an entry", FORMAT):
            self.enter(entry)

    def enter(self, entry: Sent | Billed | Declined) -> None:
        if isinstance(entry, Sent):
            self._open[entry.call] = sent = entry
            self.calls = max(self.calls, entry.call)
        elif entry.call in self._open:
            sent = self._open.pop(entry.call)
        else:
            return
        if isinstance(entry, Billed) and entry.cost is None:
            entry.cost = self._price(sent.model, entry.tokens)
        for spend in (self.by_role[sent.role], self.by_episode[sent.episode][sent.role]):
            spend.unanswered += 1 if entry is sent else -1
            if isinstance(entry, Billed):
                spend.billed += 1
                spend.unpriced += entry.cost is None
                spend.cost += entry.cost or 0
                self.answers.add(sent.answer)

    @property
    def at_risk(self) -> float:
        """The unanswered requests, at their role's mean cost or, if it has none yet, the highest mean."""
        means = {role: spend.cost / spend.billed for role, spend in self.by_role.items() if spend.billed}
        dearest = max(means.values(), default=0)
        return sum(spend.unanswered * means.get(role, dearest) for role, spend in self.by_role.items())

    def cost_of(self, episode: str) -> dict[Role, float | None]:
        return {role: spend.total for role, spend in self.by_episode.get(episode, {}).items() if spend.billed}


class Ledger(Books):
    def __init__(self, path: Path, budget: Budget, price: Pricer = lambda model, tokens: None) -> None:
        super().__init__(path, price)
        self._file = LogFile(path, {"format": FORMAT})
        self._budget = budget
        self._deadline = time.monotonic() + budget.minutes * 60
        self._under_way: Counter[Role] = Counter()
        self._dearest = 0.0
        self._settled = asyncio.Event()

    def close(self) -> None:
        self._file.close()

    @property
    def seconds_left(self) -> float:
        return max(0, self._deadline - time.monotonic() + 0.01)

    def send(self, payer: Payer, model: str, answer: str | None = None) -> int:
        self._write(Sent(self.calls + 1, payer.role, model, payer.episode, answer))
        return self.calls

    def bill(self, call: int, tokens: Tokens | None, cost: float | None) -> None:
        self._dearest = max(self._dearest, cost or 0)
        self._write(Billed(call, tokens, cost))

    def decline(self, call: int) -> None:
        self._write(Declined(call))

    def _write(self, entry: Sent | Billed | Declined) -> None:
        self._file.append(entry)
        self.enter(entry)

    @asynccontextmanager
    async def request(self, payer: Payer, model: str) -> AsyncIterator[int]:
        """Gives a call to bill or decline, or raises `Paused`. Near a limit, requests go one at a time."""
        while (under_way := self._under_way.total()) and self.limit_reached(payer.role, under_way):
            await self._settled.wait()
        if limit := self.limit_reached(payer.role):
            raise Paused(limit)
        call = self.send(payer, model)
        self._under_way[payer.role] += 1
        try:
            yield call
        finally:
            self._under_way[payer.role] -= 1
            self._settled.set()
            self._settled = asyncio.Event()

    def limit_reached(self, role: Role, under_way: int = 0) -> str | None:
        budget, agent = self._budget, self.by_role.get("agent") or Spend()
        spent = sum(spend.cost for spend in self.by_role.values()) + self.at_risk
        if spent + under_way * self._dearest >= budget.cost - 1e-9:
            return f"--max-cost {budget.cost:g}"
        if role not in ("judge", "voice") and agent.billed + self._under_way["agent"] >= budget.turns:
            return f"--max-run-turns {budget.turns:.0f}"
        return f"--max-run-minutes {budget.minutes:g}" if time.monotonic() >= self._deadline else None
