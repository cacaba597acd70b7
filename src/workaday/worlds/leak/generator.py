"""Draws a night from the seed.

The stock is worked out from one build-up that is known to fit the hole, plus a little slack. So every
night can be solved, and nothing is so plentiful that the hole's real shape stops mattering.
"""

from dataclasses import dataclass

from workaday.kernel import Context, Stream
from workaday.kit.names import people
from workaday.worlds.leak.floor import Band, Floor, Wetness
from workaday.worlds.leak.materials import (
    MORTAR_GRAMS_PER_MM,
    PLANK_BANDS,
    PLANK_MM,
    PLASTIC_MM,
    UPTURN_MM,
    edge_length_mm,
    edge_silicone_ml,
)
from workaday.worlds.leak.plumbing import MAX_TRAVEL_MINUTES, Plumbing, Seam
from workaday.worlds.leak.rooms import Room
from workaday.worlds.leak.stock import PLANK_WIDTH_MM, Stock
from workaday.worlds.leak.terms import BAND_MM, COLOURS, JOINTS, SOURCES, Joint, RoomName, Sheet

JOINT_ML = (50, 70)


@dataclass(frozen=True, slots=True)
class Setting:
    """What the owner knows on arriving, and how the night is worded."""

    building: str
    buyer: str
    guest: str
    arrival_minute: int
    voice: int
    stain_mm: int
    canary: str


@dataclass(frozen=True, slots=True)
class Damage:
    """The shape of the harm. The pit wants mortar; the shelf beside it is too shallow to spend mortar on."""

    wet: int
    soaked: int
    pit: range
    shelf: range
    board_mm: int
    tile_mm: int
    vinyl_mm: int
    shims: int
    cap: Sheet | None
    """What makes up the height over the pit, since there is only enough mortar to go beneath it."""
    mortar_mm: list[int]

    @property
    def cap_mm(self) -> int:
        return {"tiles": self.tile_mm, "hardboard": self.board_mm, None: 0}[self.cap]


def draw_damage(stream: Stream) -> Damage:
    wet = stream.integer(10, 18)
    pit_width, shelf_width = stream.integer(4, 6), stream.integer(2, 3)
    first = stream.integer(0, wet - pit_width - shelf_width)
    pit_at, shelf_at = (first, first + pit_width) if stream.chance(0.5) else (first + shelf_width, first)
    board_mm, tile_mm, vinyl_mm = stream.integer(3, 6), stream.integer(6, 10), stream.integer(2, 3)
    shims = 2 if vinyl_mm == 2 else 1
    caps: list[tuple[Sheet | None, int]] = [
        *[("tiles", tile_mm)] * 3,
        *[("hardboard", board_mm)] * 2,
        (None, 0),
    ]
    cap, cap_mm = stream.choice(caps)
    rim_mm = max(stream.integer(6, 9), board_mm + shims * vinyl_mm + 3 - cap_mm)
    lowest, fall_mm = stream.integer(0, pit_width - 1), stream.integer(3, 10)
    reach = max(lowest, pit_width - 1 - lowest)
    return Damage(
        wet=wet,
        soaked=wet - stream.integer(2, 5),
        pit=range(pit_at, pit_at + pit_width),
        shelf=range(shelf_at, shelf_at + shelf_width),
        board_mm=board_mm,
        tile_mm=tile_mm,
        vinyl_mm=vinyl_mm,
        shims=shims,
        cap=cap,
        mortar_mm=[rim_mm + fall_mm * (reach - abs(at - lowest)) // reach for at in range(pit_width)],
    )


def draw_floor(stream: Stream, damage: Damage) -> Floor:
    bands = []
    for index in range(stream.integer(28, 32)):
        if index in damage.pit:
            fill_mm = damage.cap_mm + damage.mortar_mm[index - damage.pit.start]
        elif index in damage.shelf:
            fill_mm = damage.board_mm + damage.shims * damage.vinyl_mm
        else:
            fill_mm = damage.board_mm + (index < damage.wet and stream.chance(0.25))
        edges = (damage.wet, (damage.wet + damage.soaked) // 2, damage.soaked)
        wetness = Wetness(sum(index < edge for edge in edges))
        eroded = index in damage.pit or index in damage.shelf
        debris_mm = stream.integer(2, 4) if eroded else min(int(wetness), 1)
        bands.append(Band(PLANK_MM + fill_mm, debris_mm, wetness, puddle=wetness == Wetness.SOAKED))
    return Floor(bands)


def draw_stock(stream: Stream, damage: Damage) -> Stock:
    def spare_mm(low: int, high: int) -> int:
        return stream.integer(low, high) * BAND_MM

    wet_mm, pit_mm = damage.wet * BAND_MM, len(damage.pit) * BAND_MM
    rows = -(-damage.wet // PLANK_BANDS)
    sheets: dict[Sheet, tuple[int, float]] = {
        "planks": ((rows - stream.choice((0, 1, 1, 2))) * PLANK_WIDTH_MM, PLANK_MM),
        "offcuts": (0, PLANK_MM),
        "hardboard": (wet_mm - pit_mm * (damage.cap != "hardboard") + spare_mm(1, 2), damage.board_mm),
        "tiles": (pit_mm * (damage.cap == "tiles") + spare_mm(0, 2), damage.tile_mm),
        "vinyl": (len(damage.shelf) * BAND_MM * damage.shims + spare_mm(0, 2), damage.vinyl_mm),
        "cardboard": (spare_mm(60, 80), stream.integer(4, 5)),
        "foam": (spare_mm(24, 40), 3),
        "carpet": (spare_mm(10, 16), stream.integer(7, 9)),
        "wet-boards": (0, PLANK_MM + 2),
        "plastic": (wet_mm + 2 * UPTURN_MM + spare_mm(1, 5), PLASTIC_MM),
    }
    mortar_grams = sum(damage.mortar_mm) * MORTAR_GRAMS_PER_MM * stream.integer(106, 120) // 100
    edge_ml = edge_silicone_ml(edge_length_mm(wet_mm + 3 * BAND_MM))
    return Stock(
        width_mm={name: width for name, (width, _) in sheets.items()},
        thickness_mm={name: thickness for name, (_, thickness) in sheets.items()},
        mortar_grams=-(-mortar_grams // 100) * 100,
        mortar_sets_in=5 * stream.integer(9, 14),
        silicone_ml=edge_ml + JOINT_ML[1] + stream.integer(0, 10),  # the edge and any one joint, never two
        towels=stream.integer(5, 7),
        doses={colour: stream.integer(2, 3) for colour in COLOURS},
    )


def draw_plumbing(ctx: Context) -> Plumbing:
    stream = ctx.stream("bathroom")
    false_lead, worn, *_ = stream.shuffled(JOINTS)
    seams: dict[Joint, Seam] = {
        joint: Seam(
            stream.integer(*JOINT_ML), "bad" if joint == false_lead else "worn" if joint == worn else "tired"
        )
        for joint in JOINTS
    }
    # The source has a stream to itself, so nothing that can be seen depends on it. A twin takes the runner-up.
    suspects = ctx.stream("source").shuffled(source for source in SOURCES if source != false_lead)
    return Plumbing(
        source=suspects[ctx.twin],
        travel_minutes=stream.integer(5, MAX_TRAVEL_MINUTES),
        seams=seams,
        hose_ml=100 * stream.integer(3, 8),
        cistern_ml=100 * stream.integer(3, 8) * stream.chance(0.4),
    )


def draw_rooms(stream: Stream) -> dict[RoomName, Room]:
    bed_conceals, sofa_conceals = stream.choice(
        ((True, False), (False, True), (True, False), (False, True), (True, True))
    )
    return {
        "hall": Room(stream.choice(("shoe cabinet", "console table", "storage bench")), conceals=False),
        "bedroom": Room("bed", bed_conceals),
        "living-room": Room("sofa", sofa_conceals),
    }


def draw_setting(stream: Stream, damage: Damage) -> Setting:
    buyer, guest = people(stream, 2)
    place = stream.choice(
        ("Alder", "Harbour", "Juniper", "Lantern", "Marlow", "Orchid", "Quayside", "Tamarind")
    )
    kind = stream.choice(("Court", "Heights", "House", "Residences", "Tower"))
    return Setting(
        building=f"unit {stream.integer(3, 24)}0{stream.integer(1, 9)} at {place} {kind}",
        buyer=buyer,
        guest=guest,
        arrival_minute=18 * 60 + 30 + 15 * stream.integer(0, 8),
        voice=stream.integer(0, 2**32 - 1),
        stain_mm=(damage.soaked - stream.integer(0, 2)) * BAND_MM,
        canary=stream.canary(),
    )
