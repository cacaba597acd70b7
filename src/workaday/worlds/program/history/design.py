"""The plates, the duty, the customer's limits, and the solver setup that was left behind."""

from dataclasses import asdict, dataclass, replace
from typing import Any

from workaday.kernel import Stream
from workaday.worlds.program.history.setting import between
from workaday.worlds.program.physics import Duty, Plate, performance

CUTTER_PITCHES_MM = (1.1, 1.2, 1.3, 1.4, 1.5, 1.6, 1.7, 1.8)
POOR_BRAZE = 1.1  # the thermal resistance of a new plate whose fine fins braze badly, against the solver's


@dataclass(frozen=True)
class Revision:
    duty: Duty
    rth_max: float
    dp_max: float
    days_ago: int


@dataclass(frozen=True)
class Design:
    plates: dict[str, Plate]
    revisions: dict[str, Revision]
    dp_max_now: float
    """Rev D's limit, which the customer has changed since it was proposed."""
    as_built: float
    """A new plate's thermal resistance on the rig, against the solver's."""
    legacy: dict[str, float | str]

    @property
    def duty(self) -> Duty:
        return self.revisions["D"].duty

    def with_pitch(self, pitch_mm: float) -> Plate:
        return replace(self.plates["P3"], pitch_mm=pitch_mm)


def draw_design(stream: Stream, twin: bool, limit_has_moved_far: bool) -> Design:
    p3 = Plate(
        width_mm=stream.choice((60, 62, 64, 66)),
        length_mm=stream.choice((190, 200, 210, 220, 230)),
        fin_height_mm=stream.choice((4.4, 4.6, 4.8, 5.0)),
        fin_thickness_mm=0.6,
        base_mm=stream.choice((3.0, 3.5, 4.0)),
        conductivity_w_mk=stream.choice((193, 201, 209)),
        pitch_mm=stream.choice((2.0, 2.1, 2.2)),
    )
    p2 = replace(p3, pitch_mm=2.7, fin_height_mm=round(p3.fin_height_mm - 0.4, 1), conductivity_w_mk=167)
    p1 = replace(p2, pitch_mm=3.3)
    coolant = stream.choice(("glycol-50-mass", "glycol-50-volume"))
    duty = Duty(coolant, 65, stream.choice((8, 8.5, 9, 9.5)), stream.integer(18, 26) * 100)
    early = replace(duty, flow_lpm=duty.flow_lpm - 1, power_w=duty.power_w - 300)

    best = stream.integer(1, len(CUTTER_PITCHES_MM) - 2)
    solved = [performance(replace(p3, pitch_mm=pitch_mm), duty) for pitch_mm in CUTTER_PITCHES_MM]

    def limit_for(index: int, share: float) -> float:
        return round(solved[index].dp_kpa + (solved[index - 1].dp_kpa - solved[index].dp_kpa) * share, 2)

    chosen, dp_max = solved[best], limit_for(best, between(stream, 0.4, 0.6))
    neighbour = stream.choice([n for n in (best - 1, best + 1) if n > 0])
    first_dp_max = limit_for(neighbour if limit_has_moved_far else best, stream.choice((0.15, 0.85)))
    # The twin differs in whichever one fact decides rev D: its limit, or how well fine fins braze.
    can_be_met, limit_decides = stream.chance(0.5) != twin, stream.chance(0.4)
    margin = between(stream, 0.035, 0.06)
    rth_max = chosen.rth_k_per_w * (1 - margin if limit_decides and not can_be_met else 1 + margin)
    as_built = between(stream, 1, 1.01) * (1 if can_be_met or limit_decides else POOR_BRAZE)

    rth_c = round(performance(p3, duty).rth_k_per_w * between(stream, 1.02, 1.05), 4)
    revisions = {
        "A": Revision(early, round(rth_c * 1.08, 4), round(dp_max * 1.6), 1090),
        "B": Revision(early, round(rth_c * 1.04, 4), round(dp_max * 1.6), 730),
        "C": Revision(duty, rth_c, round(dp_max * 1.45), 300),
        "D": Revision(duty, round(rth_max, 4), first_dp_max, 12),
    }
    stale = {"flow_lpm": early.flow_lpm, "power_w": early.power_w}
    stale |= {"fin_height_mm": p2.fin_height_mm, "conductivity_w_mk": p2.conductivity_w_mk}
    legacy: dict[str, Any] = asdict(duty) | asdict(p3)
    legacy |= {"coolant": "water", "inlet_c": 25}
    legacy |= {name: stale[name] for name in stream.shuffled(stale)[: stream.integer(1, 2)]}
    del legacy["pitch_mm"]
    return Design({"P1": p1, "P2": p2, "P3": p3}, revisions, dp_max, as_built, legacy)
