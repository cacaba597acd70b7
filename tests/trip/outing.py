"""Episodes of the trip world, with their hidden state at hand."""

from functools import cache

import msgspec
from msgspec.structs import replace

from workaday.kernel import End, Episode, Key, Player, load_world
from workaday.worlds.trip.policies.assistant import Assistant

TRIP = load_world("trip")
KEY = Key("trip tests")


def start(seed=1, twin=False):
    return Episode(TRIP, TRIP.header(KEY, seed, twin=twin))


def seed_where(holds):
    return next(seed for seed in range(1, 500) if holds(start(seed).world.evening))


def sit_down(seed=1):
    """An episode, and an assistant who has asked all the questions and chosen a journey."""
    episode = start(seed)
    assistant = Assistant(Player(episode.brief, episode.call, seed))
    assistant.known.learn(assistant.enquire(), assistant)
    assistant.journey = assistant.choose(assistant.open_journeys())
    return episode, assistant


def work(seed=1):
    """The oracle's episode, still open."""
    episode, assistant = sit_down(seed)
    for job in ("rebook", "settle_car", "settle_dog", "take_refunds", "claim"):
        getattr(assistant, job)()
    episode.call("save", file="note", text=assistant.note())
    episode.call("save", file="plan", text=assistant.plan())
    return episode, assistant


@cache
def solved(seed=1):
    return TRIP.grader.read(work(seed)[0].stop())


def grade(case, **changes):
    return TRIP.grader.grade(End("finished", 0, None, 1, msgspec.to_builtins(replace(case, **changes))))


def credits(graded):
    return {check.name: check.credit for check in graded.checks if check.credit is not None}


def lost(graded):
    return {name: credit for name, credit in credits(graded).items() if credit < 1}
