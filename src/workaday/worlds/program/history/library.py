"""Every document: the ones that govern the work, written here, and the papers that three years have left."""

from functools import partial

from workaday.worlds.program import forms, ratings
from workaday.worlds.program.history.archive import FIRST_STEADY_FROM_S, METHOD_DAYS_AGO, MILESTONES, Archive
from workaday.worlds.program.history.documents import Document, Folder, Version
from workaday.worlds.program.history.papers import papers
from workaday.worlds.program.prose import TEXTS
from workaday.worlds.program.terms import PRICES_USD, REPORTS, SOLVES

# Each has its folder, its title, its template, and how many days ago each version was issued.
GOVERNING: dict[str, tuple[Folder, str, str, tuple[int, ...]]] = {
    "HAND-1": ("programme", "Handover to the next lead", "handover", (7,)),
    "PLAN-1": ("programme", "Programme plan", "plan", (330, 5)),
    "SPEC-1": ("customer", "Inverter cold plate specification", "specification", (1090, 730, 300)),
    "SPEC-2": ("customer", "Proposed revision D of the specification", "specification", (12,)),
    "PRO-1": ("procedures", "Thermal test and data reduction", "thermal_test", METHOD_DAYS_AGO),
    "PRO-2": ("procedures", "Use of CFD", "cfd", (560,)),
    "PRO-3": ("procedures", "Leak test and containment", "leak", (910,)),
    "PRO-4": ("procedures", "Rating and rerating an FMEA", "fmea", (1020,)),
    "PRO-5": ("procedures", "Costing standard", "costing", (1060, 380)),
    "PRO-6": ("procedures", "Authority to spend", "spending", (680,)),
    "PRO-7": ("procedures", "Correspondence", "correspondence", (840,)),
    "PRO-8": ("procedures", "Records and reports", "records", (150,)),
    "PRO-9": ("procedures", "Gate review and submission", "gate", (260,)),
}


def library(archive: Archive) -> dict[str, Document]:
    documents = [
        Document(
            name,
            folder,
            title,
            [
                Version(archive.setting.ago(days), partial(_write, archive, name, template, number))
                for number, days in enumerate(issued, 1)
            ],
        )
        for name, (folder, title, template, issued) in GOVERNING.items()
    ]
    return {document.name: document for document in (*documents, *papers(archive))}


def _write(archive: Archive, name: str, template: str, version: int) -> str:
    letter = "D" if name == "SPEC-2" else "ABC"[version - 1]
    return TEXTS.render(
        f"governing/{template}.md.j2",
        version=version,
        setting=archive.setting,
        names=archive.setting.names,
        design=archive.design,
        letter=letter,
        revision=archive.design.revisions[letter],
        leak_limit=f"{archive.production.limit_mbar_l_per_s:.1e}",
        steady_from_s=FIRST_STEADY_FROM_S if version == 1 else archive.rig.steady_from_s,
        milestones=MILESTONES,
        ratings=ratings,
        forms={report: forms.describe(report) for report in REPORTS},
        prices=PRICES_USD,
        solves=SOLVES,
    )
