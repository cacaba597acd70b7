"""`workaday doctor`, on machines that lack one thing or another."""

import json
import os
import shutil

import pytest

from commands import workaday
from model_runs import API_KEY


def findings(*words, status=0):
    return {entry["name"]: entry for entry in json.loads(workaday("doctor", "--json", *words, status=status))}


def test_on_a_bare_machine_each_lack_has_its_remedy(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(tmp_path))
    found = findings()
    assert [name for name, entry in found.items() if entry["ready"]] == [
        "policies",
        "mcp",
        "leak",
        "program",
        "trip",
    ]
    for name, remedies in {
        "openai": ["OPENAI_API_KEY"],
        "cmd": ["apt-get install bubblewrap", "Harbor"],
        "claude-code": ["bubblewrap", "npm install -g @anthropic-ai/claude-code", "ANTHROPIC_API_KEY"],
        "codex": ["bubblewrap", "npm install -g @openai/codex", "OPENAI_API_KEY"],
    }.items():
        assert all(remedy in " ".join(found[name]["missing"]) for remedy in remedies)
    monkeypatch.setenv("COLUMNS", "40")
    assert "npm install -g @openai/codex" in workaday("doctor")


def test_it_fails_only_when_asked_about_one_thing_that_is_missing():
    assert list(findings("leak")) == ["leak"]
    assert list(findings("openai", status=1)) == ["openai"]
    assert "name one of policies" in workaday("doctor", "nonsense", status=2)


def test_it_prints_no_key_and_makes_none(monkeypatch, empty_home):
    monkeypatch.setenv("OPENAI_API_KEY", API_KEY)
    monkeypatch.setenv("ANTHROPIC_BASE_URL", f"http://user:{API_KEY}@localhost:1")
    for words in ([], ["--json"]):
        said = workaday("doctor", *words)
        assert "OPENAI_API_KEY is set" in said and "ANTHROPIC_BASE_URL is set" in said and API_KEY not in said
    assert list(empty_home.iterdir()) == []


@pytest.mark.skipif(not shutil.which("bwrap"), reason="needs bubblewrap")
def test_a_cli_must_start_in_the_sandbox(tmp_path, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", API_KEY)
    monkeypatch.setenv("PATH", f"{tmp_path}{os.pathsep}{os.environ['PATH']}")
    (tmp_path / "codex").touch(0o755)
    (tmp_path / "codex").write_text("#!/bin/sh\necho codex-cli 1.2.3")
    assert "version 1.2.3" in findings("codex")["codex"]["found"]
    (tmp_path / "codex").write_text(f"#!/bin/sh\nexec {tmp_path}/elsewhere")
    assert "does not start in the sandbox" in findings("codex", status=1)["codex"]["missing"][0]


def test_a_world_that_does_not_load_is_named(tmp_path, monkeypatch):
    (tmp_path / "ruin-1.dist-info").mkdir()
    (tmp_path / "ruin-1.dist-info/METADATA").write_text("Metadata-Version: 2.1\nName: ruin\nVersion: 1\n")
    (tmp_path / "ruin-1.dist-info/entry_points.txt").write_text("[workaday.worlds]\nfolly = ruin:Folly\n")
    (tmp_path / "ruin.py").write_text("import mortar\n")
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    found = findings()
    [missing] = found["folly"]["missing"]
    assert found["leak"]["ready"] and "No module named 'mortar'" in missing and missing.endswith("ruin")
