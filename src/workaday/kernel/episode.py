"""One attempt: validates a call, runs it, writes the journal and replies."""

import json
from collections.abc import Callable, Mapping, Sequence
from typing import Any

import msgspec
from msgspec.structs import astuple, replace

from workaday.kernel.checks import Grade, Judge
from workaday.kernel.context import Context, Party
from workaday.kernel.errors import Drift, OutOfTime, Refusal, WorkadayError, excerpt
from workaday.kernel.journal import Answer, End, Header, Journal, Outcome, Record, Step
from workaday.kernel.policy import Player
from workaday.kernel.tools import Reply, Tool
from workaday.kernel.world import World

MAX_CALL_BYTES = 1 << 20
FAILED = "The world has failed, through no fault of yours. The episode is over."


class Episode:
    __slots__ = ("_ctx", "_parties", "end", "header", "journal", "steps", "world")

    def __init__(
        self,
        world: type[World],
        header: Header,
        journal: Journal | None = None,
        parties: Mapping[str, Party] | None = None,
    ) -> None:
        if header.revision != world.revision:
            raise WorkadayError(
                f"This episode belongs to revision {header.revision} of {world.name}, and revision "
                f"{world.revision} is installed. It can be regraded, but not replayed."
            )
        self._parties = parties or {}
        header = replace(header, parties=tuple(sorted(parties))) if parties else header
        self.journal = journal or Journal()
        self.steps = 0
        self.end: End | None = None
        self._ctx = Context(header, world.deadline, self.journal, self._parties)
        self._ctx.script = []  # a world may not ask outside parties while it is being built
        self.world = world(self._ctx)
        self.header = replace(header, brief_text=self.world.brief(header.brief))
        self._ctx.script = None
        self.journal.append(self.header)

    @property
    def brief(self) -> str:
        return self.header.brief_text

    @property
    def tools(self) -> list[dict[str, Any]]:
        """Each tool's `name`, `description` and JSON `schema`."""
        return [tool.declaration for tool in self.world.tools.values()]

    @property
    def done(self) -> bool:
        return self.end is not None

    def call(self, name: str, /, **args: Any) -> Reply:
        """Call a tool. A bad call is refused in the reply, and never raises."""
        try:
            # Not msgspec, which would turn NaN into null.
            sent = json.dumps(args, allow_nan=False, ensure_ascii=False).encode()
        except (TypeError, ValueError, RecursionError) as error:
            return self.refuse(str(name), "", f"The arguments are not plain JSON data: {error}.")
        return self.call_json(str(name), sent)

    def call_json(self, name: str, args: bytes | msgspec.Raw) -> Reply:
        """Call a tool with its arguments as JSON text, straight from a wire or a model."""
        tool = self.world.tools.get(name)
        if tool is None:
            known = ", ".join(self.world.tools)
            return self.refuse(name, args, f"There is no tool {excerpt(name)!r}. The tools are: {known}.")
        if len(args) > MAX_CALL_BYTES:
            return self.refuse(name, args, f"The arguments are over the limit of {MAX_CALL_BYTES} bytes.")
        try:
            arguments = tool.decode(args)
        except UnicodeError:
            return self.refuse(name, args, "The arguments are not valid UTF-8.")
        except (msgspec.DecodeError, RecursionError) as error:
            return self.refuse(name, args, f"Bad arguments: {excerpt(str(error), 200)}. Usage: {tool.usage}")
        return self._over() if self.end else self._run(tool, arguments)

    def refuse(self, name: str, sent: str | bytes | msgspec.Raw, reason: str) -> Reply:
        """Record a call that could not be understood. The world never hears of it."""
        if self.end:
            return self._over()
        text = sent if isinstance(sent, str) else bytes(sent).decode(errors="replace")
        return self._record(
            Step(self._ctx.now, excerpt(name), excerpt(text, 2000), False, reason, malformed=True)
        )

    def _run(self, tool: Tool, arguments: Any) -> Reply:
        ctx, data = self._ctx, None
        ctx.step = self.steps + 1
        outcome: Outcome | None = None
        cause = None
        try:
            said = tool.method(self.world, *astuple(arguments))
            ok, text, data = (True, said, None) if isinstance(said, str) else (said.ok, said.text, said.data)
            if ctx.finished:
                outcome = "finished"
        except Refusal as refusal:
            ok, text = False, str(refusal)
        except OutOfTime:
            ok, text, outcome = False, "Time runs out before that is done.", "deadline"
        except Drift:
            raise
        except Exception as error:  # ours or a provider's: its message may hold hidden state
            ok, text = False, FAILED
            outcome, cause = "error", f"{tool.name} raised {error!r}"
        if outcome != "error":
            text += self.world.footer()
        answers = self._heard() if ctx.heard else ()
        return self._record(Step(ctx.now, tool.name, arguments, ok, text, data, answers), outcome, cause)

    def _record(self, step: Step, outcome: Outcome | None = None, cause: str | None = None) -> Reply:
        try:
            self.journal.append(step)
        except OSError as error:  # the world is now ahead of its journal, and must go no further
            self.end = End("error", step.time, f"the journal could not be written: {error}")
            raise
        self.steps += 1
        if outcome:
            self.stop(outcome, cause)
        elif self.steps >= self.world.max_steps:
            self.stop("truncated", f"max_steps={self.world.max_steps}")
        return Reply(step.text, step.ok, self.end is not None, step.data)

    def _heard(self) -> tuple[Answer, ...]:
        answers, self._ctx.heard = tuple(self._ctx.heard), []
        return answers

    @staticmethod
    def _over() -> Reply:
        return Reply(ok=False, text="The episode is over.", done=True)

    def stop(self, outcome: Outcome = "finished", cause: str | None = None) -> End:
        """End the episode, unless it has ended already, and sync its journal."""
        if self.end is None:
            self.end = self._closing(outcome, cause)
            self.journal.append(self.end)
            self.journal.close()
        return self.end

    def _closing(self, outcome: Outcome, cause: str | None) -> End:
        if outcome == "error":
            return End(outcome, self._ctx.now, cause)
        try:
            evidence = msgspec.to_builtins(self.world.evidence(self.journal.read().steps))
        except Drift:
            raise
        except Exception as error:
            return End("error", self._ctx.now, f"evidence raised {error!r}", answers=self._heard())
        return End(outcome, self._ctx.now, cause, self.world.grader.evidence_version, evidence, self._heard())

    def grade(self, judge: Judge | None = None) -> Grade:
        """The episode's grade. An open episode is graded as it stands, and stays open."""
        return self.world.grader.grade(self.end or self._closing("finished", None), judge)

    def play(self, script: Callable[[Player], None]) -> End:
        """Let a policy's script play to its end."""
        Player(self.brief, self.call, self.header.seed).run(script)
        return self.stop()

    def past(self) -> Record:
        """All that a fork needs."""
        if not self.world.forkable:
            raise WorkadayError(f"Episodes of {self.world.name} cannot be forked.")
        return self.journal.read()

    def fork(self) -> "Episode":
        """An independent episode with the same past."""
        return self.replay(type(self.world), self.past(), parties=self._parties)

    @classmethod
    def replay(
        cls,
        world: type[World],
        record: Record,
        journal: Journal | None = None,
        parties: Mapping[str, Party] | None = None,
    ) -> "Episode":
        """Rebuild an episode from its journal. Raises `Drift` at the first difference."""
        episode = cls(world, record.header, journal, parties)
        if episode.brief != record.header.brief_text:
            raise Drift("The brief differs.")
        end = record.end
        for number, step in enumerate(record.steps, 1):
            last = end is not None and number == len(record.steps)
            episode._ctx.script = [*step.answers, *(end.answers if end and last else ())]
            if last and end and end.outcome == "error" and not step.ok:
                episode._record(step, end.outcome, end.cause)  # an outside failure cannot be had again
                break
            try:
                episode._repeat(step)
            except Drift as drift:
                raise Drift(f"Step {number} ({step.tool}) differs: {drift}.") from None
        if end and not episode.done:
            episode._ctx.script = list(end.answers)
            episode.stop(end.outcome, end.cause)
        episode._ctx.script = None
        if end and _plain(episode.end) != _plain(end):
            raise Drift("Every step matches, but the outcome or the evidence differs.")
        return episode

    def _repeat(self, step: Step) -> None:
        if step.malformed:
            reply = self.refuse(step.tool, step.args, step.text)
        else:
            reply = self.call_json(step.tool, msgspec.json.encode(step.args))
        now, then = (
            (reply.text, reply.ok, _plain(reply.data), self._ctx.now),
            (step.text, step.ok, step.data, step.time),
        )
        for part, new, old in zip(("text", "ok", "data", "time"), now, then, strict=True):
            if new != old:
                raise Drift(f"its {part} was {old!r}, and is now {new!r}")


def _plain(value: Any) -> Any:
    return msgspec.json.decode(msgspec.json.encode(value))


def rehearse(world: type[World], header: Header, script: Callable[[Player], None]) -> Sequence[Step]:
    """The steps that a script takes in a private copy of an episode, under the first brief."""
    episode = Episode(world, replace(header, brief=world.briefs[0], parties=()))
    episode.play(script)
    return episode.journal.read().steps
