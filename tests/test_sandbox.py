"""The sandbox, with the real bwrap, launched by root and by an ordinary user.

Whatever presses on a cap stops by itself a little past it.
"""

import asyncio
import os
import pickle
import platform
import secrets
import shutil
import signal
import socket
import socketserver
import subprocess
import sys
import tempfile
import threading
import time
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import replace
from pathlib import Path

import pytest

from workaday import sandbox
from workaday.sandbox import BIN, HOME, Box, Caps, Exit, File, SandboxError, machine, python_inside

pytestmark = pytest.mark.skipif(not shutil.which("bwrap"), reason="needs bubblewrap")

MIB = 1 << 20
IS_ROOT = os.geteuid() == 0
ORDINARY_ID = 54321
RUNNER = """
import asyncio, os, pickle, signal, sys
sys.path.append(sys.argv[1])
from workaday.sandbox import SandboxError, run

if (user := int(sys.argv[2])) != os.geteuid():
    os.setgroups([]), os.setgid(user), os.setuid(user)

async def main():
    asyncio.get_running_loop().add_signal_handler(signal.SIGTERM, asyncio.current_task().cancel)
    try:
        return await run(*pickle.loads(open(sys.argv[3], "rb").read()))
    except (SandboxError, asyncio.CancelledError) as error:
        return error

os.write(1, pickle.dumps(asyncio.run(main())))
os._exit(0)
"""


class Operator:
    """Runs boxes from a process of its own, as a given user, with a folder that only that user can enter."""

    def __init__(self, user, scratch):
        self.user = user
        self.folder = scratch / "private"
        self.folder.mkdir(mode=0o700)
        self.python = sys.executable if user == os.geteuid() else python_inside()
        self.wrapper = []
        self.runners = []
        self._library = scratch / "library"
        shutil.copytree(Path(sandbox.__file__).parent, self._library / "workaday/sandbox")

    def start(self, box):
        output, order = (self.folder / f"{name}{len(self.runners)}" for name in ("output", "order"))
        output.touch()
        order.write_bytes(pickle.dumps((box, output)))
        for path in (self.folder, *self.folder.rglob("*")):
            os.lchown(path, self.user, -1)
        command = [*self.wrapper, self.python, "-ISc", RUNNER, self._library, str(self.user), order]
        runner = subprocess.Popen(command, stdout=subprocess.PIPE, cwd="/")
        runner.output = output
        self.runners.append(runner)
        return runner

    def run(self, box):
        runner = self.start(box)
        return outcome_of(runner), runner.output.read_text()

    def output_of(self, box):
        outcome, output = self.run(box)
        assert outcome == Exit(0), output
        return output

    def start_until_ready(self, box):
        runner = self.start(box)
        wait_until(lambda: "ready" in runner.output.read_text())
        return runner

    def pretend(self, *mounts):
        """Changes the file system for this operator alone."""
        self.wrapper = ["bwrap", "--die-with-parent", "--dev-bind", "/", "/", *mounts]


@pytest.fixture
def scratch():
    """A folder that other users can enter, unlike pytest's."""
    umask = os.umask(0o022)
    with tempfile.TemporaryDirectory(dir="/tmp") as folder:
        Path(folder).chmod(0o755)
        yield Path(folder)
    os.umask(umask)


@pytest.fixture(params=["root", "ordinary"])
def operator(request, scratch):
    if request.param == "root" and not IS_ROOT:
        pytest.skip("needs root")
    if request.param == "ordinary" and IS_ROOT and not python_inside().startswith("/usr/"):
        pytest.skip("needs a Python that another user can run")
    operator = Operator(ORDINARY_ID if request.param == "ordinary" and IS_ROOT else os.geteuid(), scratch)
    yield operator
    for runner in operator.runners:
        with runner:
            runner.kill()


def shell(script, **fields):
    return Box(["sh", "-c", script], **fields)


def python(script, **fields):
    return Box([python_inside(), "-ISuc", script], **fields)


def outcome_of(runner):
    return pickle.loads(runner.communicate(timeout=60)[0])


def wait_until(condition):
    deadline = time.monotonic() + 20
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)


def plant(path, text="canary"):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(f"{text}\n")
    return path


def processes_with(mark):
    found = []
    for process in Path("/proc").glob("[0-9]*"):
        with suppress(OSError):
            if mark.encode() in (process / "cmdline").read_bytes():
                found.append(process)
    return found


def children_of(process_id):
    listing = {}
    for path in Path("/proc").glob("[0-9]*/stat"):
        with suppress(OSError):
            listing[int(path.parent.name)] = int(path.read_text().rpartition(")")[2].split()[1])
    return [child for child, parent in listing.items() if parent == process_id]


class Shouter(socketserver.StreamRequestHandler):
    def handle(self):
        self.wfile.write(self.rfile.read().upper())


@contextmanager
def shouting_at(path):
    with socketserver.ThreadingUnixStreamServer(str(path), Shouter) as server:
        path.chmod(0o600)
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        try:
            yield path
        finally:
            server.shutdown()


# What goes in and comes out


def test_the_command_gets_its_input_files_and_mounts(operator):
    tool = plant(operator.folder / "npm/tool.txt", "mounted")
    files = {
        "/work/BRIEF.md": File("caf\xe9\n".encode()),
        f"{HOME}/.config/app": File(b"config\n"),
        f"{BIN}/hello": File(f"#!{python_inside()} -SI\nprint('hello')".encode(), executable=True),
    }
    script = """wc -c; cat BRIEF.md ~/.config/app /opt/npm/tool.txt /opt/one; hello
        touch ~/.config/new && echo said >/dev/stderr; exit 3"""
    mounts = {"/opt/npm": tool.parent, "/opt/one": tool}
    assert operator.run(shell(script, stdin=bytes(8 * MIB), files=files, mounts=mounts)) == (
        Exit(3),
        f"{8 * MIB}\ncaf\xe9\nconfig\nmounted\nmounted\nhello\nsaid\n",
    )


def test_output_is_appended(tmp_path):
    output = plant(tmp_path / "output", "before")
    assert asyncio.run(sandbox.run(Box(["echo", "after"]), output)) == Exit(0)
    assert output.read_text() == "before\nafter\n"


def test_nothing_of_the_operators_environment_or_descriptors_shows(operator, monkeypatch):
    monkeypatch.setenv("OPERATORS", "canary")
    env = operator.output_of(Box(["env"], env={"GIVEN": "1"}))
    assert {line.partition("=")[0] for line in env.split()} == {"PATH", "HOME", "LANG", "TMPDIR", "GIVEN"}
    assert operator.output_of(shell("ls /proc/$$/fd")).split() == ["0", "1", "2"]
    _, seen = operator.run(shell("cat /proc/[0-9]*/environ /proc/[0-9]*/cmdline", hidden=[operator.folder]))
    assert "TMPDIR" in seen and "canary" not in seen and str(operator.folder) not in seen


def test_a_machine_without_a_system_python_lends_the_operators(scratch):
    if sys.base_prefix.startswith("/usr") or not IS_ROOT:
        pytest.skip("needs root, and a Python outside /usr")
    operator = Operator(0, scratch)
    for folder in Path("/usr/lib").glob("python3*/ctypes"):
        operator.pretend("--tmpfs", folder)
    prefix = Path(sys.base_prefix).resolve()
    script = f"{prefix}/bin/python3.{sys.version_info.minor} -SIc 'import _json, _socket; print(1)'"
    assert operator.output_of(shell(f"{script}; ls -A {prefix}/lib/python*/site-packages")) == "1\n"


def test_many_run_at_once_without_stalling_the_loop(tmp_path):
    box = shell("until [ -s /opt/gate/open ]; do sleep 0.05; done", stdin=bytes(MIB))
    (gate := tmp_path / "gate").mkdir(mode=0o755)
    box = replace(box, command=["timeout", "20", *box.command], mounts={"/opt/gate": gate})

    async def main():
        runs = asyncio.gather(*(sandbox.run(box, tmp_path / "output") for _ in range(4)))
        while len(processes_with("timeout\0" + "20\0sh\0-c\0until")) < 4 and not runs.done():
            await asyncio.sleep(0.02)
        plant(gate / "open")
        return await runs

    assert asyncio.run(main()) == [Exit(0)] * 4


# What is out of reach

SEARCH = "grep -Rsl canary /bin/sh /etc/ssl /home /opt /root /run /tmp /var /work /usr/src; true"


def plant_secrets(tree):
    home, key, runs = tree / "home", tree / "keys/key.json", tree / "closed/runs"
    package = tree / "lib/python3/site-packages/secret_kit"
    for path in (home / ".profile", key, runs / "results.jsonl", package / "__init__.py", tree / "decoy"):
        plant(path)
    (tree / "link").symlink_to("keys/key.json")
    return home, [key, runs, package]


@pytest.mark.parametrize("place", ["/opt/tree", "/usr/src"])
def test_secrets_under_an_exposed_tree_are_not_found(operator, scratch, place):
    tree = scratch / "tree"
    home, hidden = plant_secrets(tree)
    plant_secrets(operator.folder)
    box = shell(SEARCH, mounts={place: tree})
    if place == "/usr/src":
        operator.pretend("--bind", tree, place)
        home, *hidden = (place / path.relative_to(tree) for path in (home, *hidden))
        box = shell(SEARCH)
    assert len(operator.output_of(box).split()) == 6
    (alias := scratch / "alias").symlink_to(hidden.pop())
    assert operator.output_of(replace(box, hidden=[*hidden, alias], private=[home])) == f"{place}/decoy\n"


def test_a_secret_may_lie_in_a_closed_folder_or_in_another_secret(operator):
    tree = operator.folder / "tree"
    home, hidden = plant_secrets(tree)
    (tree / "closed").chmod(0o700)
    box = shell(SEARCH, mounts={"/opt/tree": tree}, hidden=[*hidden, home / "no-key-yet"], private=[home])
    assert operator.output_of(box) == "/opt/tree/decoy\n"


def test_a_mount_may_pick_from_a_private_folder_but_secrets_in_it_stay_hidden(operator):
    plant(operator.folder / ".profile")
    tool, key = plant(operator.folder / "npm/tool"), plant(operator.folder / "npm/key")
    box = shell(SEARCH, mounts={"/opt/npm": tool.parent}, hidden=[key], private=[operator.folder])
    assert operator.output_of(box) == "/opt/npm/tool\n"


@pytest.mark.parametrize("source", ["runs", "runs/episodes", "link", "home"])
def test_a_mount_of_a_secret_is_refused(tmp_path, source):
    plant(tmp_path / "runs/episodes/1"), plant(tmp_path / "home/.profile")
    (tmp_path / "link").symlink_to("runs/episodes")
    box = Box(["true"], mounts={"/opt/x": tmp_path / source}, hidden=[tmp_path / "runs"])
    with pytest.raises(SandboxError, match="must stay hidden"):
        asyncio.run(sandbox.run(replace(box, private=[tmp_path / "home"]), tmp_path / "output"))


def test_copies_of_a_package_are_found(tmp_path, monkeypatch):
    monkeypatch.setattr(sandbox.view, "SYSTEM_FOLDERS", [tmp_path / "usr"])
    for checkout in ("repository/editable", "usr/src/app"):
        plant(tmp_path / checkout / "pyproject.toml", '[project]\nname = "Secret.Kit"')
        plant(tmp_path / checkout / "src/secret_kit/__init__.py", "")
    plant(tmp_path / "site/secret_kit-1.dist-info/RECORD", "secret_kit-1.dist-info/RECORD,,")
    monkeypatch.syspath_prepend(tmp_path / "repository/editable/src")
    monkeypatch.syspath_prepend(tmp_path / "site")
    folders = [
        "repository/.git",
        "usr/lib/python3/dist-packages/secret_kit",
        "usr/lib/python3/dist-packages/secret_kit-0.9.egg-info",
        "mount/vendor/secret_kit",
    ]
    for folder in (*folders, "usr/lib/python3/dist-packages/secret_kitchen"):
        plant(tmp_path / folder / "__init__.py")
    wheel = plant(tmp_path / "mount/secret_kit-1-py3-none-any.whl")
    plant(tmp_path / "mount/pyproject.toml", "not TOML")
    expected = [*folders, wheel, "repository/editable", "usr/src/app", "site/secret_kit-1.dist-info"]
    assert sandbox.copies_of("secret-kit", [tmp_path / "mount"]) == sorted(tmp_path / p for p in expected)


def test_only_the_declared_socket_and_port_lead_out(operator, scratch):
    script = """
import socket
def shout(family, address):
    with socket.socket(family) as connection:
        if connection.connect_ex(address):
            return "unreachable"
        connection.settimeout(5)
        connection.sendall(b"a" * 1_000_000)
        connection.shutdown(socket.SHUT_WR)
        return connection.makefile("rb").read().count(b"A")
for address in {addresses}:
    print(shout(socket.AF_UNIX if isinstance(address, str) else socket.AF_INET, address))
print(*(name for _, name in socket.if_nameindex() if name.startswith(("lo", "e"))))
"""
    with ExitStack() as stack:
        declared = stack.enter_context(shouting_at(operator.folder / "declared"))
        others = [
            stack.enter_context(listener).getsockname()
            for listener in (
                socket.create_server(("127.0.0.1", 0)),
                socket.create_server(str(scratch / "other"), family=socket.AF_UNIX),
                socket.create_server(f"\0{secrets.token_hex()}", family=socket.AF_UNIX),
            )
        ]
        (scratch / "other").chmod(0o777)
        addresses = ["/run/wa/socket", ("localhost", 8080), *others[:2], others[2].decode()]
        box = python(script.format(addresses=addresses), sockets={"/run/wa/socket": declared})
        output = operator.output_of(replace(box, ports={8080: declared}))
    assert output.split() == ["1000000"] * 2 + ["unreachable"] * 3 + ["lo"]


def test_connections_beyond_the_limit_wait_their_turn(operator):
    script = """
import socket
connections = [socket.create_connection(("127.0.0.1", 8080), timeout=20) for _ in range(100)]
for connection in connections:
    connection.sendall(b"a"), connection.shutdown(socket.SHUT_WR)
    print(connection.recv(1).decode(), end="")
"""
    with shouting_at(operator.folder / "socket") as path:
        assert operator.output_of(python(script, ports={8080: path})) == "A" * 100


def test_the_command_has_no_privileges(operator):
    mark = secrets.token_hex()
    operator.start_until_ready(shell(f"echo ready; sleep 30; : {mark}"))
    (process,) = processes_with(mark)
    status = dict(line.partition(":")[::2] for line in (process / "status").read_text().splitlines())
    assert "0" not in status["Uid"].split() + status["Gid"].split() + status["Groups"].split()
    assert (int(status["CapEff"], 16), int(status["NoNewPrivs"])) == (0, 1)
    assert operator.run(Box(["unshare", "--user", "true"]))[0] == Exit(1)
    assert operator.run(Box(["readlink", "/proc/1/fd/2"]))[0] == Exit(1)


def test_calls_that_slip_past_namespaces_or_the_gauge_are_absent(operator):
    script = """
import ctypes, errno
libc = ctypes.CDLL(None, use_errno=True)
for call, *arguments in [("socket", 40, 1, 0), ("memfd_create", b"", 0), ("shmget", 0, 4096, 0o600)]:
    print(getattr(libc, call)(*arguments), errno.errorcode.get(ctypes.get_errno()))
"""
    assert operator.output_of(python(script)) == "-1 EAFNOSUPPORT\n-1 ENOSYS\n-1 ENOSYS\n"


# Caps

SMALL_MEMORY = Caps(memory_bytes=100 * MIB)


def test_memory_is_capped_over_all_processes(operator):
    script = "import os, time; os.fork(); os.fork(); held = b'x' * (40 << 20); time.sleep(10)"
    assert operator.run(python(script, caps=SMALL_MEMORY))[0] == Exit(137, "memory")


@pytest.mark.parametrize("fill", ["head -c 120M /dev/zero >/dev/shm/x", "seq 30000 | xargs touch"])
def test_files_count_as_memory(operator, fill):
    box = shell(f"{fill}; sleep 10", caps=Caps(memory_bytes=20 * MIB))
    assert operator.run(box)[0] == Exit(137, "memory")


def test_shared_pages_count_once_and_reserved_ones_not_at_all(operator):
    script = """
import mmap, os, time
reserved = mmap.mmap(-1, 64 << 30, flags=mmap.MAP_PRIVATE, prot=0)
held = b"x" * (40 << 20)
os.fork(), os.fork(), time.sleep(0.5)
"""
    assert operator.output_of(python(script, caps=SMALL_MEMORY)) == ""


def test_each_sandbox_has_its_whole_allowance_of_processes(operator):
    script = """
import os, time
count = 1
try:
    while count < 30:
        if not os.fork():
            time.sleep(30), os._exit(0)
        count += 1
finally:
    print(f"{count} ready"), time.sleep(30)
"""
    runners = [operator.start_until_ready(python(script, caps=Caps(processes=10))) for _ in range(2)]
    assert [runner.output.read_text().strip() for runner in runners] == ["10 ready"] * 2


def test_every_place_is_capped_or_read_only(operator):
    secret = plant(operator.folder / "tree/secret/file").parent
    secret.parent.chmod(0o777)
    script = """exec 2>&-
        for place in /work ~ /tmp /dev/shm / /etc /run /dev /opt/tree /opt/tree/secret; do
            head -c 3M /dev/zero >$place/fill; echo $(($(cat $place/fill | wc -c) >> 19)); rm $place/fill
        done
        head -c 700K /dev/zero >/tmp/one && ! head -c 700K /dev/zero >/work/two && ! echo >>/dev/stdin"""
    box = shell(script, mounts={"/opt/tree": secret.parent}, hidden=[secret], caps=Caps(disk_bytes=MIB))
    assert operator.output_of(box).split() == list("1112111000")


@pytest.mark.parametrize(
    ("script", "expected"),
    [
        ("yes | head -c 1000", Exit(0)),
        ("yes | head -c 1001", Exit(137, "output")),
        ("yes | head -c 1M >&2; sleep 100", Exit(137, "output")),
    ],
)
def test_output_is_capped(operator, script, expected):
    assert operator.run(shell(script, caps=Caps(output_bytes=1000))) == (expected, "y\n" * 500)


# Endings


def with_daemon(mark, then):
    daemon = f"""(setsid sh -c 'trap "" TERM HUP; touch up; sleep 40; : {mark}' >&- 2>&- &)"""
    return shell(f"{daemon}; until [ -e up ]; do sleep 0.01; done; echo ready; {then}")


def test_nothing_outlives_the_command(operator):
    mark = secrets.token_hex()
    assert operator.output_of(with_daemon(mark, "exit")) == "ready\n"
    assert processes_with(mark) == []


def test_nothing_outlives_a_cancellation(operator):
    mark = secrets.token_hex()
    runner = operator.start_until_ready(with_daemon(mark, "sleep 100"))
    assert len(processes_with(mark)) >= 2
    runner.terminate()
    assert isinstance(outcome_of(runner), asyncio.CancelledError)
    assert processes_with(mark) == []


@pytest.mark.parametrize("delay_s", [0, 0.02, 0.1, 0.15, 0.2, 0.5])
def test_repeated_cancellation_at_any_moment_leaves_nothing(tmp_path, delay_s):
    mark = secrets.token_hex()

    async def main():
        task = asyncio.create_task(sandbox.run(with_daemon(mark, "sleep 30"), tmp_path / "output"))
        await asyncio.sleep(delay_s)
        while task.cancel():
            await asyncio.sleep(0.005)
        assert task.cancelled() and processes_with(mark) == []

    asyncio.run(main())


@pytest.mark.parametrize("depth", [0, 1, 2], ids=["runner", "warden", "bwrap"])
def test_nothing_outlives_a_kill_from_outside(operator, depth):
    mark = secrets.token_hex()
    runner = operator.start_until_ready(with_daemon(mark, "sleep 40"))
    victim = runner.pid
    for _ in range(depth):
        (victim,) = children_of(victim)
    os.kill(victim, signal.SIGKILL)
    wait_until(lambda: not processes_with(mark))
    assert depth == 0 or isinstance(outcome_of(runner), SandboxError)


@pytest.mark.parametrize(
    ("script", "status"),
    [
        ("echo 'bwrap: No permissions to create new namespace' >&2; exit 1", 1),
        ("no-such-program", 127),
        ("for name in INT TERM STOP KILL; do kill -$name 1; done; sleep 0.1; exit 5", 5),
        ("kill -KILL 0", 137),
    ],
)
def test_the_command_cannot_forge_a_failure_of_the_sandbox(operator, script, status):
    assert operator.run(shell(script))[0] == Exit(status)


# Failures of ours


@pytest.mark.parametrize(
    ("box", "cause"),
    [
        (Box(["no-such-program"]), "no-such-program: No such file"),
        (Box(["true"], env={"A": "\0"}), "null byte"),
        (Box(["true"], files={"/usr/new": File(b"")}), "Read-only"),
        (Box(["true"], mounts={"/opt/x": Path("/no/such/folder")}), "does not exist"),
        (Box(["true"], ports={8080: Path("/no/such/socket")}), "not a socket"),
        (Box(["true"], hidden=[Path("/usr/no-such-run")]), "Create it first"),
    ],
)
def test_a_box_that_cannot_start_raises(tmp_path, box, cause):
    with pytest.raises(SandboxError, match=cause):
        asyncio.run(sandbox.run(box, tmp_path / "output"))


def test_output_that_cannot_be_stored_is_our_failure():
    with pytest.raises(SandboxError, match="No space left"):
        asyncio.run(sandbox.run(Box(["echo"]), Path("/dev/full")))


@pytest.mark.parametrize(
    "make",
    [
        lambda: Caps(disk_bytes=0),
        lambda: Box("ls"),
        lambda: Box(["ls"], files={"BRIEF.md": File(b"")}),
        lambda: Box(["ls"], mounts={"/": Path()}),
        lambda: Box(["ls"], ports={80: Path()}),
    ],
)
def test_a_senseless_description_is_refused(make):
    with pytest.raises(SandboxError):
        make()


def test_a_working_machine_has_no_problem():
    assert sandbox.problem() is None


@pytest.mark.parametrize(
    ("script", "cause"),
    [
        (None, "not on PATH.*apt-get install bubblewrap"),
        ("echo 'bwrap: Unknown option --disable-userns' >&2; exit 1", "Unknown option.*0.8 or later"),
        ("echo 'bwrap: No permissions to create new namespace' >&2; exit 1", "[Uu]ser namespaces"),
        ("exit 0", "ended without a word"),
    ],
)
def test_a_missing_or_broken_bwrap_is_named(scratch, monkeypatch, script, cause):
    if script:
        plant(scratch / "bwrap", f"#!/bin/sh\n{script}").chmod(0o755)
    monkeypatch.setenv("PATH", str(scratch))
    with pytest.raises(SandboxError, match=cause) as raised:
        asyncio.run(sandbox.run(Box(["true"]), scratch / "output"))
    assert sandbox.problem() == str(raised.value)


def test_the_setting_that_blocks_namespaces_is_named(tmp_path, monkeypatch):
    plant(tmp_path / "kernel/apparmor_restrict_unprivileged_userns", "1")
    monkeypatch.setattr(machine, "SETTINGS", tmp_path)
    advice = machine.explain("bwrap: setting up uid map: Permission denied")
    assert "sysctl kernel.apparmor_restrict_unprivileged_userns=0" in advice


@pytest.mark.parametrize(("fact", "value"), [("system", "Darwin"), ("release", "5.4.0"), ("machine", "mips")])
def test_an_unfit_machine_is_named(monkeypatch, fact, value):
    monkeypatch.setattr(platform, fact, lambda: value)
    assert f"not {value}" in sandbox.problem()
