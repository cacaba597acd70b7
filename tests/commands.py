"""Runs the installed commands as a user would."""

import json
import socket
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

BIN = Path(sys.executable).parent


def workaday(*words, status=0, **options):
    done = subprocess.run([BIN / "workaday", *map(str, words)], capture_output=True, text=True, **options)
    assert done.returncode == status, done.stdout + done.stderr
    assert "Traceback" not in done.stderr
    return done.stdout + done.stderr


@contextmanager
def started(*words, **options):
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen([BIN / "workaday", *map(str, words)], **pipes, **options) as process:
        try:
            yield process
        finally:
            process.kill()


def results(folder):
    return [json.loads(line) for line in (folder / "results.jsonl").read_text().splitlines()]


class Client:
    def __init__(self, address):
        scheme, _, place = address.partition(":")
        self.socket = socket.socket(socket.AF_UNIX if scheme == "unix" else socket.AF_INET)
        self.socket.settimeout(60)
        self.socket.connect(place if scheme == "unix" else (place.split(":")[0], int(place.split(":")[1])))
        self.lines = self.socket.makefile("rb")

    def read(self):
        return json.loads(self.lines.readline())

    def raw(self, line):
        self.socket.sendall(line + b"\n")
        return self.read()

    def ask(self, **request):
        return self.raw(json.dumps({"id": 1, **request}).encode())
