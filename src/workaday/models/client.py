"""Chat Completions on any compatible server. The SDK connects and retries; bodies pass through as bytes."""

import json
from typing import Any

import openai

from workaday.models.conversation import Completion, Conversation
from workaday.models.endpoint import Endpoint
from workaday.models.failures import Garbled, Misconfigured, ModelFailure, Unavailable, classify

# A reasoning model on a busy server can outlast the SDK's ten minutes.
TIMEOUT = openai.Timeout(1800, connect=5)
RETRIES = 4
RETRIES_BEFORE_FIRST_ANSWER = 2  # a wrong address should show in a second or two
FAILED_FINISHES = ("error", "abort", "insufficient_system_resource")


class ChatClient:
    """Serves many conversations at once."""

    def __init__(self, base_url: str | None) -> None:
        self._endpoint = endpoint = Endpoint(base_url)
        self._sdk = openai.AsyncOpenAI(
            api_key=endpoint.key or "unsent",  # the SDK insists on one
            base_url=endpoint.url,
            default_query=endpoint.query,
            timeout=TIMEOUT,
        )
        self._has_answered = False

    async def close(self) -> None:
        await self._sdk.close()

    async def complete(self, conversation: Conversation) -> Completion:
        """The model's next turn. Raises a `ModelFailure` if there is none."""
        try:
            completion = self._read(await self._post(conversation.request_body()))
        except Garbled:
            completion = Completion({}, "unparsed")
        self._has_answered = True
        return completion

    async def _post(self, body: bytes) -> bytes:
        options: openai.RequestOptions = {
            "headers": {} if self._endpoint.key else {"Authorization": openai.omit},
            "max_retries": RETRIES if self._has_answered else RETRIES_BEFORE_FIRST_ANSWER,
            "security": {"bearer_auth": True},  # never OPENAI_ADMIN_KEY
        }
        try:
            return await self._sdk.post("/chat/completions", cast_to=bytes, content=body, options=options)
        except openai.APIStatusError as error:
            raise self._failure(error.status_code, error.body) from None
        except openai.OpenAIError as error:
            cause = error.__cause__ or error
            reason = self._endpoint.quote(str(cause) or type(cause).__name__)
            raise Unavailable(f"no answer from {self._endpoint.origin}: {reason}") from None

    def _read(self, body: bytes) -> Completion:
        text = body.decode(errors="replace")
        try:
            answer = json.loads(text)  # msgspec would refuse the whole body over a lone surrogate
        except json.JSONDecodeError:
            answer = None
        except (RecursionError, ValueError):  # nesting or digits without end, in arguments sent as an object
            raise Garbled from None
        match answer:
            case {"choices": [{"finish_reason": reason} as choice, *_]} if reason in FAILED_FINISHES:
                raise self._failure(200, choice.get("error") or choice.get("native_finish_reason") or reason)
            case {"choices": [{"message": dict(message)} as choice, *_]}:
                return _completion(message, choice.get("finish_reason"), answer.get("usage"))
            case {"choices": [{"finish_reason": str(reason)}, *_]}:  # a filter may withhold the message
                return _completion({}, reason, answer.get("usage"))
            case {"error": error} if error:
                raise self._failure(200, error)
        raise Unavailable(f"{self._endpoint.origin} sent no chat completion: {self._endpoint.quote(text)}")

    def _failure(self, status: int, error: Any) -> ModelFailure:
        whole = error if isinstance(error, str) else json.dumps(error)
        kind = classify(status, whole)
        if kind is Misconfigured and self._has_answered:  # these very settings have worked
            kind = Unavailable
        message = error.get("message") if isinstance(error, dict) else None
        words = self._endpoint.quote(message if isinstance(message, str) else whole)
        return kind(f"{self._endpoint.origin} answered {status}" + (f": {words}" if words else ""))


def _completion(message: dict[str, Any], finish_reason: Any, usage: Any) -> Completion:
    def tokens(name: str) -> int | None:
        count = usage.get(name) if isinstance(usage, dict) else None
        return count if type(count) is int and count >= 0 else None

    reason = finish_reason if isinstance(finish_reason, str) else None
    return Completion(message, reason, tokens("prompt_tokens"), tokens("completion_tokens"))
