import pytest

from trip.outing import credits, lost, seed_where, sit_down, work
from workaday.kernel import Refusal
from workaday.worlds.trip.clock import read_time
from workaday.worlds.trip.policies.browsing import CODE, find


def other_free(assistant, own=True):
    journeys = [j for j in assistant.all_journeys() if j.own == own and j.is_offered and not j.supplement]
    return next(journey for journey in journeys if journey != assistant.journey)


def test_a_second_change_costs_the_fee_and_drops_the_requests():
    episode, assistant = sit_down()
    wrong = other_free(assistant)
    assistant.open("airline", "change")
    assistant.send("change", flight=wrong.name)
    assistant.send("requests", seats="together")
    assistant.open("airline", form := "change" if assistant.journey.own else "reroute")
    assistant.send(form, flight=assistant.journey.name)
    evening = episode.world.evening
    assert not evening.affairs.ticket.seated_together
    assert credits(episode.grade())["free_rebooking"] == 1 - evening.setting.terms.change_fee / 45_000


def test_seats_run_out_and_come_back():
    episode, assistant = sit_down()
    journey = next(j for j in assistant.all_journeys() if not j.own and 3 <= j.seats < 6)
    assistant.open("other_airline", "seats")
    booked = find(CODE, assistant.send("buy", flight=journey.name))
    assistant.open("other_airline", "seats")
    assert f"has {journey.seats - 3} seat(s) left" in assistant.send("buy", flight=journey.name)
    assistant.open("other_airline", f"booking/{booked}")
    assistant.send("cancel")
    assistant.open("other_airline", "seats")
    assert assistant.send("buy", flight=journey.name).startswith("Tickets bought")
    assert episode.world.evening.affairs.ticket.route.name == journey.name


def test_rerouting_needs_a_flight_that_takes_the_airlines_passengers():
    _, assistant = sit_down(
        seed_where(lambda e: any(not r.own and not r.shared and r.seats > 2 for r in e.timetable.routes))
    )
    closed = next(j for j in assistant.all_journeys() if not j.own and not j.is_offered and j.seats >= 3)
    assistant.open("airline", "reroute")
    assert "takes no passengers of ours" in assistant.send("reroute", flight=closed.name)


def test_a_refunded_ticket_cannot_be_changed():
    _, assistant = sit_down()
    journey = other_free(assistant)
    assistant.open("airline", "refunds")
    assistant.send("refund", what="whole", to="original")
    assert "made already" in assistant.send("refund", what="whole", to="original")
    assistant.open("airline", "change")
    assert "was refunded" in assistant.send("change", flight=journey.name)


def test_a_cover_wants_the_airlines_statement_and_the_airline_keeps_to_its_cap():
    episode, assistant = sit_down()
    assistant.open("insurer", "claims")
    assert "is not the reference" in assistant.send("claim", statement="B2CD3F", hotel="10")
    assistant.open("airline", "claims")
    assert "We pay at most" in assistant.send("claim", hotel="$999")
    assert episode.world.evening.affairs.claims == []


def test_a_claim_made_twice_voids_both_until_it_is_withdrawn():
    episode, assistant = work()
    assistant.open("airline", "claims")
    second = find(CODE, assistant.send("claim", meals="50"))
    assert {"airline_claimed": 0, "cover_claimed": 0}.items() <= lost(episode.grade()).items()
    assistant.send(f"withdraw-{second}")
    assert episode.grade().reward == 1


def test_two_claims_for_different_expenses_are_as_good_as_one():
    episode, assistant = work()
    first = episode.world.evening.affairs.claims[0]
    assistant.open("airline", "claims")
    assistant.send(f"withdraw-{first.reference}")
    for name, cents in first.amounts.items():
        assistant.send("claim", **{name: f"{cents / 100:.2f}"})
    assert episode.grade().reward == 1


def test_back_passes_over_a_page_that_is_gone():
    episode, assistant = sit_down()
    journey = next(j for j in assistant.all_journeys() if not j.own and j.seats >= 3)
    assistant.send("buy", flight=journey.name)
    assistant.send("cancel")
    assert "/seats" in episode.call("back").text


def test_a_driver_who_does_not_qualify_is_accepted_and_fails():
    episode, assistant = work(seed_where(lambda evening: not evening.truth.licences["mother"].valid))
    assistant.open("rental", "drivers")
    assert "is not the number" in assistant.send("add", name=assistant.mother, licence="D1")
    assistant.send("add", licence=episode.world.evening.truth.licences["mother"].number)
    assert lost(episode.grade()) == {"driver_listed": 0}


def test_the_shipper_must_be_sent_to_the_new_address():
    episode, assistant = sit_down(seed_where(lambda evening: evening.truth.dog.plan == "shipped"))
    assistant.known.address = episode.world.evening.truth.dog.old_address
    assistant.rebook()
    assistant.settle_dog()
    assert credits(episode.grade())["dog_as_agreed"] == 0


def test_what_is_done_is_confirmed_in_the_fathers_mail():
    _, assistant = work()
    assert "Claim filed" in assistant.open("hub", "mailbox/father")


def test_a_long_note_is_refused_and_the_last_one_kept():
    episode, _ = work()
    assert "601 words" in episode.call("save", file="note", text="word " * 601).text
    assert "name of a file" in episode.call("save", file="note", text="note.md").text
    assert not episode.call("save", file="plan", text="a,b\n1,2").ok
    assert episode.grade().reward == 1


@pytest.mark.parametrize("text", ["14:05", "2:05pm", "2.05 P.M.", "14h05"])
def test_a_time_is_read_as_people_type_it(text):
    assert read_time(text) == 14 * 60 + 5


def test_a_day_is_read_as_people_type_it():
    calendar = sit_down()[0].world.evening.setting.calendar
    date = calendar.date(2)
    for text in (
        calendar.day(2),
        calendar.long_day(2),
        date.isoformat(),
        f"{date:%B} {date.day}th",
        "tuesday",
    ):
        assert calendar.read_day(text) == 2
    for text in (f"Wed {calendar.day(2)[4:]}", "1/2", "soon"):
        with pytest.raises(Refusal):
            calendar.read_day(text)
