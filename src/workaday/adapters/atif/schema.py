"""The part of ATIF that Workaday writes. Harbor rejects any other key outside an `extra`."""

from typing import Any, Literal

import msgspec

VERSION = "ATIF-v1.8"


class Part(msgspec.Struct, omit_defaults=True):
    """What is unknown keeps its default, and so is absent from the file."""


class ToolCall(Part):
    tool_call_id: str
    function_name: str
    arguments: dict[str, Any]
    extra: dict[str, Any] = {}


class Result(Part):
    source_call_id: str | None = None
    """If given, it names a call of the same step."""
    content: str | None = None
    extra: dict[str, Any] = {}


class Observation(Part):
    results: list[Result]


class Metrics(Part):
    prompt_tokens: int | None = None
    completion_tokens: int | None = None
    cached_tokens: int | None = None
    cost_usd: float | None = None


class Step(Part, kw_only=True):
    step_id: int = 0
    """Counts from 1, once the steps are in order."""
    source: Literal["system", "user", "agent"]
    message: str
    reasoning_content: str | None = None
    tool_calls: list[ToolCall] = []
    observation: Observation | None = None
    metrics: Metrics | None = None
    is_copied_context: bool = False
    llm_call_count: int | None = None
    extra: dict[str, Any] = {}


class Agent(Part):
    name: str
    version: str
    model_name: str | None = None
    tool_definitions: list[dict[str, Any]] = []


class FinalMetrics(Part):
    total_steps: int
    total_prompt_tokens: int | None = None
    total_completion_tokens: int | None = None
    total_cached_tokens: int | None = None
    total_cost_usd: float | None = None


class Trajectory(Part, kw_only=True):
    schema_version: str
    session_id: str
    notes: str | None = None
    agent: Agent
    steps: list[Step]
    final_metrics: FinalMetrics
    extra: dict[str, Any]
