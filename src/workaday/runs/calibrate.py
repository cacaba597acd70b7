"""Puts a world's labelled examples to judges."""

from collections.abc import Sequence
from pathlib import Path

import uvloop

from workaday.judges.calibration import Calibration, assess, to_ask
from workaday.kernel import Question, World
from workaday.models.access import Access
from workaday.models.model import Model
from workaday.runs.folder import RunFolder
from workaday.runs.spending import panel_names, spending, tell


def calibrate_judges(
    world: type[World], judges: Sequence[Model], access: Access, out: Path, jobs: int
) -> Calibration:
    asked = [question for _, questions in to_ask(world.grader) for question in questions.values()]
    access.check(judges, tell, needs_keys=False)

    async def hear(folder: RunFolder) -> None:
        async with spending(folder, access, judges) as spell:

            async def work(question: Question) -> None:
                await spell.panel(world.name).hear([question], None)

            await spell.each(asked, work, jobs)

    with RunFolder.writing(out, {"command": "calibrate", "world": world.name}) as folder:
        uvloop.run(hear(folder))
        return assess(world.grader, panel_names(judges), folder.verdicts)
