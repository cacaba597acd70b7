import re

import pytest

from trip.outing import start
from workaday.worlds.trip.routes import paper_is_ready, paper_lasts, right_routes
from workaday.worlds.trip.sites.hub import FOLDERS, SUMMARIES

EVENINGS = [start(seed).world.evening for seed in range(1, 121)]


def is_legal(route, evening):
    paper, places = evening.truth.paper, evening.setting.places
    return paper_is_ready(route, paper, places) and paper_lasts(route, paper, places)


def test_the_seed_changes_each_decision():
    truths = [evening.truth for evening in EVENINGS]
    assert {truth.paper.last_day for truth in truths} == {1, 2, 3}
    assert {truth.driver for truth in truths} == {"mother", "brother", "cousin"}
    assert {truth.dog.plan for truth in truths} == {"stays", "shipped", "flies"}
    assert {truth.cover for truth in truths} == {"card", "insurer"}
    assert len({evening.setting.house for evening in EVENINGS}) > 110


def test_the_earliest_flight_is_sometimes_right_sometimes_costly_and_sometimes_too_soon():
    kinds = set()
    for evening in EVENINGS:
        first = evening.timetable.routes[0]
        if first in right_routes(evening.timetable.routes, evening.setting, evening.truth):
            kinds.add("right")
        elif not is_legal(first, evening):
            kinds.add("too soon")
        elif not first.is_free:
            kinds.add("costly")
    assert kinds == {"right", "too soon", "costly"}


def test_the_last_day_decides_between_paying_now_and_waiting_for_a_free_journey():
    firsts = [right_routes(e.timetable.routes, e.setting, e.truth)[0] for e in EVENINGS]
    assert 0.15 < sum(not route.is_free for route in firsts) / len(firsts) < 0.45


def test_twins_show_the_same_flights_and_no_route_is_safe_for_every_paper():
    for seed in range(1, 41):
        one, other = (start(seed, twin).world.evening for twin in (False, True))
        assert one.timetable == other.timetable
        assert one.truth.paper != other.truth.paper
    for evening in EVENINGS:
        assert not is_legal(evening.timetable.moved_to, evening)
    for day in (1, 2, 3):
        legal = [is_legal(r, e) for e in EVENINGS for r in e.timetable.routes if r.leaves // 1440 == day]
        assert 0.1 < sum(legal) / len(legal) < 0.6


def crawl(episode):
    """Every page that links lead to, by its address."""
    pages, queue = {}, ["hub.example", "papercheck.example/rule/leaving-child"]
    while queue:
        if (url := queue.pop()) not in pages:
            reply = episode.call("open", url=url)
            assert reply.ok, url
            tab = episode.world._tab
            pages[url] = "\n".join(tab.lines)
            queue += tab.page.links
    return pages


@pytest.mark.parametrize("seed", [1, 2, 3])
def test_every_link_works_and_no_page_tells_twins_apart(seed):
    pages = crawl(start(seed))
    assert pages == crawl(start(seed, twin=True))
    assert len({url.partition("/")[0] for url in pages}) == 10
    assert 177 <= sum("/mail/" in url for url in pages) <= 189
    assert sum("/document/" in url for url in pages) == sum(map(len, FOLDERS.values())) == 14
    assert sum("/summary/" in url for url in pages) == len(SUMMARIES) == 4
    assert not [url for url, text in pages.items() if re.search(r"\{\{|\{%|None\b(?! is)|Airport\(", text)]


def test_the_parents_hold_33_cards():
    assert {role: len(parent.facts) for role, parent in EVENINGS[0].parents.items()} == {
        "mother": 23,
        "father": 10,
    }
