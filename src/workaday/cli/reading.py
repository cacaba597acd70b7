"""Commands that read worlds and stored runs: list, report and replay."""

from pathlib import Path
from typing import Annotated

import typer

from workaday.cli.options import Folder, Json


def list_worlds(as_json: Json = False) -> None:
    """List the worlds, with their briefs, checks and policies."""
    import json
    import textwrap

    from workaday.kernel import load_world, world_names

    worlds = [load_world(name) for name in world_names()]
    if as_json:
        listing = [
            {
                "name": world.name,
                "revision": world.revision,
                "briefs": list(world.briefs),
                "checks": [
                    {"name": c.name, "judged": c.judged, "family": c.family, "description": c.description}
                    for c in world.grader.checks
                ],
                "policies": [
                    {"name": p.name, "kind": p.kind, "description": p.description} for p in world.policies
                ],
            }
            for world in worlds
        ]
        print(json.dumps(listing, indent=2))
        return
    for world in worlds:
        print(f"{world.name} (revision {world.revision}): {world.__doc__}")
        parts = {
            "briefs": world.briefs,
            "checks": [check.name + "(judged)" * check.judged for check in world.grader.checks],
        }
        for kind in dict.fromkeys(policy.kind for policy in world.policies):
            parts[kind] = [policy.name for policy in world.policies if policy.kind == kind]
        for label, names in parts.items():
            print(
                textwrap.fill(
                    f"  {label:8}{', '.join(names)}", 100, subsequent_indent=" " * 10, break_on_hyphens=False
                )
            )


def report(
    folders: Annotated[list[Path], typer.Argument(metavar="DIR...", help="Run folders.")],
    episodes: Annotated[
        bool, typer.Option("--episodes", help="Also give each episode's checks and reasons.")
    ] = False,
) -> None:
    """Sum up run folders by world, brief and agent."""
    from rich.console import Console

    from workaday.reports import terminal
    from workaday.reports.money import spend_in_full
    from workaday.runs.folder import RunFolder

    console = Console()
    rows, notes = [], []
    for path in {path.resolve(): path for path in folders}.values():
        folder = RunFolder(path)
        rows += (listed := folder.rows())
        if spent := spend_in_full(folder.books):
            notes.append(f"{path}: {spent}")
        if unlisted := len(set(folder.episodes()) - {row.episode for row in listed}):
            notes.append(
                f"{path}: {unlisted} journal(s) have no result. `regrade` adds those that have ended."
            )
    for row in rows if episodes else ():
        console.print(terminal.scorecard(row))
    console.print(terminal.report(rows), *map(terminal.plain, notes), sep="\n")


def replay(folder: Folder) -> None:
    """Play every journal again, and name the first step that differs."""
    from rich.console import Console

    from workaday.reports.terminal import plain
    from workaday.runs import audit

    problems = dict(audit.replay(folder))
    for name, problem in problems.items():
        if problem:
            Console().print(plain(f"{name}: {problem}"), soft_wrap=True)
    identical = sum(problem is None for problem in problems.values())
    print(f"{identical} of {len(problems)} episodes replay identically.")
    if identical < len(problems):
        raise typer.Exit(1)
