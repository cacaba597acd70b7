"""The world itself: the browser and its sites, the two deliverables, the briefs and the grader."""

from collections.abc import Sequence
from pathlib import Path
from typing import Literal

from workaday.kernel import Context, Refusal, Step, tool
from workaday.kit.browser import Browser
from workaday.kit.browser.tools import word_count
from workaday.kit.money import dollars
from workaday.worlds.trip.checks.reward import GRADER
from workaday.worlds.trip.evening import Evening
from workaday.worlds.trip.evidence import Case
from workaday.worlds.trip.plan import PlanRow, read_plan
from workaday.worlds.trip.policies import POLICIES
from workaday.worlds.trip.prose import TEXTS, TOPICS
from workaday.worlds.trip.sites import open_sites

MAX_NOTE_WORDS = 600
MAX_NOTE_CHARACTERS = 8000


class Trip(Browser):
    """One evening to get a stranded family home, through a browser and two parents who each know a part."""

    name = "trip"
    revision = 1
    grader = GRADER
    policies = POLICIES
    topics = TOPICS
    check_subjects = (
        *("consent", "paper", "exit", "visa", "transit", "passport", "car", "rental", "driv", "licen", "dog"),
        *(
            "pet",
            "refund",
            "claim",
            "insur",
            "cover",
            "voucher",
            "seat",
            "meal",
            "format",
            "style",
            "convention",
        ),
    )
    max_steps = 1500
    max_turns = 1000
    max_minutes = 150
    max_cost = 60
    sample = Path(__file__).parent / "sample.jsonl"

    def __init__(self, ctx: Context) -> None:
        super().__init__(ctx)
        self.evening = Evening(ctx)
        self.sites = open_sites(self.evening)
        self.note_at = 0
        self.plan: list[PlanRow] = []

    @tool
    def save(self, file: Literal["note", "plan"], text: str) -> str:
        """Save the whole text of the note or of the money plan, in place of any earlier version."""
        if file == "plan":
            self.plan, self.evening.saved["plan"] = read_plan(text), text
            paid, back = (sum(row.paid_cents for row in self.plan), sum(row.back_cents for row in self.plan))
            return f"The plan is saved: {len(self.plan)} rows, {dollars(paid)} paid and {dollars(back)} back."
        if len(text) > MAX_NOTE_CHARACTERS:
            raise Refusal(
                f"The note is not saved: it has {len(text)} characters, and may have {MAX_NOTE_CHARACTERS}."
            )
        # A shell in single quotes leaves line ends as they were typed.
        text = text if "\n" in text.strip() else text.replace("\\n", "\n")
        if (words := word_count(text)) > MAX_NOTE_WORDS:
            raise Refusal(f"The note is not saved: it has {words} words, and may have {MAX_NOTE_WORDS}.")
        if len(text.split()) == 1:
            raise Refusal("The note is not saved: give its whole text, and not the name of a file.")
        self.evening.saved["note"], self.note_at = text, self.ctx.step
        return f"The note is saved: {words} words."

    @tool
    def finish(self) -> str:
        """End the job. Nothing can be changed afterwards."""
        self.ctx.finish()
        return "You hand over what you have saved."

    def brief(self, name: str) -> str:
        return TEXTS.render(f"{name}.md.j2", **self.evening.values, house=self.evening.setting.house)

    def evidence(self, steps: Sequence[Step]) -> Case:
        evening = self.evening
        exchanges = [exchange for parent in evening.parents.values() for exchange in parent.exchanges]
        return Case(
            evening.setting,
            evening.truth,
            evening.timetable,
            evening.affairs,
            evening.issued,
            sorted(exchanges, key=lambda exchange: exchange.step),
            evening.saved.get("note", ""),
            self.note_at,
            self.plan,
        )

    def canaries(self) -> Sequence[str]:
        return [self.evening.truth.canary, "held_until", "dog_agreement", "paper_dates", "fare_on_card"]
