"""wa: act in a Workaday world from a shell. Start with `wa help`.

This file stands alone and knows no world: the server reads the arguments and writes the help.
It finds its episode in the file `.wa` beside it, or else in WA_ADDRESS and WA_TOKEN.
Exit status: 0 done, 1 refused, 2 no episode could be reached.
"""

# `socket` and `json` take longer to import than Python takes to start, so this uses their C halves.
import _json
import _socket
import sys


class JsonSettings:
    strict = True
    object_hook = object_pairs_hook = None
    parse_int = int
    parse_float = parse_constant = float


def find_episode() -> tuple[str, str]:
    try:
        with open(__file__[: __file__.rfind("/") + 1] + ".wa", "rb") as file:
            address, _, token = file.read().decode().strip().partition("\n")
    except FileNotFoundError:
        from os import environ

        address, token = environ.get("WA_ADDRESS", ""), environ.get("WA_TOKEN", "")
    if not address or not token:
        raise OSError("WA_ADDRESS and WA_TOKEN are not set; `workaday play` prints them")
    return address, token


def connect(address: str) -> _socket.socket:
    scheme, _, place = address.partition(":")
    host, _, port = place.rpartition(":")
    if scheme == "unix":
        connection = _socket.socket(_socket.AF_UNIX)
        connection.connect(place)
    elif scheme == "tcp" and port.isdecimal() and int(port) < 65536:
        connection = _socket.socket()
        connection.connect((host.encode(), int(port)))
    else:
        raise OSError(f"the address {address!r} is neither unix:PATH nor tcp:HOST:PORT")
    return connection


def exchange(words: list[str]) -> bytes:
    address, token = find_episode()
    quote = _json.encode_basestring_ascii
    connection = connect(address)
    connection.sendall(f'{{"id":1,"token":{quote(token)},"argv":[{",".join(map(quote, words))}]}}\n'.encode())
    parts = [b""]
    while not parts[-1].endswith(b"\n"):
        parts.append(connection.recv(1 << 16))
        if not parts[-1]:
            raise OSError("the server closed the connection")
    connection.close()
    return b"".join(parts)


def main() -> int:
    try:
        " ".join(sys.argv[1:]).encode()
        line = exchange(sys.argv[1:])
    except UnicodeError:
        print("wa: an argument is not valid UTF-8. Nothing was sent.", file=sys.stderr)
        return 1
    except OSError as error:
        print(f"wa: cannot reach an episode (has it ended?): {error}", file=sys.stderr)
        return 2
    reply, _ = _json.make_scanner(JsonSettings)(line.decode(), 0)  # type: ignore[arg-type]
    sys.stdout.buffer.write(reply["text"].encode() + b"\n")
    return 0 if reply["ok"] else 1


if __name__ == "__main__":
    sys.exit(main())
