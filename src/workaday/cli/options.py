"""Options that several commands share."""

import re
from pathlib import Path
from typing import Annotated

import typer

MAX_SEEDS = 1_000_000

WorldName = Annotated[str, typer.Argument(metavar="WORLD", help="A world, as `workaday list` names it.")]
Folder = Annotated[Path, typer.Argument(metavar="DIR", help="A run folder.")]
Out = Annotated[
    Path, typer.Option(metavar="DIR", file_okay=False, help="The run folder. It is made if need be.")
]
Seeds = Annotated[str, typer.Option(help="Numbers and ranges, such as 1-20 or 3,7,10-12.")]
Brief = Annotated[str, typer.Option(help="request, hint or rules.")]
KeyText = Annotated[
    str | None,
    typer.Option(
        "--key", help="The world key. Default: WORKADAY_KEY, then your stored key. Examples use `public`."
    ),
]
Port = Annotated[
    int | None,
    typer.Option(
        min=0, max=65535, help="Listen on this loopback TCP port (0 picks one), not on a Unix socket."
    ),
]
Jobs = Annotated[
    int | None,
    typer.Option(
        min=1, max=1024, help="Episodes at a time. Default: one a core for policies, 8 with models."
    ),
]
Json = Annotated[bool, typer.Option("--json", help="Print JSON.")]


def parse_seeds(text: str) -> list[int]:
    ranges = []
    for part in text.split(","):
        match = re.fullmatch(r"\s*([0-9]{1,16})\s*(?:[-\N{EN DASH}]\s*([0-9]{1,16})\s*)?", part)
        if not match or int(match[2] or match[1]) < int(match[1]):
            raise typer.BadParameter(
                f"{part[:40]!r} is not a seed or a rising range like 1-20", param_hint="--seeds"
            )
        ranges.append(range(int(match[1]), int(match[2] or match[1]) + 1))
    if sum(map(len, ranges)) > MAX_SEEDS:
        raise typer.BadParameter(f"that is over the limit of {MAX_SEEDS:,} seeds", param_hint="--seeds")
    return list(dict.fromkeys(seed for seeds in ranges for seed in seeds))
