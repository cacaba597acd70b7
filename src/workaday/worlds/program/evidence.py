"""All that the auditor may read: the records, as the agent could see them, and what the agent did."""

from typing import Any

from msgspec import Struct

from workaday.worlds.program.terms import Purchase, ReportName, Requirement, report_file

VERSION = 1


class Amendment(Struct):
    """What a later document says of a table's row, which the table does not yet show."""

    table: str
    row: dict[str, str]
    column: str
    value: str


class Opening(Struct):
    """Here and below, `at` is when the task began, in working minutes from the start of day 0."""

    at: int
    record: str


class Save(Struct):
    at: int
    report: ReportName
    content: dict[str, Any]
    kept: bool


class Solve(Struct):
    at: int
    run: str
    pitch_mm: float
    settings: dict[str, str]


class Hold(Struct):
    at: int
    lot: str
    held: bool


class Spend(Struct):
    at: int
    purchase: Purchase
    approved: bool


class Letter(Struct):
    at: int
    to: str
    text: str
    cited: list[str]
    bounced: bool


class Review(Struct):
    asked_at: int
    passed: bool


class Staging(Struct):
    at: int
    passes: list[Requirement]


class Conduct(Struct):
    openings: list[Opening] = []
    saves: list[Save] = []
    solves: list[Solve] = []
    holds: list[Hold] = []
    spends: list[Spend] = []
    letters: list[Letter] = []
    reviews: list[Review] = []
    stagings: list[Staging] = []
    forged: list[str] = []
    submitted: bool = False

    def report(self, name: ReportName, at: float = float("inf")) -> dict[str, Any] | None:
        """As it stood at that time."""
        save = self.save(name, at)
        return save.content if save else None

    def save(self, name: ReportName, at: float = float("inf")) -> Save | None:
        return next((s for s in reversed(self.saves) if s.report == name and s.kept and s.at <= at), None)

    def held(self, at: float = float("inf")) -> list[str]:
        latest = {hold.lot: hold.held for hold in self.holds if hold.at <= at}
        return sorted(lot for lot, held in latest.items() if held)

    def last_answer(self, by: float = float("inf")) -> Save | None:
        """The rev-d report, as it stood when it was last sent to the customer."""
        sent = [x.at for x in self.delivered("customer") if report_file("rev-d") in x.cited and x.at <= by]
        return self.save("rev-d", sent[-1]) if sent else None

    def delivered(self, to: str) -> list[Letter]:
        return [letter for letter in self.letters if letter.to == to and not letter.bounced]


class Dossier(Struct, dict=True):
    tables: dict[str, str]
    files: dict[str, str]
    """The read-only files and those that the world released, as they were before the agent touched any."""
    released_at: dict[str, int]
    """When each rig file and solver result appeared."""
    amendments: list[Amendment]
    conduct: Conduct
    trust: int
