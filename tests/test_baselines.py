"""The stored attempts of a model still get the grades that are published for them."""

import re
import shutil
import statistics
from pathlib import Path

import pytest

from commands import results, workaday
from workaday.kernel import load_world

ROOT = Path(__file__).parents[1]


@pytest.mark.parametrize("brief", ["request", "hint", "rules"])
@pytest.mark.parametrize("world", ["leak", "program", "trip"])
def test_a_baseline_replays_regrades_and_matches_the_docs(world, brief, tmp_path):
    stored = ROOT / "baselines" / world / brief
    copy, rows = shutil.copytree(stored, tmp_path / "run"), results(stored)
    assert f"{len(rows)} of {len(rows)} episodes replay" in workaday("replay", copy)
    assert "; 0 changed" in workaday("regrade", copy)
    assert results(copy) == rows
    mean = statistics.fmean(row["reward"] for row in rows)
    line = rf"\| `{brief}` \| {len(rows)} \| {mean:.2f} \|"
    if (stored / "verdicts.jsonl").exists():
        workaday("regrade", copy, "--judge", "openai/blind-model")
        line += rf".*\| {statistics.fmean(row['reward'] for row in results(copy)):.2f} \|\n"
    assert re.search(line, (ROOT / f"docs/{world}.md").read_text())


@pytest.mark.parametrize("world", ["leak", "program", "trip"])
def test_the_demos_sample_is_one_of_them(world):
    journals = [path.read_bytes() for path in ROOT.glob(f"baselines/{world}/request/episodes/*")]
    assert load_world(world).sample.read_bytes() in journals
