"""Sites and their pages. Links and forms exist only where a template makes them, so no text can forge one."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, ClassVar, Generic, TypeVar
from urllib.parse import urlencode

from workaday.kernel import Refusal
from workaday.kernel.errors import excerpt
from workaday.kit.browser.forms import Form

F = TypeVar("F", bound=Callable[..., str])
T = TypeVar("T")


@dataclass
class Page:
    """One visit to an address. The site's template fills it with links and forms as it writes the text."""

    host: str
    rest: str
    """The path after the page's own name."""
    query: Mapping[str, str]
    typed: Mapping[str, str]
    links: list[str] = field(default_factory=list)
    forms: dict[str, Form] = field(default_factory=dict)

    def link(self, label: str, url: str) -> str:
        self.links.append(self.host + url if url.startswith("/") else url)
        return f"[{len(self.links)}] {label}"

    def form(self, form: Form) -> str:
        self.forms[form.name] = form
        return form.shown(self.typed)

    def pick(self, things: Mapping[str, T]) -> T:
        """The one that the rest of the path names."""
        for name, thing in things.items():
            if name.lower() == self.rest:
                return thing
        raise Refusal(f"{self.host} has nothing called '{excerpt(self.rest)}'.")


def page(method: F) -> F:
    """Serve a site's method at its name. `home` is the front page. Showing a page must change nothing."""
    method.__dict__["is_page"] = True
    return method


class Site:
    host: str
    pages: ClassVar[Mapping[str, Callable[[Any, Page], str]]] = {}

    def __init_subclass__(cls) -> None:
        members = {name: member for base in reversed(cls.__mro__) for name, member in vars(base).items()}
        cls.pages = {name: member for name, member in members.items() if hasattr(member, "is_page")}


def address(path: str, **query: object) -> str:
    given = {name: value for name, value in query.items() if value}
    return f"{path}?{urlencode(given)}" if given else path


@dataclass(frozen=True)
class Paged(Generic[T]):
    items: Sequence[T]
    number: int
    count: int
    total: int


def paged(items: Sequence[T], visit: Page, size: int) -> Paged[T]:
    """The part of a long list that the address's `page` asks for."""
    count = max(1, -(-len(items) // size))
    asked = visit.query.get("page", "1")
    if asked not in map(str, range(1, count + 1)):
        raise Refusal(f"There is no page '{excerpt(asked)}'. The list has {count}.")
    return Paged(items[(int(asked) - 1) * size : int(asked) * size], int(asked), count, len(items))
