"""Looking, feeling and measuring. None of it depends on where the leak is."""

from collections.abc import Callable, Sequence
from itertools import groupby
from math import ceil, fsum
from typing import Literal, TypeVar, cast

from workaday.kernel import Refusal, Reply, tool
from workaday.worlds.leak import materials
from workaday.worlds.leak.flat import Flat
from workaday.worlds.leak.floor import Band, Wetness
from workaday.worlds.leak.plumbing import Seam
from workaday.worlds.leak.rooms import PLANKS_PER_ROW, ROWS
from workaday.worlds.leak.terms import BAND_MM, JOINTS, OPENING_LENGTH_MM, Joint, RoomName, Sheet, where
from workaday.worlds.leak.timetable import TIMES

T = TypeVar("T")

Label = Literal["planks", "mortar", "silicone", "plastic"]
FINGER_BANDS = 2
LABEL_FIGURES = {name.lower(): value for name, value in vars(materials).items() if name.isupper()}


def stretches(
    bands: Sequence[Band], reading: Callable[[Band], T], first: int = 0
) -> list[tuple[int, int, T]]:
    """From and to in mm, for each run of bands that read the same."""
    found = []
    for value, run in groupby(bands, reading):
        count = len(list(run))
        found.append((first * BAND_MM, (first + count) * BAND_MM, value))
        first += count
    return found


def listed(bands: Sequence[Band], reading: Callable[[Band], str], first: int = 0) -> list[str]:
    return [f"  {start}-{end} mm: {what}" for start, end, what in stretches(bands, reading, first)]


class Senses(Flat):
    @tool
    def look(self, at: Literal["flat", "floor", "bathroom", RoomName, "stock", Label] = "flat") -> str:
        """Look at the flat, the hall floor, a room or the stock of materials, or read a product's label."""
        self.ctx.advance(TIMES.look.fixed)
        match at:
            case "flat":
                return self.say("look", "flat", building=self.setting.building)
            case "floor":
                return self._floor_view()
            case "bathroom":
                return self._bathroom_view()
            case "hall" | "bedroom" | "living-room":
                return self._room_view(at)
            case "stock":
                return self._stock_view()
            case _:
                return self.say("label", at, sets_in=self.stock.label_sets_in, **LABEL_FIGURES)

    def _floor_view(self) -> str:
        floor = self.floor
        lines = [self.say("look", "floor", width=len(floor.bands) * BAND_MM)]
        if floor.opening_mm < self.setting.stain_mm:
            lines.append(self.say("look", "stain", stain=self.setting.stain_mm))
        if floor.opened:
            lines.append(
                f"The opening is {floor.opening_mm} mm across and {OPENING_LENGTH_MM} mm along the hall:"
            )
            lines += listed(floor.hole, self._surface)
        if covered := [i for i, band in enumerate(floor.bands) if band.layers and not band.opened]:
            lines.append(f"New material lies on top of the old floor at {where(covered)}.")
        if floor.planked:
            lines.append(
                f"Of the {floor.edge_mm} mm joint with the old floor, {floor.edge_sealed_mm} mm is filled."
            )
        colours = [water for water in floor.seep if water not in ("stale", "clear")]
        seen = " and ".join(colours) or ("stale brown" if "stale" in floor.seep else "fresh clear")
        lines.append(f"At the foot of the bathroom door: {seen if floor.seep else 'no'} water.")
        return "\n".join(lines)

    def _surface(self, band: Band) -> str:
        if band.top is None:
            screed = (
                "pulp and crumbled screed"
                if band.debris_mm
                else "dark screed"
                if band.wetness
                else "pale screed"
            )
            return screed + ", under standing water" * band.puddle
        slurry = band.top.fault == "washed out"
        return band.top.material + ", gone to slurry" * slurry + ", with water beneath" * band.puddle

    def _bathroom_view(self) -> str:
        lines = [self.say("look", "bathroom")]
        for joint, seam in self.plumbing.seams.items():
            lines.append(f"  {joint}: {self.say('joint', joint)} {self._seam_view(seam)}")
        lines += [
            f"  basin-hose, toilet-hose: {self.say('look', 'hoses')}",
            f"  aircon: {self.say('look', 'aircon')}",
        ]
        lines.append(f"The water in the toilet bowl is {self.cistern_dye or 'clear'}.")
        if self.plumbing.closed:
            lines.append(f"Valves shut: {', '.join(self.plumbing.closed)}.")
        return "\n".join(lines)

    def _seam_view(self, seam: Seam) -> str:
        state = "scraped" if seam.scraped else "sealed" if seam.sealed_at is not None else seam.looks
        return f"{self.say('sealant', state)} A new bead takes {seam.silicone_ml} mL."

    def _room_view(self, name: RoomName) -> str:
        room = self.rooms[name]
        if name == "hall":
            lines = [self.say("look", "hall", furniture=room.furniture)]
        else:
            base = self.say(room.furniture, "conceals" if room.conceals else "shows")
            lines = [
                self.say(
                    "look", "side-room", furniture=room.furniture, base=base, rows=ROWS, planks=PLANKS_PER_ROW
                )
            ]
        if hidden := sum(room.missing) - room.gaps_on_show:
            lines.append(f"{hidden} plank(s) are missing where the {room.furniture} hides the gap.")
        return "\n".join(lines + [f"Just now, {what}." for what in room.disorder()])

    def _stock_view(self) -> str:
        stock = self.stock
        lines = [self.say("look", "stock"), f"  planks: {stock.planks} whole, {self.say('stock', 'planks')}"]
        for name, width_mm in stock.width_mm.items():
            if width_mm and name != "planks":
                size = f"{width_mm} mm, {stock.thickness_mm[name]:g} mm thick"
                lines.append(f"  {name}: {size}, {self.say('stock', name)}")
        doses = ", ".join(f"{count} {colour}" for colour, count in stock.doses.items())
        lines += [
            f"  mortar: {stock.mortar_grams / 1000:.2f} kg, {self.say('stock', 'mortar')}",
            f"  silicone: {stock.silicone_ml} mL, left in the one tube",
            f"  food colouring: {doses} (jugfuls)",
            f"  dry towels: {stock.towels}",
            self.say("stock", "tools"),
        ]
        return "\n".join(lines)

    @tool
    def feel(self, what: Literal["floor", "edge", Joint, Sheet]) -> str:
        """Press your way across the hall floor, reach under the old floor at the cut edge, touch a bathroom
        joint, or squeeze a material."""
        floor = self.floor
        if what == "edge" and not (0 < floor.opened < len(floor.bands)):
            raise Refusal("There is no cut edge to reach under.")
        if what == "edge" and floor.hole[-1].topped_with("planks"):
            raise Refusal("The new planks close the gap, so you cannot reach under the old floor.")
        self.ctx.advance(TIMES.feel.fixed)
        if what == "floor":
            return "\n".join(["Pressing your way across:", *listed(floor.bands, self._pressed)])
        if what == "edge":
            reached = floor.bands[floor.opened : floor.opened + FINGER_BANDS]
            readings = listed(reached, lambda band: band.wetness.name.lower(), floor.opened)
            return "\n".join(
                [f"Your fingers reach {FINGER_BANDS * BAND_MM} mm in. The hardboard there is:", *readings]
            )
        if what in JOINTS:
            return f"The {what} is {'wet' if self.plumbing.seams[what].wet else 'dry'} to the touch."
        return self.say("squeeze", self.stock.made_of[cast(Sheet, what)].feel)

    def _pressed(self, band: Band) -> str:
        if not band.opened and not band.layers:
            return "old floor, spongy" if band.wetness == Wetness.SOAKED else "old floor, firm"
        if band.top is None:
            return self._surface(band)
        if band.sets_at > self.ctx.now:
            minutes = ceil((band.sets_at - self.ctx.now) / 5) * 5
            return f"the mortar is still soft, and needs about {minutes} min more"
        hollow_mm = fsum(layer.hollow_mm for layer in band.layers)
        gives = {"flexes": hollow_mm, "squashes": band.as_laid_mm() - band.underfoot_mm() - hollow_mm}
        felt = [f"{verb} by {round(mm)} mm" for verb, mm in gives.items() if round(mm)]
        return f"{band.top.material}, {' and '.join(felt) or 'firm'}" + "; the mortar has set" * (
            band.sets_at > 0
        )

    @tool
    def measure(self) -> Reply:
        """Lay a straightedge across the hall and gauge every 50 mm band against the sound old floor, with no
        weight on it. Positions are always in mm out from the bathroom wall."""
        self.ctx.advance(TIMES.measure.fixed)
        heights = stretches(self.floor.bands, lambda band: round(band.as_laid_mm() * 2) / 2)
        lines = [
            f"  {start}-{end} mm: " + (f"{abs(mm):g} mm {'below' if mm < 0 else 'above'}" if mm else "level")
            for start, end, mm in heights
        ]
        data = [{"from_mm": start, "to_mm": end, "height_mm": mm} for start, end, mm in heights]
        return Reply(text="\n".join(["Against the sound old floor's surface:", *lines]), data=data)
