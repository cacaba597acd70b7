"""What tokens cost: the operator's figures first, then the list prices that ship with genai-prices."""

from collections.abc import Mapping
from contextlib import suppress
from typing import NamedTuple

from workaday.models.failures import Unpriced
from workaday.models.model import Model
from workaday.models.turns import Tokens


class Price(NamedTuple):
    """US dollars for a million tokens."""

    input: float
    output: float
    cached: float
    cache_written: float


class Prices:
    def __init__(self, given: Mapping[str, Price] | None = None, *, required: bool = False) -> None:
        """`given` is by `PROVIDER/MODEL`. Prices are required once the operator has set a limit on cost."""
        self.required = required
        self._given = given or {}
        self._sellers: dict[Model, str | None] = {}

    def knows(self, model: Model) -> bool:
        return str(model) in self._given or self._seller(model) is not None

    def insist(self, model: Model) -> None:
        if self.required and not self.knows(model):
            raise Unpriced(
                f"The price of {model} is unknown, so a limit on cost cannot be kept. "
                f"Give --price {model}=INPUT,OUTPUT in dollars for a million tokens, or leave the limit out."
            )

    def cost(self, model: Model, tokens: Tokens | None) -> float | None:
        if tokens is None or str(model) in self._given or not self.knows(model):
            return self.given_cost(str(model), tokens)
        from genai_prices import Usage, calc_price

        usage = Usage(
            input_tokens=tokens.input,
            output_tokens=tokens.output,
            cache_read_tokens=tokens.cached or None,
            cache_write_tokens=tokens.cache_written or None,
            cache_write_1h_tokens=tokens.cache_written_1h or None,
        )
        listed = calc_price(usage, model.name, provider_id=self._seller(model), price_context=tokens.terms)
        return float(listed.total_price)

    def given_cost(self, model: str, tokens: Tokens | None) -> float | None:
        if tokens is None or (price := self._given.get(model)) is None:
            return None
        fresh = tokens.input - tokens.cached - tokens.cache_written
        counts = (fresh, tokens.output, tokens.cached, tokens.cache_written)
        return sum(count * each for count, each in zip(counts, price, strict=True)) / 1e6

    def _seller(self, model: Model) -> str | None:
        if model not in self._sellers:
            self._sellers[model] = _find_seller(model)
        return self._sellers[model]


def _find_seller(model: Model) -> str | None:
    """The company at the model's address. At an unknown address, a provider's model is taken for its own."""
    from genai_prices import Usage, calc_price, data_snapshot  # takes a third of a second

    seller = model.provider
    with suppress(LookupError):
        seller = data_snapshot.get_snapshot().find_provider(None, None, model.address or "").id
    with suppress(LookupError):
        # The list also has models with no price for tokens, which must not pass for free.
        if calc_price(
            Usage(input_tokens=1000, output_tokens=1000), model.name, provider_id=seller
        ).total_price:
            return seller
    return None
