"""What is in the flat to work with. Every amount only goes down, unless something is taken up again."""

from collections import Counter
from dataclasses import dataclass

from workaday.kernel import Refusal
from workaday.worlds.leak.floor import Layer
from workaday.worlds.leak.materials import PLANK_BANDS, Material
from workaday.worlds.leak.terms import BAND_MM, Colour, Sheet

PLANK_WIDTH_MM = PLANK_BANDS * BAND_MM


@dataclass(slots=True)
class Stock:
    width_mm: dict[Sheet, int]
    """How far across the hall each sheet would reach, laid once over the opening's length."""
    thickness_mm: dict[Sheet, float]
    made_of: dict[Sheet, Material]
    mortar_grams: int
    mortar_sets_in: int
    label_sets_in: int
    """What the bag promises of a fresh mix. This one has stood open."""
    silicone_ml: int
    towels: int
    doses: dict[Colour, int]

    @property
    def planks(self) -> int:
        return self.width_mm["planks"] // PLANK_WIDTH_MM

    def sheet(self, material: Sheet) -> Layer:
        return Layer(material, self.made_of[material], self.thickness_mm[material])

    def add_planks(self, count: int) -> None:
        self.width_mm["planks"] += count * PLANK_WIDTH_MM

    def require_planks(self, count: int) -> None:
        if count > self.planks:
            raise Refusal(f"That takes {count} whole planks, and you have {self.planks}.")

    def require(self, material: Sheet, width_mm: int) -> None:
        if width_mm > self.width_mm[material]:
            raise Refusal(
                f"That takes {width_mm} mm of {material}, and you have {self.width_mm[material]} mm."
            )

    def take_back(self, layers: list[Layer]) -> None:
        """Mortar is lost, and a plank that has been sawn is an offcut."""
        whole = Counter(layer.piece for layer in layers if layer.material == "planks")
        for layer in layers:
            if layer.material == "planks" and whole[layer.piece] < PLANK_BANDS:
                self.width_mm["offcuts"] += BAND_MM
            elif layer.material != "mortar":
                self.width_mm[layer.material] += BAND_MM + layer.upturn_mm
