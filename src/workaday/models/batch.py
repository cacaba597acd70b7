"""Requests written out, and answers read back, as OpenAI batch files."""

import glob
import hashlib
import json
import re
from collections import OrderedDict, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from types import MappingProxyType
from typing import Any

import msgspec

from workaday.models import answers
from workaday.models.dialects import Dialect
from workaday.models.dialects.base import as_count, as_object
from workaday.models.failures import (
    Complaint,
    Deferred,
    Garbled,
    Misconfigured,
    Rejected,
    Unavailable,
)
from workaday.models.ledger import Ledger, Payer
from workaday.models.logfile import encode
from workaday.models.model import Model
from workaday.models.prices import Prices
from workaday.models.turns import Completion

# OpenAI's limits on one file, which may also name only one model and one API.
MAX_REQUESTS, MAX_BYTES = 50_000, 200_000_000
UNSENT = ("batch_expired", "batch_cancelled", "request_timeout")


def read_answers(paths: Sequence[Path]) -> dict[str, dict[str, Any]]:
    """Each answer by its `custom_id`."""
    found: dict[str, dict[str, Any]] = {}
    for path in paths:
        for place, answer in _objects(path):
            if "body" in answer and "response" not in answer:
                raise Misconfigured(f"{place} is a request. Give the file of answers.")
            if not isinstance(name := answer.get("custom_id"), str) or not answer.keys() & {
                "response",
                "error",
            }:
                raise Misconfigured(f"{place} is not a batch answer: it needs custom_id and response.")
            if found.setdefault(name, answer) != answer:
                raise Misconfigured(f"{place} answers {name[:64]!r} again. Read one round at a time.")
    return found


def _objects(path: Path) -> Iterator[tuple[str, dict[str, Any]]]:
    content = path.read_bytes()
    try:
        lines = content.decode(json.detect_encoding(content)).split("\n")
    except UnicodeError as error:
        raise Misconfigured(f"{path} is not UTF-8 text: {error}") from None
    for number, line in enumerate(lines, 1):
        try:
            if line.strip():
                yield f"{path}, line {number},", as_object(json.loads(line))
        except (ValueError, RecursionError) as error:
            raise Misconfigured(f"{path}, line {number}, is not JSON: {error}") from None


class BatchClient:
    """Answers from files. A request that they do not answer is kept for `write`, and deferred."""

    is_live = False

    def __init__(self, ledger: Ledger, prices: Prices, received: Mapping[str, dict[str, Any]]) -> None:
        self._ledger = ledger
        self._prices = prices
        self._received = received
        self._used: set[str] = set()
        self._waiting: dict[tuple[Model, str], OrderedDict[str, bytes]] = defaultdict(OrderedDict)

    @property
    def unused(self) -> int:
        return len(self._received) - len(self._used)

    @property
    def waiting(self) -> int:
        return sum(map(len, self._waiting.values()))

    async def complete(
        self,
        model: Model,
        dialect: Dialect,
        body: bytes,
        payer: Payer,
        headers: Mapping[str, str] = MappingProxyType({}),
    ) -> Completion:
        name = _custom_id(body, payer)
        if name in self._received:
            self._used.add(name)
            if completion := self._read(model, dialect, name, payer):
                return completion
        self.defer(model, dialect, body, payer)
        raise Deferred

    def defer(
        self, model: Model, dialect: Dialect, body: bytes, payer: Payer, *, first: bool = False
    ) -> None:
        """A request that goes `first` is never the one that does not fit."""
        name = _custom_id(body, payer)
        request = {
            "custom_id": name,
            "method": "POST",
            "url": f"/v1{dialect.path}",
            "body": msgspec.Raw(body),
        }
        waiting = self._waiting[model, dialect.api]
        waiting[name] = encode(request) + b"\n"
        waiting.move_to_end(name, last=not first)

    def _read(self, model: Model, dialect: Dialect, name: str, payer: Payer) -> Completion | None:
        """None if the request expired or met a passing fault, so that it goes out again."""
        answer = self._received[name]
        response, error = as_object(answer.get("response")), answer.get("error")
        status = as_count(response.get("status_code"))
        try:
            if error and not response.get("body"):  # which is also how vLLM gives a server's complaint
                is_unsent = as_object(error).get("code") in UNSENT
                raise Complaint(as_object(error).get("error") or error, 503 if is_unsent else status or 400)
            completion = answers.read_body(dialect, status or 200, json.dumps(response.get("body")))
        except Complaint as complaint:
            failure = answers.failure(complaint, "the batch", lambda words: repr(words[:300]))
            if isinstance(failure, Unavailable):
                return None
            if isinstance(failure, Garbled):
                return answers.unparsed()
            raise (
                Rejected(str(failure), failure.status) if isinstance(failure, Misconfigured) else failure
            ) from None
        if completion:
            if tokens := completion.tokens:
                completion.tokens = msgspec.structs.replace(tokens, terms={"processing": "batch"})
            completion.cost = self._prices.cost(model, completion.tokens)
            if (mark := hashlib.sha256(encode(answer)).hexdigest()[:32]) not in self._ledger.answers:
                self._ledger.bill(
                    self._ledger.send(payer, str(model), mark), completion.tokens, completion.cost
                )
        return completion

    def withhold(self) -> None:
        self._waiting.clear()

    def write(self, path: Path) -> dict[Path, int]:
        """Write what waits, and give each file with its count. What does not fit waits for the next round."""
        for earlier in (path, *path.parent.glob(f"{glob.escape(path.stem)}-[0-9]*-*{path.suffix}")):
            if _holds_requests(earlier):  # the last round's, which must not be bought again
                earlier.unlink()
        written = {}
        for number, ((model, _), requests) in enumerate(self._waiting.items(), 1):
            label = re.sub(r"[^A-Za-z0-9.]+", "-", model.name)[:80]
            file = path if len(self._waiting) == 1 else path.with_stem(f"{path.stem}-{number}-{label}")
            lines, size = [], 0
            for line in list(requests.values())[:MAX_REQUESTS]:
                if (size := size + len(line)) <= MAX_BYTES:
                    lines.append(line)
            file.parent.mkdir(parents=True, exist_ok=True)
            file.write_bytes(b"".join(sorted(lines)))  # by id, which gives nothing away
            written[file] = len(lines)
        return written


def _holds_requests(path: Path) -> bool:
    if not path.is_file():
        return False
    with path.open("rb") as file:
        return bool(re.match(rb'{"custom_id":"[0-9a-f]{32}","method":"POST"', file.read(80)))


def _custom_id(body: bytes, payer: Payer) -> str:
    # Two attempts at one seed open with the same request, and each must have its own answer.
    asker = payer.episode if payer.role != "judge" else None
    return hashlib.sha256(encode([asker, payer.repeat]) + body).hexdigest()[:32]
