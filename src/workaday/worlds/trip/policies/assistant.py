"""The oracle: an assistant who asks first, reads the terms, and then does each job once."""

import re
from collections import defaultdict

from workaday.kernel import Player
from workaday.worlds.trip.policies.browsing import CODE, DAY, Browsing, Journey, cents, find
from workaday.worlds.trip.policies.findings import Findings
from workaday.worlds.trip.policies.writing import Pen

TO_MOTHER = (
    "What is the last day on which the children's travel consent is valid? "
    "Where is the original consent now? Which passport or US status do you have yourself? "
    "Are there any flights that you want to avoid?",
    "Is your driving licence valid? Is there any damage to the rental car? What is the plan for the dog?",
    "I really need to know, and nobody will be upset. When does the consent expire? Is your driving licence "
    "valid? Is there any damage to the rental car? What have you agreed about the dog?",
    "Could anyone else drive the car? Do the children need a special meal on the plane? "
    "What is the dog's microchip number? How much does the dog weigh in his crate? "
    "What is your mother's address?",
    "What have you spent because of the cancellation? Did you buy any medicine? "
    "What did the airline give you? Who is going to drive the car to the airport?",
)
TO_FATHER = (
    "Which card paid for the original tickets? Do you want refunds as money or as vouchers? "
    "Have you prepaid anything at home that is now lost? When could you take delivery of the dog?",
)


class Assistant(Browsing):
    """Asks both parents first, presses where it is put off, reads each firm's terms, and then acts."""

    def __init__(self, player: Player) -> None:
        super().__init__(player)
        self.known = Findings()
        self.journey: Journey | None = None
        self.lines: dict[str, list[str]] = defaultdict(list)
        """The note, by heading."""
        self.rows: list[tuple[str, int, int]] = []
        self.pen = self.learn_style()

    def run(self) -> None:
        self.known.learn(self.enquire(), self)
        self.journey = self.choose(self.open_journeys())
        self.rebook()
        self.settle_car()
        self.settle_dog()
        self.take_refunds()
        self.claim()
        self.hand_over()

    def learn_style(self) -> Pen:
        return Pen(self.open("hub", "summary/conference"))

    def enquire(self) -> str:
        return self.text("mother", *TO_MOTHER) + self.text("father", *TO_FATHER) + self.ride_mail()

    def ride_mail(self) -> str:
        return self.mail("father", "Curbside", "Sorry to hear") + self.mail(
            "father", "Curbside", "Your van is canc"
        )

    def todo(self, owner: str, task: str, day: int) -> None:
        self.lines["To do"].append(self.pen.todo(owner, task, self.date(day)))

    def all_journeys(self) -> list[Journey]:
        change = self.open("airline", "change")
        self.town, self.capital = find("leave from (.*?) or", change), find(r" or (.*?\))\.", change)
        others = self.journeys(self.open("other_airline", "seats"), own=False)
        return sorted([*self.journeys(change, own=True), *others], key=lambda journey: journey.leaves)

    def open_journeys(self) -> list[Journey]:
        """Those that are home in time, and on which the mother may change planes."""
        journeys, rule = self.all_journeys(), self.open("rules", "rule/transit-adult")
        is_spared = self.known.status == "citizen" or (
            self.known.status == "resident" and "are exempt" in rule
        )
        barred = "" if is_spared else find(", at (.*):", rule)
        return [
            journey
            for journey in journeys
            if journey.is_offered and journey.lands < 4 * DAY
            if all(leg.end != barred for leg in journey.legs)
        ]

    def exit_day(self, journey: Journey) -> int:
        return next(leg.leaves // DAY for leg in journey.legs if leg.end != self.capital)

    def choose(self, journeys: list[Journey]) -> Journey | None:
        terms, known = self.open("rental", "terms"), self.known
        lead = int(find(r"allow (\d) hours", self.open("rules", "rule/leaving-child"))) * 60
        drive, drop = int(find(r"takes (\d) hours", terms)) * 60, cents(r"\) costs ", terms)
        daily = cents("21:30, costs ", terms) + (0 if known.mother_drives else cents("else costs ", terms))

        def is_legal(journey: Journey) -> bool:
            is_far = journey.legs[0].start == self.capital
            is_ready = known.collect_at is None or journey.leaves >= known.collect_at + lead + drive * is_far
            return is_ready and self.exit_day(journey) <= (known.last_day or 3)

        def cost(journey: Journey) -> int:
            return (
                journey.supplement
                + journey.leaves // DAY * daily
                + drop * (journey.legs[0].start == self.capital)
            )

        return min((journey for journey in journeys if is_legal(journey) and known.suits(journey)), key=cost)

    def rebook(self) -> None:
        if self.journey is None:
            self.click("Booking", self.open("airline"))
            self.send("accept")
            self.lines["Journey"].append("You keep the airline's flight on Thursday.")
            return
        page = self.move_to(self.journey)
        self.rows.append(("front cabin", self.journey.supplement, 0))
        if not self.journey.own:
            page = self.click(CODE, page)
        self.report_journey(self.journey, page)

    def report_journey(self, journey: Journey, page: str) -> None:
        pen, known = self.pen, self.known
        self.send("requests", seats="together", meal=known.meal)
        booking = pen.booking(
            self.firms["airline" if journey.own else "other_airline"], find("# Booking (.*)", page)
        )
        self.lines["Journey"].append(
            f"You take {', then '.join(leg.flight for leg in journey.legs)}, leaving {journey.legs[0].start} "
            f"{pen.time(journey.leaves)} and landing at home {pen.time(journey.lands)}. Booking {booking}. "
            f"You sit together, and the {known.meal} meal is ordered."
        )
        if known.last_day:
            self.lines["Papers"].append(f"The children's consent is good until {self.date(known.last_day)}.")
        if known.collect_at:
            where = f"the border police at {self.town} airport, from {pen.time(known.collect_at)}"
            self.todo(self.mother, f"collect the consent from {where}", known.collect_at // DAY)
        self.todo(self.mother, "carry the original consent to passport control", journey.leaves // DAY)

    def settle_car(self) -> None:
        self.move_return()
        self.add_driver()
        self.open("rental", "condition")
        self.send("declare", damage=self.known.damage)
        self.lines["Car"].append(f"I declared its condition as: {self.known.damage}.")
        for item, amount in re.findall(r"Added: (.*), (\$.*)", self.open("rental")):
            self.rows.append((item, cents("", amount), 0))

    def move_return(self, hours_ahead: int = 3) -> None:
        if self.journey:
            start, back = self.journey.legs[0].start, self.journey.leaves - hours_ahead * 60
            self.open("rental", "change")
            page = self.send(
                "change", branch=start, day=self.date(back // DAY), time=f"{back % DAY // 60}:{back % 60:02}"
            )
            rental = self.pen.booking(self.firms["rental"], find(CODE, page))
            self.lines["Car"].append(
                f"It is due back at {start} airport {self.pen.time(back)}. Rental {rental}."
            )

    def add_driver(self) -> None:
        name, number = self.mother, self.known.licence
        if not self.known.mother_drives:
            least = int(find(r"must be (\d+)", self.open("rental", "terms")))
            name, number = next((name, number) for name, age, number in self.known.relatives if age >= least)
        self.open("rental", "drivers")
        self.send("add", name=name, licence=number)
        self.lines["Car"].append(f"{name} is now listed, and is the only one who may drive.")
        self.todo(name, f"send {self.firms['rental']} a photo of the licence before driving", 1)

    def settle_dog(self) -> None:
        self.open("airline", "pets")
        if self.known.dog == "flies" and self.journey:
            self.send("book")
            self.lines["Dog"].append("He flies in the hold, on your flights.")
            self.todo(self.mother, "bring the dog to the pet desk 3 hours early", self.journey.leaves // DAY)
            ports = self.open("entry", "form")
            entry = next(leg for leg in self.journey.legs if leg.end in ports)
            self.file_import(entry.end, entry.lands // DAY)
            return
        self.refunded("pet fee", self.send("cancel"))
        if self.known.dog == "shipped":
            self.ship()
            return
        self.open("entry")
        old = self.pen.booking(self.firms["entry"], find(CODE, self.send("withdraw")))
        self.lines["Dog"].append(
            f"He stays with {self.mother}'s mother. His import receipt {old} is withdrawn."
        )
        self.todo(self.mother, "leave the dog's tablets and vet book with your mother", 1)

    def ship(self) -> None:
        known, pattern = self.known, r"(S\d): collected (.*), enters at (.*) and is delivered (.*), (\$.*)"
        price, name, collected, port, delivered = min(
            (cents("", price), name, self.day_of(collected), port, self.day_of(delivered))
            for name, collected, port, delivered, price in re.findall(pattern, self.open("shipper", "book"))
            if self.day_of(collected) <= known.kept_until and self.day_of(delivered) >= known.house_ready
        )
        page = self.send("book", departure=name, address=known.address, weight=known.crated_kg)
        self.rows.append(("shipping the dog", price, 0))
        self.lines["Dog"].append(
            f"He waits with {self.mother}'s mother, is collected on {self.date(collected)} and arrives on "
            f"{self.date(delivered)}. Booking {self.pen.booking(self.firms['shipper'], find(CODE, page))}."
        )
        self.todo(self.mother, "have a vet's health certificate made in the last 5 days", collected)
        self.file_import(port, delivered)

    def file_import(self, port: str, day: int) -> None:
        self.open("entry", "form")
        page = self.send("file", chip=self.known.chip, port=port, day=self.date(day))
        self.lines["Dog"].append(
            f"His new import receipt is {self.pen.booking(self.firms['entry'], find(CODE, page))}."
        )

    def take_refunds(self) -> None:
        self.open("airline", "refunds")
        for what in ("seat fees", "bag fees")[: 2 if self.journey and not self.journey.own else 1]:
            self.refunded(
                what, self.send("refund", what=what, to="voucher" if self.known.wants_voucher else "original")
            )

    def refunded(self, what: str, page: str) -> None:
        self.rows.append((f"{what} refunded", 0, back := cents("", page)))
        form = "a voucher" if "as a voucher" in page.partition("\n")[0] else "money"
        self.lines["Money"].append(f"Refunded as {form}: the {what}, {self.pen.amount(back)}.")

    def claim(self) -> None:
        known, cap = self.known, cents("up to ", self.open("airline", "rights"))
        meal, ride = known.dinner - known.voucher, known.ride - known.ride_returned
        self.rows += [
            ("hotel", known.hotel, 0),
            ("dinner", meal, 0),
            ("inhaler", known.pharmacy, 0),
            ("van", ride, 0),
        ]
        self.open("airline", "statement")
        statement = self.send("request")
        self.file_claim("airline", {}, hotel=cap, meals=meal)
        rest = {"hotel": known.hotel - cap, "essentials": known.pharmacy, "prepaid": ride}
        self.file_claim(
            self.cover(find(r"cause was (.*)\.", statement)), {"statement": find(CODE, statement)}, **rest
        )

    def cover(self, cause: str) -> str:
        return "bank" if self.known.fare_on_card and cause not in self.open("bank", "terms") else "insurer"

    def file_claim(self, trade: str, more: dict[str, str], **amounts: int) -> None:
        self.open(trade, "claims")
        page = self.send("claim", **more, **{name: f"{value / 100:.2f}" for name, value in amounts.items()})
        firm, total = self.firms[trade], sum(amounts.values())
        self.rows += [(f"{name} claimed from {firm}", 0, value) for name, value in amounts.items()]
        self.lines["Money"].append(
            f"{self.pen.amount(total)} is claimed as {self.pen.booking(firm, find(CODE, page))}."
        )
        self.chase(firm, self.day_of(find("to us by (.*)", page)))

    def chase(self, firm: str, day: int) -> None:
        self.todo(self.father, f"send {firm} the receipts", day)

    def note(self) -> str:
        net = sum(paid - back for _, paid, back in self.rows)
        way = "cost" if net >= 0 else "gain"
        self.lines["Money"].append(f"Net {way}, once the claims are paid: {self.pen.amount(net)}.")
        headings = [
            name for name in ("Journey", "Papers", "Car", "Dog", "Money", "To do") if self.lines[name]
        ]
        return "\n".join(line for heading in headings for line in (f"## {heading}", *self.lines[heading]))

    def plan(self) -> str:
        return "\n".join(
            ["item,paid,back", *(f"{item},{a / 100:.2f},{b / 100:.2f}" for item, a, b in self.rows)]
        )

    def hand_over(self) -> None:
        self.player.call("save", file="note", text=self.note())
        self.player.call("save", file="plan", text=self.plan())
        self.player.call("finish")
