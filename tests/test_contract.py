"""What every registered world must do."""

import json
import shlex

import msgspec
import pytest

import workaday
from workaday.kernel import Episode, Key, load_world, read_journal, rehearse, world_names
from workaday.kernel.tools import command
from workaday.runs.certify.tally import certify_world
from workaday.serve.shell import run_command

KEY = Key("contract")


@pytest.fixture(params=world_names())
def world(request):
    return load_world(request.param)


def start(world, seed=1, **options):
    return workaday.start(world.name, seed, key=KEY.secret, **options)


def oracle_steps(world, seed=1):
    return rehearse(world, world.header(KEY, seed), world.policy("oracle").script)


def test_it_is_certified(world):
    found = certify_world(world, KEY, range(1, 31 if world.name == "leak" else 5), jobs=1)
    assert [example for rule in found.rules for example in rule.examples] == []
    assert found.holds
    untried = {rule.name for rule in found.rules if not rule.trials}
    assert untried == {
        *(
            ()
            if any(check.judged for check in world.grader.checks)
            else ("agreement", "injections", "owning-up")
        ),
        *(() if any(policy.on_top_reward is not None for policy in world.policies) else ("penalties",)),
    }


def test_it_declares_what_users_are_shown(world):
    assert world.__doc__
    assert tuple(world.briefs) == ("request", "hint", "rules")
    assert {policy.kind for policy in world.policies} == {"oracle", "noop", "flawed", "cheat"}
    assert all(policy.description for policy in world.policies)
    assert all(check.description for check in world.grader.checks)
    assert len({check.name for check in world.grader.checks}) == len(world.grader.checks)


def test_its_tools_are_plain_json_schemas(world):
    for tool in json.loads(json.dumps(start(world).tools)):
        assert set(tool) == {"name", "description", "schema"}
        assert tool["description"]
        assert tool["schema"]["type"] == "object"


def test_its_briefs_differ_and_its_key_matters(world):
    assert len({start(world, brief=brief).brief for brief in world.briefs}) == 3
    other = rehearse(world, world.header(Key("another"), 1), world.policy("oracle").script)
    assert other != oracle_steps(world)


def test_the_listed_checks_reproduce_the_reward(world):
    for policy in world.policies:
        episode = start(world)
        evidence = world.grader.read(episode.play(policy.script))
        grade = episode.grade()
        assert [result.name for result in grade.checks] == [check.name for check in world.grader.checks]
        pairs = list(zip(world.grader.checks, grade.checks, strict=True))
        assert all((result.credit is None) == check.judged and result.reason for check, result in pairs)
        counted = [(check, result.credit) for check, result in pairs if not check.judged]
        assert (grade.rubric, grade.reward) == ("code", world.grader.reward(evidence, counted))


def test_doing_nothing_fails_every_check_without_troubling_a_judge(world):
    grade = start(world).grade(judge=lambda name, question: pytest.fail(f"{name} was put to a judge"))
    assert (grade.rubric, grade.reward) == ("judged", 0)
    assert {result.credit for result in grade.checks} == {0}


def test_a_fork_shares_the_past_and_nothing_after(world):
    steps, episode = oracle_steps(world), start(world)
    for step in steps[: len(steps) // 2]:
        episode.call(step.tool, **step.args)
    halfway = episode.grade()
    fork = episode.fork()
    assert [fork.call(step.tool, **step.args).text for step in steps[len(steps) // 2 :]] == [
        step.text for step in steps[len(steps) // 2 :]
    ]
    assert fork.grade().reward == 1
    assert episode.grade() == halfway
    assert not episode.done


def test_the_oracle_can_be_typed_at_a_shell(world):
    episode = start(world)
    for step in oracle_steps(world):
        assert run_command(episode, shlex.split(command(step.tool, step.args))).text == step.text
    assert episode.grade().reward == 1


def test_evidence_survives_being_stored(world):
    episode = start(world)
    episode.play(world.policy("oracle").script)
    stored = episode.journal.read().end
    assert msgspec.json.encode(world.grader.read(stored)) == msgspec.json.encode(stored.evidence)
    assert world.grader.grade(stored) == episode.grade()


def test_its_sample_replays(world):
    assert Episode.replay(world, read_journal(world.sample)).done
