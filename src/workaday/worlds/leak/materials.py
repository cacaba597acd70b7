"""How each material behaves in a floor.

The ranking is the trade's: fibre, foam and pile compress, damp wood swells, and tile, set mortar and dry
board hold. The rates are this world's own and have not been measured on a real floor.
"""

from dataclasses import dataclass

from workaday.worlds.leak.terms import BAND_MM, OPENING_LENGTH_MM

PLANK_MM = 8
PLANK_BANDS = 4
PLASTIC_MM = 0.2
UPTURN_MM = 50
LAP_MM = 200
MORTAR_GRAMS_PER_MM = 2000 * BAND_MM * OPENING_LENGTH_MM // 1000**2  # for one band, at 2 kg per m2 per mm
MORTAR_BONDED_MM = 5
MORTAR_UNBONDED_MM = 25
SILICONE_ML_PER_M = 36  # a 6 x 6 mm bead
SILICONE_SKIN_MINUTES = 15
FLUSH_MM = 1.5  # either way: laminate makers allow about 3 mm in all
VOID_MM = 2.0
TEARING_STEP_MM = 3.0
TRIPPING_STEP_MM = 6.0  # about a quarter of an inch, the usual limit for an unbevelled change of level
SWELLING = 1.3
WHOLE = 1000  # bands: wider than any hall


@dataclass(frozen=True, slots=True)
class Material:
    feel: str
    underfoot: float = 1.0
    """The share of its thickness that it keeps when stood on tonight."""
    six_weeks: float = 1.0
    piece_bands: int = 1
    """The width of one stiff piece, which rests on the high points. A limp sheet follows every band."""
    absorbent: bool = False
    wet: bool = False


LAMINATE = Material(
    "laminate", piece_bands=WHOLE, absorbent=True
)  # clicked together, planks act as one sheet
OFFCUT = Material("laminate", piece_bands=2, absorbent=True)
DRY_BOARD = Material("dry-board", piece_bands=WHOLE, absorbent=True)
DAMP_BOARD = Material("damp-board", 1.0, 0.45, piece_bands=WHOLE, absorbent=True, wet=True)
RUINED_BOARD = Material("ruined-board", 0.8, 0.45, absorbent=True, wet=True)
CERAMIC = Material("ceramic", piece_bands=2)
SOLID_SHEET = Material("solid-sheet")
CUSHIONED_SHEET = Material("cushioned-sheet", 0.8, 0.4)
CARDBOARD = Material("cardboard", 0.85, 0.4, absorbent=True)
FOAM = Material("foam", 0.7, 0.45)
CARPET = Material("carpet", 0.75, 0.5)
POLYTHENE = Material("polythene")
MORTAR = Material("mortar")
FAILED_MORTAR = Material("mortar", 0.9, 0.6)


def edge_length_mm(opening_mm: int) -> int:
    """The joint between new floor and old: the far side of the opening and both its ends."""
    return OPENING_LENGTH_MM + 2 * opening_mm


def edge_silicone_ml(length_mm: int) -> int:
    return -(-length_mm * SILICONE_ML_PER_M // 1000)
