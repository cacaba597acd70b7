"""The manual's examples run, and its tables agree with the code."""

import re
from pathlib import Path

import pytest

from workaday.kernel import load_world

ROOT = Path(__file__).parents[1]


@pytest.mark.parametrize("page", ["README.md", "docs/commands.md"])
def test_the_python_examples_run(page, capsys):
    (example,) = re.findall(r"```python\n(.*?)```", (ROOT / page).read_text(), re.DOTALL)
    exec(example, {})
    assert "min left" in capsys.readouterr().out


@pytest.mark.parametrize("name", ["leak", "program", "trip"])
def test_a_worlds_page_lists_every_tool_check_and_policy(name):
    world, page = load_world(name), (ROOT / f"docs/{name}.md").read_text()
    names = [*world.tools, *(part.name for part in (*world.grader.checks, *world.policies))]
    assert [name for name in names if f"`{name}`" not in page] == []


def test_the_leak_page_has_the_timetable():
    assert load_world("leak").tools["timetable"].method(None) in (ROOT / "docs/leak.md").read_text()
