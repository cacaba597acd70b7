"""The episode host: who may do what to which episode, one JSON line at a time."""

import asyncio
import hmac
import logging
import secrets
from collections.abc import Awaitable, Callable
from functools import partial
from typing import Protocol

import msgspec

from workaday.kernel import Episode, Reply, WorkadayError
from workaday.kernel.errors import excerpt
from workaday.serve.shell import run_command
from workaday.serve.waiting import without_stalling
from workaday.serve.wire import (
    EXAMPLE,
    Request,
    Response,
    decode_request,
    decode_response,
    encode,
    refusal,
    unreadable,
)

NO_EPISODE = "That token belongs to no open episode."


class Start(msgspec.Struct, forbid_unknown_fields=True):
    world: str
    seed: int
    brief: str = "request"
    twin: bool = False


class Target(msgspec.Struct, forbid_unknown_fields=True):
    episode: str


class Keeper(Protocol):
    """Makes the host's episodes and stores their results."""

    def start(self, start: Start) -> Episode: ...
    def fork(self, episode: Episode) -> Episode: ...
    def ended(self, episode: Episode) -> None: ...


class Caller:
    """One connection. It keeps the last token that it was given."""

    __slots__ = ("token",)

    def __init__(self, token: str = "") -> None:
        self.token = token


class Host:
    def __init__(
        self, keeper: Keeper, operator_token: str | None = None, on_end: Callable[[], object] = lambda: None
    ) -> None:
        """Without an operator's token, nobody can start, fork or grade over the wire."""
        self._keeper = keeper
        self._on_end = on_end
        self._operator_token = operator_token
        self._episodes: dict[str, Episode] = {}
        self._turns: dict[str, asyncio.Lock] = {}
        self._owed: set[asyncio.Future[bytes]] = set()

    def admit(self, episode: Episode) -> str:
        """Serve an episode. Returns the token that reaches its tools and nothing else."""
        token = secrets.token_hex(16)
        self._episodes[token] = episode
        if episode.header.parties:
            self._turns[token] = asyncio.Lock()
        return token

    def episode(self, token: str) -> Episode | None:
        return self._episodes.get(token)

    def is_waiting(self, token: str) -> bool:
        """Whether an episode that has outside parties is in the middle of a call."""
        return token in self._turns and self._turns[token].locked()

    def knows(self, token: str) -> bool:
        return token in self._episodes or self._is_operator(token)

    def _is_operator(self, token: str) -> bool:
        ours = self._operator_token
        return ours is not None and hmac.compare_digest(token.encode(), ours.encode())

    def answer(self, line: bytes, caller: Caller) -> bytes | Awaitable[bytes]:
        """The reply to one line: at once, or later if it may have to wait for an outside party."""
        try:
            request = decode_request(line)
        except (msgspec.DecodeError, UnicodeError, RecursionError) as error:
            return unreadable(line, error)
        if request.token is not None:
            caller.token = request.token
        if request.op is None:
            if (request.tool is None) != (request.argv is None):
                return self._in_turn(self._call, request, caller.token)
        elif request.tool is None and request.argv is None:
            return self._operate(request, caller.token)
        return refusal(f"A request has exactly one of tool, argv and op. {EXAMPLE}", request.id)

    async def call(self, token: str, tool: str, args: bytes) -> Response:
        """Call a tool, as a line would. Once begun, a call is carried through even if its caller leaves."""
        line = self._in_turn(self._call, Request(tool=tool, args=msgspec.Raw(args)), token)
        if not isinstance(line, bytes):
            # Cancelling would give up the episode's turn while its thread is still at work.
            owed = asyncio.ensure_future(line)
            self._owed.add(owed)
            owed.add_done_callback(self._owed.discard)
            line = await asyncio.shield(owed)
        return decode_response(line)

    async def settle(self) -> None:
        """Wait for whatever `call` has begun, so that no episode is ended in the middle of a step."""
        if self._owed:
            await asyncio.wait(self._owed)

    def _in_turn(
        self, action: Callable[[Request, str, Episode], Reply], request: Request, token: str
    ) -> bytes | Awaitable[bytes]:
        episode = self._episodes.get(token)
        if episode is None:
            return refusal(NO_EPISODE, request.id)
        if token in self._turns:
            return self._in_thread(
                self._turns[token], episode, partial(_respond, action, request, token, episode)
            )
        return _respond(action, request, token, episode)

    async def _in_thread(self, turn: asyncio.Lock, episode: Episode, work: Callable[[], bytes]) -> bytes:
        async with turn:
            return await without_stalling(episode, work)

    def _call(self, request: Request, _token: str, episode: Episode) -> Reply:
        was_open = episode.end is None
        if request.tool is not None:
            reply = episode.call_json(request.tool, request.args)
        else:
            reply = run_command(episode, request.argv or ())
        if reply.done and was_open:
            self._keeper.ended(episode)
            self._on_end()
        return reply

    def _operate(self, request: Request, token: str) -> bytes | Awaitable[bytes]:
        if not self._is_operator(token):
            return refusal(f"Only the operator's token may {request.op} an episode.", request.id)
        try:
            if request.op == "start":
                return _respond(self._start, request, token, msgspec.json.decode(request.args, type=Start))
            target = msgspec.json.decode(request.args, type=Target)
        except (msgspec.DecodeError, UnicodeError, RecursionError) as error:
            return refusal(f"Bad arguments for {request.op}: {excerpt(str(error), 200)}.", request.id)
        actions = {"fork": self._fork, "grade": self._grade, "close": self._close}
        return self._in_turn(actions[str(request.op)], request, target.episode)

    def _start(self, _request: Request, _token: str, start: Start) -> Reply:
        return self._opening(self._keeper.start(start))

    def _fork(self, _request: Request, _token: str, episode: Episode) -> Reply:
        if episode.done:
            raise WorkadayError("That episode is over, so there is nothing to fork.")
        return self._opening(self._keeper.fork(episode))

    def _opening(self, episode: Episode) -> Reply:
        return Reply(text=episode.brief, data={"episode": self.admit(episode), "tools": episode.tools})

    def _grade(self, _request: Request, _token: str, episode: Episode) -> Reply:
        return Reply(text="Graded.", done=episode.done, data=episode.grade())

    def _close(self, request: Request, token: str, episode: Episode) -> Reply:
        if not episode.done:
            episode.stop()
            self._keeper.ended(episode)
        self._episodes.pop(token, None)
        self._turns.pop(token, None)
        return self._grade(request, token, episode)


def _respond(action: Callable[..., Reply], request: Request, token: str, subject: Episode | Start) -> bytes:
    try:
        reply = action(request, token, subject)
    except Exception as error:
        if request.op and isinstance(error, WorkadayError):
            return refusal(str(error), request.id)
        # Such as a full disk. The cause is for the operator: it could name paths or hidden state.
        logging.getLogger(__name__).exception("A request failed")
        return refusal("The server failed to carry that out. Its log has the cause.", request.id)
    return encode(Response(request.id, reply.ok, reply.text, reply.done, reply.data)) + b"\n"
