"""Keeps served episodes in a run folder."""

from collections import Counter
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor

from msgspec.structs import replace

from workaday.kernel import Episode, Header, Key, WorkadayError, load_world
from workaday.runs.folder import Parties, RunFolder, episode_name
from workaday.serve.host import Start
from workaday.voices.voice import Voice


class FolderKeeper:
    def __init__(self, folder: RunFolder, key: Key, agent: str, voice: Voice | None = None) -> None:
        """The voice is for `resume_or_start`."""
        self._voice = voice
        self._folder = folder
        self._key = key
        self._agent = agent
        self._graded = {row.episode for row in folder.rows()}
        self._attempts: Counter[str] = Counter()
        self._syncing = ThreadPoolExecutor(4)  # Python waits for these threads before it exits

    def start(self, start: Start) -> Episode:
        return self._folder.start(self._next_attempt(self._header(start)), self._sync_aside)

    def resume_or_start(self, start: Start) -> Episode:
        """Go on with this seed's last attempt if it was cut off, and otherwise begin the next."""
        header = self._next_attempt(self._header(start))
        return self._open_attempt_before(header) or self._folder.start(
            header, parties=self._parties(episode_name(header))
        )

    def end_open(self, start: Start) -> Episode:
        episode = self._open_attempt_before(self._next_attempt(self._header(start)))
        if episode is None:
            raise WorkadayError(f"{self._folder.path} has no open attempt at seed {start.seed}.")
        self.ended(episode)
        return episode

    def _open_attempt_before(self, header: Header) -> Episode | None:
        last = episode_name(replace(header, attempt=header.attempt - 1))
        if header.attempt > 1 and last not in self._graded:
            resumed = self._folder.restore(self._folder.record(last), parties=self._parties(last))
            if not resumed.done:
                return resumed
            self.ended(resumed)
        return None

    def fork(self, episode: Episode) -> Episode:
        record = episode.past()
        return self._folder.restore(
            replace(record, header=self._next_attempt(record.header)), self._sync_aside
        )

    def ended(self, episode: Episode) -> None:
        if self._voice and (name := episode_name(episode.header)) in self._voice.paused:
            self._folder.reopen(name)
        else:
            self._folder.add_row(self._folder.result_of(episode))

    def _parties(self, name: str) -> Parties:
        return self._voice.parties(name) if self._voice else None

    def _sync_aside(self, sync: Callable[[], None]) -> None:
        self._syncing.submit(sync).add_done_callback(Future.result)  # this logs a failure

    def _header(self, start: Start) -> Header:
        world = load_world(start.world)
        return world.header(self._key, start.seed, brief=start.brief, twin=start.twin, agent=self._agent)

    def _next_attempt(self, header: Header) -> Header:
        series = episode_name(replace(header, attempt=0))
        while True:
            self._attempts[series] += 1
            header = replace(header, attempt=self._attempts[series])
            name = episode_name(header)
            if name not in self._graded and not self._folder.journal_path(name).exists():
                return header
