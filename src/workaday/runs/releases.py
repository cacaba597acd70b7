"""Audits a stored run's messages for cards that were missed or wrongly released."""

from collections.abc import Iterator, Sequence
from pathlib import Path

import uvloop

from workaday.kernel import WorkadayError, load_world
from workaday.models.access import Access
from workaday.models.failures import ModelFailure
from workaday.models.ledger import Books
from workaday.models.model import Model
from workaday.runs.folder import RunFolder, ending
from workaday.runs.spending import spending, tell
from workaday.voices.asker import Asker
from workaday.voices.audit import Audit, Case, Finding, cases


def audit_releases(path: Path, judge: Model, access: Access, jobs: int) -> tuple[Audit | None, Books]:
    """There is no audit, and none is stored, while answers are still awaited."""
    with RunFolder.writing(path) as folder:
        episodes = list(_episodes(folder))
        access.check([judge], tell, needs_keys=False)
        messages = [case for episode in episodes for case in episode]
        findings = uvloop.run(_read(folder, messages, judge, access, jobs))
        if findings is None:
            return None, folder.books
        audit = Audit(judge=str(judge), episodes=len(episodes), messages=len(messages), findings=findings)
        folder.store_audit(audit)
        return audit, folder.books


def _episodes(folder: RunFolder) -> Iterator[list[Case]]:
    rows = [row for row in folder.rows() if load_world(row.world).topics]
    if not rows:
        raise WorkadayError(f"{folder.path} has no result from a world with informants: nothing to audit.")
    if any(row.world_revision != load_world(row.world).revision for row in rows):
        tell("The run is of another revision of its world, whose topics may have differed from today's.")
    failed = 0
    for row in rows:
        world, end = load_world(row.world), ending(folder.record(row.episode))
        if end.outcome == "error":
            failed += 1
        else:
            yield list(cases(row.episode, world.topics, world.grader.read(end).exchanges))
    if failed:
        tell(f"{failed} episode(s) ended in error, left no evidence, and are not audited.")


async def _read(
    folder: RunFolder, messages: Sequence[Case], judge: Model, access: Access, jobs: int
) -> list[Finding] | None:
    found: list[Finding] = []
    async with spending(folder, access, ()) as spell:
        auditor = Asker(judge, spell.client, folder.voice_answers)

        async def work(case: Case) -> None:
            found.extend(await case.findings(auditor))

        try:
            await spell.each(messages, work, jobs)
        except ModelFailure as failure:
            raise WorkadayError(
                f"The judge {judge}: {failure}\n"
                "Check its name, its server and its API key. The same command goes on from here."
            ) from None
    return None if spell.suspension else sorted(found, key=lambda finding: (finding.episode, finding.step))
