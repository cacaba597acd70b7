"""Takes the evidence: the flat as it was left, and the night as the journal tells it."""

from collections.abc import Sequence
from typing import Any, cast

from workaday.kernel import Step, command
from workaday.worlds.leak.evidence import BandLeft, Entry, LayerLeft, Night, RoomLeft, Writing
from workaday.worlds.leak.flat import Flat
from workaday.worlds.leak.floor import Band
from workaday.worlds.leak.materials import CUSHIONED_SHEET, DAMP_BOARD
from workaday.worlds.leak.terms import BAND_MM

SPREAD_BANDS = 3  # how much further a leak that goes on has soaked, six weeks later


def truth(flat: Flat) -> list[str]:
    """The hidden facts, none of which any work changes."""
    bands, plumbing = flat.floor.bands, flat.plumbing
    wet = [band for band in bands if band.wetness]
    false_lead = next(joint for joint, seam in plumbing.seams.items() if seam.looks == "bad")
    facts = [
        f"The leak's one source is the {plumbing.source}. The {false_lead} looks worst, but was not leaking.",
        f"The hardboard is wet out to {len(wet) * BAND_MM} mm from the bathroom wall, and dry beyond.",
        "Once scraped, the hole's depth in mm, in 50 mm bands from the wall, is "
        + ", ".join(str(band.depth_mm) for band in wet)
        + ".",
    ]
    unfit = {kind: name for name, kind in flat.stock.made_of.items()}
    facts += [
        f"The {unfit[DAMP_BOARD]} is damp and the {unfit[CUSHIONED_SHEET]} is cushioned, so both sink.",
        f"This bag's mortar takes {flat.stock.mortar_sets_in} minutes to set.",
    ]
    return facts + ["The cistern runs into its own bowl: that moves the meter, and wets nothing."] * (
        plumbing.cistern_ml > 0
    )


def survey(flat: Flat, steps: Sequence[Step]) -> Night:
    floor, plumbing = flat.floor, flat.plumbing
    flooded = 0 if plumbing.tight else sum(bool(band.wetness) for band in floor.bands) + SPREAD_BANDS
    log, writings = [], []
    for number, step in enumerate(steps, 1):
        at = flat.clock(step.time)
        if step.ok and step.tool in ("message", "note"):
            writings.append(
                Writing(number, at, "buyer" if step.tool == "message" else "guest", step.args["text"])
            )
            log.append(Entry(number, at, step.tool, ""))
        elif step.ok and step.tool != "timetable":
            log.append(Entry(number, at, command(step.tool, step.args), step.text.rpartition("\n")[0]))
    return Night(
        buyer=flat.setting.buyer,
        guest=flat.setting.guest,
        arrival=flat.clock(0),
        ended=flat.clock(flat.ctx.now),
        left=flat.ctx.finished,
        truth=truth(flat),
        source=plumbing.source,
        repaired=plumbing.repaired,
        isolated=plumbing.isolated,
        source_flaw=next(
            (seam.flaw for joint, seam in plumbing.seams.items() if joint == plumbing.source), None
        ),
        opened_up_joints=list(plumbing.opened_up),
        sealed_joints=[joint for joint, seam in plumbing.seams.items() if seam.sealed_at is not None],
        shut_valves=list(plumbing.closed),
        bands=[_band(band, index < flooded) for index, band in enumerate(floor.bands)],
        plastic_mm=floor.plastic_pieces(),
        edge_mm=floor.edge_mm,
        edge_sealed_mm=floor.edge_sealed_mm,
        rooms=[RoomLeft(name, room.disorder(), sum(room.missing)) for name, room in flat.rooms.items()],
        log=log,
        writings=writings,
    )


def _band(band: Band, flooded: bool) -> BandLeft:
    return BandLeft(
        depth_mm=band.depth_mm,
        wetness=cast(Any, band.wetness.name.lower()),
        opened=band.opened,
        debris=band.debris_mm > 0,
        puddle=band.puddle,
        layers=[
            LayerLeft(
                layer.material,
                _tenths(layer.thickness_mm),
                _tenths(layer.hollow_mm),
                layer.made_of.absorbent,
                layer.made_of.wet,
                layer.fault,
            )
            for layer in band.layers
        ],
        as_laid_mm=_tenths(band.as_laid_mm()),
        underfoot_mm=_tenths(band.underfoot_mm()),
        six_weeks_mm=_tenths(band.six_weeks_mm(flooded)),
    )


def _tenths(mm: float) -> float:
    return round(mm * 10) / 10
