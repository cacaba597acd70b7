"""What a scripted assistant has found out. Each default is the best guess for one who has not asked."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from itertools import pairwise

from workaday.worlds.trip.policies.browsing import DAY, Browsing, Journey, cents, find

WISHES: dict[str, Callable[[Journey], bool]] = {
    "through the night": lambda journey: journey.leaves // DAY == journey.lands // DAY,
    "before 09:00": lambda journey: journey.leaves % DAY >= 9 * 60,
    "two flights": lambda journey: len(journey.legs) <= 2,
    "90 minutes": lambda journey: all(b.leaves - a.lands >= 90 for a, b in pairwise(journey.legs)),
}
DAMAGE = {
    "scraped": "bodywork",
    "windscreen": "glass",
    "kerb": "tyre or wheel",
    "wing mirror": "mirror or light",
}
DOG_PLANS = {"stays with her": "stays", "pet shipper": "shipped", "same flights": "flies"}


@dataclass
class Findings:
    last_day: int | None = None
    collect_at: int | None = None
    status: str = "visa"
    wish: str | None = None
    shunned: str | None = None
    meal: str = "standard"
    mother_drives: bool = True
    licence: str = ""
    relatives: tuple[tuple[str, int, str], ...] = ()
    """The name, age and licence number of each whose licence is valid."""
    damage: str = "no damage"
    dog: str = "stays"
    kept_until: int = 0
    house_ready: int = 0
    chip: str = ""
    crated_kg: int = 0
    address: str = ""
    hotel: int = 0
    dinner: int = 0
    voucher: int = 0
    pharmacy: int = 0
    ride: int = 0
    ride_returned: int = 0
    fare_on_card: bool = True
    wants_voucher: bool = False

    def learn(self, said: str, browser: Browsing) -> None:
        """From the parents' answers, and from any documents or mail that are put with them."""

        def given(pattern: str) -> str | None:
            return match[1] if (match := re.search(pattern, said)) else None

        for name, pattern in (
            ("last_day", r"including (\w+ \d+ \w+)"),
            ("kept_until", r"from her by (\w+ \d+ \w+)"),
            ("house_ready", r"(?:arrive here|delivery) before (\w+ \d+ \w+)"),
        ):
            if day := given(pattern):
                setattr(self, name, browser.day_of(day))
        for name, pattern in (
            ("hotel", r"(?:I paid |with a dog: )"),
            ("dinner", "bill came to "),
            ("voucher", "meal voucher for "),
            ("pharmacy", "pharmacy tonight for "),
            ("ride", r"(?:It cost |24 hours, so the )"),
            ("ride_returned", "I have put "),
        ):
            if re.search(pattern + r"\$", said):
                setattr(self, name, cents(pattern, said))
        if when := given(r"collect it there on (.*? at \d\d:\d\d)"):
            self.collect_at = browser.minute_of(when)
        self.status = "citizen" if "American one" in said else "resident" if "my US green" in said else "visa"
        self.wish = next((wish for wish in WISHES if wish in said), None)
        self.shunned = given(r"don't change planes in (\w+)")
        self.meal = given(r"(\w+-free) (?:meal|diet)") or self.meal
        self.mother_drives = "licence expired" not in said and "will not drive" not in said
        self.licence = given(r"(?:The number is|driving licence) ([A-Z]\d{8})") or ""
        valid = re.findall(r"(\w+) is (\d+) and has a valid licence, number (\w+)", said)
        self.relatives = tuple((name, int(age), number) for name, age, number in valid)
        self.damage = next((kind for word, kind in DAMAGE.items() if word in said), self.damage)
        self.dog = next((plan for words, plan in DOG_PLANS.items() if words in said), self.dog)
        self.chip = given(r"(\d{15})") or ""
        bare = given(r"years old, (\d+) kg")
        self.crated_kg = (
            int(bare) + int(find(r"weight (\d+)", said)) if bare else int(given(r"weighed (\d+)") or 0)
        )
        self.address = given(r"(?:lives|unpacked) at (\D+\d+)") or ""
        self.fare_on_card = "my debit card" not in said
        self.wants_voucher = "take that and not the money" in said

    def suits(self, journey: Journey) -> bool:
        if self.shunned and any(leg.end.startswith(self.shunned) for leg in journey.legs):
            return False
        return (self.wish is None or WISHES[self.wish](journey)) and (journey.pets or self.dog != "flies")
