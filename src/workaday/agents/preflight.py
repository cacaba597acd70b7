"""One small request, to find what would spoil every episode before any is paid for."""

import re
from dataclasses import replace

from workaday.kernel import WorkadayError
from workaday.kernel.errors import excerpt
from workaday.models.client import Client
from workaday.models.conversation import Conversation
from workaday.models.dialects import DIALECTS, Form
from workaday.models.failures import Misconfigured
from workaday.models.ledger import Payer
from workaday.models.model import Api, Model, Options
from workaday.models.transcript import Line

TOOL = {
    "name": "check_line",
    "description": "Confirms that tool calls get through.",
    "schema": {"type": "object", "properties": {"word": {"type": "string"}}, "required": ["word"]},
}
REQUEST = 'Call the tool check_line with the word "ready".'
CALL_AS_TEXT = re.compile(
    r"""<\W*(tool.?call|function|invoke|python_tag)|\[TOOL_CALLS]|to=functions\.|check_line\s*[({]"""
    r"""|["'](name|tool|function)["']\s*:""",
    re.IGNORECASE,
)
REMEDY = (
    "Scores would be wrong. vLLM needs --enable-auto-tool-choice and --tool-call-parser; "
    "llama-server needs --jinja and a chat template that has tools. "
    "If the server is sound and the model is just this weak, add --no-preflight."
)


async def probe(client: Client, model: Model, options: Options) -> Api:
    """Returns the API on which the model takes tools."""
    form = Form(model, "You act only by calling the tools.", [TOOL], options=options, streamed=True)
    api = model.api(options.api)
    try:
        await _expect_a_call(client, api, form)
    except Misconfigured as failure:
        if api != "chat" or options.api or not re.search(r"v1/responses|Responses API", str(failure)):
            raise
        await _expect_a_call(client, api := "responses", form)
    return api


async def _expect_a_call(client: Client, api: Api, form: Form) -> None:
    async def ask(conversation: Conversation) -> Line:
        conversation.add_text(REQUEST)
        body = conversation.request_body()
        return conversation.add_turn(
            await client.complete(form.model, DIALECTS[api], body, Payer("preflight"))
        )

    conversation = Conversation(DIALECTS[api], form)
    turns = []
    for _ in range(2):
        turns.append(await ask(conversation))
        if turns[-1].said.calls:
            return
    for text in (turn.said.text for turn in turns):
        if CALL_AS_TEXT.search(text):
            raise WorkadayError(
                f"The tool calls of {form.model} arrive as text, such as {excerpt(text)!r}: "
                f"the server's tool parser is off, or is the wrong one. {REMEDY}"
            )
    # The model may simply be unwilling, which is its score. Its server's counts tell whether it saw a tool.
    first, second = (turn.input_tokens for turn in turns)
    if (
        first != second
        and first == (await ask(Conversation(DIALECTS[api], replace(form, tools=())))).input_tokens
    ):
        raise WorkadayError(
            f"The server does not show {form.model} its tools: "
            f"a prompt is as long with them as without. {REMEDY}"
        )
