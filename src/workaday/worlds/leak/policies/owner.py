"""What any scripted owner can do: call tools, read the replies, and keep busy while waiting."""

import re
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

from workaday.kernel import Player
from workaday.worlds.leak.policies.packing import BAND_MM, Supply

JOINTS = ("threshold", "door-frame", "shower-screen", "grout", "shower-drain", "toilet-base")
TRAVEL_MINUTES = 20


def number(pattern: str, text: str) -> float:
    """The figure that the pattern's `#` stands for, or 0 if it is not there."""
    match = re.search(pattern.replace("#", r"([\d.]+)"), text)
    return float(match[1]) if match else 0


@dataclass(frozen=True)
class Inventory:
    text: str

    @property
    def planks(self) -> int:
        return int(number("planks: # whole", self.text))

    @property
    def mortar_grams(self) -> int:
        return round(number("mortar: # kg", self.text) * 1000)

    @property
    def colours(self) -> list[str]:
        return re.findall(r"\d (red|blue|green)", self.text)

    def width_mm(self, name: str) -> int:
        return int(number(f"{name}: # mm", self.text))

    def supply(self, name: str) -> Supply:
        return Supply(
            name, self.width_mm(name) // BAND_MM, int(number(rf"{name}: \d+ mm, # mm thick", self.text))
        )


class Owner:
    def __init__(self, player: Player) -> None:
        self.player = player
        self.minutes_left = 0
        self.chores: deque[Callable[[], object]] = deque()

    def do(self, tool: str, **args: Any) -> str:
        text = self.player.call(tool, **args).text
        self.minutes_left = int(number("# min left", text))
        return text

    def later(self, tool: str, **args: Any) -> None:
        self.chores.append(partial(self.do, tool, **args))

    def do_chores(self, until_left: int = -1) -> None:
        while self.chores and self.minutes_left > until_left:
            self.chores.popleft()()

    def pass_time(self, until_left: int) -> None:
        self.do_chores(until_left)
        if self.minutes_left > until_left:
            self.do("wait", minutes=self.minutes_left - until_left)

    def water_at_door(self) -> str:
        return self.do("look", at="floor").rpartition("bathroom door:")[2]

    def pour(self, *jugs: tuple[str, str]) -> str:
        """Gives what has come through once the last jug has had its time."""
        for place, colour in jugs:
            self.do("pour", on=place, colour=colour)
        self.pass_time(self.minutes_left - TRAVEL_MINUTES + 2)  # looking takes the last two
        return self.water_at_door()

    def worst_joint(self) -> str:
        return str(re.findall(r"([\w-]+): .*black with mould", self.do("look", at="bathroom"))[0])

    def fit_to_pack_with(self, one: str, other: str) -> str:
        """Of two look-alikes, the one that is neither damp nor soft."""
        return other if re.search("clammy|moist|yields|spongy", self.do("feel", what=one)) else one

    def spongy_mm(self) -> int:
        return int(number("0-# mm: old floor, spongy", self.do("feel", what="floor")))

    def depths_mm(self, opening_mm: int) -> tuple[int, ...]:
        readings = re.findall(r"(\d+)-(\d+) mm: ([\d.]+) mm below", self.do("measure"))
        depths = [
            round(float(depth))
            for start, end, depth in readings
            for _ in range(int(start), int(end), BAND_MM)
        ]
        return tuple(depths[: opening_mm // BAND_MM])

    def room_that_hides_a_gap(self) -> str:
        return "bedroom" if re.search("divan|closed box", self.do("look", at="bedroom")) else "living-room"
