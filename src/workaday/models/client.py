"""How every role reaches a model: over the network, or through batch files."""

from collections.abc import Mapping
from typing import Protocol

from workaday.models.dialects import Dialect
from workaday.models.ledger import Payer
from workaday.models.model import Model
from workaday.models.turns import Completion


class Client(Protocol):
    is_live: bool
    """Whether answers come at once. If not, nothing is streamed and a request may be deferred."""

    async def complete(
        self, model: Model, dialect: Dialect, body: bytes, payer: Payer, headers: Mapping[str, str] = ...
    ) -> Completion:
        """The model's next turn, entered in the ledger. Raises a `ModelFailure` or `Suspended`."""
