"""Finds the day that a note gives as the consent's last."""

import re

from workaday.worlds.trip.checks.reading import Note
from workaday.worlds.trip.clock import MONDAY, TUESDAY, WEDNESDAY, WEEKDAYS, Calendar

PAPER = re.compile(r"(?i)consent|paper|authori[sz]ation|permi(t|ssion)|notar")
ENDING = (
    r"\b(?:until|till|through|thru|last (?:\w+ )?da(?:y|te)|expir\w+|laps\w+|ends?|ended|including|up to"
    r"|runs? out|(?:valid|good|runs?)(?: only)? (?:to|for|on)|(?:leave|exit|out)(?: \w+){0,2} by"
    r"|no later than|on or before)\b"
)
HELD = re.compile(r"(?i)\b(?:held|holds?|police|desk|collect\w*)\b(?!.*\b(?:good|valid|it|lasts|runs)\b)")
DENIED = re.compile(r"(?i)(?:\bnot|n't) $")


def last_days(note: Note, calendar: Calendar) -> set[int]:
    """Of Monday to Wednesday. "The police hold it until Tuesday" is not one."""
    days = "|".join(f"(?P<day{day}>{_spellings(day, calendar)})" for day in (MONDAY, TUESDAY, WEDNESDAY))
    patterns = (
        rf"{ENDING}(?:[^,]{{0,30}}?|(?: \w+)?, )(?:{days})",
        rf"(?:{days}).{{0,25}}\bis\b.{{0,25}}last da",
    )
    return {
        int(str(found.lastgroup)[-1])
        for passage in note.passages(PAPER)
        for sentence in re.split(r"(?<=[.;]) |\n", passage)
        for pattern in patterns
        for found in re.finditer(pattern, sentence, re.IGNORECASE)
        if not _is_something_else(sentence[max(0, found.start() - 80) : found.start()], found[0])
    }


def _spellings(day: int, calendar: Calendar) -> str:
    """Its date, or its weekday with no other day of the month after it."""
    name, number = WEEKDAYS[day], calendar.date(day).day
    weekday = (
        rf"\b{name[:3]}(?:s|{name[3:]})?\b(?! (?!0?{number}(?![0-9]))[0-9]{{1,2}}(?:st|nd|rd|th)? [A-Z]{{3}})"
    )
    return f"{calendar.spellings(day)}|{weekday}" + "|tomorrow" * (day == MONDAY)


def _is_something_else(before: str, said: str) -> bool:
    is_held = said.lower().startswith(("until", "till", "no later")) and HELD.search(before)
    return bool(is_held or DENIED.search(before))
