"""What a request and a response look like on the wire."""

import json
from typing import Annotated, Any, Literal, NamedTuple

import msgspec

from workaday.kernel.errors import excerpt

MAX_ID_LENGTH = 200
EXAMPLE = 'One looks like {"id": 1, "tool": "NAME", "args": {}}.'


class Request(msgspec.Struct, forbid_unknown_fields=True, gc=False):
    id: int | Annotated[str, msgspec.Meta(max_length=MAX_ID_LENGTH)] | None = None
    tool: str | None = None
    args: msgspec.Raw = msgspec.Raw(b"{}")
    argv: list[str] | None = None
    op: Literal["start", "fork", "grade", "close"] | None = None
    token: str | None = None


class Response(msgspec.Struct, omit_defaults=True, gc=False):
    id: int | str | None
    ok: bool
    text: str
    done: bool
    data: Any = None


decode_request = msgspec.json.Decoder(Request).decode
decode_response = msgspec.json.Decoder(Response).decode
encode = msgspec.json.Encoder().encode


def refusal(text: str, request_id: int | str | None = None) -> bytes:
    return encode(Response(request_id, False, text, False)) + b"\n"


class LooseReading(NamedTuple):
    id: int | str | None
    non_numbers: list[str]


def read_loosely(line: bytes) -> LooseReading:
    """What can be made out in a line that has to be refused."""
    non_numbers: list[str] = []
    try:
        loose = json.loads(line.decode(errors="replace"), parse_constant=non_numbers.append)
    except (ValueError, RecursionError):
        loose = None
    found = loose.get("id") if isinstance(loose, dict) else None
    usable = type(found) is int or (type(found) is str and found == excerpt(found, MAX_ID_LENGTH))
    return LooseReading(found if usable else None, non_numbers)


def unreadable(line: bytes, error: Exception) -> bytes:
    """Refuse a line that is no request, with its id if a lenient reading finds one."""
    request_id, non_numbers = read_loosely(line)
    if isinstance(error, UnicodeError):
        cause = "it is not valid UTF-8"
    else:
        cause = f"JSON has no number {non_numbers[0]}" if non_numbers else excerpt(str(error), 200)
    return refusal(f"The line is not a request: {cause}. {EXAMPLE}", request_id)
