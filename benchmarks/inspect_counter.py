"""The same counter as an Inspect task, tuned for speed. It runs in Inspect's own virtual environment."""

import asyncio
import gc
import os
import sys
from importlib import import_module

import uvloop


def observation(count: int) -> str:
    return str(count).ljust(200, ".")


def tune_process(provider: str) -> None:
    """What has to come before Inspect is imported."""
    gc.disable()
    asyncio.set_event_loop_policy(uvloop.EventLoopPolicy())
    os.environ["INSPECT_TRACE_LEVEL"] = "error"
    # Inspect imports every SDK that is installed, and a user of one provider need not have the other's.
    sys.modules["anthropic" if provider == "openai" else "openai"] = None


def evaluate(model_name: str, api: str, url: str, episodes: int, turns: int, jobs: int, out: str) -> bool:
    import inspect_ai
    from inspect_ai.dataset import Sample
    from inspect_ai.model import ChatMessageTool, get_model
    from inspect_ai.solver import Generate, Solver, TaskState, solver
    from inspect_ai.tool import ToolInfo

    tools = [ToolInfo(name="increment", description="Add one to the counter.")]

    @solver
    def counter() -> Solver:
        # Leaner than `react` or `generate`: it answers a call itself, with no validation and no tool event.
        async def solve(state: TaskState, generate: Generate) -> TaskState:
            messages = list(state.messages)
            for count in range(1, turns + 1):
                said = (await model.generate(messages, tools)).message
                [call] = said.tool_calls
                reply = ChatMessageTool(
                    content=observation(count), tool_call_id=call.id, function=call.function
                )
                messages += said, reply
            state.messages = messages
            return state

        return solve

    model = get_model(
        model_name,
        base_url=url,
        api_key="unused",
        memoize=False,
        streaming=False,
        http_client=import_module(model_name.partition("/")[0]).DefaultAioHttpClient(),
        **({} if api == "messages" else {"responses_api": api == "responses"}),
    )
    [log] = inspect_ai.eval(
        inspect_ai.Task([Sample(observation(0)) for _ in range(episodes)], solver=counter()),
        model=model,
        max_connections=jobs,
        max_samples=jobs,
        max_tokens=4096,  # Anthropic's SDK insists on streaming a long answer
        max_retries=0,
        display="none",
        ctl_server=False,
        score=False,
        log_dir=out,
        log_format="json",  # written once, it costs less than the default, which is compressed
        log_buffer=episodes,
        log_realtime=False,
        log_model_api=False,
        log_header_only=True,  # of the value returned; the file has every sample
    )
    if log.error:
        print(log.error.traceback, file=sys.stderr)
    return log.status == "success"


def main(model: str, api: str, url: str, episodes: str, turns: str, jobs: str, out: str) -> None:
    tune_process(model.partition("/")[0])
    sys.exit(not evaluate(model, api, url, int(episodes), int(turns), int(jobs), out))


if __name__ == "__main__":
    main(*sys.argv[1:])
