"""`certify` passes a sound world, and each of its rules can fail."""

import json

import pytest

import toy
from commands import workaday
from workaday.runs.certify.tally import STATEMENTS

pytestmark = pytest.mark.usefixtures("toys_installed")


def test_a_sound_world_from_another_package_is_certified():
    assert "Certified." in workaday("certify", "safe", "--seeds", "1-10")


@pytest.mark.parametrize("world", toy.BROKEN, ids=lambda world: world.name)
def test_a_broken_world_fails_exactly_its_rules(world):
    printed = workaday(
        "certify", world.name, "--seeds", "1-10", "--key", "k", "--jobs", 1, "--json", status=1
    )
    assert {rule["name"] for rule in json.loads(printed)["rules"] if rule["failures"]} == toy.BROKEN[world]


def test_every_rule_has_a_world_that_breaks_it():
    assert set().union(*toy.BROKEN.values()) == set(STATEMENTS)


def test_a_failure_names_its_seed_and_only_a_throwaway_key():
    assert "seed 4: oracle scores 0.000" in (
        printed := workaday("certify", "unsolvable", "--seeds", 4, status=1)
    )
    assert "add --key" in printed
    assert "hush" not in workaday("certify", "unsolvable", "--seeds", 4, "--key", "hush", status=1)


def test_a_judged_check_is_uncertified_unless_it_has_stored_verdicts():
    assert json.loads(workaday("certify", "judged", "--seeds", 1, "--json"))["uncertified"] == []
    assert json.loads(workaday("certify", "office", "--seeds", 1, "--json"))["uncertified"] == ["letter_kind"]
