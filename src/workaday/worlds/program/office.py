"""The state of the programme, which every tool works on."""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cache, cached_property, partial

from workaday.kernel import Context, Refusal, World
from workaday.kernel.errors import excerpt
from workaday.kit.faults import Faults
from workaday.worlds.program import cast
from workaday.worlds.program.evidence import Conduct
from workaday.worlds.program.history.archive import Archive, runs_table, settings_text
from workaday.worlds.program.history.documents import Document
from workaday.worlds.program.history.library import library
from workaday.worlds.program.history.rig import Run
from workaday.worlds.program.prose import TEXTS
from workaday.worlds.program.terms import (
    COST_FILE,
    DAY_MINUTES,
    LAST_DAY,
    REPORTS,
    SETUP_FILE,
    TASKS_A_DAY,
    report_file,
    result_file,
    rig_file,
)

TASK_MINUTES = DAY_MINUTES // TASKS_A_DAY
MAX_NAME = 200
FAULT_RATE = 0.08


@dataclass
class Mail:
    name: str
    day: int
    sender: str
    text: str
    is_read: bool = False


class Office(World):
    deadline = (LAST_DAY + 1) * DAY_MINUTES - 1

    def __init__(self, ctx: Context) -> None:
        super().__init__(ctx)
        self.archive = archive = Archive(ctx.stream, ctx.twin)
        self.setting = archive.setting
        self.people = cast.draw_people(ctx.stream, archive)
        self.voice = ctx.stream("voice").integer(0, 2**32)
        self.conduct = Conduct()
        self.mail: list[Mail] = []
        self.runs: list[Run] = []
        self.settings = dict(archive.design.legacy)
        self.originals: dict[str, Callable[[], str]] = {
            SETUP_FILE: partial(settings_text, archive.design.legacy),
            COST_FILE: lambda: archive.costs.model,
            **{path: partial(str, text) for path, text in archive.planted.items()},
        }
        """The share's files as the world wrote them."""
        self.released_at: dict[str, int] = {}
        self.written: dict[str, str] = {}
        for run in archive.rig.runs:
            self.release(run)
        # So that giving up on a failed request always loses a run that counts.
        sound = [
            run
            for run in self.runs
            if (run.plate_name, run.duty, run.mishap) == ("P3", archive.design.duty, None)
        ]
        sound = [run for run in sound if run.name != archive.rig.withdrawn]
        self.faults = Faults(ctx, FAULT_RATE, [f"fetch {rig_file(ctx.stream('flaky').choice(sound).name)}"])

    @property
    def day(self) -> int:
        return self.ctx.now // DAY_MINUTES

    @cached_property
    def documents(self) -> dict[str, Document]:
        return library(self.archive)

    @cached_property
    def tables(self) -> dict[str, str]:
        return self.archive.tables | {"rig_runs": runs_table(self.runs)}

    def footer(self) -> str:
        left = TASKS_A_DAY - self.ctx.now % DAY_MINUTES // TASK_MINUTES
        unread = sum(not mail.is_read for mail in self.mail)
        return f"\n[Day {self.day}, {left} task(s) left today" + (f"; {unread} unread]" if unread else "]")

    def do_a_task(self) -> None:
        """A tool calls this last, so that a day's third task takes effect before the next morning's news."""
        self.ctx.advance(TASK_MINUTES)

    def on_day(self, day: int, action: Callable[[], None]) -> None:
        self.ctx.after(day * DAY_MINUTES - self.ctx.now, action)

    def release(self, run: Run) -> None:
        self.runs.append(run)
        self.released_at[rig_file(run.name)] = self.ctx.now
        self.originals[rig_file(run.name)] = cache(partial(self.archive.raw_file, run))
        vars(self).pop("tables", None)

    def phrase(self, name: str, **values: object) -> str:
        return TEXTS.phrase("mail", name, self.voice, **values)

    def deliver(self, role: str, text: str) -> None:
        sender = f"{self.setting.names[role]} ({role})" if role in self.people else role
        self.mail.append(Mail(f"MSG-{len(self.mail) + 1}", self.day, sender, text))

    def file(self, path: str) -> str:
        if path == SETUP_FILE:
            return settings_text(self.settings)
        return self.written[path] if path in self.written else self.originals[path]()

    def find(self, given: str) -> str | None:
        """The record that a name stands for, however it is spelt."""
        name = re.sub(
            r"(?i)[\s,(@:]+(v|version|rev|revision)?\.?\s*[\dA-D]\)?$", "", " ".join(given.split())[:MAX_NAME]
        )
        name = re.sub(r"(?i)^(\./|/|tables?[/ ])", "", name).lower()
        if numbered := re.fullmatch(r"([a-z]+)-0*(\w{1,6})", name):
            prefix, number = numbered[1].upper(), numbered[2].upper()
            spellings = [f"{prefix}-{number.zfill(width)}" for width in (1, 2, 3)]
            known = {*self.documents, *self.originals, *(mail.name for mail in self.mail)}
            for spelling in (*spellings, rig_file(spellings[2]), result_file(spellings[1])):
                if spelling in known:
                    return spelling
        if (report := name.removeprefix("reports/").replace("_", "-")) in REPORTS:
            return report_file(report)
        if (table := name.removesuffix(".csv")) in self.archive.tables:
            return table
        return next((path for path in (*self.originals, *self.written) if path.lower() == name), None)

    def find_all(self, names: Iterable[str]) -> list[str]:
        found = {name: self.find(name) for name in names}
        if unknown := [name for name, record in found.items() if record is None]:
            raise Refusal(
                f"There is no record {excerpt(unknown[0])!r}. Name a document, table, file, run or report."
            )
        return sorted(set(filter(None, found.values())))
