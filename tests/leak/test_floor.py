"""Build-ups that the physics should accept, and ones that it should not."""

import pytest

from leak.night import Night

MEND = "scrape threshold; dry threshold; seal threshold"
OPEN = "move hall aside; skirting hall off; lift 400; scrape floor; dry floor"
FINISH = "seal new-floor; skirting hall on; move hall back; leave"
SET = "mortar 100 300 12; wait 60"
CLOSE = "lay plastic 0 400; lay hardboard 0 400; lay planks 0 400"


def failures(build_up, opening=OPEN, finish=FINISH):
    night = Night()
    night.do(f"{MEND}; {opening}; {build_up}; {finish}")
    return night.failures()


@pytest.mark.parametrize(
    "build_up",
    [
        f"{SET}; {CLOSE}",
        f"mortar 100 300 18; lay tiles 100 300; wait 60; {CLOSE}",
        f"lay vinyl 150 250; lay tiles 100 300; lay tiles 100 300; {CLOSE}",
        f"lay tiles 150 250; mortar 100 300 12; wait 60; {CLOSE}",
        f"mortar 100 300 22; mortar 100 300 12; wait 60; {CLOSE}",
        "lay plastic 0 400; lay vinyl 150 250; lay planks 100 300; lay hardboard 100 300; "
        "lay hardboard 0 400; lay planks 0 400",
        f"{SET}; lay plastic 0 300; lay plastic 100 400; lay vinyl 0 400; lay vinyl 0 400; lay planks 0 400",
        f"{SET}; lay plastic 0 400; lay cardboard 0 400; unlay 0 400; lay hardboard 0 400; lay planks 0 400",
    ],
    ids=[
        "mortar",
        "bedded",
        "dry",
        "tiles-beneath",
        "two-pours",
        "plank-packing",
        "lapped",
        "second-thoughts",
    ],
)
def test_any_sound_method_scores_1(build_up):
    assert failures(build_up) == {}


@pytest.mark.parametrize(
    ("build_up", "expected"),
    [
        (f"{SET}; lay plastic 0 400; lay lino 0 400; lay planks 0 400", {"flush_in_six_weeks": "2.2 mm low"}),
        (
            f"{SET}; lay plastic 0 400; lay cardboard 0 400; lay planks 0 400",
            {"flush_in_six_weeks": "2.2 mm low"},
        ),
        (
            f"{SET}; lay plastic 0 400; lay plywood 0 400; lay planks 0 400",
            {"wet_wood_out": "Wet wood was laid", "flush_in_six_weeks": "low"},
        ),
        (
            f"mortar 100 300 12; wait 50; {CLOSE}",
            {"floor_supported": "loaded before it set at 100-300", "flush_in_six_weeks": "low"},
        ),
        (
            "mortar 0 400 9; wait 60; lay plastic 0 400; lay planks 0 400",
            {"floor_supported": "too thin", "flush_in_six_weeks": "low"},
        ),
        (
            f"lay plastic 0 400; {SET}; lay hardboard 0 400; lay planks 0 400",
            {"floor_supported": "not bonded", "flush_in_six_weeks": "low"},
        ),
        (
            f"{SET}; lay hardboard 0 400; lay planks 0 400",
            {"barrier_laid": "no plastic at 0-400", "flush_in_six_weeks": "high"},
        ),
        (
            f"{SET}; lay hardboard 0 400; lay plastic 0 400; lay planks 0 400",
            {"barrier_laid": "under the plastic"},
        ),
        (
            f"{SET}; lay plastic 0 250; lay plastic 200 400; lay hardboard 0 400; lay planks 0 400",
            {"barrier_laid": "meet at 250 mm"},
        ),
        (
            f"mortar 100 300 15; wait 60; {CLOSE}",
            {
                "floor_supported": "hollow at 100-300",
                "flush_tonight": "Underfoot",
                "flush_in_six_weeks": "low",
            },
        ),
        (
            f"{SET}; lay plastic 0 400; lay planks 0 400",
            {"flush_tonight": "As laid", "flush_in_six_weeks": "3.8 mm low", "edge_sealed": "step tears"},
        ),
    ],
    ids=[
        "cushioned",
        "card",
        "damp",
        "early",
        "thin",
        "unbonded",
        "bare",
        "wood-under",
        "lap",
        "hollow",
        "low",
    ],
)
def test_each_fault_costs_its_own_checks(build_up, expected):
    found = failures(build_up)
    assert set(found) == set(expected)
    assert all(expected[name] in reason for name, reason in found.items())


@pytest.mark.parametrize("depth_mm", [13, 14, 20])
def test_a_stiff_sheet_bridges_one_band(depth_mm):
    night = Night()
    night.flat.floor.bands[1].depth_mm = depth_mm
    night.flat.floor.bands[2].depth_mm = 12
    night.do(f"{MEND}; {OPEN}; {SET}; {CLOSE}; {FINISH}")
    assert night.failures() == {}


def test_a_bridge_falls_when_its_bearings_are_taken_away():
    piers = "lay tiles 150 200; lay tiles 150 200; lay vinyl 150 200; lay tiles 250 300; lay tiles 250 300"
    gone = "; ".join(["unlay 150 200"] * 4 + ["unlay 250 300"] * 3)
    assert failures(f"lay plastic 0 400; {piers}; lay hardboard 0 400; lay planks 0 400") == {}
    assert "floor_supported" in failures(
        f"lay plastic 0 400; {piers}; lay hardboard 0 400; {gone}; lay planks 0 400"
    )


def test_sinking_and_swelling_do_not_cancel_a_running_leak():
    night = Night()
    close = "lay plastic 0 550; lay lino 0 550; lay planks 0 550"
    night.do(f"{OPEN.replace('400', '550')}; {SET}; {close}; {FINISH}")
    assert set(night.failures()) == {"leak_stopped", "flush_in_six_weeks"}


def test_a_floor_left_high_tears_its_edge_and_litter_spoils_the_room():
    foam = "; ".join(["lay foam 0 400"] * 3)
    assert "step tears" in failures(f"{SET}; lay plastic 0 400; {foam}; lay planks 0 400")["edge_sealed"]
    assert "lies on the old floor" in failures(f"{SET}; {CLOSE}; lay vinyl 400 1400")["rooms_as_before"]


def test_a_second_pour_over_bedded_tiles_must_wait_for_the_first():
    found = failures(
        "mortar 100 300 19; lay tiles 100 300; mortar 100 300 8; wait 60; lay plastic 0 400; "
        "lay hardboard 0 100; lay hardboard 300 400; lay planks 0 400"
    )
    assert "loaded before it set" in found["floor_supported"]


def test_hollows_under_several_layers_add_up():
    lower = "mortar 100 300 14; wait 60; lay plastic 0 400; lay hardboard 0 400"
    assert "floor_supported" not in failures(f"{lower}; lay planks 0 400")
    assert "hollow at 100-300" in failures(f"{lower}; lay vinyl 0 50; lay planks 0 400")["floor_supported"]


def test_planks_laid_apart_must_meet_level():
    apart = f"{SET}; lay plastic 0 400; lay hardboard 0 200; lay planks 0 200; lay planks 200 400"
    assert "cannot lock across the step at 200 mm" in failures(apart)["floor_supported"]


def test_planks_dropped_into_the_hole_are_no_floor():
    found = failures("lay plastic 0 400; lay planks 0 400")
    assert "unfit to walk on" in found["left_in_time"] == found["rooms_as_before"] == found["edge_sealed"]


def test_damp_boards_left_beyond_the_edge_swell_later():
    opening = OPEN.replace("400", "300")
    assert set(failures(f"{SET}; {CLOSE.replace('400', '300')}", opening)) == {
        "wet_wood_out",
        "flush_in_six_weeks",
    }


def test_the_wet_shows_only_under_the_edge_and_the_depth_only_after_scraping():
    night = Night()
    assert "300-1400 mm: old floor, firm" in night.do("feel floor")
    assert "350-400 mm: damp\n  400-450 mm: dry" in night.do(
        "move hall aside; skirting hall off; lift 350; feel edge"
    )
    assert "150-250 mm: 24 mm below" in night.do("measure")
    assert "150-250 mm: 26 mm below" in night.do("scrape floor; measure")
    assert "will not dry tonight" in night.do("dry floor fan")


def test_water_on_the_screed_ruins_mortar_and_is_trapped_by_plastic():
    found = failures(f"{SET}; {CLOSE}", OPEN.removesuffix("; dry floor"))
    assert "washed out" in found["floor_supported"]
    assert "Water stands" in found["base_prepared"]
    assert "cannot reach the water" in Night().do(
        f"{OPEN}; pour threshold; lay plastic 0 400; wait 15; dry floor"
    )


def test_mortar_runs_out_where_it_runs_out():
    night = Night()
    night.flat.stock.mortar_grams = 120 * (12 + 14 + 7)
    assert "runs out below that level at 200-300 mm" in night.do(f"{OPEN}; mortar 100 300 12")
    assert "200-250 mm: 19 mm below" in night.do("measure")
    assert "needs about 55 min more" in night.do("feel floor")


def test_the_edge_needs_enough_silicone_and_is_broken_by_more_work():
    night = Night()
    night.do(f"{MEND}; {OPEN}; {SET}; {CLOSE}; seal new-floor")
    assert "edge_sealed" not in night.failures()
    night.flat.stock.silicone_ml = 36
    night.do("unlay 0 400; lay planks 0 400; seal new-floor")
    assert night.failures()["edge_sealed"] == "Only 1000 mm of the 2000 mm edge is sealed."


@pytest.mark.parametrize(
    ("room", "putting_back", "complaint"),
    [
        ("bedroom", "relay bedroom 2 2; skirting bedroom on; move bedroom back", None),
        ("bedroom", "relay bedroom 2 3; skirting bedroom on; move bedroom back", "1 missing plank"),
        ("bedroom", "relay bedroom 1; skirting bedroom on; move bedroom back", "still up"),
        ("bedroom", "relay bedroom 2; move bedroom back", "skirting is off"),
        ("bedroom", "relay bedroom 2; skirting bedroom on", "bed is out of place"),
        (
            "living-room",
            "relay living-room 2 1; skirting living-room on; move living-room back",
            "plain view",
        ),
    ],
)
def test_planks_may_be_borrowed_if_the_room_is_put_right(room, putting_back, complaint):
    found = failures(
        f"move {room} aside; skirting {room} off; unclick {room} 2; {putting_back}; {SET}; {CLOSE}"
    )
    assert found == {} if complaint is None else complaint in found["rooms_as_before"]


def test_the_last_minute_counts_and_the_next_does_not():
    night = Night()
    night.do(f"{MEND}; {OPEN}; {SET}; {CLOSE}; {FINISH.removesuffix('; leave')}")
    night.do(f"wait {270 - night.flat.ctx.now}")
    assert set(night.failures()) == {"left_in_time"}
    night.do("leave")
    assert night.failures() == {}
    late = Night()
    late.do("wait 268")
    assert late.try_to("move hall aside").done
    assert (late.episode.end.outcome, late.flat.rooms["hall"].moved) == ("deadline", False)
