"""Opening the hall floor and building it up again."""

from typing import Annotated

from msgspec import Meta

from workaday.kernel import Refusal, tool
from workaday.worlds.leak.flat import Flat
from workaday.worlds.leak.materials import PLANK_BANDS, UPTURN_MM, VOID_MM, WHOLE
from workaday.worlds.leak.stock import PLANK_WIDTH_MM
from workaday.worlds.leak.terms import BAND_MM, OPENING_LENGTH_MM, Position, Sheet, where
from workaday.worlds.leak.timetable import TIMES

Level = Annotated[
    int, Meta(ge=0, le=60, description="How far below the old floor's surface the mortar's top lies.")
]


class Flooring(Flat):
    @tool
    def lift(self, to_mm: Position) -> str:
        """Saw through the hall's laminate and hardboard and take them up, from the bathroom wall out to a
        multiple of 50 mm. Call it again to open further. What is sawn out cannot be floor again."""
        if to_mm <= self.floor.opening_mm:
            raise Refusal(f"to_mm must be beyond {self.floor.opening_mm}, where the floor now begins.")
        span = self.span(self.floor.opening_mm, to_mm)
        self.require_clear("hall")
        if covered := [index for index in span if self.floor.bands[index].layers]:
            raise Refusal(f"New material lies on the old floor at {where(covered)}.")
        self.ctx.advance(TIMES.lift.over(len(span) * BAND_MM))
        lifted = self.floor.lift(span.stop)
        dry_mm = sum(not band.wetness for band in lifted) * BAND_MM
        self.stock.width_mm["wet-boards"] += len(lifted) * BAND_MM - dry_mm
        self.stock.width_mm["offcuts"] += dry_mm
        opened = f"The floor is open from the wall to {to_mm} mm, for {OPENING_LENGTH_MM} mm along the hall."
        return f"{opened} {self.say('lift', 'dry', dry=dry_mm) if dry_mm else self.say('lift', 'wet')}"

    @tool
    def mortar(self, from_mm: Position, to_mm: Position, below_mm: Level) -> str:
        """Mix sand-cement and trowel it level over part of the opening, starting at from_mm, while it
        lasts. Ground that is already higher gets none."""
        span = self.span(from_mm, to_mm)
        if span.stop > self.floor.opened:
            raise Refusal("The floor is not open there.")
        self.require_clear("hall")
        if not self.stock.mortar_grams:
            raise Refusal("The bag is empty.")
        self.ctx.advance(TIMES.mortar.over(to_mm - from_mm))
        stock, now = self.stock, self.ctx.now
        before = stock.mortar_grams
        stock.mortar_grams, short = self.floor.trowel(
            span, -below_mm, before, now, now + stock.mortar_sets_in
        )
        used_kg, left_kg = (before - stock.mortar_grams) / 1000, stock.mortar_grams / 1000
        ran_out = f" The mix runs out below that level at {where(short)}." if short else ""
        return f"You trowel in {used_kg:.2f} kg; {left_kg:.2f} kg is left.{ran_out}"

    @tool
    def lay(self, material: Sheet, from_mm: Position, to_mm: Position) -> str:
        """Cut and lay one layer of a material on whatever is there; a stiff one rests on the high points.
        Only planks make a finished floor; the last is sawn to fit, and its rest is an offcut. Plastic takes
        50 mm more at each side of the opening that it reaches."""
        span = self.span(from_mm, to_mm)
        self.require_clear("hall")
        floor, stock, began = self.floor, self.stock, self.ctx.now
        width_mm = to_mm - from_mm
        sides = (
            [span[0]] * (from_mm == 0) + [span[-1]] * (to_mm == floor.opening_mm)
            if material == "plastic"
            else []
        )
        if material == "planks":
            planks = -(-width_mm // PLANK_WIDTH_MM)
            stock.require_planks(planks)
            used_mm, minutes = planks * PLANK_WIDTH_MM, TIMES.planks.times(planks)
        else:
            used_mm, minutes = width_mm + len(sides) * UPTURN_MM, TIMES.sheet.over(width_mm)
            stock.require(material, used_mm)
        self.ctx.advance(minutes)
        stock.width_mm[material] -= used_mm
        if material == "planks":
            stock.width_mm["offcuts"] += used_mm - width_mm
        per_piece = PLANK_BANDS if material == "planks" else WHOLE
        floor.lay(stock.sheet(material), span, per_piece, began)
        for side in sides:
            floor.bands[side].layers[-1].upturn_mm += UPTURN_MM
        left = f"{stock.planks} whole" if material == "planks" else f"{stock.width_mm[material]} mm"
        rocks = any(floor.bands[index].layers[-1].hollow_mm > VOID_MM for index in span)
        return f"You lay {material} over {from_mm}-{to_mm} mm; {left} left." + " It rocks a little." * rocks

    @tool
    def unlay(self, from_mm: Position, to_mm: Position) -> str:
        """Take the top layer back up. Mortar is lost; anything else returns to the stock."""
        span = self.span(from_mm, to_mm)
        self.require_clear("hall")
        bands = self.floor.bands
        if bare := [index for index in span if not bands[index].layers]:
            raise Refusal(f"You have laid nothing at {where(bare)}.")
        rate = TIMES.chisel if any(bands[index].topped_with("mortar") for index in span) else TIMES.unlay
        self.ctx.advance(rate.over(to_mm - from_mm))
        layers = self.floor.unlay(span)
        self.stock.take_back(layers)
        taken = " and ".join(dict.fromkeys(layer.material for layer in layers))
        return f"You take up {taken} from {from_mm}-{to_mm} mm."
