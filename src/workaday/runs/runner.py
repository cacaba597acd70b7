"""Runs an agent on the episodes that a run folder still lacks."""

import asyncio
import time
from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import msgspec

from workaday.agents.base import Agent, AgentSettings, open_agent
from workaday.kernel import Header, Key, World, load_world
from workaday.runs.folder import RunFolder, episode_name, row_of, shared_settings
from workaday.runs.rows import Row
from workaday.runs.workers import cores, spread

MODEL_JOBS = 8

Progress = Callable[[int], AbstractContextManager[Callable[[Row], None]]]
"""Given how many episodes are to run, gives a function to tell of each result."""


@dataclass(frozen=True, kw_only=True)
class Plan:
    world: type[World]
    agent: AgentSettings
    key: Key
    seeds: Sequence[int]
    brief: str = "request"
    attempts: int = 1
    twins: bool = False

    def headers(self) -> list[Header]:
        return [
            self.world.header(
                self.key, seed, brief=self.brief, twin=twin, attempt=attempt, agent=self.agent.name
            )
            for attempt in range(1, self.attempts + 1)
            for seed in self.seeds
            for twin in ((False, True) if self.twins else (False,))
        ]


def run(plan: Plan, out: Path, jobs: int | None, progress: Progress) -> list[Row]:
    """Returns every row of the folder."""
    headers = plan.headers()
    if plan.agent.is_model:
        return asyncio.run(_run_model(plan, headers, out, jobs or MODEL_JOBS, progress))
    plan.world.policy(plan.agent.name)
    with RunFolder.writing(out, shared_settings("run", headers[0])) as folder:
        run_policies(folder, headers, jobs or cores(), progress)
        return folder.rows()


def run_policies(folder: RunFolder, headers: Sequence[Header], jobs: int, progress: Progress) -> None:
    missing = _claim_missing(folder, headers)
    with progress(len(missing)) as tell:
        for row in spread(partial(_play_policy, folder), missing, jobs, worth_a_process=64):
            folder.add_row(row)
            tell(row)


def _claim_missing(folder: RunFolder, headers: Sequence[Header]) -> list[Header]:
    """The episodes that have no score yet, cleared of any earlier try."""
    rows = folder.rows()
    scored = {row.episode for row in rows if row.outcome != "error"}
    missing = {name: header for header in headers if (name := episode_name(header)) not in scored}
    folder.replace_rows(row for row in rows if row.episode not in missing)
    for name in missing:
        folder.set_aside(name)
    return list(missing.values())


def _play_policy(folder: RunFolder, header: Header) -> Row:
    began = time.perf_counter()
    episode = folder.start(header)
    try:
        episode.play(load_world(header.world).policy(header.agent).script)
    except OSError:
        raise
    except Exception as error:  # a policy is our code, so its crash is not a score
        episode.stop("error", f"the policy raised {error!r}")
    return msgspec.structs.replace(row_of(episode), seconds=_since(began))


async def _run_model(
    plan: Plan, headers: Sequence[Header], out: Path, jobs: int, progress: Progress
) -> list[Row]:
    # Not the server's address: it may change between sittings, and may hold a password.
    settings = shared_settings("run", headers[0]) | {"max_turns": plan.agent.max_turns}
    async with open_agent(plan.agent) as agent:
        with RunFolder.writing(out, settings) as folder:
            missing = _claim_missing(folder, headers)
            queue = iter(missing)
            with progress(len(missing)) as tell:

                async def work() -> None:
                    for header in queue:
                        row = await _play_model(agent, folder, header)
                        folder.add_row(row)
                        tell(row)

                try:
                    async with asyncio.TaskGroup() as workers:
                        for _ in range(min(jobs, len(missing))):
                            workers.create_task(work())
                except ExceptionGroup as group:
                    raise group.exceptions[0] from None
            return folder.rows()


async def _play_model(agent: Agent, folder: RunFolder, header: Header) -> Row:
    began = time.perf_counter()
    episode = folder.start(header)
    transcript = folder.transcript_path(episode_name(header))
    transcript.parent.mkdir(exist_ok=True)
    usage = await agent.play(episode, transcript)
    return msgspec.structs.replace(row_of(episode), seconds=_since(began), usage=usage)


def _since(began: float) -> float:
    return round(time.perf_counter() - began, 3)
