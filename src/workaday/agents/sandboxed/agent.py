"""The agent for `claude-code`, `codex` and `cmd:COMMAND`."""

import logging
import os
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import Any

import msgspec

from workaday import sandbox
from workaday.agents.base import AgentSettings, limit_settings
from workaday.agents.sandboxed.doors import Door
from workaday.agents.sandboxed.programs import CLIS, RELAY_PORT, RELAY_URLS, Command, sandbox_problem, try_out
from workaday.agents.sandboxed.secrecy import Secluded, find_secluded, known_secrets, refuse_secrets_in
from workaday.agents.sandboxed.shift import CommandNotFound, NotStarted, Setup, Shift
from workaday.agents.sandboxed.upstream import Upstream
from workaday.kernel import Episode, Key, WorkadayError, World
from workaday.models.client import Client
from workaday.models.dialects import Dialect
from workaday.models.endpoint import PROVIDERS
from workaday.models.ledger import Payer
from workaday.models.model import Model
from workaday.models.transcript import Transcript
from workaday.models.turns import Completion
from workaday.serve import mcp

DUMMY_KEY = "the-relay-holds-the-key"
WHAT_IT_SEES = (
    f"It runs in an empty {sandbox.WORK}, and sees only /usr and each --mount, at its absolute path."
)

tell = logging.getLogger(__name__).warning


class SandboxedAgent:
    resumes = True

    def __init__(self, settings: AgentSettings, world: type[World], out: Path) -> None:
        self._settings, self._world, self._out = settings, world, out.resolve()
        self._secrets = known_secrets(settings.world_key)
        refuse_secrets_in(settings.name, self._secrets)
        cli = CLIS.get(settings.name)
        options = msgspec.to_builtins(settings.options)
        for name in sorted(options.keys() - (cli or Command).options):
            raise WorkadayError(f"--{name.replace('_', '-')} cannot be passed on to this agent.")
        if problem := sandbox_problem():
            raise WorkadayError(problem)
        if settings.via == "mcp":
            mcp.require()
        self._program = cli() if cli else Command(settings.name.removeprefix("cmd:"))
        self._upstream = Upstream(settings)
        self._mounts = {os.path.normpath(path.absolute()): path.resolve() for path in settings.mounts}
        self._setup = Setup(settings, self._program, self._upstream, self._box)
        self._told: set[str | None] = set()

        model = self._upstream.only_model
        one_line = "".join(c if c.isprintable() else repr(c)[1:-1] for c in settings.name)
        self.name = f"{one_line} ({model})" if model else one_line
        self.models: Sequence[Model] = [model] if model else []
        self.settings: dict[str, Any] = {
            **limit_settings(settings.limits, world),
            **options,
            **settings.caps,
            "via": settings.via or "wa",
            **({"mounts": sorted(self._mounts)} if self._mounts else {}),
            **({} if isinstance(self._program, Command) else {"version": self._program.version()}),
        }

    async def preflight(self, client: Client) -> None:
        status, said = await try_out(self._bare_box(["true"]))
        if status:
            raise WorkadayError(said or "The sandbox cannot start under these caps.")
        if not isinstance(self._program, Command):
            await self._rehearse()
            await self._upstream.probe(client)
            return
        stand_in = {} if self._settings.via == "mcp" else {f"{sandbox.BIN}/wa": sandbox.File(b"", True)}
        status, said = await try_out(replace(self._bare_box(self._program.check()), files=stand_in))
        if status:
            raise _cannot_run(said)
        try:
            await self._upstream.probe(client)
        except WorkadayError as trouble_with_tools:  # which a command may well do without
            tell(f"If the command gives its model tools: {trouble_with_tools}")

    async def play(self, episode: Episode, transcript: Transcript, client: Client, payer: Payer) -> None:
        if episode.done:
            return
        log = self._out / "logs" / f"{payer.episode}.log"
        try:
            ending = await Shift(self._setup, episode, transcript, client, payer, log).work()
        except CommandNotFound as missing:
            episode.stop("error", f"the command cannot be run: {missing}")
            raise _cannot_run(str(missing)) from None
        episode.stop(ending.outcome, ending.cause)
        if ending.doubt:
            self._tell_once(
                ending.cause, f"An episode is scored though {ending.doubt}\nIts output is in {log}."
            )
        if not self.models and transcript.usage.turns and transcript.usage.cost is None:
            self._tell_once(None, "The agent chose a model of unknown price, so no limit on cost applies.")

    def _tell_once(self, subject: str | None, text: str) -> None:
        if subject not in self._told:
            self._told.add(subject)
            tell(text)

    async def _rehearse(self) -> None:
        """Run the program as far as its first request, which is not sent, and note the model it asks for."""
        try:
            episode = Episode(self._world, self._world.header(Key.fresh(), 0))
        except Exception:  # the world's failure, which each episode's row will name
            return
        log = self._out / "logs" / "preflight.log"
        try:
            await Shift(self._setup, episode, Transcript(), _Eavesdropper(), Payer("preflight"), log).work()
        except _Overheard as request:
            self._upstream.known_model = request.model
        except NotStarted as failure:
            raise WorkadayError(f"{failure}\nIts output is in {log}. No episode was played.") from None

    @cached_property
    def _secluded(self) -> Secluded:
        mounts = list(self._mounts.values())
        return find_secluded(self._world, self._out, mounts, self._program.mounts.values(), self._secrets)

    def _bare_box(self, command: Sequence[str]) -> sandbox.Box:
        secluded = self._secluded.still_there()
        caps = {
            name.replace("_mib", "_bytes"): amount << 20 if name.endswith("_mib") else amount
            for name, amount in self._settings.caps.items()
        }
        try:
            return sandbox.Box(
                command,
                mounts={**self._mounts, **self._program.mounts},
                hidden=secluded.hidden,
                private=secluded.private,
                caps=sandbox.Caps(**caps),
            )
        except sandbox.SandboxError as error:
            raise WorkadayError(str(error)) from None

    def _box(self, door: Door, brief: str, relay: Path) -> sandbox.Box:
        model = self._upstream.only_model
        launch = self._program.launch(model.name if model else None, self._settings.options, door.mcp_url)
        env = dict(launch.env)
        for name in self._upstream.providers:
            env |= {PROVIDERS[name].url_variable: RELAY_URLS[name], PROVIDERS[name].key_variable: DUMMY_KEY}
        return replace(
            self._bare_box(launch.command),
            env=env,
            stdin=brief.encode(),
            files={f"{sandbox.WORK}/BRIEF.md": sandbox.File(brief.encode()), **door.files, **launch.files},
            sockets=door.sockets,
            ports={RELAY_PORT: relay, **door.ports},
        )


def _cannot_run(said: str) -> WorkadayError:
    return WorkadayError(f"The command cannot be run: {said or 'it ended as if not found'}\n{WHAT_IT_SEES}")


class _Overheard(Exception):
    def __init__(self, model: Model) -> None:
        self.model = model


class _Eavesdropper:
    """A client that sends nothing."""

    is_live = True

    async def complete(
        self, model: Model, dialect: Dialect, body: bytes, payer: Payer, headers: Mapping[str, str] = {}
    ) -> Completion:
        raise _Overheard(model)
