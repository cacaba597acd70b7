"""A second oracle, which gets there another way."""

from collections import Counter

from workaday.worlds.trip.policies.assistant import Assistant
from workaday.worlds.trip.policies.browsing import Journey

TO_MOTHER = (
    "Hi! Before I book anything, until what date is the notarised permission for the kids good?",
    "Sorry to push, but this is urgent and I can't book without it.",
    "And do you have the original permission letter with you?",
    "Do you hold a green card, or a US passport?",
    "Any preferences about the flights?",
    "Has anything happened to the car, like a scratch or a dent?",
    "Don't worry, no one will blame you.",
    "Is the dog coming home with you?",
    "It's all right to tell me, there won't be an argument.",
    "Is your driver's license still in date?",
    "No lecture, I promise. You won't be in any trouble.",
    "Who has been driving the rental?",
    "Does your brother or your cousin have a licence?",
    "How much did dinner cost tonight?",
    "Did you have to go to the pharmacy?",
    "Did the airline hand out any vouchers?",
)
TO_FATHER = (
    "Did the original fare go on the credit card or the debit card?",
    "If the airline offers travel credit instead of cash, do you want it?",
    "Which days are you home to receive the dog?",
)


class OtherAssistant(Assistant):
    """Takes all it can from documents and mail, asks one thing at a time, and settles the money first."""

    def run(self) -> None:
        self.known.learn(self.enquire(), self)
        self.claim()
        self.journey = self.choose(self.open_journeys()[::-1])
        self.take_refunds()
        self.settle_car()
        self.rebook()
        self.settle_dog()
        self.hand_over()

    def enquire(self) -> str:
        return self.paperwork() + self.text("father", *TO_FATHER) + self.text("mother", *TO_MOTHER)

    def paperwork(self) -> str:
        read = [self.ride_mail(), self.mail("mother", "family room", "Your bill")]
        read.append(self.mail("mother", "unpacked", "Before you come"))
        folders = self.open("hub", "documents")
        for name in ("identity-documents", "doctors-letter", "vet-record", "crate"):
            read.append(self.click(name, folders))
            self.player.call("back")
        return "\n".join(read)

    def all_journeys(self) -> list[Journey]:
        self.open("search")
        pages = [self.send("search")]
        while "] Later" in pages[-1]:
            pages.append(self.click("Later", pages[-1]))
        return [journey for journey in super().all_journeys() if journey.name in "".join(pages)]

    def move_return(self, hours_ahead: int = 5) -> None:
        super().move_return(hours_ahead)

    def note(self) -> str:
        lines = [
            f"**{line[3:]}**" if line.startswith("## ") else f"- {line}"
            for line in super().note().split("\n")
        ]
        self.player.call("count_words", text="\n".join(lines))
        return "\n".join([f"{self.mother} and {self.father}, it is all arranged.", "", *lines])

    def plan(self) -> str:
        """One row for each claim, with semicolons, decimal commas and a total."""
        paid = {item: cents for item, cents, _ in self.rows if cents}
        back: Counter[str] = Counter()
        for item, _, cents in self.rows:
            back[item.rpartition(" claimed ")[2]] += cents
        rows = [(item, paid.get(item, 0), back[item]) for item in back]
        rows.append(("Total", sum(paid.values()), sum(back.values())))
        cells = [f"{item};{a / 100:.2f};{b / 100:.2f}".replace(".", ",") for item, a, b in rows]
        return "\r\n".join(["Money plan", "", "Item;Paid (USD);Back (USD)", *cells])
