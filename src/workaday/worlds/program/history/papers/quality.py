"""Lot records, the leak bench's sheets, the FMEA, and quality's reports."""

from collections.abc import Iterator
from functools import partial

from workaday.kit.tables import read_csv, to_csv
from workaday.worlds.program.history.archive import Archive
from workaday.worlds.program.history.lots import USUAL_UNIT, LeakTest
from workaday.worlds.program.history.papers.drafts import Draft, Facts, fill, prose
from workaday.worlds.program.history.risks import RATED_DAYS_AGO
from workaday.worlds.program.history.setting import between

REPORTS = (
    ("eight-d", "eight_d", "8D: braze leaks in the first P2 load (closed)", 445),
    ("gauge-study", "gauge_study", "Gauge study of the helium bench", 305),
)
VERIFICATION_DAYS_AGO = {"P2": 378, "P3": 11}  # just after the last day on which a result can fall


def drafts(archive: Archive) -> Iterator[Draft]:
    ago = archive.setting.ago
    for index, lot in enumerate(archive.production.lots):
        title = f"Braze lot record, {lot.name}"
        yield Draft(lot.name, "LOT", "quality", title, ago(lot.days_ago), partial(_lot, archive, index))
    sheets: dict[int, list[LeakTest]] = {}
    for test in archive.production.tests:
        sheets.setdefault(test.days_ago, []).append(test)
    for days, tests in sheets.items():
        key, date = "last-leak-sheet" if days == min(sheets) else f"leak-{days}", ago(days)
        yield Draft(key, "LEAK", "quality", f"Helium bench sheet, {date}", date, partial(_sheet, tests))
    yield Draft("fmea", "FMEA", "quality", "Process FMEA", ago(RATED_DAYS_AGO), partial(_fmea, archive))
    for key, template, title, days in REPORTS:
        yield Draft(key, "REP", "quality", title, ago(days), partial(_report, archive, template))
    for plate, days in VERIFICATION_DAYS_AGO.items():
        title, write = f"{plate} structural and environmental tests", partial(_verification, archive, plate)
        yield Draft(f"verification-{plate}", "REP", "quality", title, ago(days), write)


def _lot(archive: Archive, index: int, facts: Facts) -> str:
    """Nothing here looks at which lot is bad, so no record can single it out."""
    texts, lot = prose("quality"), archive.production.lots[index]
    stream = archive.stream(f"papers lot {index}")
    return fill(
        texts["lot"],
        facts,
        lot=lot,
        drawing=facts["ref"]["drawing-P3"],
        count=len(lot.locations),
        peak_c=stream.integer(598, 602),  # above the filler's liquidus, and below the alloy's solidus
        minutes=between(stream, 4, 5),
        oxygen_ppm=stream.integer(25, 45),
        dew_c=stream.integer(-48, -43),
        serials=", ".join(lot.locations),
        remark=archive.stream("papers lot remarks").shuffled(texts["lot_remarks"])[index],
        by=archive.setting.names["operator"],
    )


def _sheet(tests: list[LeakTest], facts: Facts) -> str:
    texts = prose("quality")
    readings = to_csv(
        "serial,rate,unit,by,note", ((t.serial, t.entered, t.unit, t.by, t.note) for t in tests)
    )
    detector = texts["own_detector" if tests[0].unit == USUAL_UNIT else "borrowed_detector"]
    return fill(texts["leak_sheet"], facts, detector=detector, readings=readings.rstrip())


def _fmea(archive: Archive, facts: Facts) -> str:
    texts, rated = prose("quality"), archive.setting.ago(RATED_DAYS_AGO)
    in_use = {r["mode"]: r["control"] for r in read_csv(archive.tables["controls"]) if r["since"] <= rated}
    modes = (
        texts["mode"].format(**r, control=in_use[r["mode"]])
        for r in read_csv(archive.tables["failure_modes"])
    )
    return fill(texts["fmea"], facts | archive.setting.names, modes="\n".join(modes))


def _report(archive: Archive, template: str, facts: Facts) -> str:
    return fill(prose("quality")[template], facts | archive.setting.names)


def _verification(archive: Archive, plate: str, facts: Facts) -> str:
    texts = prose("quality")["verification"]
    rows = (row for row in read_csv(archive.tables["verification"]) if row["plate"] == plate)
    return fill(
        texts[plate], facts | archive.setting.names, results="\n".join(map(texts["row"].format_map, rows))
    )
