"""Why a request brought no completion, kept apart by whose doing it is."""

import re


class ModelFailure(Exception):
    """The message names the cause, and holds no key or password."""

    def __init__(self, message: str = "", status: int | None = None) -> None:
        super().__init__(message)
        self.status = status
        """Of the server's answer, if it was a complaint."""


class Suspended(Exception):
    """The request was not made. Its episode stays open, and the same command goes on with it later."""


class Paused(Suspended):
    """The run has reached one of its limits, which the message names."""


class Deferred(Suspended):
    """The request goes into a batch file."""


class Misconfigured(ModelFailure):
    """The operator's: the address, the key or the model's name is wrong."""


class Unpriced(Misconfigured):
    """The model's price is unknown, and a limit on cost needs it."""


class Unavailable(ModelFailure):
    """The provider's."""


class RateLimited(Unavailable):
    """The provider asks for fewer requests."""


class Rejected(Unavailable):
    """The server refuses this very request, though the same settings have worked. Another try is no use."""


class ContextFull(ModelFailure):
    """The conversation has outgrown the model's context window."""


class Filtered(ModelFailure):
    """The provider's content filter stopped the request."""


class Garbled(ModelFailure):
    """The model's: it wrote a tool call that the server could not parse."""


class Complaint(Exception):
    """A server's error as it came, before it is classified and cleared of secrets."""

    def __init__(self, error: object, status: int = 200) -> None:
        self.error = error
        self.status = status


OUT_OF_CREDIT = re.compile(r"insufficient_quota|credit balance is too low")

# Servers agree on neither status nor code, so their words decide. Garbled is first: it quotes the model.
_SIGNS: dict[type[ModelFailure], str] = {
    Garbled: r"failed to parse input at pos|error parsing tool call|tool_use_failed|output_parse_failed"
    r"|malformed_function_call|model produced (invalid content|output that does not match)",
    # llama-server says this when all its slots together fill their shared cache: load must not move a score.
    Unavailable: r"context size has been exceeded|rate.?limit",
    ContextFull: r"context.?(length|window|size|limit)|maximum (model|prompt) length|string_above_max_length"
    r"|(prompt|input) is too long|exceeds the maximum number of tokens|tokens exceed the configured limit"
    r"|max_tokens must be at least|request_too_large|array_above_max_length",
    Filtered: r"content.?(filter|policy)|(prompt|input) was flagged|(bio|cyber|misalignment)_policy",
}


def classify(status: int, complaint: str) -> type[ModelFailure]:
    """What a server's error means."""
    if OUT_OF_CREDIT.search(complaint):  # waiting does not help
        return Misconfigured
    if status in (408, 409, 429, 502, 503, 504, 529):
        return RateLimited if status == 429 else Unavailable
    for kind, sign in _SIGNS.items():
        if re.search(sign, complaint, re.IGNORECASE):
            return kind
    if status == 413:
        return ContextFull
    return Misconfigured if 400 <= status < 500 else Unavailable
