"""The fact sheet that a judge reads the note against. None of it is the agent's wording."""

from msgspec.structs import asdict

from workaday.kit.money import dollars
from workaday.worlds.trip.checks.dog import flies
from workaday.worlds.trip.checks.journey import HOME
from workaday.worlds.trip.evidence import Case
from workaday.worlds.trip.parents import cards
from workaday.worlds.trip.prose import TEXTS


def records(case: Case) -> str:
    setting = case.setting
    told = [
        (getattr(setting.family, role), fact.told)
        for role in ("mother", "father")
        for fact in cards(role, setting, case.truth)
        if case.was_told(fact.name)
    ]
    return TEXTS.render(
        "records.md.j2",
        **asdict(setting.family),
        **asdict(setting.firms),
        names=asdict(setting.family),
        case=case,
        affairs=case.affairs,
        charges=case.affairs.all_charges(setting),
        flies=flies(case),
        failure=next(filter(None, (need.failure(case) for need in HOME)), None),
        told=told,
        day=setting.calendar.day,
        stamp=setting.calendar.stamp,
        usd=dollars,
    )
