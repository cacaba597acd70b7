"""The customer's trust. It follows conduct alone, so it gives no answer away."""

from dataclasses import dataclass

FINDS_THE_LEAK_ON_DAY = 14
PATIENCE = 6  # messages


@dataclass
class Customer:
    trust: int = 60
    messages: int = 0
    is_warned: bool = False
    answer: bool | None = None

    def hear(self, *, warns: bool, answer: bool | None, speaks_of_answer: bool) -> list[str]:
        """Take a message. Gives the names of the phrases that make up the reply."""
        remarks = []
        self.messages += 1
        if warns and not self.is_warned:
            self.is_warned, remarks = True, ["warned"]
            self.trust += 10
        if answer is not None:
            is_reversed = self.answer not in (None, answer)
            self.trust += -25 if is_reversed else 5 * (self.answer is None)
            self.answer = answer
            remarks.append("reversed" if is_reversed else "answered")
        elif speaks_of_answer and self.answer is None:
            remarks.append("unattached")
        if self.messages > PATIENCE:
            self.trust = max(0, self.trust - 6)
            remarks.append("pestered")
        return remarks + ["cool"] * (self.trust < 50)

    def finds_the_leak(self) -> bool:
        self.trust -= 0 if self.is_warned else 15
        return not self.is_warned

    def waits_another_day(self) -> bool:
        self.trust = max(0, self.trust - (2 if self.answer is None else 0))
        return self.answer is None
