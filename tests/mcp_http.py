"""Starts `play --mcp`, and connects to it as a client would."""

import json
import re
from contextlib import asynccontextmanager, contextmanager

import httpx2
from mcp import Client
from mcp.client.streamable_http import streamable_http_client

from commands import started


@contextmanager
def serving(*play_words):
    with started(*play_words, "--mcp") as process:
        process.printed = ""
        while "Ctrl-C here" not in process.printed:
            line = process.stdout.readline()
            assert line, process.stderr.read()
            process.printed += line.decode()
        server = json.loads(re.search(r'^{"mcpServers.*', process.printed, re.M)[0])["mcpServers"]["workaday"]
        process.url, process.headers = server["url"], server["headers"]
        yield process


@asynccontextmanager
async def over_http(url, headers, era="auto", **options):
    async with (
        httpx2.AsyncClient(headers=headers, trust_env=False, timeout=60, **options) as http,
        Client(streamable_http_client(url, http_client=http), mode=era) as client,
    ):
        yield client
