"""The plate's physics, against a worked example and the trade's rules of thumb."""

from dataclasses import replace

import pytest

from program.programme import start
from workaday.worlds.program.auditor.books import books
from workaday.worlds.program.history.design import CUTTER_PITCHES_MM
from workaday.worlds.program.physics import Duty, Plate, channels, performance

# 30 channels of 1 x 8 x 150 mm, between 1 mm fins.
PLATE = Plate(60, 150, 8, 1, 3, 200, 2)
GLYCOL, WATER = Duty("glycol-50-mass", 65, 8, 2000), Duty("water", 25, 8, 2000)


def test_the_worked_example():
    assert channels(PLATE, GLYCOL, developing=False) == pytest.approx((817, 0.77, 0.011, 1.36), rel=0.006)
    assert channels(PLATE, WATER, developing=False)[2:] == pytest.approx((0.0082, 0.97), rel=0.006)


def test_two_kilowatts_warm_the_flow_by_four_kelvin_and_water_overstates_the_heat():
    assert 2000 / GLYCOL.capacity_w_per_k == pytest.approx(4.1, abs=0.05)
    assert WATER.capacity_w_per_k / GLYCOL.capacity_w_per_k == pytest.approx(1.14, abs=0.005)


def test_developing_flow_cools_better_costs_more_and_fades_with_length():
    def gains(plate):
        short, long = channels(plate, GLYCOL), channels(plate, GLYCOL, developing=False)
        return long.film_k_per_w / short.film_k_per_w, short.dp_kpa / long.dp_kpa

    assert min(gains(PLATE)) > 1.08
    assert gains(replace(PLATE, length_mm=50_000)) == pytest.approx((1, 1), abs=0.01)


@pytest.mark.parametrize("seed", range(1, 21))
def test_finer_fins_trade_heat_for_pressure_in_laminar_flow(seed):
    design = start(seed).world.archive.design
    plates = [*map(design.with_pitch, CUTTER_PITCHES_MM), *reversed(design.plates.values())]
    rth, dp = zip(*(performance(plate, design.duty) for plate in plates[:9]), strict=True)
    assert list(rth) == sorted(rth) and list(dp) == sorted(dp, reverse=True)
    assert all(channels(plate, design.duty).reynolds < 2300 for plate in plates)


@pytest.mark.parametrize("seed", range(1, 21))
def test_the_rig_reduces_to_the_model_and_the_balance_finds_each_mishap(seed):
    episode = start(seed)
    archive, found = episode.world.archive, books(episode.world.evidence([]))
    measured = found.measured(found.p3_pitch_mm)
    at_duty = [run for run in archive.rig.runs if (run.plate_name, run.duty) == ("P3", archive.design.duty)]
    assert measured.runs == [
        run.name for run in at_duty if not run.mishap and run.name != archive.rig.withdrawn
    ]
    assert len(measured.runs) < len(at_duty)
    assert measured[1:] == pytest.approx(
        performance(archive.design.plates["P3"], archive.design.duty), rel=0.015
    )
