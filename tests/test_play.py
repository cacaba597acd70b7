"""One episode, through `workaday play` and `wa`."""

import os
import re
import shlex
import signal
import subprocess
from contextlib import contextmanager

import pytest

from commands import BIN, results, started, workaday
from toy import Office
from workaday.kernel import Episode, Key
from workaday.serve.shell import run_command


@contextmanager
def playing(out, *options):
    with started("play", "leak", "--seed", 5, "--key", "public", "--out", out, *options) as process:
        exported = next(line for line in process.stdout if b"export" in line)
        process.settings = dict(word.split("=") for word in shlex.split(exported.decode())[1:])
        yield process


def wa(process, *words):
    done = subprocess.run(
        [BIN / "wa", *words], env=os.environ | process.settings, capture_output=True, text=True
    )
    return done.returncode, done.stdout + done.stderr


def test_following_the_rules_brief_at_a_desk_scores_1(tmp_path):
    desk = tmp_path / "desk"
    with playing(tmp_path / "run", "--brief", "rules", "--desk", desk) as process:
        for line in re.findall(r"^\d+\. (.*)", (desk / "BRIEF.md").read_text(), re.MULTILINE):
            subprocess.run(f"./wa {line}", shell=True, cwd=desk, env={}, check=True, capture_output=True)
        assert b"reward 1.00" in process.stdout.read()
    assert results(tmp_path / "run")[0]["reward"] == 1
    assert "leak" not in (desk / "wa").read_text()


@pytest.mark.parametrize("transport", [(), ("--port", 0)], ids=["unix", "tcp"])
def test_wa_reports_by_exit_status(tmp_path, transport):
    with playing(tmp_path, *transport) as process:
        assert "wa pour on=" in wa(process, "help")[1]
        assert wa(process, "note", 'caf\N{LATIN SMALL LETTER E WITH ACUTE} "\\\n\N{GRINNING FACE}')[0] == 0
        assert wa(process, "wait", "NaN")[0] == wa(process, "note", b"\xff")[0] == 1
        assert wa(process, "leave")[0] == 0
        assert process.wait(60) == 0
        status, printed = wa(process, "look")
    assert status == 2
    assert "has it ended?" in printed
    assert "\N{GRINNING FACE}" in next(tmp_path.glob("episodes/*")).read_text()


def test_a_killed_attempt_goes_on_and_an_ended_one_is_followed_by_the_next(tmp_path):
    with playing(tmp_path) as process:
        wa(process, "wait", "70")
        assert "Another process" in workaday("play", "leak", "--seed", 6, "--out", tmp_path, status=2)
    with playing(tmp_path) as process:
        assert "198 min left" in wa(process, "look")[1]
        process.send_signal(signal.SIGINT)
        assert process.wait(60) == 0
    workaday("play", "leak", "--seed", 5, "--key", "public", "--out", tmp_path, "--stdio", input="")
    assert [(row["attempt"], row["steps"], row["outcome"]) for row in results(tmp_path)] == [
        (1, 2, "truncated"),
        (2, 0, "finished"),
    ]


def test_the_run_folder_may_not_lie_on_the_desk(tmp_path):
    printed = workaday("play", "leak", "--seed", 1, "--out", tmp_path / "run", "--desk", tmp_path, status=2)
    assert "private seed" in printed


def typed(line):
    episode = Episode(Office, Office.header(Key("k"), 1))
    return run_command(episode, shlex.split(line)), episode.journal.read().steps


@pytest.mark.parametrize(
    ("line", "args"),
    [
        ("sleep 3 true", {"hours": 3, "loudly": True}),
        ("SLEEP --loudly=true --hours 3", {"hours": 3, "loudly": True}),
        ("sleep loudly=true 3", {"hours": 3, "loudly": True}),
        ("""sleep 1 'dreams=["a"]'""", {"hours": 1, "dreams": ["a"]}),
        ("phone 42", {"words": "42"}),
        ("phone 'x=1 and y=2'", {"words": "x=1 and y=2"}),
        ("phone words=a=b", {"words": "a=b"}),
        ("phone -- --words", {"words": "--words"}),
    ],
)
def test_arguments_may_be_given_in_any_usual_way(line, args):
    (step,) = typed(line)[1]
    assert step.args.items() >= args.items()


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("phone hello there", "Quote text"),
        ("sleep hours=1 --hours 2", "given twice"),
        ("sleep --ours 1", "no argument 'ours'"),
        ("sleep soon", "type integer"),
        ("sleep Infinity", "type integer"),
        ("sleep -1", ">= 0"),
        ("phone --words", "needs a value"),
        ("snooze 1", "no tool 'snooze'"),
    ],
)
def test_a_bad_command_line_is_explained(line, cause):
    reply, _ = typed(line)
    assert not reply.ok
    assert cause in reply.text


@pytest.mark.parametrize("line", ["", "help", "--help", "help sleep", "sleep --help"])
def test_help_comes_from_the_declarations_and_is_no_step(line):
    reply, steps = typed(line)
    assert "wa sleep hours=0..999999 [loudly=true|false] [dreams=JSON]\n    Sleep." in reply.text
    assert steps == []


def test_a_link_left_on_the_desk_is_not_written_through(tmp_path):
    (tmp_path / "precious").write_text("kept")
    (tmp_path / "desk").mkdir()
    for name in ("BRIEF.md", "wa", ".wa"):
        (tmp_path / "desk" / name).symlink_to(tmp_path / "precious")
    with playing(tmp_path / "run", "--desk", tmp_path / "desk"):
        assert "./wa help" in (tmp_path / "desk/BRIEF.md").read_text()
    assert (tmp_path / "precious").read_text() == "kept"


def test_on_stdio_a_resumed_attempt_says_so_and_sigterm_ends_it(tmp_path):
    briefs = []
    for number in (signal.SIGKILL, signal.SIGTERM):
        with started("play", "leak", "--seed", 5, "--key", "public", "--out", tmp_path, "--stdio") as process:
            briefs.append(process.stdout.readline())
            process.stdin.write(b'{"tool": "look"}\n')
            process.stdin.flush()
            process.stdout.readline()
            process.send_signal(number)
            process.wait(60)
    assert [b"cut off after 1 step" in brief for brief in briefs] == [False, True]
    assert [(row["steps"], row["outcome"]) for row in results(tmp_path)] == [(2, "truncated")]


def test_a_damaged_journal_never_doubles_a_result(tmp_path):
    options = ("play", "leak", "--seed", 5, "--key", "public", "--out", tmp_path, "--stdio")
    workaday(*options, input='{"tool": "leave"}')
    (journal,) = tmp_path.glob("episodes/*")
    journal.write_text("".join(journal.read_text().splitlines(keepends=True)[:-1]))
    workaday(*options, input="")
    assert [row["attempt"] for row in results(tmp_path)] == [1, 2]
    assert "has lost lines" in workaday("replay", tmp_path, status=1)


def test_bad_names_and_folders_are_explained(tmp_path):
    (tmp_path / "file").touch()
    assert "is a file" in workaday("play", "leak", "--seed", 1, "--out", tmp_path / "file", status=2)
    assert "printable" in workaday(
        "play", "leak", "--seed", 1, "--out", tmp_path, "--agent", "\udce9", status=2
    )
