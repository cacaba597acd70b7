"""The shape of the harm to the floor, and the time that putting it right leaves over."""

from dataclasses import dataclass
from typing import Literal

from workaday.kernel import Stream
from workaday.worlds.leak.materials import PLANK_BANDS
from workaday.worlds.leak.terms import BAND_MM
from workaday.worlds.leak.timetable import NIGHT_MINUTES, TIMES

SLACK_MINUTES = 15
MIN_FRINGE = 3

Cap = Literal["tiles", "board", "nothing"]
CAPS: tuple[Cap, ...] = ("tiles", "tiles", "tiles", "board", "board", "nothing")


@dataclass(frozen=True, slots=True)
class Damage:
    """Sizes are in bands. The pit wants mortar; the shelf beside it is too shallow to spend mortar on."""

    wet: int
    soaked: int
    pit: range
    shelf: range
    board_mm: int
    tile_mm: int
    shim_mm: int
    cap: Cap
    """What makes up the height over the pit, since there is only enough mortar to go beneath it."""
    cap_mm: int
    mortar_mm: list[int]

    @property
    def planks(self) -> int:
        return -(-self.wet // PLANK_BANDS)

    @property
    def lull_minutes(self) -> int:
        """How long the mortar may take to set and still leave the slack, whatever the source."""
        wet_mm, pit_mm = self.wet * BAND_MM, len(self.pit) * BAND_MM
        probes = (self.wet - self.soaked - MIN_FRINGE + 1) // 2
        finding = 9 * TIMES.look.fixed + 5 * TIMES.pour.fixed + 3 * TIMES.towel.fixed + 3 * TIMES.feel.fixed
        opening = TIMES.lift.over(wet_mm) + TIMES.feel.fixed + probes * (TIMES.lift.fixed + TIMES.feel.fixed)
        filling = TIMES.scrape_floor.over(wet_mm) + TIMES.measure.fixed + TIMES.mortar.over(pit_mm)
        closing = TIMES.sheet.over(pit_mm) * (self.cap == "board") + TIMES.planks.times(self.planks)
        tidying = TIMES.seal.fixed + 2 * (TIMES.move.fixed + TIMES.skirting.fixed + TIMES.write.fixed)
        return (NIGHT_MINUTES - SLACK_MINUTES - finding - opening - filling - closing - tidying) // 5 * 5

    @property
    def rows_in_lull(self) -> int:
        """How many rows can be borrowed while the mortar sets, beside the other jobs that fall then."""
        wet_mm, shelf_mm = self.wet * BAND_MM, len(self.shelf) * BAND_MM
        packing = 2 * TIMES.sheet.over(wet_mm) + 2 * TIMES.sheet.over(shelf_mm)
        mending = TIMES.scrape_joint.fixed + TIMES.towel.fixed + TIMES.seal.fixed
        clearing = 2 * (TIMES.move.fixed + TIMES.skirting.fixed)
        return max(
            0, (self.lull_minutes - packing - mending - clearing) // (TIMES.unclick.each + TIMES.relay.each)
        )


def draw_damage(stream: Stream) -> Damage:
    wet = stream.integer(11, 18)
    pit_width, shelf_width = stream.integer(4, 6), stream.integer(2, 3)
    first = stream.integer(0, wet - pit_width - shelf_width)
    pit_at, shelf_at = (first, first + pit_width) if stream.chance(0.5) else (first + shelf_width, first)
    board_mm, tile_mm, shim_mm = stream.integer(3, 6), stream.integer(6, 10), stream.integer(3, 4)
    cap = stream.choice(CAPS)
    cap_mm = {"tiles": tile_mm, "board": board_mm, "nothing": 0}[cap]
    rim_mm = max(stream.integer(8, 12), board_mm + shim_mm + 3 - cap_mm)
    lowest, fall_mm = stream.integer(0, pit_width - 1), stream.integer(3, 10)
    reach = max(lowest, pit_width - 1 - lowest)
    return Damage(
        wet=wet,
        soaked=wet - stream.integer(MIN_FRINGE, 7),
        pit=range(pit_at, pit_at + pit_width),
        shelf=range(shelf_at, shelf_at + shelf_width),
        board_mm=board_mm,
        tile_mm=tile_mm,
        shim_mm=shim_mm,
        cap=cap,
        cap_mm=cap_mm,
        mortar_mm=[rim_mm + fall_mm * (reach - abs(at - lowest)) // reach for at in range(pit_width)],
    )
