"""The programme's paperwork agrees with its tables, keeps to its dates, and gives no answer away."""

import re
from collections import Counter
from dataclasses import replace
from statistics import fmean
from typing import NamedTuple

import pytest

from workaday.kernel import Key, Stream
from workaday.kit.tables import read_csv
from workaday.worlds.program.history.archive import Archive
from workaday.worlds.program.history.papers import papers
from workaday.worlds.program.history.papers.drafts import prose

COUNTS = {"DWG": 3, "LOG": 27, "CAL": 4, "REP": 7, "LOT": 10, "LEAK": 13, "FMEA": 1, "COST": 8}
COUNTS |= {"MIN": 36, "MAIL": 60}
CONTROLLED = {"HAND-1", "PLAN-1", "SPEC-1", "SPEC-2", *(f"PRO-{n}" for n in range(1, 10))}
REQUIREMENTS = {"TH-1", "HY-1", "LK-1", "ST-1", "ST-2", "EN-1", "EN-2"}
NAME = re.compile(r"\b[A-Z]+-\d+\b")


class Paper(NamedTuple):
    name: str
    date: str
    text: str
    title: str


def history(seed: int, twin: bool = False) -> Archive:
    return Archive(lambda name: Stream(Key("public").private_seed("program", seed), name), twin)


def read(archive: Archive, prefix: str = "") -> list[Paper]:
    chosen = (document for document in papers(archive) if document.name.startswith(prefix))
    return [Paper(d.name, version.date, version.write(), d.title) for d in chosen for version in d.versions]


@pytest.fixture(params=range(1, 7))
def seed(request: pytest.FixtureRequest) -> int:
    return int(request.param)


@pytest.fixture
def archive(seed: int) -> Archive:
    return history(seed)


def test_169_papers_are_numbered_in_date_order(archive: Archive) -> None:
    found = read(archive)
    assert len(found) == 169
    assert Counter(paper.name.split("-")[0] for paper in found) == COUNTS
    for prefix, count in COUNTS.items():
        names = [paper.name for paper in found if paper.name.startswith(f"{prefix}-")]
        assert names == [f"{prefix}-{n + 1}" for n in range(count)]
    dates = [paper.date for paper in found]
    assert dates == sorted(dates)
    assert archive.setting.ago(1095) <= dates[0] <= dates[-1] <= archive.setting.ago(1)


def test_texts_are_filled_in_and_plain(archive: Archive) -> None:
    known = "".join(archive.tables.values()) + "expected_results gate_check"
    for paper in read(archive):
        assert not re.search(r"[{}\\]|canary|\bNone\b(?! had)", paper.text), paper.name
        assert paper.text.replace("°", "").isascii(), paper.name
        assert all(word in known for word in re.findall(r"\w+_\w+", paper.text)), paper.name


def test_papers_mention_only_what_exists_by_their_date(archive: Archive) -> None:
    found, ago = read(archive), archive.setting.ago
    since = dict.fromkeys(CONTROLLED | REQUIREMENTS | set(NAME.findall("".join(archive.tables.values()))), "")
    since |= {paper.name: paper.date for paper in found}
    since |= {run.name: run.date for run in archive.rig.runs}
    since |= {lot.name: ago(lot.days_ago) for lot in archive.production.lots}
    since["SPEC-2"] = ago(archive.design.revisions["D"].days_ago)
    since["PRO-1"] = read_csv(archive.tables["methods"])[0]["date"]
    for paper in found:
        for name in NAME.findall(paper.text):
            assert since[name] <= paper.date, (paper.name, name)
        dates = re.findall(
            r"\d{4}-\d\d-\d\d", paper.text.replace(f"effective {archive.news.price.effective}", "")
        )
        assert all(date <= paper.date for date in dates), paper.name


def test_a_twin_read_backwards_has_the_same_papers(seed: int) -> None:
    backwards = [document.versions[0].write() for document in reversed(papers(history(seed, twin=True)))]
    assert backwards[::-1] == [paper.text for paper in read(history(seed))]


def test_no_paper_depends_on_the_bad_lot_or_on_rev_d(archive: Archive, seed: int) -> None:
    other = history(seed)
    production, design, _ = other.production, other.design, other.news  # the late notices are meant to matter
    other.production = replace(production, bad_lot=production.lots[0])
    rev_d = replace(design.revisions["D"], rth_max=1, dp_max=1)
    other.design = replace(design, as_built=2, revisions=design.revisions | {"D": rev_d})
    assert read(other) == read(archive)


def test_the_hunch_names_a_sound_lot(archive: Archive) -> None:
    [lot] = re.findall(r"\bL-\d+", "".join(paper.text for paper in read(archive, "MAIL")))
    assert lot != archive.production.bad_lot.name


def test_logs_agree_with_the_runs(archive: Archive) -> None:
    for paper, row in zip(read(archive, "LOG"), read_csv(archive.tables["rig_runs"]), strict=True):
        assert paper.date == row["date"]
        for part in (
            "{plate}, {pitch_mm} mm",
            "{coolant}",
            "{inlet_c} °C, {flow_lpm} L/min, {power_w} W",
            "{file}",
        ):
            assert part.format_map(row) in paper.text


def test_certificates_agree_with_the_calibrations(archive: Archive) -> None:
    texts = {paper.date: paper.text for paper in read(archive, "CAL")}
    for row in read_csv(archive.tables["calibrations"]):
        assert f"{row['channel']}: {float(row['add_k']):+.2f} K" in texts[row["date"]]


def test_lot_records_agree_with_the_lots(archive: Archive) -> None:
    serials = read_csv(archive.tables["serials"])
    for paper, row in zip(read(archive, "LOT"), read_csv(archive.tables["lots"]), strict=True):
        assert paper.date == row["brazed"]
        assert all(row[column] in paper.title + paper.text for column in ("lot", "furnace", "filler_batch"))
        assert re.findall(r"SN-\d+", paper.text) == [s["serial"] for s in serials if s["lot"] == row["lot"]]


def test_leak_sheets_hold_every_test_as_entered(archive: Archive) -> None:
    sheets = read(archive, "LEAK")
    lines = [f"{p.date},{line}" for p in sheets for line in p.text.splitlines() if line.startswith("SN-")]
    assert lines == archive.tables["leak_tests"].splitlines()[1:]


@pytest.mark.parametrize("plate", ["P1", "P2"])
def test_old_reports_agree_with_the_raw_files(archive: Archive, plate: str) -> None:
    [text] = [paper.text for paper in read(archive, "REP") if f"{plate} thermal test report" in paper.title]
    [(rth, rth_max), (dp, dp_max)] = re.findall(r"([\d.]+) (?:K/W|kPa); limit ([\d.]+)", text)
    assert float(rth) > float(rth_max) and float(dp) < float(dp_max)
    duty = archive.design.revisions["A"].duty
    run = next(r for r in archive.rig.runs if (r.plate_name, r.duty, r.mishap) == (plate, duty, None))
    steady = [row for row in read_csv(archive.raw_file(run)) if int(row["time_s"]) >= 300]
    mean = {channel: fmean(float(row[channel]) for row in steady) for channel in steady[0]}
    add = archive.rig.corrections[max(date for date in archive.rig.corrections if date <= run.date)]
    rise_k = mean["t_base_c"] + add["t_base_c"] - mean["t_in_c"] - add["t_in_c"]
    assert (float(rth), float(dp)) == pytest.approx((rise_k / mean["power_w"], mean["dp_kpa"]), rel=0.02)


def test_actions_are_opened_once_and_closed_later() -> None:
    opened: list[str] = []
    closed: list[str] = []
    for meeting in prose("minutes")["meeting"]:
        assert set(meeting.get("closes", ())) <= set(opened) - set(closed)
        closed += meeting.get("closes", ())
        opened += meeting.get("opens", ())
    assert len(opened) == len(set(opened))


def test_mail_and_minutes_are_short_and_all_different(archive: Archive) -> None:
    bodies = [paper.text.split("\n\n", 2)[2] for paper in read(archive, "M")]
    assert len(set(bodies)) == len(bodies)
    assert all(40 <= len(body.split()) <= 200 for body in bodies)
