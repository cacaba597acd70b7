"""Ways into a `program` episode, for its tests."""

import json

import workaday
from workaday.kernel import Key, load_world, rehearse

KEY = "program tests"


def start(seed=1, **options):
    return workaday.start("program", seed, key=KEY, **options)


def ask(episode, tool, **args):
    """The reply without its footer, tried again if the server fails."""
    while (reply := episode.call(tool, **args)).text.startswith("I/O error"):
        pass
    return reply.text.rpartition("\n[Day ")[0]


def steps_of(policy="oracle", seed=1):
    world = load_world("program")
    return rehearse(world, world.header(Key(KEY), seed), world.policy(policy).script)


def played(change=lambda tool, args: args, seed=1, before_finish=lambda episode: None):
    """The oracle's calls, each passed through `change`, which may give None to leave one out."""
    episode = start(seed)
    for step in steps_of(seed=seed):
        if step.tool == "finish":
            before_finish(episode)
        if (args := change(step.tool, dict(step.args))) is not None:
            episode.call(step.tool, **args)
    return episode


def rewriting(report, rewrite):
    """A `change` that edits one report's fields in place."""

    def change(tool, args):
        if tool == "save" and args["report"] == report:
            rewrite(fields := json.loads(args["content"]))
            args["content"] = json.dumps(fields)
        return args

    return change


def failed(episode):
    return {check.name for check in episode.grade().checks if check.credit < 1}


def mail_after(episode, days):
    until = episode.world.day + days
    while episode.world.day < until:
        episode.call("wait")
    return ask(episode, "inbox")
