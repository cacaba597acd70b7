from pathlib import Path

import pytest


@pytest.fixture(autouse=True)
def offline_with_an_empty_home(tmp_path_factory, monkeypatch):
    if Path("/proc/net/route").read_text().splitlines()[1:]:
        pytest.fail("These programs phone home. Run them with `make interop`, which takes the network away.")
    monkeypatch.setenv("HOME", str(tmp_path_factory.mktemp("home")))
    monkeypatch.setenv("COLUMNS", "200")
