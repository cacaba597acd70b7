"""The monthly minutes, with their running list of actions, and the mail."""

from collections.abc import Iterator
from functools import partial
from typing import Any

from workaday.worlds.program.history.archive import Archive
from workaday.worlds.program.history.papers.drafts import Draft, Facts, fill, prose
from workaday.worlds.program.history.setting import Setting

# Departments sign as such, so that nobody takes them for people who can be reached.
DESKS = {
    "team": "Programme team",
    "purchasing": "Purchasing",
    "maintenance": "Maintenance",
    "toolroom": "Toolroom",
    "sales": "Sales",
    "it": "IT desk",
}


def drafts(archive: Archive) -> Iterator[Draft]:
    setting = archive.setting
    for index, meeting in enumerate(prose("minutes")["meeting"]):
        title, date = f"Programme meeting: {meeting['title']}", setting.ago(meeting["days_ago"])
        yield Draft(f"meeting-{index}", "MIN", "minutes", title, date, partial(_minutes, setting, index))
    subjects: dict[str, str] = {}
    for index, mail in enumerate(prose("mail")["mail"]):
        key = f"mail-{mail.get('key', index)}"
        subjects[key] = mail.get("subject") or f"Re: {subjects['mail-' + mail['answers']]}"
        date = setting.ago(mail["days_ago"])
        yield Draft(key, "MAIL", "mail", subjects[key], date, partial(_mail, setting, mail))


def _people(setting: Setting, roles: str) -> str:
    return ", ".join(DESKS.get(role) or setting.names[role] for role in roles.split())


def _minutes(setting: Setting, index: int, facts: Facts) -> str:
    meetings = prose("minutes")["meeting"][: index + 1]
    today = meetings[-1]
    opened = [action for meeting in meetings for action in meeting.get("opens", {}).items()]
    closed = {name for meeting in meetings for name in meeting.get("closes", ())}
    actions = []
    for number, (name, (owner, task)) in enumerate(opened, 1):
        if name in today.get("closes", ()):
            actions.append(f"  {number}, closed: {task}")
        elif name not in closed:
            state = "new" if name in today.get("opens", ()) else "open"
            actions.append(f"  {number}, {state}: {task} ({facts[owner]})")
    present = _people(setting, today["present"])
    return "\n".join([f"Present: {present}", "", fill(today["text"], facts), "", "Actions", *actions])


def _mail(setting: Setting, mail: dict[str, Any], facts: Facts) -> str:
    lines = [f"From: {_people(setting, mail['from'])}", f"To: {_people(setting, mail['to'])}"]
    if "answers" in mail:
        lines.append(f"In reply to: {facts['ref']['mail-' + mail['answers']]}")
    return "\n".join([*lines, "", fill(mail["text"], facts)])
