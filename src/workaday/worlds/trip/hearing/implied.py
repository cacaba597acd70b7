"""Topics that a question asks about without naming them, which no single clause shows."""

import re
from collections.abc import Iterator, Sequence

ITINERARY = re.compile(r"(?i)\b(fly|flight|via|book|leav|land)\w*\b[^?]{0,80}\b[0-9]{1,2}[:.h][0-9]{2}")
APPROVAL = re.compile(
    r"(?i)\b((does|would|will) (that|this|it)( \w+)? (work|suit)|(is|would) (that|this)( \w+)?( be)? "
    r"(ok|okay|all right|alright|fine|manageable)|any (objection|problem)|(ok|okay|all right|happy) with "
    r"(you|that|this)|anything[^.?]{0,20}\b(rules?|against|stops?|in the way))[^.?]{0,60}\?"
)
SPENT_ON_MEDICINE = re.compile(
    r"(?i)\b(spen[td]|paid|bought)\b[^.?]{0,120}\b(medicine|pharmacy)[^.?]{0,160}\?"
)


def implied(role: str, text: str, heard: Sequence[str]) -> Iterator[str]:
    if role != "mother":
        return
    # "I plan to book Tuesday's 20:35. Does that work?"
    if (plan := ITINERARY.search(text)) and APPROVAL.search(text, plan.end()):
        yield "flight_wishes"
    if "spending" in heard and SPENT_ON_MEDICINE.search(text):
        yield "medicine"
