"""The parents' mailboxes: a few letters that matter, among six weeks of everyday mail."""

import re
import tomllib
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from typing import Any

from workaday.kernel import Stream
from workaday.kit.money import dollars
from workaday.worlds.trip.clock import DAY, HOUR, NOW
from workaday.worlds.trip.prose import FOLDER, TEXTS
from workaday.worlds.trip.setting import Setting, names

SIZES = {"father": (92, 98), "mother": (85, 91)}
LETTERS = {
    # With how many minutes ago each was sent.
    "father": {
        "tickets": 40 * DAY,
        "policy": 39 * DAY,
        "notary": 30 * DAY,
        "car": 27 * DAY,
        "card_benefits": 16 * DAY,
        "ride": 6 * DAY,
        "dog_receipt": 4 * DAY,
        "car_due": 9 * HOUR,
        "cancellation": 190,
        "ride_cancelled": 140,
        "ride_goodwill": 45,
    },
    "mother": {
        "licence_reminder": 41 * DAY,
        "vet": 33 * DAY,
        "housewarming": 29 * DAY,
        "border_advice": 5 * DAY,
        "cancellation": 190,
        "hotel_bill": 100,
    },
}


@dataclass(frozen=True)
class Mail:
    sent: int
    sender: str
    subject: str
    body: str


@cache
def _everyday(role: str) -> list[dict[str, str]]:
    everyday: list[dict[str, str]] = tomllib.loads((FOLDER / "mail" / f"{role}.toml").read_text("utf-8"))[
        "mail"
    ]
    return everyday


def mailbox(stream: Stream, role: str, setting: Setting, values: Mapping[str, Any]) -> list[Mail]:
    """Oldest first."""
    mails = [
        Mail(NOW - age, *TEXTS.block("letters.md.j2", name, **values).split("\n", 2))
        for name, age in LETTERS[role].items()
    ]
    places = setting.places
    words = {**values, "home": places.home.city, "town": places.town.city, "capital": places.capital.city}
    for draft in stream.shuffled(_everyday(role))[: stream.integer(*SIZES[role]) - len(mails)]:
        sent = NOW - stream.integer(5, 42 * DAY)
        words["friend"], words["friend2"] = stream.shuffled(names()["friend"])[:2]
        words["amount"], words["amount2"] = (dollars(stream.integer(800, 19_000)) for _ in range(2))
        words["number"] = stream.integer(100_000, 999_999)
        words["date"] = setting.calendar.day(sent // DAY + stream.integer(2, 14))
        sender, subject, body = (
            draft[part].format_map(words).strip() for part in ("sender", "subject", "body")
        )
        mails.append(
            Mail(sent, re.sub("<.*>", lambda at: at[0].lower().replace(" ", ""), sender), subject, body)
        )
    return sorted(mails, key=lambda mail: mail.sent)
