"""Three years of the programme's paperwork. Every figure in it comes from the archive."""

from collections import Counter
from functools import cache

from workaday.worlds.program.history.archive import Archive
from workaday.worlds.program.history.documents import Document, Version
from workaday.worlds.program.history.papers import correspondence, cost, engineering, lab, quality
from workaday.worlds.program.history.papers.drafts import Draft, Facts
from workaday.worlds.program.history.papers.facts import gather

__all__ = ["papers"]


def papers(archive: Archive) -> list[Document]:
    """Oldest first, and numbered in that order within each prefix."""
    drafts = [
        draft for part in (engineering, lab, quality, cost, correspondence) for draft in part.drafts(archive)
    ]
    drafts.sort(key=lambda draft: draft.date)
    counts: Counter[str] = Counter()
    names: dict[str, str] = {}
    for draft in drafts:
        counts[draft.prefix] += 1
        names[draft.key] = f"{draft.prefix}-{counts[draft.prefix]}"

    @cache
    def facts() -> Facts:
        return gather(archive, names)

    def document(draft: Draft) -> Document:
        name, setting = names[draft.key], archive.setting

        def write() -> str:
            return f"{setting.supplier}, {setting.project} programme\n\n{draft.write(facts())}"

        return Document(name, draft.folder, draft.title, [Version(draft.date, write)])

    return [document(draft) for draft in drafts]
