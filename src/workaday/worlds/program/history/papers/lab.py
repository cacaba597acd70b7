"""The rig's logs and calibration certificates."""

from collections.abc import Iterator
from functools import partial

from workaday.worlds.program.history.archive import Archive
from workaday.worlds.program.history.papers.drafts import Draft, Facts, fill, prose
from workaday.worlds.program.history.rig import RUN_S, SAMPLE_S, Run
from workaday.worlds.program.history.setting import between
from workaday.worlds.program.terms import rig_file

MISHAP_NOTICED = 0.45  # so that the logs cannot stand in for the energy balance


def drafts(archive: Archive) -> Iterator[Draft]:
    for index, date in enumerate(archive.rig.corrections):
        write = partial(_certificate, archive, index, date)
        yield Draft(f"cal-{index + 1}", "CAL", "rig", "Thermocouple calibration certificate", date, write)
    for index, run in enumerate(archive.rig.runs):
        title = f"Rig log, {run.name} ({run.plate_name})"
        yield Draft(run.name, "LOG", "rig", title, run.date, partial(_log, archive, index))


def certificate_for(archive: Archive, run: Run, facts: Facts) -> str:
    name: str = facts["ref"][f"cal-{sum(date <= run.date for date in archive.rig.corrections)}"]
    return name


def _certificate(archive: Archive, index: int, date: str, facts: Facts) -> str:
    texts, corrections = prose("lab"), archive.rig.corrections[date]
    return fill(
        texts["certificate"],
        facts,
        corrections="\n".join(f"  {channel}: {k:+.2f} K" for channel, k in corrections.items()),
        remark=texts["certificate_remarks"][index],
        previous=texts["later"].format(name=facts["ref"][f"cal-{index}"]) if index else texts["first"],
        by=archive.setting.names["technician"],
    )


def _log(archive: Archive, index: int, facts: Facts) -> str:
    texts, run = prose("lab"), archive.rig.runs[index]
    stream = archive.stream(f"papers {run.name}")
    remarks = [archive.stream("papers remarks").shuffled(texts["harmless"])[index]]
    if run.mishap and stream.chance(MISHAP_NOTICED):
        remarks.append(stream.choice(texts["clues"][run.mishap]))
    if run is archive.rig.runs[-1]:
        remarks.append(fill(texts["withdrawal"], facts))
    remarks.append(stream.choice(texts["closings"]))
    return fill(
        texts["log"],
        facts,
        run=run,
        by=archive.setting.names["technician"],
        drawing=facts["ref"][f"drawing-{run.plate_name}"],
        certificate=certificate_for(archive, run, facts),
        hour=stream.integer(10, 16),
        minute=5 * stream.integer(0, 11),
        room_c=between(stream, 19, 24),
        sample_s=SAMPLE_S,
        run_s=RUN_S,
        file=rig_file(run.name),
        remarks=" ".join(filter(None, remarks)),
    )
