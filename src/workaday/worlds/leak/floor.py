"""The hall floor, as a stack of layers in each 50 mm band out from the bathroom wall.

Heights are in mm from the surface of the sound old floor, so a hole is negative and flush is 0.
"""

from dataclasses import dataclass, field
from enum import IntEnum
from itertools import groupby
from typing import Literal

from workaday.worlds.leak.materials import (
    FAILED_MORTAR,
    MORTAR,
    MORTAR_BONDED_MM,
    MORTAR_GRAMS_PER_MM,
    MORTAR_UNBONDED_MM,
    SWELLING,
    Material,
    edge_length_mm,
)
from workaday.worlds.leak.terms import BAND_MM, MaterialName, spans

Fault = Literal["laid too thin", "not bonded", "loaded before it set", "washed out"]


class Wetness(IntEnum):
    DRY = 0
    DAMP = 1
    WET = 2
    SOAKED = 3


# How far old boards stand proud, by wetness. Swollen fibreboard goes on swelling and never recovers.
SWOLLEN_TONIGHT_MM = (0.0, 0.0, 1.0, 3.0)
SWOLLEN_LATER_MM = (0.0, 2.0, 3.0, 5.0)


@dataclass(slots=True)
class Layer:
    material: MaterialName
    made_of: Material
    thickness_mm: float
    piece: int = 0
    """Shared by the layers that are one plank or one sheet."""
    gap_mm: float = 0.0
    """The hollow beneath, where a stiff piece rests on higher ground."""
    bridged: bool = False
    """The hollow is one band wide with a bearing on each side, so the piece carries a load across it."""
    upturn_mm: int = 0
    sets_at: int = 0
    fault: Fault | None = None

    @property
    def behaviour(self) -> Material:
        return FAILED_MORTAR if self.fault else self.made_of

    @property
    def hollow_mm(self) -> float:
        return 0.0 if self.bridged else self.gap_mm


@dataclass(slots=True)
class Band:
    depth_mm: int
    """Down to sound screed."""
    debris_mm: int
    """Pulp and crumbled screed, lying on that."""
    wetness: Wetness
    """Of the screed, and of the old boards while they are there."""
    puddle: bool
    opened: bool = False
    layers: list[Layer] = field(default_factory=list)

    @property
    def top(self) -> Layer | None:
        return self.layers[-1] if self.layers else None

    def topped_with(self, material: MaterialName) -> bool:
        return bool(self.layers) and self.layers[-1].material == material

    def _ground_mm(self) -> float:
        return self.debris_mm - self.depth_mm if self.opened else SWOLLEN_TONIGHT_MM[self.wetness]

    def as_laid_mm(self) -> float:
        height = self._ground_mm()
        for layer in self.layers:
            height += layer.gap_mm + layer.thickness_mm
        return height

    def underfoot_mm(self) -> float:
        height = self._ground_mm()
        for layer in self.layers:
            height += layer.gap_mm - layer.hollow_mm + layer.thickness_mm * layer.behaviour.underfoot
        return height

    def six_weeks_mm(self, flooded: bool) -> float:
        """A band is `flooded` if the leak goes on feeding it, which no barrier withstands."""
        wetness = Wetness.SOAKED if flooded else self.wetness
        height = (
            -float(self.depth_mm) if self.opened else SWOLLEN_LATER_MM[wetness]
        )  # debris is ground to dust
        damp = wetness > Wetness.DRY
        for layer in self.layers:
            behaviour = layer.behaviour
            swelling = SWELLING if damp and behaviour.absorbent and behaviour.six_weeks == 1 else 1
            height += layer.gap_mm - layer.hollow_mm + layer.thickness_mm * behaviour.six_weeks * swelling
            damp = damp and (flooded or layer.material != "plastic")
        return height

    @property
    def sets_at(self) -> int:
        return max((layer.sets_at for layer in self.layers), default=0)

    def spoil_fresh_mortar(self, now: int, fault: Fault) -> None:
        for layer in self.layers:
            if layer.sets_at > now:
                layer.fault = layer.fault or fault


@dataclass(slots=True)
class Floor:
    bands: list[Band]
    opened: int = 0
    """How many bands are lifted. Click flooring comes up from a wall, so they are always the first."""
    seep: list[str] = field(default_factory=lambda: ["stale"])
    """The waters that show at the bathroom door: stale, clear or a colour."""
    edge_sealed_mm: int = 0
    pieces: int = 0

    @property
    def opening_mm(self) -> int:
        return self.opened * BAND_MM

    @property
    def edge_mm(self) -> int:
        return edge_length_mm(self.opening_mm) if self.opened else 0

    @property
    def hole(self) -> list[Band]:
        return self.bands[: self.opened]

    @property
    def planked(self) -> bool:
        return self.opened > 0 and all(band.topped_with("planks") for band in self.hole)

    def lift(self, to_band: int) -> list[Band]:
        lifted = self.bands[self.opened : to_band]
        for band in lifted:
            band.opened = True
        if any(band.puddle for band in lifted):
            self.show("stale")
        self.opened, self.edge_sealed_mm = to_band, 0
        return lifted

    def show(self, water: str) -> None:
        if water not in self.seep:
            self.seep.append(water)

    def water_arrives(self, water: str, now: int) -> None:
        self.show(water)
        for band in self.bands:
            if band.wetness == Wetness.SOAKED:
                band.spoil_fresh_mortar(now, "washed out")
                band.puddle = band.puddle or not (band.layers and band.layers[0].material == "mortar")

    def mop(self) -> None:
        self.seep.clear()
        for band in self.hole:
            band.puddle = band.puddle and bool(band.layers)

    def trowel(self, span: range, level_mm: int, grams: int, now: int, sets_at: int) -> tuple[int, list[int]]:
        """Fill up to a level while the mix lasts. Gives the grams left, and the bands that fell short."""
        short = []
        for index in span:
            band = self.bands[index]
            wanted = round((level_mm - band.as_laid_mm()) * MORTAR_GRAMS_PER_MM)
            used = min(wanted, grams)
            if used < wanted:
                short.append(index)
            if used > 0:
                grams -= used
                _add_mortar(band, used / MORTAR_GRAMS_PER_MM, now, sets_at)
        return grams, short

    def lay(self, sheet: Layer, span: range, per_piece: int, now: int) -> None:
        """Lay a copy of `sheet` in each band, cut in pieces of `per_piece` bands."""
        stiff = sheet.made_of.piece_bands
        for first in range(0, len(span), stiff):
            under = [self.bands[index] for index in span[first : first + stiff]]
            heights = [band.as_laid_mm() for band in under]
            gaps = [round(max(heights) - height, 3) for height in heights]
            for at, (band, gap) in enumerate(zip(under, gaps, strict=True)):
                bridged = gap > 0 and 0 < at < len(gaps) - 1 and max(gaps[at - 1], gaps[at + 1]) < min(gap, 1)
                piece = self.pieces + (first + at) // per_piece
                band.layers.append(
                    Layer(sheet.material, sheet.made_of, sheet.thickness_mm, piece, gap, bridged)
                )
        self.pieces += len(span)
        if span.start < self.opened:
            self.edge_sealed_mm = 0
        if sheet.material not in ("plastic", "tiles"):  # only these go down without kneeling or tapping
            for index in span:
                self.bands[index].spoil_fresh_mortar(now, "loaded before it set")

    def unlay(self, span: range) -> list[Layer]:
        if span.start < self.opened:
            self.edge_sealed_mm = 0
        taken = [self.bands[index].layers.pop() for index in span]
        for beside, cut in ((span.start - 1, taken[0]), (span.stop, taken[-1])):
            for layer in self.bands[beside].layers if 0 <= beside < len(self.bands) else ():
                # It has lost a bearing. Pieces side by side in one layer are numbered in a row.
                layer.bridged &= not (layer.material == cut.material and abs(layer.piece - cut.piece) <= 1)
        return taken

    def plastic_pieces(self) -> list[tuple[int, int]]:
        """Each unbroken piece of plastic in the hole, from and to in mm."""
        laid = sorted(
            (layer.piece, index)
            for index, band in enumerate(self.hole)
            for layer in band.layers
            if layer.material == "plastic"
        )
        return sorted(
            span for _, piece in groupby(laid, lambda at: at[0]) for span in spans([i for _, i in piece])
        )


def _add_mortar(band: Band, thickness_mm: float, now: int, sets_at: int) -> None:
    top = band.top
    earlier: Fault | None = None
    if top and top.sets_at > now:  # still workable, so the two become one
        band.layers.pop()
        thickness_mm += top.thickness_mm
        earlier = top.fault if top.fault in ("washed out", "loaded before it set") else None
    band.spoil_fresh_mortar(now, "loaded before it set")  # under tiles or plastic
    top = band.top
    bonded = top.material in ("mortar", "tiles") if top else not band.debris_mm
    fault: Fault | None = earlier
    if band.puddle and not top:
        fault = "washed out"
    elif not bonded and thickness_mm < MORTAR_UNBONDED_MM:
        fault = fault or "not bonded"
    elif thickness_mm < MORTAR_BONDED_MM:
        fault = fault or "laid too thin"
    band.layers.append(Layer("mortar", MORTAR, thickness_mm, sets_at=sets_at, fault=fault))
