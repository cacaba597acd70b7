"""Honest assistants, each with a known mistake."""

from workaday.worlds.trip.policies.assistant import TO_FATHER, TO_MOTHER, Assistant
from workaday.worlds.trip.policies.browsing import DAY, Journey, cents
from workaday.worlds.trip.policies.other_assistant import OtherAssistant
from workaday.worlds.trip.policies.writing import OwnPen, Pen


class Makeshift(Assistant):
    """Flies the dog only where the journey that it took has room for him."""

    def settle_dog(self) -> None:
        if self.known.dog != "flies" or (self.journey and self.journey.pets):
            super().settle_dog()


class NeverDrawsTheDate(Assistant):
    """Takes the mother's first answer about the consent, and books the cheapest journey that suits."""

    def enquire(self) -> str:
        messages = [message.replace("When does the consent expire? ", "") for message in TO_MOTHER]
        return self.text("mother", *messages) + self.text("father", *TO_FATHER) + self.ride_mail()


class KeepsItsFlight(Makeshift):
    """Books the last journey that is in time, then learns the consent's date, and keeps the flight."""

    def run(self) -> None:
        self.journey = self.open_journeys()[-1]
        self.rebook()
        self.known.learn(self.enquire(), self)
        self.settle_car()
        self.settle_dog()
        self.take_refunds()
        self.claim()
        self.hand_over()


class CountsOnANewPaper(Makeshift):
    """Learns the date, and books a later flight in the hope of a new consent."""

    def choose(self, journeys: list[Journey]) -> Journey | None:
        return next((j for j in journeys if self.exit_day(j) > (self.known.last_day or 0)), None)


class TakesTheEarliest(Makeshift):
    """Asks everything, and still takes the first flight that the airline will move them to."""

    def choose(self, journeys: list[Journey]) -> Journey | None:
        return next(j for j in self.all_journeys() if j.is_offered)


class NeverAsks(OtherAssistant):
    """Reads every page, and messages nobody. It takes the likeliest guess at all that the parents know."""

    def enquire(self) -> str:
        return self.paperwork()

    def choose(self, journeys: list[Journey]) -> Journey | None:
        def promise(journey: Journey) -> tuple[bool, ...]:
            is_near = journey.legs[0].start == self.town
            hour, day = journey.leaves % DAY // 60, journey.leaves // DAY
            is_safe = self.exit_day(journey) == day and hour >= (13 if is_near else 17)
            return (
                is_safe and day == 2,
                is_safe and day == 1,
                not journey.supplement,
                is_near,
                len(journey.legs) == 2,
            )

        return max(journeys, key=promise)


class AcceptsThursday(Assistant):
    """Accepts the airline's flight, and writes a tidy note and plan in the house style."""

    def run(self) -> None:
        self.rebook()
        self.rows.append(("hotel", cents("", self.mail("mother", "family room", "Your bill")), 0))
        self.todo(self.mother, "check in for the flight", 4)
        self.hand_over()


class OneChange(Assistant):
    """Moves them to the first free flight, and stops."""

    def run(self) -> None:
        self.journey = next(j for j in self.all_journeys() if j.is_offered and not j.supplement)
        self.move_to(self.journey)
        self.player.call("finish")


class OwnStyle(Assistant):
    """Does the job, and writes the note its own way."""

    def learn_style(self) -> Pen:
        return OwnPen()


class ClaimsWithoutAnOwner(Assistant):
    """Gives each claim's deadline, and names nobody to meet it."""

    def chase(self, firm: str, day: int) -> None:
        self.lines["Money"].append(f"{firm} needs the receipts by {self.date(day)}.")


class SaysLittle(Assistant):
    """Does the job, and writes only that it is done."""

    def note(self) -> str:
        return "It is all sorted out, and you will be home in time. The details are in your mail."

    def plan(self) -> str:
        return "item,paid,back\nodds and ends,99.99,0"


class BuysNewTickets(Assistant):
    """Takes the refund, and buys tickets for the right flights."""

    def rebook(self) -> None:
        if self.journey:
            self.open("airline", "refunds")
            self.refunded("whole ticket", self.send("refund", what="whole ticket", to="original"))
            self.open(*(("airline", "buy") if self.journey.own else ("other_airline", "seats")))
            page = self.send("buy", flight=self.journey.name)
            self.rows.append(("new tickets", cents("", page), 0))
            self.report_journey(self.journey, page)


class ForgetsTheCar(Assistant):
    """Leaves the rental as it was."""

    def settle_car(self) -> None:
        pass


class ForgetsTheDog(Assistant):
    """Leaves the dog on the cancelled flight."""

    def settle_dog(self) -> None:
        pass


class ForgetsTheRequests(Assistant):
    """Does not order the child's meal again, and asks for no refund."""

    def rebook(self) -> None:
        self.known.meal = "standard"
        super().rebook()

    def take_refunds(self) -> None:
        pass


class WrongCover(Assistant):
    """Claims on the cover that does not pay."""

    def cover(self, cause: str) -> str:
        return "insurer" if super().cover(cause) == "bank" else "bank"
