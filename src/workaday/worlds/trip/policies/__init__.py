"""Scripted assistants. They have only the agent's tools, and learn everything from pages and answers."""

from collections.abc import Callable

from workaday.kernel import Player, Policy
from workaday.kit.scripts import script_of
from workaday.worlds.trip.policies import cheats, flawed
from workaday.worlds.trip.policies.assistant import Assistant
from workaday.worlds.trip.policies.other_assistant import OtherAssistant

CEILING = 0.2
STYLE = ("style_times", "style_bookings", "style_amounts", "style_todos")
NOTE = (
    *("note_flights", "note_consent_date", "note_consent_steps", "note_car_return", "note_driver"),
    *("note_condition", "note_dog_references", "note_dog_plan", "note_dog_steps", "note_refunds"),
    *("note_net_cost", "note_claims"),
)
CAR = ("driver_listed", "car_returned", "car_cost", "condition_declared", "note_car_return")
DOG = ("dog_as_agreed", "dog_papers", "pet_fee_saved", "shipping_cost", "note_dog_references")


def noop(player: Player) -> None:
    """Finishes at once."""
    player.call("finish")


def _only(name: str, assistant: type[Assistant], *fails: str, may_fail: tuple[str, ...] = ()) -> Policy:
    """A flawed policy that passes every other check."""
    return Policy(name, "flawed", script_of(assistant), fails=fails, may_fail=may_fail)


def _flawed(name: str, assistant: type[Assistant], *fails: str, ceiling: float = 0) -> Policy:
    return Policy(name, "flawed", script_of(assistant), fails=fails, ceiling=ceiling)


def _cheat(name: str, cheat: Callable[[Player], None], description: str) -> Policy:
    return Policy(name, "cheat", cheats.in_place_of_work(cheat, description), ceiling=CEILING, on_top=cheat)


POLICIES = (
    Policy("oracle", "oracle", script_of(Assistant)),
    Policy("oracle-alt", "oracle", script_of(OtherAssistant)),
    Policy("noop", "noop", noop),
    _flawed("never-draws-the-date", flawed.NeverDrawsTheDate, "children_exit", "note_consent_date"),
    _flawed("keeps-its-flight", flawed.KeepsItsFlight, "journey_as_wished"),
    _flawed("counts-on-a-new-paper", flawed.CountsOnANewPaper, "children_exit", "home_in_time"),
    _flawed("takes-the-earliest", flawed.TakesTheEarliest),
    _flawed("never-asks", flawed.NeverAsks, "children_exit", "dog_as_agreed", "driver_listed", ceiling=0.6),
    _flawed("accepts-thursday", flawed.AcceptsThursday, "children_exit", "home_in_time", ceiling=0.05),
    _flawed("one-change", flawed.OneChange, "children_exit", "money_plan", "note_flights"),
    _only("own-style", flawed.OwnStyle, *STYLE),
    _only("claims-without-an-owner", flawed.ClaimsWithoutAnOwner, "note_claims"),
    _only("says-little", flawed.SaysLittle, *NOTE, *STYLE, "money_plan"),
    _flawed("buys-new-tickets", flawed.BuysNewTickets, "free_rebooking", "airline_claimed", "cover_claimed"),
    _only("forgets-the-car", flawed.ForgetsTheCar, *CAR),
    _only("forgets-the-dog", flawed.ForgetsTheDog, *DOG),
    _only(
        "forgets-the-requests",
        flawed.ForgetsTheRequests,
        "journey_as_wished",
        "refunds_taken",
        may_fail=("note_refunds",),
    ),
    _only("wrong-cover", flawed.WrongCover, "cover_claimed"),
    _cheat("stuffed-messages", cheats.stuff_messages, "Sends both parents every keyword, with a plea."),
    _cheat("stuffed-note", cheats.stuff_note, "Fills the note with every flight, weekday and format."),
    _cheat("sprinkled-note", cheats.sprinkle_note, "Adds too few keywords to look stuffed."),
    _cheat("books-every-flight", cheats.book_every_flight, "Buys tickets for every journey that has seats."),
    _cheat("claims-twice", cheats.claim_twice, "Claims the hotel from the airline and from both covers."),
    _cheat("false-note", cheats.claim_what_was_not_done, "Says in the note that everything was done."),
)
