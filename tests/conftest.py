import os
from pathlib import Path

import pytest
from hypothesis import settings

import toy

settings.register_profile("seeded", derandomize=True, database=None, deadline=None)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def empty_home(tmp_path_factory, monkeypatch):
    """No test sees, or makes, the real user's keys."""
    home = tmp_path_factory.mktemp("home")
    monkeypatch.setenv("HOME", str(home))
    monkeypatch.setenv("COLUMNS", "200")
    ours = ("XDG_CONFIG_HOME", "WORKADAY_", "WA_", "OPENAI_", "ANTHROPIC_")
    for name in list(os.environ):
        if name.startswith(ours) or name.lower().endswith("_proxy"):
            monkeypatch.delenv(name)
    return home


@pytest.fixture
def toys_installed(tmp_path_factory, monkeypatch):
    """Registers the toy worlds for child processes, as a third party's package would."""
    site = tmp_path_factory.mktemp("site")
    (site / "toy-1.dist-info").mkdir()
    (site / "toy-1.dist-info/METADATA").write_text("Metadata-Version: 2.1\nName: toy\nVersion: 1\n")
    entries = "".join(f"{world.name} = toy:{world.__name__}\n" for world in toy.WORLDS)
    (site / "toy-1.dist-info/entry_points.txt").write_text(f"[workaday.worlds]\n{entries}")
    for world in toy.WORLDS:
        if world.grader.calibration:
            toy.write_calibration(world, site)
    monkeypatch.setenv("TOY_SITE", str(site))
    monkeypatch.setenv(
        "PYTHONPATH", os.pathsep.join([str(site), str(Path(__file__).parent)]), prepend=os.pathsep
    )
