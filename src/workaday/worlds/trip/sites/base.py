"""What the world's sites share."""

import re
from collections.abc import Callable, Mapping
from typing import Any, ClassVar, TypeVar

from workaday.kernel import Refusal
from workaday.kernel.errors import excerpt
from workaday.kit.browser import Done, Field, Page, Site, address, page
from workaday.kit.money import cents
from workaday.worlds.trip.clock import NOW
from workaday.worlds.trip.evening import Evening
from workaday.worlds.trip.mail import Mail
from workaday.worlds.trip.prose import TEXTS

T = TypeVar("T")

MAX_CLAIM = 500_000


class TripSite(Site):
    trade: ClassVar[str]
    """Names the site's template and its host."""
    shared_blocks: ClassVar[Mapping[str, str]] = {}
    """The blocks that are in another template, with its name."""

    def __init__(self, evening: Evening) -> None:
        self.evening = evening
        self.setting, self.affairs = evening.setting, evening.affairs
        self.host = evening.hosts[self.trade]

    def text(self, block: str, **values: Any) -> str:
        template = self.shared_blocks.get(block, self.trade)
        return TEXTS.block(f"sites/{template}.md.j2", block, **self.evening.values | values)

    def show(self, visit: Page, block: str, **values: Any) -> str:
        values |= {"link": visit.link, "form": visit.form, "address": address}
        menu = self.text("menu", link=visit.link)
        return f"{menu}\n\n{self.text(block, **values)}"

    def confirm(self, path: str, block: str, **values: Any) -> Done:
        """Say what was done, on the page and in the father's mail."""
        notice = self.text(block, **values)
        subject = notice.partition(".")[0]
        self.evening.confirmations.append(Mail(NOW, f"<no-reply@{self.host}>", subject, notice))
        return Done(path, notice)

    @page
    def home(self, visit: Page) -> str:
        return self.show(visit, "home")


def choice(name: str, label: str, things: Mapping[str, T], default: str | None = None) -> Field:
    return Field(name, label, list(things), things.__getitem__, default)


def amount(name: str, label: str) -> Field:
    def read(text: str) -> int:
        if not 0 <= (value := cents(text)) <= MAX_CLAIM:
            raise Refusal(f"It must be from 0 to {MAX_CLAIM // 100} dollars.")
        return value

    return Field(name, label, read=read, default="0")


def matching(wanted: str | None, what: str) -> Callable[[str], str]:
    def read(text: str) -> str:
        if wanted is None or re.sub(r"[\s#.-]", "", text).upper() != wanted:
            raise Refusal(f"'{excerpt(text)}' is not {what}.")
        return wanted

    return read
