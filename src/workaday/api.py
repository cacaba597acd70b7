"""The Python API."""

import math
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

from workaday.kernel import Episode, Grade, Reply, WorkadayError, load_world
from workaday.keys import find_key

if TYPE_CHECKING:
    from workaday.voices.voice import Voice

__all__ = ["Episode", "Grade", "Reply", "WorkadayError", "open_voice", "start"]


def start(
    world: str,
    seed: int,
    *,
    brief: str = "request",
    twin: bool = False,
    key: str | None = None,
    voice: "Voice | None" = None,
) -> Episode:
    """Open an episode in this process. `key` defaults to `WORKADAY_KEY`, then to this user's stored key."""
    found = load_world(world)
    header = found.header(find_key(key), seed, brief=brief, twin=twin)
    if voice is None:
        return Episode(found, header)
    from workaday.runs.folder import episode_name
    from workaday.voices.voice import Voice, insist_on_informants

    if not isinstance(voice, Voice):
        raise WorkadayError("`voice` takes what `with workaday.open_voice(MODEL) as voice:` gives.")
    insist_on_informants(found)
    return Episode(found, header, parties=voice.parties(episode_name(header)))


@contextmanager
def open_voice(
    model: str,
    *,
    classifier: bool = True,
    out: str | Path | None = None,
    max_cost: float | None = None,
    price: tuple[float, float] | None = None,
) -> "Iterator[Voice]":
    """A voice for any number of episodes, as `PROVIDER/MODEL` or `PROVIDER/MODEL@URL`.

    `out` keeps its ledger and its answers. `price` is in dollars for a million tokens, in and out.
    """
    from workaday.models.access import Access
    from workaday.models.failures import Misconfigured
    from workaday.models.ledger import DEFAULT_MAX_COST, Budget
    from workaday.models.model import Model
    from workaday.models.prices import Price, Prices
    from workaday.runs.folder import RunFolder
    from workaday.runs.spending import tell
    from workaday.runs.voicing import voice_aside
    from workaday.voices.voice import Casting

    if max_cost is not None and not 0 < max_cost < math.inf:
        raise WorkadayError("max_cost must be a finite number above 0.")
    if price is not None and (len(price) != 2 or not all(0 <= amount < math.inf for amount in price)):
        raise WorkadayError("price must be two amounts, such as (0.5, 1.5).")
    try:
        casting = Casting(Model.named(model), classifier)
        given = {str(casting.model): Price(*price, price[0], price[0])} if price else {}
        access = Access(
            budget=Budget(max_cost or DEFAULT_MAX_COST), prices=Prices(given, required=bool(max_cost))
        )
        access.check([casting.model], tell)
    except Misconfigured as error:
        raise WorkadayError(str(error)) from None
    with ExitStack() as stack:
        path = Path(out or stack.enter_context(tempfile.TemporaryDirectory(prefix="workaday-")))
        folder = stack.enter_context(RunFolder.writing(path, {"command": "voice"}))
        yield stack.enter_context(voice_aside(folder, casting, access))
