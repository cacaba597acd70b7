"""The same counter as an OpenEnv server, tuned for speed. It runs in OpenEnv's own virtual environment."""

import json
import socket
import sys

import uvicorn
from openenv.core.env_server import Action, Environment, Observation, State, create_app


class Increment(Action):
    pass


class Count(Observation):
    text: str


class Counter(Environment):
    SUPPORTS_CONCURRENT_SESSIONS = True
    count = 0

    def reset(self, seed: int | None = None, episode_id: str | None = None) -> Count:
        self.count = 0
        return Count(text="0".ljust(200, "."))

    def step(self, action: Increment) -> Count:
        self.count += 1
        return Count(text=str(self.count).ljust(200, "."))

    # Without these two, OpenEnv hands every call to a thread.
    async def reset_async(self, seed: int | None = None, episode_id: str | None = None) -> Count:
        return self.reset(seed, episode_id)

    async def step_async(self, action: Increment) -> Count:
        return self.step(action)

    @property
    def state(self) -> State:
        return State(step_count=self.count)


def listen(socket_path: str | None) -> tuple[socket.socket, str]:
    if socket_path:
        return socket.create_server(socket_path, family=socket.AF_UNIX), f"unix:{socket_path}"
    listener = socket.create_server(("127.0.0.1", 0))
    return listener, f"tcp:127.0.0.1:{listener.getsockname()[1]}"


def main(socket_path: str | None = None) -> None:
    config = uvicorn.Config(
        create_app(Counter, Increment, Count, max_concurrent_envs=1024),
        loop="uvloop",
        http="httptools",
        ws="websockets-sansio",
        ws_per_message_deflate=False,
        ws_ping_interval=None,
        access_log=False,
        log_level="warning",
    )
    listener, address = listen(socket_path)
    print(json.dumps({"address": address}), flush=True)
    uvicorn.Server(config).run([listener])


if __name__ == "__main__":
    main(*sys.argv[1:])
