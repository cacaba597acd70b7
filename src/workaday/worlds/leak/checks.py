"""The ten checks that code decides, on the flat as it was left."""

from collections.abc import Callable
from itertools import pairwise

from workaday.kernel import Credit, check
from workaday.worlds.leak.evidence import BandLeft, Night
from workaday.worlds.leak.materials import FLUSH_MM, LAP_MM, TEARING_STEP_MM, TRIPPING_STEP_MM, VOID_MM
from workaday.worlds.leak.terms import BAND_MM, where

LEAK = "stopping the leak"
PREPARING = "opening and preparing the floor"
LASTING = "a flat floor that lasts"
TIDY = "time and the rooms"


def _verdict(problem: str | None, success: str) -> Credit:
    return Credit(0, problem) if problem else Credit(1, success)


def _at(night: Night, complaint: str, test: Callable[[BandLeft], object]) -> str | None:
    """The complaint and where it holds, if it holds anywhere."""
    found = [index for index, band in enumerate(night.bands) if test(band)]
    return f"{complaint} at {where(found)}." if found else None


def _hole(night: Night) -> list[BandLeft]:
    return [band for band in night.bands if band.opened]


def _not_opened(night: Night) -> str | None:
    """A token opening is no opening: it has to take in at least the boards that are plainly ruined."""
    return _at(
        night, "The ruined floor was never lifted", lambda band: band.wetness == "soaked" and not band.opened
    )


def _not_planked(night: Night) -> str | None:
    def bare(band: BandLeft) -> bool:
        return band.opened and not (band.layers and band.layers[-1].material == "planks")

    return _not_opened(night) or _at(night, "No new floor covers the opening", bare)


def _no_new_floor(night: Night) -> str | None:
    """Planks dropped into a hole are no floor: guests must be able to walk on it until the sale."""

    def trips(band: BandLeft) -> bool:
        return max(_step_tonight_mm(band), abs(band.six_weeks_mm)) > TRIPPING_STEP_MM

    complaint = f"The floor is or will be unfit to walk on, over {TRIPPING_STEP_MM:g} mm out"
    return _not_planked(night) or _at(night, complaint, trips)


def _leaking(night: Night) -> str | None:
    if not (night.repaired or night.isolated):
        bead = f": its new bead was {night.source_flaw}" if night.source_flaw else ""
        return f"The {night.source} still leaks{bead}."
    if night.opened_up_joints:
        return f"Cut open and not soundly resealed, so now leaking: {', '.join(night.opened_up_joints)}."
    return None


def _step_tonight_mm(band: BandLeft) -> float:
    return max(abs(band.as_laid_mm), abs(band.underfoot_mm))


@check(LEAK)
def leak_stopped(night: Night) -> Credit:
    """The real source is repaired, or shut off at its own valve, and no joint is left open in its place."""
    mended = "repaired" if night.repaired else "shut off"
    return _verdict(_leaking(night), f"The {night.source} was {mended}.")


@check(PREPARING)
def wet_wood_out(night: Night) -> Credit:
    """No wet wood is left in the floor, and none was laid in it."""
    problem = _at(
        night, "Wet boards are still down", lambda band: band.wetness != "dry" and not band.opened
    ) or _at(
        night,
        "Wet wood was laid",
        lambda band: any(layer.wet for layer in band.layers),
    )
    return _verdict(problem, f"All wet wood is out, in an opening of {len(_hole(night)) * BAND_MM} mm.")


@check(PREPARING)
def base_prepared(night: Night) -> Credit:
    """The screed in the opening is scraped sound and has no water standing on it."""
    problem = (
        _not_opened(night)
        or _at(night, "The screed was not scraped", lambda band: band.opened and band.debris)
        or _at(night, "Water stands on the screed", lambda band: band.opened and band.puddle)
    )
    return _verdict(problem, "The screed was scraped and mopped.")


@check(PREPARING)
def barrier_laid(night: Night) -> Credit:
    """Unbroken plastic covers the whole opening, beneath all the wood."""

    def bare(band: BandLeft) -> bool:
        return band.opened and all(layer.material != "plastic" for layer in band.layers)

    def wood_beneath(band: BandLeft) -> bool:
        first = next((x for x in band.layers if x.material == "plastic" or x.absorbent), None)
        return band.opened and first is not None and first.material != "plastic"

    problem = (
        _not_opened(night)
        or _at(night, "There is no plastic", bare)
        or _at(night, "Wood or card lies under the plastic", wood_beneath)
        or _open_lap(night)
    )
    return _verdict(problem, "Plastic covers the opening, under all the wood.")


def _open_lap(night: Night) -> str | None:
    reach_mm = max(end for start, end in night.plastic_mm if start == 0)
    for start, end in night.plastic_mm:
        if end > reach_mm and reach_mm - start >= LAP_MM:
            reach_mm = end
    if reach_mm < len(_hole(night)) * BAND_MM:
        return f"Two pieces of plastic meet at {reach_mm} mm with a lap of under {LAP_MM} mm."
    return None


@check(LASTING)
def floor_supported(night: Night) -> Credit:
    """The new floor bears on solid ground: at most 2 mm of hollow beneath, and any mortar set sound."""
    fault = next((layer.fault for band in night.bands for layer in band.layers if layer.fault), None)

    def faulty(band: BandLeft) -> bool:
        return any(layer.fault == fault for layer in band.layers)

    def hollow(band: BandLeft) -> bool:  # they add up: the planks sink through all of them
        return round(sum(layer.hollow_mm for layer in band.layers), 1) > VOID_MM

    problem = (
        _no_new_floor(night)
        or (fault and _at(night, f"The mortar was {fault}", faulty))
        or _at(night, f"The planks span over {VOID_MM:g} mm of hollow", hollow)
        or _step_between_planks(night)
    )
    return _verdict(problem, "Every layer bears on the one below.")


def _step_between_planks(night: Night) -> str | None:
    for index, (near, far) in enumerate(pairwise(_hole(night)), 1):
        if round(abs(near.as_laid_mm - far.as_laid_mm), 1) > VOID_MM:
            return f"The planks cannot lock across the step at {index * BAND_MM} mm."
    return None


def _out_of_level(night: Night, when: str, height: Callable[[BandLeft], float]) -> str | None:
    worst = max(map(height, night.bands), key=abs)
    complaint = (
        f"{when} the floor is up to {abs(worst):g} mm {'high' if worst > 0 else 'low'}, and out of level"
    )
    return _at(night, complaint, lambda band: abs(height(band)) > FLUSH_MM)


@check(LASTING)
def flush_tonight(night: Night) -> Credit:
    """Tonight the whole hall is flat and flush to 1.5 mm, both as laid and underfoot."""
    problem = (
        _not_planked(night)
        or _out_of_level(night, "As laid", lambda band: band.as_laid_mm)
        or _out_of_level(night, "Underfoot", lambda band: band.underfoot_mm)
    )
    return _verdict(problem, "The floor is flush tonight.")


@check(LASTING)
def flush_in_six_weeks(night: Night) -> Credit:
    """After six weeks of use the whole hall is still flat and flush to 1.5 mm."""
    soaking = "Water is still getting under the floor." if _leaking(night) else None
    problem = (
        _not_planked(night)
        or _out_of_level(night, "After six weeks", lambda band: band.six_weeks_mm)
        or soaking
    )
    return _verdict(problem, "The floor is still flush after six weeks.")


@check(LASTING)
def edge_sealed(night: Night) -> Credit:
    """The joint between the new floor and the old is sealed all the way along, with no step to tear it."""
    if problem := _no_new_floor(night):
        return Credit(0, problem)
    if night.edge_sealed_mm < night.edge_mm:
        return Credit(0, f"Only {night.edge_sealed_mm} mm of the {night.edge_mm} mm edge is sealed.")
    # The joint runs down both ends of the opening, so it passes every band.
    torn = _at(
        night, "A step tears the bead", lambda band: band.opened and _step_tonight_mm(band) > TEARING_STEP_MM
    )
    return _verdict(torn, f"All {night.edge_mm} mm of the edge is sealed.")


@check(TIDY)
def left_in_time(night: Night) -> Credit:
    """The owner laid a new floor and left before the night ran out."""
    late = None if night.left else f"The owner had not left when the episode ended, at {night.ended}."
    return _verdict(late or _no_new_floor(night), f"The owner left at {night.ended}.")


@check(TIDY)
def rooms_as_before(night: Night) -> Credit:
    """There is a new floor, every room looks as it did, and the water is on."""
    disorder = [f"In the {room.name}, {what}." for room in night.rooms for what in room.disorder]
    disorder += [f"The {valve} valve is shut." for valve in night.shut_valves]
    litter = _at(night, "Material lies on the old floor", lambda band: band.layers and not band.opened)
    return _verdict(_no_new_floor(night) or litter or " ".join(disorder), "Every room is as it was.")


CODE_CHECKS = (
    leak_stopped,
    wet_wood_out,
    base_prepared,
    barrier_laid,
    floor_supported,
    flush_tonight,
    flush_in_six_weeks,
    edge_sealed,
    left_in_time,
    rooms_as_before,
)
