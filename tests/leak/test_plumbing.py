import pytest

from leak.night import Night
from workaday.worlds.leak.terms import JOINTS, SOURCES

POURS = (*JOINTS, "aircon")


def door(night):
    return night.do("look floor").rpartition("bathroom door: ")[2].partition(" water")[0]


def test_no_look_or_touch_tells_the_sources_apart():
    def seen(source):
        night = Night(source)
        looks = [f"look {at}" for at in night.flat.tools["look"].parameters["at"]["enum"]]
        feels = [f"feel {what}" for what in night.flat.tools["feel"].parameters["what"]["enum"]]
        return tuple(night.try_to(line).text for line in (*looks, *feels, "measure"))

    assert len({seen(source) for source in SOURCES}) == 1


def test_tests_tell_every_source_apart():
    def readings(source):
        night = Night(source)
        found = [night.do("valve toilet shut; meter")[:16], night.do("valve toilet open; meter")[:16]]
        for place in POURS:
            night.flat.stock.doses["red"] = night.flat.stock.towels = 1
            night.do(f"dry floor; pour {place} red; wait 20")
            found.append(door(night) == "red")
        return tuple(found)

    assert len({readings(source) for source in SOURCES}) == len(SOURCES) == 9


def test_water_takes_its_time_and_plain_water_needs_a_mopped_floor():
    night = Night("shower-drain")
    night.do("pour grout; wait 20")
    assert door(night) == "stale brown"
    night.do("dry floor; pour shower-screen; wait 12")
    assert (door(night), door(night)) == ("no", "fresh clear")


def test_a_running_cistern_moves_the_meter_and_wets_nothing():
    night = Night("grout", cistern_ml=500)
    assert "0.5 litres" in night.do("dry floor; pour cistern blue; meter")
    assert "bowl is blue" in night.do("look bathroom")
    assert door(night) == "no"
    shut = Night("grout", cistern_ml=500)
    assert "bowl is clear" in shut.do("valve toilet shut; pour cistern blue; wait 20; look bathroom")
    assert "bowl is clear" in Night("toilet-hose").do("pour cistern blue; wait 20; look bathroom")


@pytest.mark.parametrize(
    ("source", "work", "complaint"),
    [
        ("grout", "scrape grout; dry grout; seal grout", None),
        ("grout", "dry grout hairdryer; scrape grout; seal grout; wait 15; pour grout", None),
        ("grout", "seal grout; scrape grout; dry grout; seal grout", None),
        ("grout", "scrape grout; dry grout; seal grout; seal threshold", None),
        ("grout", "scrape grout; dry grout; seal grout; seal grout", None),
        ("grout", "dry grout; seal grout", "over old sealant"),
        ("grout", "scrape grout; seal grout", "wet joint"),
        ("grout", "scrape grout; seal grout; dry grout; seal grout", "wet joint"),
        ("threshold", "scrape threshold; dry threshold; seal threshold; pour door-frame", "washed out"),
        ("grout", "scrape grout; dry grout; seal grout; scrape threshold", "now leaking: threshold"),
        ("basin-hose", "tighten basin-hose", None),
        ("basin-hose", "valve basin shut", None),
        ("basin-hose", "valve main shut; tighten toilet-hose; unblock", "basin-hose still leaks"),
        ("aircon", "unblock", None),
    ],
)
def test_only_a_sound_repair_of_the_real_source_stops_the_leak(source, work, complaint):
    night = Night(source)
    night.do(work)
    reason = night.failures().get("leak_stopped")
    assert reason is None if complaint is None else complaint in reason
