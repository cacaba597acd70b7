"""How a command reaches its models, and what it may spend on them."""

from collections.abc import AsyncIterator, Callable, Iterable
from contextlib import asynccontextmanager
from dataclasses import dataclass, field
from pathlib import Path

from workaday.models.batch import BatchClient, read_answers
from workaday.models.client import Client
from workaday.models.ledger import Budget, Ledger
from workaday.models.model import Model
from workaday.models.prices import Prices

SILENCE_SECONDS = 1800  # a reasoning model on a busy server can outlast the SDKs' ten minutes


@dataclass(frozen=True, kw_only=True)
class Access:
    budget: Budget = field(default_factory=Budget)
    prices: Prices = field(default_factory=Prices)
    silence_seconds: float = SILENCE_SECONDS
    read_batch: tuple[Path, ...] = ()
    write_batch: Path | None = None

    @property
    def is_live(self) -> bool:
        return not self.read_batch and self.write_batch is None

    def check(self, models: Iterable[Model], tell: Callable[[str], None], *, needs_keys: bool = True) -> None:
        """Raises `Misconfigured` for what can be seen to be wrong without a request."""
        for model in dict.fromkeys(models):
            if self.is_live and needs_keys:
                _ = model.endpoint
            self.prices.insist(model)
            if not self.prices.knows(model):
                tell(
                    f"The price of {model} is unknown, so no limit on cost applies to it. --price gives one."
                )

    @asynccontextmanager
    async def client(self, ledger: Ledger, tell: Callable[[str], None]) -> AsyncIterator[Client]:
        if self.is_live:
            from workaday.models.live import LiveClient  # batch files need no HTTP library

            live = LiveClient(ledger, self.prices, self.silence_seconds)
            try:
                yield live
            finally:
                await live.close()
            return
        batch = BatchClient(ledger, self.prices, read_answers(self.read_batch))
        yield batch
        if batch.unused:
            tell(f"{batch.unused} answer(s) were not used: they were read before, or answer something else.")
        if batch.waiting and (limit := ledger.limit_reached("agent")):
            tell(f"Paused at {limit}: {batch.waiting} request(s) are not written out. Give a higher limit.")
            batch.withhold()
        for path, count in (batch.write(self.write_batch) if self.write_batch else {}).items():
            tell(f"Wrote {count} request(s) to {path}. Give the answers to this command with --read-batch.")
        if batch.waiting and not self.write_batch:
            tell(f"{batch.waiting} request(s) still need answers. --write-batch FILE writes them out.")
