"""`run`, and what can be done with its folder."""

import json
import time

import pytest

from commands import results, started, workaday
from mock_model import fails, mock_model


def run(out, *options, agent="oracle", seeds="1-3", key="sesame", status=0):
    return workaday(
        "run", "leak", "--agent", agent, "--seeds", seeds, "--key", key, "--out", out, *options, status=status
    )


def journals(folder):
    return {path.name: path.read_bytes() for path in folder.glob("episodes/*.jsonl")}


def test_a_row_holds_the_public_fields_and_the_folder_no_key(tmp_path):
    assert "12/12" in run(tmp_path, "--attempts", 2, "--twins", "--brief", "hint", agent="open-edge")
    rows = results(tmp_path)
    assert len({(row["seed"], row["attempt"], row["twin"]) for row in rows}) == 12
    expected = {
        "world": "leak",
        "brief": "hint",
        "agent": "open-edge",
        "outcome": "finished",
        "rubric": "code",
    }
    for row in rows:
        assert row.items() >= (expected | {"reward": 0.9}).items()
        assert row["steps"] > 20
        assert sorted((check["credit"] for check in row["checks"]), key=str) == [0, *[1] * 9, *[None] * 3]
    assert not any(b"sesame" in path.read_bytes() for path in tmp_path.rglob("*") if path.is_file())
    assert (tmp_path / "episodes").stat().st_mode & 0o077 == 0


def test_running_again_does_only_what_is_missing_even_after_a_move(tmp_path):
    run(tmp_path / "a")
    before = results(tmp_path / "a")
    run((tmp_path / "a").rename(tmp_path / "b"), seeds="1-5")
    after = results(tmp_path / "b")
    assert (after[:3], [row["seed"] for row in after]) == (before, [1, 2, 3, 4, 5])


def test_a_killed_run_ends_with_the_journals_of_a_serial_one(tmp_path):
    killed, serial = tmp_path / "killed", tmp_path / "serial"
    options = ("--agent", "oracle", "--seeds", "1-200", "--key", "sesame", "--jobs", 2, "--out", killed)
    with started("run", "leak", *options) as process:
        while len(list(killed.glob("episodes/*"))) < 20 and process.poll() is None:
            time.sleep(0.01)
        process.kill()
        process.communicate(timeout=60)  # the pipes close only when its workers have gone too
    with (killed / "results.jsonl").open("a") as file:
        file.write('{"world": "le')
    run(killed, "--jobs", 2, seeds="1-200")
    run(serial, "--jobs", 1, seeds="1-200")
    assert journals(killed) == journals(serial)
    assert sorted(row["seed"] for row in results(killed)) == list(range(1, 201))


@pytest.mark.parametrize(
    ("change", "cause"), [({"agent": "noop"}, "agent is 'oracle'"), ({"key": "other"}, "key_fingerprint")]
)
def test_other_settings_on_the_same_folder_are_refused(tmp_path, change, cause):
    run(tmp_path)
    before = results(tmp_path)
    assert cause in run(tmp_path, **change, status=2)
    assert results(tmp_path) == before


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"agent": "genius"}, "no policy 'genius'"),
        ({"agent": "acme/model"}, "no agent 'acme/model'"),
        ({"seeds": "5-1"}, "rising range"),
        ({"seeds": "one"}, "rising range"),
        ({"seeds": "1-999999999999"}, "over the limit"),
        ({"seeds": "9999999999999999"}, "A seed is a whole number"),
        ({"key": ""}, "cannot be empty"),
    ],
)
def test_a_bad_option_is_named_before_a_folder_is_made(tmp_path, change, cause):
    assert cause in run(tmp_path / "out", **change, status=2)
    assert not (tmp_path / "out").exists()


def test_replay_names_the_episode_and_step_that_differ(tmp_path):
    run(tmp_path)
    assert "3 of 3" in workaday("replay", tmp_path)
    path = tmp_path / "episodes/leak_oracle_request_2_1.jsonl"
    path.write_text(path.read_text().replace('"at":"stock"', '"at":"hall"'))
    (tmp_path / "episodes/leak_oracle_request_3_1.jsonl").unlink()
    printed = workaday("replay", tmp_path, status=1)
    assert "leak_oracle_request_2_1: Step 2 (look) differs" in printed
    assert "leak_oracle_request_3_1: Its journal is missing" in printed


def test_another_revision_is_regraded_from_evidence_but_not_replayed(tmp_path):
    run(tmp_path, seeds="1")
    (path,) = tmp_path.glob("episodes/*")
    header, *steps, end = map(json.loads, path.read_text().splitlines())
    header["revision"] = 0
    end["evidence"]["edge_sealed_mm"] = 0
    path.write_text("".join(json.dumps(entry) + "\n" for entry in (header, *steps, end)))
    assert "reward 1.0 -> 0.9; edge_sealed 1.0 -> 0.0" in workaday("regrade", tmp_path)
    assert results(tmp_path)[0]["reward"] == 0.9
    assert "0 changed" in workaday("regrade", tmp_path)
    assert "belongs to revision 0" in workaday("replay", tmp_path, status=1)


def test_a_report_keeps_briefs_apart_counts_errors_and_shows_text_as_text(tmp_path):
    run(tmp_path / "a")
    run(tmp_path / "b", "--brief", "hint", agent="open-edge")
    good, bad, _ = results(tmp_path / "a")
    hostile = {"agent": "[red]x\x1b[2J"}
    rows = [good | hostile, bad | hostile | {"outcome": "error", "reward": None, "cause": "server down"}]
    (tmp_path / "a/results.jsonl").write_text("".join(json.dumps(row) + "\n" for row in rows))
    printed = " ".join(workaday("report", tmp_path / "a", tmp_path / "b", tmp_path / "b").split())
    assert "[red]x\N{REPLACEMENT CHARACTER}[2J 1/2 1.00" in printed
    assert "1 ended as error (server down)" in printed
    assert printed.index("request brief") < printed.index("hint brief") < printed.index("open-edge 3/3 0.90")
    assert "Only 0 mm of the" in workaday("report", tmp_path / "b", "--episodes")


@pytest.mark.parametrize("command", ["report", "replay", "regrade"])
def test_a_folder_that_is_no_run_or_too_new_is_refused(tmp_path, command):
    assert "not a run folder" in workaday(command, tmp_path, status=2)
    (tmp_path / "run.json").write_text('{"format": 2, "settings": {}}')
    assert "newer Workaday" in workaday(command, tmp_path, status=2)


def test_list_names_briefs_checks_and_policies():
    leak = next(world for world in json.loads(workaday("list", "--json")) if world["name"] == "leak")
    assert leak["briefs"] == ["request", "hint", "rules"]
    assert [check["judged"] for check in leak["checks"]] == [False] * 10 + [True] * 3
    assert {policy["name"]: policy["kind"] for policy in leak["policies"]}["oracle-alt"] == "oracle"
    assert "oracle-alt" in workaday("list")


def test_the_demo_needs_no_key_and_shows_a_model_beside_the_policies(tmp_path, empty_home):
    printed = workaday("demo", "--out", tmp_path)
    rows = results(tmp_path)
    assert {row["reward"] for row in rows if row["agent"] == "oracle"} == {1}
    assert {row["reward"] for row in rows if row["agent"] == "noop"} == {0}
    assert "blind-model" in printed
    assert "blind-model" in (tmp_path / "report.txt").read_text()
    assert list(empty_home.iterdir()) == []
    manifest = json.loads((tmp_path / "run.json").read_text())
    del manifest["settings"]["revisions"]["trip"]  # as if that world had been installed since
    (tmp_path / "run.json").write_text(json.dumps(manifest))
    workaday("demo", "--out", tmp_path)
    assert results(tmp_path) == rows


def test_a_folder_in_which_nothing_was_played_takes_new_settings(tmp_path):
    with mock_model(lambda _: fails(500, "Down.")) as server:
        run(tmp_path, "--base-url", server.url, agent="openai/mistyped", seeds="1", status=1)
    run(tmp_path, seeds="1")
    assert [(row["agent"], row["reward"]) for row in results(tmp_path)] == [("oracle", 1)]


def test_a_context_window_too_small_for_the_brief_is_not_the_models_zero(tmp_path):
    with mock_model(lambda _: fails(400, "maximum context length is 2048 tokens")) as server:
        assert "cannot hold the brief" in run(tmp_path, "--base-url", server.url, agent="openai/m", status=2)
    workaday("regrade", tmp_path)
    assert {row["reward"] for row in results(tmp_path)} == {None}


def test_a_report_says_what_it_pooled_and_what_it_lacks(tmp_path):
    for name, key in (("a", "one"), ("again", "one"), ("b", "two"), ("lost", "one")):
        run(tmp_path / name, agent="noop", key=key)
    (tmp_path / "lost/results.jsonl").unlink()
    printed = workaday("report", *tmp_path.iterdir())
    assert all(
        note in printed for note in ("from 2 keys", "3 episode(s) stand in", "3 journal(s) have no result")
    )
