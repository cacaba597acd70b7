"""Runs an agent on the episodes that a run folder still lacks."""

import time
from collections.abc import Sequence
from contextlib import closing
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

import uvloop

from workaday.agents.base import Agent, AgentSettings, make_agent
from workaday.agents.scripted import play_policy
from workaday.agents.supervisor import Supervisor
from workaday.kernel import Drift, End, Episode, Header, Key, WorkadayError, World, load_world
from workaday.models.access import Access
from workaday.models.ledger import Books, Payer
from workaday.models.model import Model
from workaday.models.transcript import Transcript
from workaday.runs.folder import RunFolder, UnbuiltWorld, episode_name, shared_settings
from workaday.runs.progress import Progress
from workaday.runs.rows import Row
from workaday.runs.spending import JOBS, Spell, panel_names, spending, tell, warn_of_self_judging
from workaday.runs.workers import allow_many_files, cores, spread
from workaday.voices.voice import Casting, Voice, voice_settings


@dataclass(frozen=True, kw_only=True)
class Plan:
    world: type[World]
    agent: AgentSettings
    key: Key
    seeds: Sequence[int]
    brief: str = "request"
    attempts: int = 1
    twins: bool = False
    judges: Sequence[Model] = ()
    voice: Casting | None = None
    access: Access = field(default_factory=Access)

    def headers(self, agent: str) -> list[Header]:
        return [
            self.world.header(self.key, seed, brief=self.brief, twin=twin, attempt=attempt, agent=agent)
            for attempt in range(1, self.attempts + 1)
            for seed in self.seeds
            for twin in ((False, True) if self.twins else (False,))
        ]


@dataclass(frozen=True)
class Summary:
    rows: list[Row]
    """Every row of the folder."""
    books: Books
    unfinished: int
    """Planned episodes that have no row."""


def run(plan: Plan, out: Path, jobs: int | None, progress: Progress) -> Summary:
    voiced = voice_settings(plan.world, plan.voice)
    if plan.voice and not plan.access.is_live:
        raise WorkadayError("A voice answers in the middle of a step, so it cannot wait for batch files.")
    agent = make_agent(plan.agent, plan.world, out)
    if plan.agent.kind == "sandboxed" and not plan.access.is_live:
        raise WorkadayError("A sandboxed agent cannot wait for batch files. Use them with `regrade --judge`.")
    headers = plan.headers(agent.name)
    plan.access.check([*agent.models, *plan.judges, *([plan.voice.model] if plan.voice else [])], tell)
    warn_of_self_judging(plan.judges, [agent.name])
    # Not the server's address: it may change between sittings, and may hold a password.
    settings = shared_settings("run", headers[0]) | agent.settings | voiced
    with RunFolder.writing(out, settings, panel_names(plan.judges)) as folder:
        if plan.agent.kind == "policy" and not plan.judges and not plan.voice:
            run_policies(folder, headers, jobs or cores(), progress)
        elif missing := _missing(folder, headers):
            allow_many_files()
            uvloop.run(_run_with_models(plan, agent, folder, missing, jobs or JOBS, progress))
        rows = folder.rows()
        return Summary(rows, folder.books, len({*map(episode_name, headers)} - {row.episode for row in rows}))


def run_policies(folder: RunFolder, headers: Sequence[Header], jobs: int, progress: Progress) -> None:
    missing = _missing(folder, headers)
    _drop_rows(folder, missing)
    for header in missing:
        folder.set_aside(episode_name(header))
    with progress(len(missing), folder.books) as report:
        for row in spread(partial(_play_policy, folder), missing, jobs, worth_a_process=64):
            folder.add_row(row)
            report(row)


def _missing(folder: RunFolder, headers: Sequence[Header]) -> list[Header]:
    """The episodes that have no score yet. Those that were begun come first."""
    rows = folder.rows()
    scored = {row.episode for row in rows if row.outcome != "error"}
    begun = set(folder.episodes()) - {row.episode for row in rows}
    missing = [header for header in headers if episode_name(header) not in scored]
    return sorted(missing, key=lambda header: episode_name(header) not in begun)


def _drop_rows(folder: RunFolder, headers: Sequence[Header]) -> None:
    names = set(map(episode_name, headers))
    folder.replace_rows(row for row in folder.rows() if row.episode not in names)


def _play_policy(folder: RunFolder, header: Header) -> Row:
    began = time.perf_counter()
    try:
        episode = folder.start(header)
    except UnbuiltWorld as unbuilt:
        return folder.result(header, 0, unbuilt.end)
    play_policy(load_world(header.world).policy(header.agent), episode)
    return _timed(folder.result_of(episode), began)


async def _run_with_models(
    plan: Plan, agent: Agent, folder: RunFolder, missing: Sequence[Header], jobs: int, progress: Progress
) -> None:
    async with spending(folder, plan.access, plan.judges) as spell:
        voice = Voice(plan.voice, spell.client, folder.voice_answers) if plan.voice else None
        sitting = _Sitting(agent, folder, spell, voice)
        if plan.access.is_live:
            await spell.each([missing], sitting.preflight, 1)
        if spell.suspension:
            return
        _drop_rows(folder, missing)
        with progress(len(missing), spell.ledger) as report:

            async def work(header: Header) -> None:
                folder.add_row(row := await sitting.result(header))
                report(row)

            episodes = spell.each(missing, work, jobs)
            await (voice.attend(episodes) if voice else episodes)


class _Sitting:
    def __init__(self, agent: Agent, folder: RunFolder, spell: Spell, voice: Voice | None) -> None:
        self._voice = voice
        self._agent = agent
        self._folder = folder
        self._spell = spell
        self._supervisor = Supervisor(agent, spell.client, spell.ledger)

    async def preflight(self, missing: Sequence[Header]) -> None:
        if not all(map(self._played, missing)):
            await self._supervisor.preflight()
            if self._voice:
                await self._voice.preflight(load_world(missing[0].world))
        if self._spell.judges:
            await self._spell.panel(missing[0].world).preflight()

    async def result(self, header: Header) -> Row:
        began = time.perf_counter()
        steps, end = self._played(header) or await self._play(header)
        problem = await self._spell.judge(header.world, episode_name(header), end)
        return _timed(self._folder.result(header, steps, end, problem), began)

    def _played(self, header: Header) -> tuple[int, End] | None:
        """The steps and the end of an episode that needs only grading."""
        if not self._folder.journal_path(name := episode_name(header)).exists():
            return None
        record = self._folder.record(name)
        return (len(record.steps), record.end) if record.end and record.end.outcome != "error" else None

    async def _play(self, header: Header) -> tuple[int, End]:
        await self._supervisor.give_up_if_dead()
        if self._voice:
            self._voice.give_up_if_dead()
        name = episode_name(header)
        try:
            episode = self._open(header)
        except UnbuiltWorld as unbuilt:
            return 0, unbuilt.end
        try:
            with closing(Transcript(self._folder.transcript_path(name))) as transcript:
                await self._supervisor.play(episode, transcript, Payer("agent", name))
        finally:
            episode.journal.close()
        if self._voice and name in self._voice.paused:
            self._folder.reopen(name)
            raise self._voice.paused[name]
        return episode.steps, episode.stop()

    def _open(self, header: Header) -> Episode:
        name = episode_name(header)
        record = self._folder.record(name) if self._folder.journal_path(name).exists() else None
        parties = self._voice.parties(name) if self._voice else None
        if self._agent.resumes and record and record.header.brief_text:  # with no brief, it never began
            try:
                return self._folder.resume(record, parties)
            except Drift as drift:
                tell(f"{name} starts again, because it no longer replays. {drift}")
        self._folder.set_aside(name)
        return self._folder.start(header, parties=parties)


def _timed(row: Row, began: float) -> Row:
    # A resumed episode took longer than this sitting shows.
    row.seconds = round(max(time.perf_counter() - began, row.usage.seconds if row.usage else 0), 3)
    return row
