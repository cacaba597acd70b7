"""The drawings, the early CFD note, and the reports on the two plates that missed."""

from collections.abc import Iterator
from functools import partial

from workaday.worlds.program.history.archive import Archive
from workaday.worlds.program.history.papers.drafts import Draft, Facts, fill, prose
from workaday.worlds.program.history.papers.lab import certificate_for
from workaday.worlds.program.physics import PORT_BORE_M, performance

CFD_NOTE_DAYS_AGO = 965
REPORTS = (("P1", "A", 800), ("P2", "B", 420))  # the plate, its revision, and the report's days ago


def drafts(archive: Archive) -> Iterator[Draft]:
    texts, setting = prose("design"), archive.setting
    for name, plate in texts["plates"].items():
        title, date = f"Cold plate {name}, drawing", setting.ago(plate["days_ago"])
        yield Draft(f"drawing-{name}", "DWG", "design", title, date, partial(_drawing, archive, name))
    title, date = "CFD note: first study, with water", setting.ago(CFD_NOTE_DAYS_AGO)
    yield Draft("cfd-note", "REP", "design", title, date, partial(_cfd_note, archive))
    for name, revision, days in REPORTS:
        title, write = f"{name} thermal test report", partial(_test_report, archive, name, revision)
        yield Draft(f"report-{name}", "REP", "design", title, setting.ago(days), write)


def _cfd_note(archive: Archive, facts: Facts) -> str:
    return fill(prose("design")["cfd_note"], facts | archive.setting.names)


def _drawing(archive: Archive, name: str, facts: Facts) -> str:
    texts, plate = prose("design"), archive.design.plates[name]
    return fill(
        texts["drawing"],
        facts | archive.setting.names,
        plate=plate,
        alloy=texts["plates"][name]["alloy"],
        gap_mm=plate.pitch_mm - plate.fin_thickness_mm,
        port_mm=PORT_BORE_M * 1000,
        note=fill(texts["plates"][name]["note"], facts),
    )


def _test_report(archive: Archive, name: str, revision: str, facts: Facts) -> str:
    texts, plate, limits = prose("design"), archive.design.plates[name], archive.design.revisions[revision]
    runs = [run for run in archive.rig.runs if run.plate_name == name]
    found = performance(plate, limits.duty)
    others = sorted({run.duty for run in runs} - {limits.duty}, key=lambda d: (-d.inlet_c, d.flow_lpm))
    discussion = fill(
        texts["plates"][name]["discussion"],
        facts,
        rise_k=found.rth_k_per_w * limits.duty.power_w,
        gain=1 - found.rth_k_per_w / facts["p1_rig"].rth_k_per_w,
    )
    return fill(
        texts["test_report"],
        facts | archive.setting.names,
        name=name,
        revision=revision,
        plate=plate,
        limits=limits,
        runs=runs,
        last_run=runs[-1],
        found=found,
        miss=found.rth_k_per_w / limits.rth_max - 1,
        drawing=facts["ref"][f"drawing-{name}"],
        certificate=certificate_for(archive, runs[0], facts),
        others="\n".join(texts["other_run"].format(duty=d, found=performance(plate, d)) for d in others),
        discussion=discussion,
    )
