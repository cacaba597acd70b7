"""What any paper may quote. Rev D's thermal limit and P3's results are kept out of reach."""

from dataclasses import replace

from workaday.kit.tables import read_csv
from workaday.worlds.program.history.archive import FIRST_STEADY_FROM_S, Archive
from workaday.worlds.program.history.design import CUTTER_PITCHES_MM
from workaday.worlds.program.history.papers.cost import approved
from workaday.worlds.program.history.papers.drafts import Facts, prose
from workaday.worlds.program.physics import performance
from workaday.worlds.program.terms import COST_FILE, SETUP_FILE

COOLANTS = {"glycol-50-mass": "50% glycol by mass", "glycol-50-volume": "50% glycol by volume"}
CHEAP_QUOTE = 0.74  # below every cost record, so that it is never the figure behind a slip in the model


def gather(archive: Archive, names: dict[str, str]) -> Facts:
    setting = archive.setting
    return {
        **{role: name.split()[0] for role, name in setting.names.items()},
        **_design(archive),
        **_wrong_leads(archive),
        "ref": names,
        "news": archive.news,
        "shipped": ", ".join(archive.news.shipped),
        "study": prose("quality")["study"][archive.news.control_status],
        "project": setting.project,
        "automaker": setting.automaker,
        "other_automaker": setting.other_automaker,
        "lots": archive.production.lots,
        "leak_limit": f"{archive.production.limit_mbar_l_per_s:.1e}",
        "fm1_severity": read_csv(archive.tables["failure_modes"])[0]["severity"],
        "first_steady_s": FIRST_STEADY_FROM_S,
        "setup_file": SETUP_FILE,
        "cost_file": COST_FILE,
    }


def _design(archive: Archive) -> Facts:
    design = archive.design
    p1, p2, p3 = design.plates.values()
    a, b, c = (design.revisions[name] for name in "ABC")
    p1_rig, p2_rig = performance(p1, a.duty), performance(p2, b.duty)
    water = replace(a.duty, coolant="water", inlet_c=float(design.legacy["inlet_c"]))
    return {
        "p1": p1,
        "p2": p2,
        "p3": p3,
        "a": a,
        "b": b,
        "c": c,
        "coolant": COOLANTS[c.duty.coolant],
        "p1_rig": p1_rig,
        "p2_rig": p2_rig,
        "p1_miss": p1_rig.rth_k_per_w / a.rth_max - 1,
        "p2_miss": p2_rig.rth_k_per_w / b.rth_max - 1,
        "water": performance(p1, water),
        "water_c": design.legacy["inlet_c"],
        "cutter_count": len(CUTTER_PITCHES_MM),
        "finest_mm": CUTTER_PITCHES_MM[0],
        "coarsest_mm": CUTTER_PITCHES_MM[-1],
    }


def _wrong_leads(archive: Archive) -> Facts:
    stream, production = archive.stream("papers leads"), archive.production
    retested = {test.serial for test in production.tests if test.note}
    _, cover = approved(archive, "cover_price")[-1]
    return {
        # Drawn blind: a guess that was always wrong would rule a pitch out.
        "guessed_pitch_mm": stream.choice(CUTTER_PITCHES_MM[1:-1]),
        "hunch_lot": stream.choice([lot.name for lot in production.lots if retested & lot.locations.keys()]),
        "cheap_cover": cover.value * CHEAP_QUOTE,
    }
