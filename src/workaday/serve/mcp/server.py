"""What an episode looks like to an MCP client, whatever the transport."""

import json
from collections.abc import Callable
from dataclasses import replace
from importlib.metadata import version
from typing import Any

from mcp import MCPError, types
from mcp.server.context import CallNext, HandlerResult, ServerRequestContext
from mcp.server.lowlevel import Server

from workaday.kernel import Episode
from workaday.serve.briefing import briefing
from workaday.serve.host import NO_EPISODE, Host
from workaday.serve.wire import Response

Context = ServerRequestContext[Any, Any]

OVER = "The episode is over."
BRIEF = types.Prompt(name="brief", description="The job to be done with this server's tools.")
OPENINGS = ("initialize", "server/discover")  # before revision 2026-07-28, and since
VERSION = version("workaday")


def episode_server(host: Host, token_of: Callable[[Context], str], notice: str = "") -> Server[Any]:
    """A server for whichever of the host's episodes each request belongs to.

    A notice opens the brief, and also the first reply: a client that restarts its server
    need not show the model the new instructions.
    """

    def episode_of(ctx: Context) -> Episode:
        if (episode := host.episode(token_of(ctx))) is None:
            raise MCPError(types.INVALID_REQUEST, NO_EPISODE)
        return episode

    def instructions(ctx: Context) -> str:
        return _paragraphs(notice, briefing(episode_of(ctx)))

    async def list_tools(ctx: Context, _params: object) -> types.ListToolsResult:
        tools = [
            types.Tool(name=tool["name"], description=tool["description"], input_schema=tool["schema"])
            for tool in episode_of(ctx).tools
        ]
        return types.ListToolsResult(tools=tools)

    async def call_tool(ctx: Context, params: types.CallToolRequestParams) -> types.CallToolResult:
        opening = "" if episode_of(ctx).steps else notice
        return _result(await host.call(token_of(ctx), params.name, _unwrapped(params)), opening)

    async def list_prompts(_ctx: Context, _params: object) -> types.ListPromptsResult:
        return types.ListPromptsResult(prompts=[BRIEF])

    async def get_prompt(ctx: Context, params: types.GetPromptRequestParams) -> types.GetPromptResult:
        if params.name != BRIEF.name:
            raise MCPError(types.INVALID_PARAMS, f"The only prompt is {BRIEF.name!r}.")
        content = types.TextContent(text=instructions(ctx))
        return types.GetPromptResult(messages=[types.PromptMessage(role="user", content=content)])

    async def add_instructions(ctx: Context, call_next: CallNext) -> HandlerResult:
        """The SDK holds one text for a server, and each episode has its own."""
        result = await call_next(ctx)
        if ctx.method in OPENINGS and isinstance(result, dict):
            return {**result, "instructions": instructions(ctx)}
        return result

    server = Server(
        "workaday",
        version=VERSION,
        on_list_tools=list_tools,
        on_call_tool=call_tool,
        on_list_prompts=list_prompts,
        on_get_prompt=get_prompt,
    )
    server.middleware = [add_instructions, _wrap_arguments]
    # No tool takes arguments from headers. Unless told so, the SDK lists every tool on every call.
    server.get_tool_input_schema = lambda _name: None
    return server


async def _wrap_arguments(ctx: Context, call_next: CallNext) -> HandlerResult:
    """Carry arguments of any shape past the SDK's validation: refusing them is the episode's job."""
    if ctx.method == "tools/call" and ctx.params and (sent := ctx.params.get("arguments")) is not None:
        text = json.dumps(sent, ensure_ascii=False)  # not msgspec, which would turn NaN into null
        ctx = replace(ctx, params={**ctx.params, "arguments": {"json": text}})
    return await call_next(ctx)


def _unwrapped(params: types.CallToolRequestParams) -> bytes:
    text: str = params.arguments["json"] if params.arguments else "{}"
    return text.encode(errors="surrogatepass")


def _paragraphs(*texts: str) -> str:
    return "\n\n".join(filter(None, texts))


def _result(response: Response, opening: str) -> types.CallToolResult:
    ending = OVER if response.done and not response.text.endswith(OVER) else ""
    text = _paragraphs(opening, response.text, ending)
    # Not structured content: given any, Claude Code and Codex show the model that in place of the text.
    meta: dict[str, Any] = {"workaday/done": response.done}
    if response.data is not None:
        meta["workaday/data"] = response.data
    return types.CallToolResult(content=[types.TextContent(text=text)], is_error=not response.ok, _meta=meta)
