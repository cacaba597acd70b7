"""The thermal rig: its sensors' errors, its past runs, and the raw file that a run leaves."""

import math
from dataclasses import dataclass, replace
from typing import Literal

from workaday.kernel import Stream
from workaday.kit.tables import to_csv
from workaday.worlds.program.history.design import Design
from workaday.worlds.program.history.setting import Setting, between
from workaday.worlds.program.physics import Duty, Plate, performance

Mishap = Literal["heat loss", "air", "leak"]

SAMPLE_S, RUN_S = 30, 1200
CHANNELS = {"t_in_c": 0.06, "t_out_c": 0.06, "t_base_c": 0.5}  # each thermocouple's largest error, in K
LIFTED = 0.975  # the share of the base's rise that a thermocouple in poor contact reads
CALIBRATED_DAYS_AGO = (1080, 720, 370, 24)
COLUMNS = "run,date,plate,pitch_mm,coolant,inlet_c,flow_lpm,power_w,file"


@dataclass(frozen=True)
class Run:
    name: str
    date: str
    plate_name: str
    plate: Plate
    duty: Duty
    mishap: Mishap | None = None
    as_built: float = 1


@dataclass(frozen=True)
class Rig:
    steady_from_s: int
    corrections: dict[str, dict[str, float]]
    """By the date of the calibration: what must be added to each thermocouple's reading."""
    runs: list[Run]
    withdrawn: str
    """The run whose base thermocouple had lifted."""

    def raw_file(self, run: Run, stream: Stream) -> str:
        def noise(spread: float) -> float:
            return spread * 2 * (stream.random() + stream.random() + stream.random() - 1.5)

        error = self.corrections[max(date for date in self.corrections if date <= run.date)]
        duty = replace(run.duty, flow_lpm=run.duty.flow_lpm * (1 + noise(0.002)))
        rth, dp = performance(run.plate, duty)
        # Some heat always escapes. A missing jacket lets much more go, and makes the plate look better.
        kept = (
            between(stream, 0.86, 0.9)
            if run.mishap in ("heat loss", "leak")
            else between(stream, 0.982, 0.996)
        )
        metered = between(stream, 1.1, 1.14) if run.mishap == "air" else 1
        rise_k = duty.power_w * kept * rth * run.as_built * (1.06 if run.mishap == "air" else 1.01)
        rise_k *= LIFTED if run.name == self.withdrawn else 1
        sealed = 0.93 if run.mishap == "leak" else 1
        settling_s = between(stream, 70, 95)
        rows = []
        for time_s in range(0, RUN_S + 1, SAMPLE_S):
            warm = -math.expm1(-time_s / settling_s)
            inlet = duty.inlet_c - 1.5 * (1 - warm) + noise(0.03)
            outlet = inlet + warm * duty.power_w * kept / duty.capacity_w_per_k
            rows.append(
                (
                    time_s,
                    f"{duty.flow_lpm * metered + noise(0.03):.3f}",
                    f"{inlet - error['t_in_c'] + noise(0.02):.2f}",
                    f"{outlet - error['t_out_c'] + noise(0.02):.2f}",
                    f"{inlet + warm * rise_k - error['t_base_c'] + noise(0.06):.2f}",
                    f"{duty.power_w + noise(4):.1f}",
                    f"{dp * (1 + 0.03 * (1 - warm)) * sealed + noise(0.03):.3f}",
                )
            )
        return to_csv("time_s,flow_lpm,t_in_c,t_out_c,t_base_c,power_w,dp_kpa", rows)


def run_name(number: int) -> str:
    return f"RUN-{number:03}"


def draw_rig(stream: Stream, setting: Setting, design: Design, withdrawal_matters: bool) -> Rig:
    corrections = {
        setting.ago(days): {
            channel: round(stream.choice((-1, 1)) * between(stream, 0.3, 1) * size, 2)
            for channel, size in CHANNELS.items()
        }
        for days in CALIBRATED_DAYS_AGO
    }
    planned: list[tuple[int, str, Duty, Mishap | None]] = []
    for plate, revision, first_days_ago in (("P1", "A", 850), ("P2", "B", 470), ("P3", "C", 44)):
        duty = design.revisions[revision].duty
        trials: list[tuple[Duty, Mishap | None]] = [(duty, None)] * 4 + [(duty, "heat loss")]
        trials += [(replace(duty, flow_lpm=duty.flow_lpm + change), None) for change in (-2, 1)]
        trials += [(replace(duty, inlet_c=25), None), (duty, stream.choice(("air", "heat loss")))]
        planned += [
            (first_days_ago - 5 * n, plate, *trial) for n, trial in enumerate(stream.shuffled(trials))
        ]
    runs = [
        Run(run_name(number), setting.ago(days), plate, design.plates[plate], duty, mishap)
        for number, (days, plate, duty, mishap) in enumerate(planned, 1)
    ]
    sound = [run for run in runs if run.plate_name == "P3" and not run.mishap]
    withdrawn = stream.choice([run for run in sound if (run.duty == design.duty) == withdrawal_matters])
    return Rig(stream.choice((600, 660, 720, 780)), corrections, runs, withdrawn.name)
