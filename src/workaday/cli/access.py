"""The options of every command that may use a model."""

import math
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

if TYPE_CHECKING:
    from workaday.models.access import Access
    from workaday.models.model import Model
    from workaday.models.prices import Price
    from workaday.voices.voice import Casting


def positive(value: float | None) -> float | None:
    if value is not None and not value > 0:
        raise typer.BadParameter("it must be a number above 0")
    return value


def finite(value: float | None) -> float | None:
    if value is not None and not math.isfinite(value):
        raise typer.BadParameter("it must be a finite number")
    return value


def limit(value: float | None) -> float | None:
    return positive(finite(value))


Judges = Annotated[
    list[str] | None,
    typer.Option(
        "--judge", metavar="MODEL", help="A judge, as PROVIDER/MODEL or PROVIDER/MODEL@URL. Repeatable."
    ),
]
VoiceName = Annotated[
    str | None,
    typer.Option(
        "--voice",
        metavar="MODEL",
        help="A model that phrases informants' replies, and reads messages that released nothing.",
    ),
]
NoClassifier = Annotated[
    bool, typer.Option("--no-classifier", help="The voice only phrases, and so can change no reward.")
]
BaseUrl = Annotated[
    str | None, typer.Option(metavar="URL", help="A compatible server, in place of the provider's.")
]
MaxCost = Annotated[
    float | None,
    typer.Option(
        metavar="USD", callback=limit, help="Pause when the folder's ledger reaches this. Default: 25."
    ),
]
PriceList = Annotated[
    list[str] | None,
    typer.Option("--price", metavar="MODEL=IN,OUT", help="Dollars for a million tokens. Repeatable."),
]
Timeout = Annotated[
    float | None,
    typer.Option(
        metavar="SECONDS", callback=limit, help="Try a request again after this much silence. Default: 1800."
    ),
]
ReadBatch = Annotated[
    list[Path] | None,
    typer.Option(
        metavar="FILE",
        exists=True,
        dir_okay=False,
        help="Take answers from an OpenAI batch file. Repeatable.",
    ),
]
WriteBatch = Annotated[
    Path | None,
    typer.Option(
        metavar="FILE", dir_okay=False, help="Write requests to an OpenAI batch file, and send none."
    ),
]


def parse_model(name: str, base_url: str | None, agent_provider: str | None = None) -> "Model":
    """`--base-url` serves judges and voices too, unless it is another provider's."""
    from workaday.models.model import Model

    return Model.named(name, base_url if agent_provider in (None, name.partition("/")[0]) else None)


def parse_voice(
    name: str | None, no_classifier: bool, base_url: str | None, agent_provider: str | None = None
) -> "Casting | None":
    from workaday.voices.voice import Casting

    if name is not None:
        return Casting(parse_model(name, base_url, agent_provider), not no_classifier)
    if no_classifier:
        raise typer.BadParameter("it needs --voice", param_hint="--no-classifier")
    return None


def parse_judges(
    names: Sequence[str] | None, base_url: str | None, agent_provider: str | None = None
) -> "list[Model]":
    judges = [parse_model(name, base_url, agent_provider) for name in names or ()]
    if len(set(map(str, judges))) < len(judges):
        raise typer.BadParameter("a judge is named twice", param_hint="--judge")
    return judges


def parse_access(
    max_cost: float | None,
    prices: Sequence[str] | None,
    timeout: float | None,
    read_batch: Sequence[Path] | None,
    write_batch: Path | None,
    *,
    caps_episodes: bool = False,
    turns: int | None = None,
    minutes: float | None = None,
) -> "Access":
    from workaday.models.access import SILENCE_SECONDS, Access
    from workaday.models.ledger import DEFAULT_MAX_COST, Budget
    from workaday.models.prices import Prices

    if write_batch and write_batch.exists() and any(map(write_batch.samefile, read_batch or ())):
        raise typer.BadParameter("it would overwrite the answers", param_hint="--write-batch")
    return Access(
        budget=Budget(max_cost or DEFAULT_MAX_COST, turns or math.inf, minutes or math.inf),
        prices=Prices(dict(map(_parse_price, prices or ())), required=bool(max_cost) or caps_episodes),
        silence_seconds=timeout or SILENCE_SECONDS,
        read_batch=tuple(read_batch or ()),
        write_batch=write_batch,
    )


def _parse_price(text: str) -> "tuple[str, Price]":
    from workaday.models.model import Model
    from workaday.models.prices import Price

    name, _, figures = text.rpartition("=")
    try:
        amounts = [float(figure.strip().removeprefix("$")) for figure in figures.split(",")]
    except ValueError:
        amounts = []
    if not name or not 2 <= len(amounts) <= len(Price._fields) or not all(0 <= a < math.inf for a in amounts):
        raise typer.BadParameter(
            "write PROVIDER/MODEL=INPUT,OUTPUT[,CACHED[,CACHE_WRITE]], such as openai/mine=0.5,1.5",
            param_hint="--price",
        )
    return str(Model.named(name.strip())), Price(*[*amounts, amounts[0], amounts[0]][: len(Price._fields)])
