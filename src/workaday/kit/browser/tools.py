"""The browser's tools. A world inherits them, and says what its sites are."""

import re
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from typing import Annotated, Literal
from urllib.parse import parse_qsl

from msgspec import Meta

from workaday.kernel import Context, Refusal, World, tool
from workaday.kernel.errors import excerpt
from workaday.kit.browser.forms import Form
from workaday.kit.browser.pages import Page, Site
from workaday.kit.calculator import calculate

SCREEN_LINES = 45
# Not isalnum(), whose answers differ between versions of Python.
WORDLIKE = re.compile("[0-9A-Za-z\u00c0-\u1fff\u3040-\ud7ff]")

Short = Annotated[str, Meta(max_length=1000)]


def word_count(text: str) -> int:
    """Marks that stand alone, such as bullets, are not words."""
    return sum(bool(WORDLIKE.search(word)) for word in text.split())


@dataclass
class Tab:
    url: str
    page: Page
    lines: list[str]
    screen: int = 0

    @property
    def screens(self) -> int:
        return -(-len(self.lines) // SCREEN_LINES)


class Browser(World):
    sites: Mapping[str, Site]
    """By host. The first is where the browser starts."""

    def __init__(self, ctx: Context) -> None:
        super().__init__(ctx)
        self._history: list[str] = []
        self._typed: dict[str, str] = {}
        self._shown: Tab | None = None

    @property
    def _tab(self) -> Tab:
        if self._shown is None:
            self._shown = self._load(next(iter(self.sites)), self._typed)
        return self._shown

    def _load(self, url: str, typed: Mapping[str, str]) -> Tab:
        place, _, query = url.partition("?")
        host, _, path = place.lower().strip("/").partition("/")
        name, _, rest = path.partition("/")
        if host not in self.sites:
            raise Refusal(f"'{excerpt(host)}' cannot be reached. The sites are: {', '.join(self.sites)}.")
        site, visit = self.sites[host], Page(host, rest, dict(parse_qsl(query)), typed)
        if (write := site.pages.get(name or "home")) is None:
            raise Refusal(f"{host} has no page '{excerpt(path)}'. Start from its front page.")
        return Tab(url, visit, write(site, visit).split("\n"))

    def _go(self, url: str) -> str:
        url = re.sub(r"(?i)^(https?://)?(www\.)?", "", " ".join(url.split()))
        left, tab = self._tab, self._load(self._tab.page.host + url if url.startswith("/") else url, {})
        if left.url != tab.url:
            self._history.append(left.url)
        self._shown, self._typed = tab, {}
        return self._screen()

    def _screen(self) -> str:
        tab = self._tab
        more = "; scroll for more" if tab.screen + 1 < tab.screens else ""
        place = f" (screen {tab.screen + 1} of {tab.screens}{more})" if tab.screens > 1 else ""
        first = tab.screen * SCREEN_LINES
        return "\n".join([f"== {excerpt(tab.url, 200)}{place}", *tab.lines[first : first + SCREEN_LINES]])

    @tool
    def open(self, url: Short) -> str:
        """Go to an address."""
        return self._go(url)

    @tool
    def click(self, link: Annotated[int, Meta(ge=1, le=999)]) -> str:
        """Follow a link on this page, by the number in its square brackets."""
        links = self._tab.page.links
        if link > len(links):
            raise Refusal(f"This page has {len(links)} links.")
        return self._go(links[link - 1])

    @tool
    def read(self, find: Short = "") -> str:
        """Show this screen again, with what is typed in. With `find`, show the page's lines that hold it."""
        old = self._tab
        tab = self._shown = self._load(old.url, self._typed)
        tab.screen = min(old.screen, tab.screens - 1)
        if not find.strip():
            return self._screen()
        found = [line for line in tab.lines if find.strip().lower() in line.lower()]
        return "\n".join(found[:SCREEN_LINES]) or "No line of this page holds that."

    @tool
    def scroll(self, direction: Literal["down", "up"] = "down") -> str:
        """Show the next screen of a long page, or the one before."""
        screen = self._tab.screen + (1 if direction == "down" else -1)
        if not 0 <= screen < self._tab.screens:
            raise Refusal(f"This is the {'end' if direction == 'down' else 'top'} of the page.")
        self._tab.screen = screen
        return self._screen()

    @tool
    def back(self) -> str:
        """Go to the page before. This undoes nothing."""
        while self._history:
            with suppress(Refusal):  # a page can be gone, as a cancelled booking's is
                self._shown, self._typed = self._load(self._history.pop(), {}), {}
                return self._screen()
        raise Refusal("There is no page before this one.")

    @tool
    def type(self, field: Short, text: str) -> str:
        """Fill in a field on this page, by the name in its braces. Where it lists choices, type one."""
        fields = {each.name: each for form in self._tab.page.forms.values() for each in form.fields}
        name = field.strip("{} ").lower()
        if name not in fields:
            raise Refusal(
                f"This page has no field '{excerpt(field)}'. It has: {', '.join(fields) or 'none'}."
            )
        self._typed[name] = fields[name].accept(text)
        return fields[name].shown(self._typed).strip()

    @tool
    def submit(self, form: Short = "") -> str:
        """Send a form on this page, by the name after "submit:". Without one, send the form last typed in."""
        done = self._form(form.strip("<> ").lower().removeprefix("submit:").strip()).submit(self._typed)
        return f"{done.notice}\n\n{self._go(done.url)}".lstrip()

    def _form(self, name: str) -> Form:
        forms = self._tab.page.forms
        last = next(reversed(self._typed), None)
        typed_in = [form for form in forms.values() if any(field.name == last for field in form.fields)]
        if name in forms:
            return forms[name]
        if not name and len(meant := typed_in or list(forms.values())) == 1:
            return meant[0]
        raise Refusal(
            f"Name one of this page's forms: {', '.join(forms)}." if forms else "This page has no form."
        )

    @tool
    def calculator(self, expression: Short) -> str:
        """Work out arithmetic, such as `3 * 41.5 + 12`."""
        if re.search(r"[0-9],[0-9]{3}\b", expression):
            raise Refusal("Write numbers without commas, and put a space after a comma that parts them.")
        return calculate(expression.replace("$", ""))

    @tool
    def count_words(self, text: str) -> str:
        """Count the words in a text."""
        return f"{word_count(text)} words"
