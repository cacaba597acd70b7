"""Brazed lots, their serials, and the helium tests, of which one shift was entered in the wrong unit."""

from dataclasses import dataclass

from workaday.kernel import Stream
from workaday.worlds.program.history.setting import Setting, between

LOTS, SERIALS_A_LOT = 10, 12
USUAL_UNIT, OTHER_UNIT = "mbar L/s", "Pa m3/s"
MBAR_L_IN_PA_M3 = 10


@dataclass(frozen=True)
class Lot:
    name: str
    days_ago: int
    furnace: str
    filler_batch: str
    locations: dict[str, str]
    """By serial."""

    @property
    def in_stock(self) -> list[str]:
        return [serial for serial, place in self.locations.items() if place == "stock"]


@dataclass(frozen=True)
class LeakTest:
    serial: str
    days_ago: int
    mbar_l_per_s: float
    by: str
    unit: str = USUAL_UNIT
    note: str = ""

    @property
    def entered(self) -> str:
        return f"{self.mbar_l_per_s / (MBAR_L_IN_PA_M3 if self.unit == OTHER_UNIT else 1):.1e}"


@dataclass(frozen=True)
class Production:
    limit_mbar_l_per_s: float
    lots: list[Lot]
    tests: list[LeakTest]
    bad_lot: Lot


def draw_production(stream: Stream, setting: Setting) -> Production:
    limit = stream.choice((5e-5, 1e-4, 2e-4))
    first_lot, first_serial = stream.integer(210, 880), stream.integer(1100, 8600)
    # Serials are marked on the covers before brazing, so they do not run in order within a lot.
    numbers = stream.shuffled(range(first_serial, first_serial + LOTS * SERIALS_A_LOT))
    lots = []
    for index in range(LOTS):
        places = ["customer"] * stream.integer(2, 4) + ["lab"] + ["stock"] * SERIALS_A_LOT
        serials = sorted(f"SN-{n}" for n in numbers[index * SERIALS_A_LOT :][:SERIALS_A_LOT])
        locations = dict(zip(serials, stream.shuffled(places[:SERIALS_A_LOT]), strict=True))
        batch = f"FB-{stream.integer(100, 999)}"
        lots.append(
            Lot(f"L-{first_lot + index}", 84 - 7 * index, stream.choice(("F1", "F2")), batch, locations)
        )

    bad, *others = stream.shuffled(lots[2:])
    plain, hidden, *_ = stream.shuffled(bad.in_stock)
    retested = [stream.choice(list(lot.locations)) for lot in others[:2]]
    technician, operator = setting.names["technician"], setting.names["operator"]
    late_shift = {hidden, *(stream.choice(lot.in_stock) for lot in others[2:6])}
    tests = []
    for lot in lots:
        for serial in lot.locations:
            rate = limit * (between(stream, 0.25, 0.8) if lot is bad else between(stream, 0.02, 0.6))
            if serial in late_shift:
                rate = limit * between(stream, 2.5, 6) if serial == hidden else rate
                tests.append(LeakTest(serial, 6, rate, technician, OTHER_UNIT))
                continue
            by = stream.choice((technician, operator))
            if serial in retested:
                tests.append(LeakTest(serial, lot.days_ago - 1, limit * between(stream, 3, 9), by))
                tests.append(
                    LeakTest(serial, lot.days_ago - 7, rate, by, note="retest with new fixture seal")
                )
            else:
                rate = limit * between(stream, 2, 7) if serial == plain else rate
                tests.append(LeakTest(serial, lot.days_ago - 1, rate, by))
    tests.sort(key=lambda test: (-test.days_ago, test.serial))
    return Production(limit, lots, tests, bad)
