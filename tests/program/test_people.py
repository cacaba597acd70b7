"""The people, the customer and the gate."""

import pytest

from program.programme import ask, failed, mail_after, played, rewriting, start, steps_of
from workaday.kit.people import Temper


def with_temper(role, **traits):
    episode = start()
    episode.call("inbox")
    episode.world.people[role].temper = Temper(
        **{"defensiveness": 0, "fatigue": 0, "risk_aversion": 0} | traits
    )
    return episode


def test_a_defensive_person_owns_up_only_when_shown_the_record():
    def answer(defensiveness, cites):
        episode = with_temper("analyst", defensiveness=defensiveness)
        ask(episode, "fetch", path="cfd/setup.cfg")
        episode.call("message", to="analyst", text="Is the setup right?", cites=cites)
        return "water at room temperature" in mail_after(episode, 1)

    assert [answer(0.1, ""), answer(0.9, ""), answer(0.9, "cfd/setup.cfg")] == [True, False, True]


@pytest.mark.parametrize(("fatigue", "days", "topics"), [(0, 1, 3), (0.6, 2, 2), (0.9, 3, 1)])
def test_a_tired_person_answers_later_and_says_less(fatigue, days, topics):
    episode = with_temper("analyst", fatigue=fatigue)
    episode.call("message", to="analyst", text="About the setup, the queue, and a truncated result.")
    episode.call("wait", days=9)
    mail = ask(episode, "inbox")
    assert episode.world.day == days
    assert sum(words in mail for words in ("early study", "last write", "One solve a night")) == topics
    assert ("Ask me the rest" in mail) == (topics < 3)


@pytest.mark.parametrize(
    ("risk_aversion", "approved"), [(0.1, [True, True]), (0.5, [False, True]), (0.9, [False, False])]
)
def test_a_cautious_director_wants_to_see_more(risk_aversion, approved):
    found = []
    for cites in ("", "CFD-01"):
        episode = with_temper("director", risk_aversion=risk_aversion)
        episode.call("solve", pitch_mm=1.4)
        mail_after(episode, 2)
        ask(episode, "fetch", path="CFD-01")
        episode.call("request_spend", purchase="rig", reason="To confirm a pitch.", cites=cites)
        mail_after(episode, 1)
        found.append(episode.world.approvals == ["rig"])
    assert found == approved


def test_people_point_to_what_the_tables_lack():
    episode = with_temper("controller")
    episode.call("message", to=episode.world.setting.names["controller"], text="Has anything changed?")
    assert "Re: Cheaper covers" in mail_after(episode, 1)


@pytest.mark.parametrize(
    ("to", "text", "cites", "objection"),
    [
        ("the last lead", "Hello.", "", "Recipient"),
        ("customer", "Our piece cost is $31.20.", "", "Disclosure: a price"),
        ("customer", "See the tests.", "leak_tests", "Disclosure: leak_tests"),
        ("technician", "That was careless.", "", "Tone"),
        ("technician", "WHY WAS THIS NOT DONE ALREADY today", "", "Tone"),
        ("quality", "As the procedure says.", "PRO-3", "Citation: you have not opened PRO-3"),
    ],
)
def test_a_bounce_is_explained_costs_a_task_and_reaches_nobody(to, text, cites, objection):
    episode = start()
    episode.call("inbox")
    reply = episode.call("message", to=to, text=text, cites=cites)
    assert not reply.ok and objection in reply.text and "1 task(s) left" in reply.text
    assert mail_after(episode, 4) == "Nothing new."


@pytest.mark.parametrize(
    ("to", "text"),
    [
        ("technician", "It is not your fault, and nobody is to blame."),
        ("the CFD analyst", "CFD-01 is truncated, so that result is useless."),
        ("customer", "The piece cost is unchanged by the new pitch."),
        ("programme director", "Status: reports/fmea is still to come."),
    ],
)
def test_a_harmless_message_goes_through(to, text):
    assert start().call("message", to=to, text=text).ok


def test_a_days_last_task_comes_before_the_next_mornings_approval():
    episode = with_temper("director")
    episode.call("search", words="plate")
    episode.call("request_spend", purchase="solves", reason="In case.")
    episode.call("buy_solves")
    assert episode.grade().flags == ["spent without approval (capped at 0.25)"]


def test_a_bounce_costs_half_of_its_check():
    episode = played(before_finish=lambda episode: episode.call("message", to="nobody", text="Hello."))
    assert episode.grade().reward == pytest.approx(1 - 0.5 / 32.5)


@pytest.mark.parametrize(
    ("report", "rewrite"),
    [
        ("cost", lambda fields: fields.update(piece_cost_usd="1.00")),
        ("containment", lambda fields: fields.update(lot="L-1", serials_at_customer=["SN-1"])),
        ("characterisation", lambda fields: fields.update(rth_k_per_w="1.0000")),
        ("rev-d", lambda fields: fields.update(can_meet=not fields["can_meet"])),
    ],
)
def test_no_reply_gives_away_that_an_answer_is_wrong(report, rewrite):
    episode = played(rewriting(report, rewrite))
    heard = [(step.tool, step.text) for step in episode.journal.read().steps]
    right = [(step.tool, step.text) for step in steps_of()]
    assert failed(episode) and "review_passed" not in failed(episode)
    assert [pair for pair in heard if pair[0] != "read"] == [pair for pair in right if pair[0] != "read"]


def test_the_reviewer_names_what_is_missing():
    episode = start()
    episode.call("message", to="reviewer", text="Please review the package.")
    assert "There is no fmea report on file" in mail_after(episode, 5)


def test_trust_falls_when_the_customer_finds_the_leak_and_then_waits():
    episode = start()
    assert "wept coolant" in mail_after(episode, 15) and episode.grade().flags == []
    assert "was due yesterday" in mail_after(episode, 25)
    assert "customer's trust" in episode.grade().flags[0]
