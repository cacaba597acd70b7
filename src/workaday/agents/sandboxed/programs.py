"""How each kind of program is started in its sandbox, and set to use the relay and the world."""

import asyncio
import json
import re
import shlex
import tempfile
from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import ClassVar

from workaday import sandbox
from workaday.agents.sandboxed.installs import find_install
from workaday.kernel import WorkadayError
from workaday.models.model import Options

RELAY_PORT = 47100  # inside, and clear of those that an agent's own servers are likely to want
RELAY_URLS = {"openai": f"http://127.0.0.1:{RELAY_PORT}/v1", "anthropic": f"http://127.0.0.1:{RELAY_PORT}"}
MCP_SERVER = "workaday"
PATIENCE_MS = 2_000_000_000  # the relay answers only after its retries; JavaScript's timers stop at 2**31
START_SECONDS = 300  # for a program to start, on a machine that is busy starting many
NO_SANDBOX = (
    "Workaday runs no agent with a shell outside a sandbox. Where none can start, run the agent in a "
    "container of its own, as Harbor does, against `workaday play --port` or `workaday play --mcp`."
)


@dataclass(frozen=True)
class Launch:
    command: list[str]
    env: Mapping[str, str] = field(default_factory=dict)
    files: Mapping[str, sandbox.File] = field(default_factory=dict)


class Program(ABC):
    options: ClassVar[tuple[str, ...]] = ()
    """The fields of `Options` that it can be given."""
    acts_unprompted: ClassVar[bool]
    """Whether it may act before a model has spoken. If not, all that goes wrong until then is ours."""
    mounts: Mapping[str, Path]

    @abstractmethod
    def launch(self, model: str | None, options: Options, mcp_url: str | None) -> Launch:
        """It is given the brief on standard input."""


class Command(Program):
    acts_unprompted = True

    def __init__(self, script: str) -> None:
        if not script.strip():
            raise WorkadayError("Give a command after `cmd:`.")
        self._script = script
        self.mounts = {}

    def launch(self, model: str | None, options: Options, mcp_url: str | None) -> Launch:
        env = {"WA_MODEL": model, "WA_MCP_URL": mcp_url}
        return Launch(["sh", "-c", "--", self._script], {name: text for name, text in env.items() if text})

    def check(self) -> list[str]:
        """A command that fails if this one is not valid shell or, as far as can be told, is not there."""
        steps = ['sh -n -c -- "$1"']
        if first := re.match(r"\s*([\w./+-]+)(?:$|[\s;&|](?!\s*\())", self._script):
            steps.append(f'{{ command -v -- {shlex.quote(first[1])} || ! echo "{first[1]}: not found"; }}')
        return ["sh", "-c", " && ".join(steps), "sh", self._script]


class Cli(Program):
    acts_unprompted = False
    executable: ClassVar[str]
    package: ClassVar[str]
    quiet_env: ClassVar[Mapping[str, str]] = {}

    def __init__(self) -> None:
        install = find_install(self.executable, self.package)
        self._command, self.mounts = install.command, install.mounts

    def version(self) -> str:
        """As it gives it in a sandbox, which shows that it starts there."""
        box = sandbox.Box([*self._command, "--version"], self.quiet_env, mounts=self.mounts)
        status, said = asyncio.run(try_out(box))
        if status or not (number := re.search(r"\d+\.\d+\S*", said)):
            raise WorkadayError(
                f"`{self.executable}` does not start in the sandbox: {said or 'it said nothing'}\n"
                "Put the program itself on PATH, not a wrapper. "
                f"Or install it again with: npm install -g {self.package}"
            )
        return number[0]


class ClaudeCode(Cli):
    executable, package = "claude", "@anthropic-ai/claude-code"
    options = ("effort", "max_output_tokens")
    quiet_env: ClassVar[Mapping[str, str]] = {
        "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
        "DISABLE_TELEMETRY": "1",
        "DISABLE_ERROR_REPORTING": "1",
        "DISABLE_AUTOUPDATER": "1",
    }
    timeouts = (
        *("API_TIMEOUT_MS", "CLAUDE_STREAM_FIRST_BYTE_TIMEOUT_MS", "CLAUDE_STREAM_IDLE_TIMEOUT_MS"),
        *("MCP_TOOL_TIMEOUT", "CLAUDE_CODE_MCP_TOOL_IDLE_TIMEOUT"),
    )

    def launch(self, model: str | None, options: Options, mcp_url: str | None) -> Launch:
        servers = {MCP_SERVER: {"type": "http", "url": mcp_url, "alwaysLoad": True}} if mcp_url else {}
        command = [
            *(*self._command, "--print", "--verbose", "--output-format", "stream-json"),
            *("--permission-mode", "bypassPermissions", "--disallowedTools", "WebSearch,WebFetch"),
            *("--strict-mcp-config", "--mcp-config", json.dumps({"mcpServers": servers})),
            *([f"--model={model}"] if model else ()),
            *([f"--effort={options.effort}"] if options.effort else ()),
        ]
        env = {
            **self.quiet_env,
            **dict.fromkeys(self.timeouts, str(PATIENCE_MS)),
            **dict.fromkeys(("MCP_TIMEOUT", "MCP_CONNECT_TIMEOUT_MS"), str(START_SECONDS * 1000)),
            "API_FORCE_IDLE_TIMEOUT": "0",
            "MCP_CONNECTION_NONBLOCKING": "0",
        }
        if options.max_output_tokens:
            env["CLAUDE_CODE_MAX_OUTPUT_TOKENS"] = str(options.max_output_tokens)
        return Launch(command, env)


class Codex(Cli):
    executable, package = "codex", "@openai/codex"
    options = ("effort",)

    def launch(self, model: str | None, options: Options, mcp_url: str | None) -> Launch:
        relay = {
            "name": "relay",
            "base_url": RELAY_URLS["openai"],
            "env_key": "OPENAI_API_KEY",
            "wire_api": "responses",
            "stream_idle_timeout_ms": PATIENCE_MS,
        }
        world = {
            "url": mcp_url,
            "required": True,
            "default_tools_approval_mode": "approve",
            "startup_timeout_sec": START_SECONDS,
            "tool_timeout_sec": PATIENCE_MS // 1000,
        }
        config = {
            "model": model,
            "model_reasoning_effort": options.effort,
            "model_provider": "relay",
            "approval_policy": "never",
            "sandbox_mode": "danger-full-access",  # its own sandbox cannot start inside ours
            "web_search": "disabled",
            "check_for_update_on_startup": False,
            **{f"{part}.enabled": False for part in ("analytics", "feedback")},
            **{f"otel.{part}exporter": "none" for part in ("", "trace_", "metrics_")},
            **{
                f"features.{part}": False for part in ("apps", "plugins", "remote_plugin", "image_generation")
            },
            **{f"model_providers.relay.{name}": value for name, value in relay.items()},
            **{f"mcp_servers.{MCP_SERVER}.{name}": value for name, value in world.items() if mcp_url},
        }
        toml = "".join(
            f"{name} = {json.dumps(value, ensure_ascii=False)}\n"
            for name, value in config.items()
            if value is not None
        )
        return Launch(
            [*self._command, "exec", "--json", "--skip-git-repo-check", "-"],
            files={f"{sandbox.HOME}/.codex/config.toml": sandbox.File(toml.encode())},
        )


CLIS: dict[str, type[Cli]] = {"claude-code": ClaudeCode, "codex": Codex}


def sandbox_problem() -> str | None:
    return (problem := sandbox.problem()) and f"{problem}\n{NO_SANDBOX}"


async def try_out(box: sandbox.Box) -> tuple[int, str]:
    """The status and the last words of a command that should end at once."""
    with tempfile.NamedTemporaryFile() as output:
        try:
            async with asyncio.timeout(START_SECONDS):
                status = (await sandbox.run(box, Path(output.name))).status
        except TimeoutError:
            return 1, f"it had not ended after {START_SECONDS} s"
        except sandbox.SandboxError as error:
            return 1, str(error)
        return status, last_words(Path(output.name))


def last_words(log: Path, most_bytes: int = 400) -> str:
    with log.open("rb") as file:
        file.seek(max(0, log.stat().st_size - most_bytes))
        return " ".join(file.read().decode(errors="replace").split())
