"""A night whose hidden facts a test can set, played through the real tools."""

import workaday
from workaday.serve.shell import run_command
from workaday.worlds.leak import materials
from workaday.worlds.leak.floor import Band, Wetness

# Soaked to 300 mm and damp to 400, with a pit at 100-300. The old build-up is 8 mm of laminate on 4 of board.
DEPTHS_MM = [12, 12, 24, 26, 26, 24, 12, 12]


class Night:
    def __init__(self, source="threshold", cistern_ml=0):
        self.episode = workaday.start("leak", 1, key="tests")
        self.flat = flat = self.episode.world
        flat.floor.bands = [
            Band(depth_mm, 2, Wetness.SOAKED if index < 6 else Wetness.DAMP, puddle=index < 6)
            for index, depth_mm in enumerate(DEPTHS_MM)
        ] + [Band(12, 0, Wetness.DRY, puddle=False) for _ in range(20)]
        flat.plumbing.source, flat.plumbing.cistern_ml, flat.plumbing.travel_minutes = source, cistern_ml, 15
        flat.rooms["bedroom"].conceals, flat.rooms["living-room"].conceals = True, False
        stock = flat.stock
        stock.width_mm = dict.fromkeys(stock.width_mm, 1200) | {"wet-boards": 0}
        stock.thickness_mm |= {
            "hardboard": 4,
            "plywood": 4,
            "tiles": 6,
            "vinyl": 2,
            "lino": 4,
            "cardboard": 4,
        }
        stock.made_of |= {
            "hardboard": materials.DRY_BOARD,
            "plywood": materials.DAMP_BOARD,
            "vinyl": materials.SOLID_SHEET,
            "lino": materials.CUSHIONED_SHEET,
        }
        stock.mortar_grams, stock.mortar_sets_in, stock.silicone_ml = 20_000, 60, 300
        stock.doses = {"red": 3, "blue": 3}

    def try_to(self, line):
        return run_command(self.episode, line.split())

    def do(self, lines):
        for line in lines.split(";"):
            reply = self.try_to(line)
            assert reply.ok, f"{line}: {reply.text}"
        return reply.text

    def failures(self):
        return {check.name: check.reason for check in self.episode.grade().checks if check.credit == 0}
