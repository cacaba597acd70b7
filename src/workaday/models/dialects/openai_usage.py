"""Token counts, which OpenAI's two APIs give in one shape under different names."""

from typing import Any

from workaday.models.dialects.base import as_count, as_object
from workaday.models.turns import Tokens


def read_tokens(body: dict[str, Any], input_field: str, output_field: str) -> Tokens | None:
    usage = as_object(body.get("usage"))
    sent, written = as_count(usage.get(input_field)), as_count(usage.get(output_field))
    if sent is None or written is None:
        return None
    # Some servers leave reasoning out of the output, and count it only in the total.
    written = max(written, (as_count(usage.get("total_tokens")) or 0) - sent)
    details = as_object(usage.get(f"{input_field}_details"))
    cached = min(sent, as_count(details.get("cached_tokens")) or 0)
    stored = min(sent - cached, as_count(details.get("cache_write_tokens")) or 0)
    tier = body.get("service_tier")
    return Tokens(
        sent, written, cached, stored, terms={"service_tier": tier} if isinstance(tier, str) else {}
    )
