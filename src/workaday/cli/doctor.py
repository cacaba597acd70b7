"""The `doctor` command."""

import os
from collections.abc import Callable, Iterator
from functools import cache, partial
from typing import Annotated

import typer

from workaday.cli.options import Json

Finding = tuple[str, list[str]]
"""What was found, and each thing that is missing with the way to get it."""


def doctor(
    name: Annotated[
        str | None,
        typer.Argument(metavar="[NAME]", help="Check only this, and exit with status 1 if it is not ready."),
    ] = None,
    as_json: Json = False,
) -> None:
    """Say what each agent and world is missing, and how to get it. It makes no request."""
    import json

    from rich.console import Console

    from workaday.reports.terminal import plain

    subjects = list(_subjects())
    chosen = [subject for subject in subjects if name in (None, subject[1])]
    if not chosen:
        known = ", ".join(subject[1] for subject in subjects)
        raise typer.BadParameter(f"name one of {known}", param_hint="NAME")
    findings = [(kind, subject, *examine()) for kind, subject, examine in chosen]
    if as_json:
        listing = [
            {"kind": kind, "name": subject, "ready": not missing, "found": found, "missing": missing}
            for kind, subject, found, missing in findings
        ]
        print(json.dumps(listing, indent=2))
    else:
        # Not a table with wrapped cells, which would break up the commands that are there to be copied.
        console, width = Console(soft_wrap=True), max(len(subject) for _, subject, _, _ in findings)
        for kind, subject, found, missing in findings:
            state = plain("missing", "red") if missing else plain("ready  ", "green")
            console.print(plain(f"{kind:9}  {subject:{width}} "), state, plain(f" {found}".rstrip()))
            for line in "\n".join(missing).splitlines():
                console.print(plain(f"    {line}"))
    if name and any(missing for *_, missing in findings):
        raise typer.Exit(1)


def _subjects() -> Iterator[tuple[str, str, Callable[[], Finding]]]:
    from workaday.agents.base import PROGRAMS
    from workaday.kernel import world_names
    from workaday.models.endpoint import PROVIDERS

    yield "agent", "policies", lambda: ("they need nothing", [])
    yield from (("agent", provider, partial(_provider, provider)) for provider in PROVIDERS)
    yield from (("agent", name, partial(_program, name, provider)) for name, provider in PROGRAMS.items())
    yield "agent", "cmd", _sandbox
    yield "interface", "mcp", _mcp
    yield from (("world", name, partial(_world, name)) for name in world_names())


def _provider(provider: str) -> Finding:
    from workaday.models.endpoint import PROVIDERS
    from workaday.models.failures import Misconfigured
    from workaday.models.model import Model

    try:
        _ = Model(provider, "").endpoint
    except Misconfigured as error:
        return "", [str(error)]
    variables = (PROVIDERS[provider].key_variable, PROVIDERS[provider].url_variable)
    return ", ".join(f"{name} is set" for name in variables if os.environ.get(name)), []


@cache
def _sandbox() -> Finding:
    from workaday.agents.sandboxed.programs import sandbox_problem

    return ("", [problem]) if (problem := sandbox_problem()) else ("the sandbox starts", [])


def _program(name: str, provider: str) -> Finding:
    from workaday.agents.sandboxed.programs import CLIS
    from workaday.kernel import WorkadayError

    found, missing = "", list(_sandbox()[1])
    try:
        program = CLIS[name]()
        if not missing:
            found = f"version {program.version()} starts in the sandbox"
    except (WorkadayError, OSError) as error:
        missing.append(str(error))
    return found, missing + _provider(provider)[1]


def _mcp() -> Finding:
    from importlib.metadata import version

    from workaday.serve import mcp

    return ("", [reason]) if (reason := mcp.why_missing()) else (f"version {version('mcp')}", [])


def _world(name: str) -> Finding:
    from importlib.metadata import entry_points

    from workaday.kernel import Episode, Key, load_world
    from workaday.kernel.registry import GROUP

    try:
        world = load_world(name)
        Episode(world, world.header(Key("public"), 1, brief=world.briefs[0]))
    except Exception as error:  # a third party's code, which may raise anything
        package = next(
            (entry.dist.name for entry in entry_points(group=GROUP, name=name) if entry.dist), name
        )
        remedy = f"Install what it needs, or the package again: pip install --force-reinstall {package}"
        return "", [f"It does not load: {type(error).__name__}: {error}\n{remedy}"]
    return f"revision {world.revision}", []
