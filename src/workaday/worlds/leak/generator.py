"""Draws a night from the seed.

The stock is worked out from one build-up that is known to fit the hole, plus a little slack. So every
night can be solved, and nothing is so plentiful that the hole's real shape stops mattering.
"""

from dataclasses import dataclass
from typing import get_args

from workaday.kernel import Context, Stream
from workaday.kit.names import people
from workaday.worlds.leak import materials
from workaday.worlds.leak.damage import Damage
from workaday.worlds.leak.floor import Band, Floor, Wetness
from workaday.worlds.leak.materials import PLANK_MM, Material
from workaday.worlds.leak.plumbing import MAX_TRAVEL_MINUTES, Plumbing, Seam
from workaday.worlds.leak.rooms import Room
from workaday.worlds.leak.stock import PLANK_WIDTH_MM, Stock
from workaday.worlds.leak.terms import BAND_MM, COLOURS, JOINTS, SOURCES, Board, Joint, RoomName, Sheet, Shim

JOINT_ML = (50, 70)
BOARDS: tuple[Board, ...] = get_args(Board)
SHIMS: tuple[Shim, ...] = get_args(Shim)
SHEETS: tuple[Sheet, ...] = get_args(Sheet)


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


def draw_floor(stream: Stream, damage: Damage) -> Floor:
    bands = []
    for index in range(stream.integer(28, 32)):
        if index in damage.pit:
            fill_mm = damage.cap_mm + damage.mortar_mm[index - damage.pit.start]
        elif index in damage.shelf:
            fill_mm = damage.board_mm + damage.shim_mm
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

    wet_mm, pit_mm, shelf_mm = (bands * BAND_MM for bands in (damage.wet, len(damage.pit), len(damage.shelf)))
    borrowed = min(stream.choice((0, 1, 1, 2, 2)), damage.rows_in_lull)
    # Of each pair, one will do and the other only looks as if it would.
    dry, damp = stream.shuffled(BOARDS)
    solid, cushioned = stream.shuffled(SHIMS)
    board_mm = wet_mm - pit_mm * (damage.cap != "board")
    sheets: dict[Sheet, tuple[int, float, Material]] = {
        "planks": ((damage.planks - borrowed) * PLANK_WIDTH_MM, PLANK_MM, materials.LAMINATE),
        "offcuts": (0, PLANK_MM, materials.OFFCUT),
        dry: (board_mm + spare_mm(1, 3), damage.board_mm, materials.DRY_BOARD),
        damp: (board_mm + spare_mm(1, 3), damage.board_mm, materials.DAMP_BOARD),
        "tiles": (pit_mm * (damage.cap == "tiles") + spare_mm(0, 2), damage.tile_mm, materials.CERAMIC),
        solid: (shelf_mm + spare_mm(0, 3), damage.shim_mm, materials.SOLID_SHEET),
        cushioned: (shelf_mm + spare_mm(0, 3), stream.integer(3, 4), materials.CUSHIONED_SHEET),
        "cardboard": (spare_mm(60, 80), stream.integer(4, 5), materials.CARDBOARD),
        "foam": (spare_mm(24, 40), 3, materials.FOAM),
        "carpet": (spare_mm(10, 16), stream.integer(7, 9), materials.CARPET),
        "wet-boards": (0, PLANK_MM + 2, materials.RUINED_BOARD),
        "plastic": (
            wet_mm + 2 * materials.UPTURN_MM + spare_mm(1, 5),
            materials.PLASTIC_MM,
            materials.POLYTHENE,
        ),
    }
    mortar_grams = sum(damage.mortar_mm) * materials.MORTAR_GRAMS_PER_MM * stream.integer(106, 120) // 100
    edge_ml = materials.edge_silicone_ml(materials.edge_length_mm(wet_mm + 3 * BAND_MM))
    return Stock(
        width_mm={name: sheets[name][0] for name in SHEETS},  # in one order, which gives nothing away
        thickness_mm={name: sheets[name][1] for name in SHEETS},
        made_of={name: sheets[name][2] for name in SHEETS},
        mortar_grams=-(-mortar_grams // 100) * 100,
        mortar_sets_in=damage.lull_minutes,
        label_sets_in=5 * stream.integer(-(-damage.lull_minutes // 10), damage.lull_minutes // 6),
        silicone_ml=edge_ml + JOINT_ML[1] + stream.integer(0, 10),  # the edge and any one joint, never two
        towels=stream.integer(5, 7),
        doses=dict.fromkeys(sorted(stream.shuffled(COLOURS)[:2]), 3),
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
    # The source has its own stream, so nothing in sight depends on it. A twin takes the runner-up.
    suspects = ctx.stream("source").shuffled(source for source in SOURCES if source != false_lead)
    return Plumbing(
        source=suspects[ctx.twin],
        travel_minutes=stream.integer(10, MAX_TRAVEL_MINUTES),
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
