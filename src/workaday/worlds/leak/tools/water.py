"""Finding the leak and stopping it."""

from functools import partial
from typing import Literal

from workaday.kernel import Refusal, tool
from workaday.worlds.leak.flat import Flat
from workaday.worlds.leak.materials import SILICONE_ML_PER_M, edge_silicone_ml
from workaday.worlds.leak.terms import BAND_MM, Colour, Hose, Joint, Source, Valve, where
from workaday.worlds.leak.timetable import TIMES


class Water(Flat):
    @tool
    def meter(self) -> str:
        """Turn every tap off and watch the flat's water meter."""
        self.ctx.advance(TIMES.meter.fixed)
        moved_ml = self.plumbing.metered_ml()
        return (
            f"The meter moves on by {moved_ml / 1000:.1f} litres." if moved_ml else "The meter stands still."
        )

    @tool
    def valve(self, which: Valve, to: Literal["open", "shut"]) -> str:
        """Turn the main stopcock, or the small valve that feeds the basin or the toilet."""
        if (which in self.plumbing.closed) == (to == "shut"):
            raise Refusal(f"The {which} valve is already {to}.")
        self.ctx.advance(TIMES.valve.fixed)
        (self.plumbing.closed.append if to == "shut" else self.plumbing.closed.remove)(which)
        return f"The {which} valve is {to}."

    @tool
    def pour(
        self, on: Literal[Joint, "aircon", "cistern"], colour: Literal["plain", Colour] = "plain"
    ) -> str:
        """Pour a jug of water, plain or in a colour that you have. Any that gets under the floor takes up
        to 20 minutes to reach the foot of the bathroom door, where `look floor` shows every colour that has
        come since you last dried it. Plain water shows only if there is no other. Colour in the cistern
        reaches the bowl as quickly, if the cistern is running."""
        if colour != "plain" and not self.stock.doses.get(colour):
            raise Refusal(f"You have no {colour} colouring.")
        self.ctx.advance(TIMES.pour.fixed)
        if colour != "plain":
            self.stock.doses[colour] -= 1
        if on == "cistern" and colour != "plain" and self.plumbing.cistern_running:
            self.ctx.after(self.plumbing.travel_minutes, partial(setattr, self, "cistern_dye", colour))
        leaks, spoilt = self.plumbing.pour(on, self.ctx.now)
        if leaks:
            water = "clear" if colour == "plain" else colour
            self.ctx.after(
                self.plumbing.travel_minutes, lambda: self.floor.water_arrives(water, self.ctx.now)
            )
        return " ".join(
            [self.say("pour", on, colour=colour), *(f"The new bead at the {j} smears." for j in spoilt)]
        )

    @tool
    def dry(
        self, what: Literal["floor", Joint], using: Literal["towel", "hairdryer", "fan"] = "towel"
    ) -> str:
        """Take the water off the hall floor, opened or not, or dry a bathroom joint. A towel serves once."""
        if using == "towel" and not self.stock.towels:
            raise Refusal("Every towel is wet.")
        hairdryer = TIMES.hairdryer_floor if what == "floor" else TIMES.hairdryer_joint
        self.ctx.advance({"towel": TIMES.towel, "hairdryer": hairdryer, "fan": TIMES.fan}[using].fixed)
        self.stock.towels -= using == "towel"
        if what != "floor":
            self.plumbing.seams[what].wet = False
            return f"The {what} is dry."
        self.floor.mop()
        bare = any(band.wetness and not band.layers for band in self.floor.hole)
        trapped = [index for index, band in enumerate(self.floor.hole) if band.puddle]
        beneath = f" You cannot reach the water under what you laid at {where(trapped)}." if trapped else ""
        return self.say("dry", "screed" if bare else "boards") + beneath

    @tool
    def scrape(self, what: Literal["floor", Joint]) -> str:
        """Scrape and sweep the bare screed in the opening, or cut the sealant out of a bathroom joint."""
        if what != "floor":
            self.ctx.advance(TIMES.scrape_joint.fixed)
            self.plumbing.seams[what].scrape()
            return f"The {what} is cut back to bare faces."
        bare = [band for band in self.floor.hole if not band.layers]
        if not bare:
            raise Refusal("No screed lies bare.")
        fouled = [band for band in bare if band.debris_mm]
        self.ctx.advance(TIMES.scrape_floor.over(len(fouled) * BAND_MM))
        for band in fouled:
            band.debris_mm = 0
        return self.say("scrape", "debris" if fouled else "clean")

    @tool
    def seal(self, joint: Literal[Joint, "new-floor"]) -> str:
        """Run a bead of silicone along a joint, for as far as the tube lasts."""
        if not self.stock.silicone_ml:
            raise Refusal("The tube is empty.")
        if joint == "new-floor":
            return self._seal_edge()
        seam = self.plumbing.seams[joint]
        self.ctx.advance(TIMES.seal.fixed)
        used_ml = self._squeeze(seam.silicone_ml)
        seam.seal(used_ml, self.ctx.now)
        ran_out = f"The tube runs out part of the way along the {joint}."
        return ran_out if used_ml < seam.silicone_ml else f"You run a bead along the {joint}. {self._tube()}"

    def _seal_edge(self) -> str:
        floor = self.floor
        if not floor.planked:
            raise Refusal("There is no such joint until planks cover the whole opening.")
        if floor.edge_sealed_mm == floor.edge_mm:
            raise Refusal("That joint is already filled.")
        self.ctx.advance(TIMES.seal.fixed)
        used_ml = self._squeeze(edge_silicone_ml(floor.edge_mm))
        floor.edge_sealed_mm = min(floor.edge_mm, used_ml * 1000 // SILICONE_ML_PER_M)
        return f"You fill {floor.edge_sealed_mm} mm of the {floor.edge_mm} mm joint. {self._tube()}"

    def _squeeze(self, wanted_ml: int) -> int:
        used_ml = min(wanted_ml, self.stock.silicone_ml)
        self.stock.silicone_ml -= used_ml
        return used_ml

    def _tube(self) -> str:
        return f"{self.stock.silicone_ml} mL is left."

    @tool
    def tighten(self, hose: Hose) -> str:
        """Reach behind the panel and remake a supply hose's connection, by touch."""
        return self._service(hose, TIMES.tighten.fixed, "tighten")

    @tool
    def unblock(self) -> str:
        """Rod and flush the air conditioner's condensate pipe."""
        return self._service("aircon", TIMES.unblock.fixed, "unblock")

    def _service(self, source: Source, minutes: int, phrase: str) -> str:
        self.ctx.advance(minutes)
        if source not in self.plumbing.serviced:
            self.plumbing.serviced.append(source)
        return self.say("service", phrase, source=source)
