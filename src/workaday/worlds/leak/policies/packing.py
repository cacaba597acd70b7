"""Works out how to bring a measured hole up to the underside of the planks, with what there is."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from itertools import product

BAND_MM = 50
PLANK_MM = 8
GRAMS_PER_MM = 120  # the bag's 2 kg a square metre, over one band of a 1,200 mm opening
THINNEST_MORTAR_MM = 5
TOLERANCE_MM = 1


@dataclass(frozen=True)
class Supply:
    name: str
    bands: int
    thickness_mm: int


@dataclass(frozen=True)
class Stretch:
    first: int
    stop: int
    sheets: tuple[str, ...]
    mortar_below_mm: int | None = None
    grams: int = 0

    @property
    def span(self) -> dict[str, int]:
        return {"from_mm": self.first * BAND_MM, "to_mm": self.stop * BAND_MM}


Plan = tuple[Stretch, ...]


@lru_cache(maxsize=64)
def plans(depths_mm: tuple[int, ...], supplies: tuple[Supply, ...], bag_grams: int) -> list[Plan]:
    """Every build-up in level stretches of sheets, with at most one stretch of mortar."""
    fills = [depth - PLANK_MM for depth in depths_mm]
    stacks = [
        (counts, sum(n * supply.thickness_mm for n, supply in zip(counts, supplies, strict=True)))
        for counts in product(range(3), repeat=len(supplies))
        if sum(counts) <= 3
    ]
    ends = _level_ends(fills)

    def extend(first: int, left: tuple[int, ...], mortar_used: bool) -> Iterator[Plan]:
        if first == len(fills):
            yield ()
            return
        stops = [end for end in ends if end > first]
        for stop in stops[:1] if mortar_used else stops:
            low, high, total = min(fills[first:stop]), max(fills[first:stop]), sum(fills[first:stop])
            for counts, height in stacks:
                needed = (total - height * (stop - first)) * GRAMS_PER_MM
                dry = stop == stops[0] and high - TOLERANCE_MM <= height <= low + TOLERANCE_MM
                if not dry and (mortar_used or low - height < THINNEST_MORTAR_MM or needed > bag_grams):
                    continue
                rest = tuple(bands - n * (stop - first) for bands, n in zip(left, counts, strict=True))
                if min(rest, default=0) < 0:
                    continue
                sheets = tuple(s.name for n, s in zip(counts, supplies, strict=True) for _ in range(n))
                stretch = (
                    Stretch(first, stop, sheets)
                    if dry
                    else Stretch(first, stop, sheets, PLANK_MM + height, needed)
                )
                for tail in extend(stop, rest, mortar_used or not dry):
                    yield (stretch, *tail)

    return list(extend(0, tuple(supply.bands for supply in supplies), False))


def _level_ends(fills: list[int]) -> list[int]:
    """Where each run of bands ends that one sheet could lie flat on."""
    ends, first = [], 0
    for index in range(1, len(fills)):
        if max(fills[first : index + 1]) - min(fills[first : index + 1]) > TOLERANCE_MM:
            ends.append(first := index)
    return [*ends, len(fills)]


def effort(plan: Plan) -> int:
    """Minutes of laying, by the timetable. Those that must wait for the mortar to set count twice."""
    minutes = 0
    for stretch in plan:
        spread = (stretch.stop - stretch.first + 1) // 2
        mortared = stretch.mortar_below_mm is not None
        minutes += mortared * spread
        minutes += sum((3 + spread) * (1 + (mortared and sheet != "tiles")) for sheet in stretch.sheets)
    return minutes


def grams(plan: Plan) -> int:
    return sum(stretch.grams for stretch in plan)
