"""One process's work on an episode, from its start to the word on whose doing its end was."""

import asyncio
import tempfile
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from workaday import sandbox
from workaday.agents.base import AgentSettings
from workaday.agents.chat import FINAL
from workaday.agents.sandboxed.doors import Door, open_door
from workaday.agents.sandboxed.meter import Meter
from workaday.agents.sandboxed.programs import START_SECONDS, Program, last_words
from workaday.agents.sandboxed.relay import LimitReached, Relay
from workaday.agents.sandboxed.upstream import Upstream
from workaday.kernel import Episode, Outcome
from workaday.models.client import Client
from workaday.models.failures import ContextFull, Filtered, Unavailable, Unpriced
from workaday.models.ledger import Payer
from workaday.models.transcript import Line, Transcript
from workaday.serve.briefing import briefing, retold
from workaday.serve.web import serve_app

TICK_SECONDS = 0.05
GRACE_SECONDS = 1  # after the world's end, for the process to log its last reply; it gets no more turns
CANNOT_RUN = (126, 127)  # the shell's statuses for a command that cannot be executed or found


class Ending(NamedTuple):
    outcome: Outcome = "finished"
    cause: str | None = None
    doubt: str | None = None
    """What the operator should hear, since the set-up may be at fault though the episode is scored."""


class NotStarted(Unavailable):
    """The program or its sandbox failed, and the agent had no part in it."""


class CommandNotFound(Exception):
    """The operator's command does not exist in the sandbox."""


@dataclass(frozen=True)
class Setup:
    """What all of a run's processes have in common."""

    settings: AgentSettings
    program: Program
    upstream: Upstream
    box: Callable[[Door, str, Path], sandbox.Box]
    """Takes the door, the brief and the relay's socket."""


class Shift:
    def __init__(
        self, setup: Setup, episode: Episode, transcript: Transcript, client: Client, payer: Payer, log: Path
    ) -> None:
        self._setup = setup
        self._episode = episode
        self._transcript = transcript
        self._log = log
        self._meter = Meter(transcript, setup.settings.limits)
        self._relay = Relay(setup.upstream, self._meter, client, payer, self._check_in)
        self._has_started = setup.program.acts_unprompted

    async def work(self) -> Ending:
        """Returns an ending that is the agent's doing, and raises any other."""
        self._log.parent.mkdir(exist_ok=True)
        with tempfile.TemporaryDirectory(prefix="workaday-") as folder:
            sockets = Path(folder)
            async with (
                open_door(self._episode, self._setup.settings.via or "wa", sockets) as self._door,
                serve_app(self._relay, sockets / "relay"),
            ):
                box = self._setup.box(self._door, self._brief(), sockets / "relay")
                try:
                    exited = await self._run(box)
                except sandbox.SandboxError as error:
                    raise NotStarted(str(error)) from None
                await self._relay.close()
        return self._ending(exited, box.caps)

    def _brief(self) -> str:
        episode = self._episode
        past = [retold(episode.journal.read().steps)] if episode.steps else []
        brief = "\n\n".join([briefing(episode), *past, self._door.directions]) + "\n"
        if episode.steps or self._transcript.past:
            model = self._setup.upstream.known_model
            self._transcript.describe({"model": model.name if model else None, "tools": []})
            self._transcript.add(Line({"role": "user", "content": brief}, restart=True))
        return brief

    def _check_in(self) -> None:
        if self._episode.done:
            raise LimitReached("the episode is over")
        if not self._has_started and not self._door.is_found:
            raise NotStarted(f"{self._setup.settings.name} began without the tools of the MCP server.")
        self._has_started = True

    async def _run(self, box: sandbox.Box) -> sandbox.Exit | None:
        """None if the process had to be stopped."""
        if self._has_started:
            self._meter.start_clock()
        start_by = time.monotonic() + START_SECONDS
        process = asyncio.ensure_future(sandbox.run(box, self._log))
        try:
            while not (process.done() or self._relay.halted_by or self._meter.limit_on_time()):
                if self._episode.done:
                    await asyncio.wait([process], timeout=GRACE_SECONDS)
                    break
                if not self._has_started and time.monotonic() > start_by:
                    break
                tick = time.monotonic()
                await asyncio.wait([process], timeout=TICK_SECONDS)
                if self._door.is_waiting():  # a slow voice must move no score
                    self._meter.excuse(tick)
        finally:
            process.cancel()
            await asyncio.wait([process])
        return None if process.cancelled() else process.result()

    def _ending(self, exited: sandbox.Exit | None, caps: sandbox.Caps) -> Ending:
        halt = self._relay.halted_by
        if self._episode.done:
            return Ending()
        if halt and not isinstance(halt, LimitReached):
            raise halt
        cap = _cap_passed(exited, caps)
        limit = str(halt) if halt else None if exited else self._meter.limit_on_time()
        if not self._meter.last_turn and not self._setup.program.acts_unprompted:
            if refusal := self._relay.last_refusal:
                raise refusal if isinstance(refusal, ContextFull | Filtered) else self._not_started(refusal)
            if not limit:
                how = f"it ended with {cap or f'status {exited.status}'}" if exited else "it was stuck"
                raise self._not_started(f"{how}, after: {last_words(self._log) or 'no output'}")
        if limit or cap or not exited:
            return Ending("truncated", limit or cap)
        return self._ending_by_last_request() or self._ending_by_status(exited.status)

    def _not_started(self, why: object) -> NotStarted:
        return NotStarted(f"{self._setup.settings.name} got no turn from its model: {why}")

    def _ending_by_last_request(self) -> Ending | None:
        refusal, turn = self._relay.last_refusal, self._meter.last_turn
        if isinstance(refusal, ContextFull):
            return Ending("truncated", "context_window")
        if isinstance(refusal, Filtered):
            return Ending("refused", "content_filter")
        if isinstance(refusal, Unpriced) and not self._has_acted:  # the operator has to give the price
            raise refusal
        if refusal:
            return Ending(cause="rejected_request", doubt=f"its last request was rejected: {refusal}")
        if turn and turn.cut_short:
            return Ending(FINAL.get(turn.cut_short, "truncated"), turn.cut_short)
        return None

    def _ending_by_status(self, status: int) -> Ending:
        if status == 0:
            return Ending()
        if status in CANNOT_RUN and not self._has_acted:
            raise CommandNotFound(last_words(self._log))
        doubt = None if self._episode.steps else f"it failed before its first step: {last_words(self._log)}"
        return Ending(cause=f"exit_status={status}", doubt=doubt)

    @property
    def _has_acted(self) -> bool:
        return bool(self._episode.steps or self._transcript.usage.turns)


def _cap_passed(exited: sandbox.Exit | None, caps: sandbox.Caps) -> str | None:
    if not exited or not exited.cap:
        return None
    return f"{exited.cap}_mib={(caps.memory_bytes if exited.cap == 'memory' else caps.output_bytes) >> 20}"
