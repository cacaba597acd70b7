"""Harbor's own validator accepts the export of every kind of episode, and rejects a spoiled one."""

import json
import subprocess
from pathlib import Path

import pytest

from commands import workaday
from test_atif import KINDS

HARBOR_PYTHON = Path(__file__).parents[1] / ".venv-harbor/bin/python"
VALIDATOR = ("-m", "harbor.utils.trajectory_validator")
# The validator parses with `json`. Pydantic's own parser is stricter about depth and surrogates.
ROUND_TRIP = """
import json, pathlib, sys
from harbor.models.trajectories import Step, Trajectory
for path in map(pathlib.Path, sys.argv[1:]):
    trajectory = Trajectory.model_validate_json(path.read_bytes())
    assert trajectory.to_json_dict() == json.loads(path.read_bytes()), path
    for step in trajectory.extra.get("world_calls", []):
        Step.model_validate(step)
"""


@pytest.fixture(autouse=True)
def no_keys(monkeypatch):
    for name in ("OPENAI_API_KEY", "ANTHROPIC_API_KEY"):
        monkeypatch.delenv(name, raising=False)


@pytest.fixture
def harbor(tmp_path):
    assert HARBOR_PYTHON.exists(), "Install Harbor first: sh interop/install-harbor.sh"
    environment = {"HOME": str(tmp_path), "HARBOR_TELEMETRY": "0", "LITELLM_LOCAL_MODEL_COST_MAP": "True"}
    return lambda *words: subprocess.run(
        [HARBOR_PYTHON, *words], env=environment, cwd=tmp_path, capture_output=True, text=True, timeout=120
    )


def exported(kind, folder):
    KINDS[kind](folder / "run")
    workaday("export", "atif", folder / "run", "--out", folder / "out")
    paths = sorted((folder / "out").iterdir())
    assert paths
    return paths


@pytest.mark.parametrize("kind", KINDS)
def test_harbor_accepts_and_reads_back(kind, harbor, tmp_path):
    paths = exported(kind, tmp_path)
    for path in paths:
        checked = harbor(*VALIDATOR, path)
        assert checked.returncode == 0 and "is valid" in checked.stdout, checked.stderr
    read = harbor("-c", ROUND_TRIP, *paths)
    assert read.returncode == 0, read.stderr


@pytest.mark.parametrize(
    ("spoiled", "complaint"),
    [
        ({"reward": 1}, "unexpected field"),
        ({"step_id": 9}, "sequential from 1"),
        ({"source": "user"}, "only applicable when source is 'agent'"),
        ({"observation": {"results": [{"source_call_id": "nobody"}]}}, "source_call_id 'nobody'"),
    ],
)
def test_harbor_rejects_a_spoiled_step(spoiled, complaint, harbor, tmp_path):
    [path] = exported("play", tmp_path)
    trajectory = json.loads(path.read_text())
    trajectory["steps"][1] |= spoiled
    path.write_text(json.dumps(trajectory))
    checked = harbor(*VALIDATOR, path)
    assert checked.returncode == 1 and complaint in checked.stderr
