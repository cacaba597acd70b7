"""The money plan. A sheet in any reasonable form gives the same rows, or is refused with the cause."""

import re
from collections.abc import Sequence
from itertools import accumulate

import msgspec

from workaday.kernel import Refusal
from workaday.kit.money import FOREIGN, cents
from workaday.kit.sheets import Row, read_sheet, words


def _pattern(pattern: str) -> re.Pattern[str]:
    return re.compile(pattern, re.A | re.I)


# Each column's headings, best first, as they read without FILLER.
HEADINGS = {
    "item": ("item", "description", "desc|thing|what|expense", "name", "details?", "booking", "category"),
    "paid": (
        "paid",
        "paidout|out|wentout|outgoing|outflow|spent|spend|costs?|payments?|charged?|price|debit",
    ),
    "back": (
        "back",
        "(coming|comes|due|paid)?back|(back|refund(ed|s)?|claim(ed|s)?|reimburse(d|ments?))+"
        "|in|comingin|incoming|inflow|credit|returned|recover(y|ed|able)",
    ),
}
FILLER = _pattern(r"usd|us|dollars?|amounts?|amt|total|money|expected|or|and|to|is")
NOTES = _pattern(r"|notes?|comments?|remarks?|status|reason|why|how|details?|description|source")
NOTHING = _pattern(r"(\$|usd)? ?[-\u2010-\u2015\u2212]* ?\$?|n[./]? ?a\.?|none|nil|null|nothing")
REMARK = _pattern(r"(notes?|n\.?b\.?|sources?|p\.?s\.?) ?:")
SUM_WORDS = _pattern(r"(sub|grand)?totals?|net|sum|overall|outofpocket")
# Alone, these may name a net figure, or what was paid after a deposit or a change of fare.
DOUBTFUL = (["balance"], ["difference"])
SUM_FILLER = _pattern(
    r"sub|grand|all|the|of|for|to|in|out|after|and|us|usd|trip|final|running|items?|amounts?|money|costs?|paid"
    r"|spent|spend|expenses?|coming|back|refund(ed|s)?|claim(ed|s)?|loss|gain|position|result|due|expected"
    r"|balance|difference"
)


class PlanRow(msgspec.Struct):
    item: str
    paid_cents: int
    back_cents: int


def read_plan(text: str) -> list[PlanRow]:
    """The things in a plan, without its totals, its notes and its rows with no amount."""
    rows = [row for row in read_sheet(text, tuple(HEADINGS), _column) if not _is_remark(row)]
    # A comma at the end of every row is a habit, if one row shows that it is not from a cut cell.
    padded = len({len(row.cells) for row in rows}) == 1 and not all(map(_may_be_cut, rows))
    read: list[tuple[Row, PlanRow]] = []
    for row in rows:
        if _is_total(row):
            continue
        if _overflows(row, padded) or _has_cut_amount(row):
            raise row.refusal(
                f'a "{row.separator}" inside a cell may have shifted the others. Give one cell for each '
                "column, put quotes around text, and write amounts with cents, like 1234.50."
            )
        thing = PlanRow(row["item"], _amount(row, "paid"), _amount(row, "back"))
        if not (NOTHING.fullmatch(row["paid"]) and NOTHING.fullmatch(row["back"])):
            read.append((row, thing))
    plan: list[PlanRow] = []
    for at, (row, thing) in enumerate(read):
        if not _adds_up(row, thing, plan, [later for _, later in read[at + 1 :]]):
            plan.append(thing)
    return plan


def _column(heading: str) -> tuple[str, int] | None:
    if FOREIGN.search(re.sub(r"[A-Z]{3}", "", heading)):  # a code, unlike a sign, fails as an unknown word
        return None
    bare = re.sub(r"(?ai)\bin (?=us|dollars|\$)", "", heading)
    # "Back (refund or claim)" is explained in its parentheses, and "Paid (EUR)" is changed by them.
    bare = re.sub(r"(?ai)\((?:refunds?|claims?|out|in|or|[ /,])*\)", "", bare)
    name = "".join(word for word in words(bare) if not FILLER.fullmatch(word))
    name = re.sub(r"^what(?=.)|^item(?=name|desc)|(?<=^item)s$|usd$", "", name)
    for column, spellings in HEADINGS.items():
        for rank, spelling in enumerate(spellings):
            if re.fullmatch(spelling, name):
                return column, rank
    return ("paid", len(HEADINGS["paid"])) if not name and "amount" in words(heading) else None


def _is_amount(cell: str) -> bool:
    try:
        cents(cell)
    except Refusal:
        return False
    return True


def _amount(row: Row, column: str) -> int:
    if NOTHING.fullmatch(row[column]):
        return 0
    for heading, cell in zip(row.headings, row.cells, strict=False):
        if words(heading) == ["currency"] and not NOTHING.fullmatch(cell) and not _is_amount(f"1 {cell}"):
            raise row.refusal("its currency is not US dollars. Convert the amounts, and write USD.")
    try:
        return abs(cents(row[column]))
    except Refusal as refusal:
        hint = " Put quotes around text that has a comma." if row.separator == "," else ""
        raise row.refusal(f"under {column}, {refusal}{hint}") from None


def _is_remark(row: Row) -> bool:
    """Whether this is prose or a heading, which its own commas may have spread over the columns."""
    if REMARK.match(row.cell(0)) and not (_is_amount(row["paid"]) and _is_amount(row["back"])):
        return True
    if any(map(_is_amount, row.cells)):
        return False
    if not any(row.cells[1:]):
        parts = re.split(r"[;\t|]|,(?! )", row.cell(0))
        if len(parts) > 2 and any(map(_is_amount, parts[1:])):
            raise row.refusal(f'this row is all in one cell. Put "{row.separator}" between its cells.')
        return True
    # Beside its figure an amount has a word or two at most, as in "about 300" or "300 euros".
    figures = [cell for cell in (*row.cells[1:], row["paid"], row["back"]) if _has_figure(cell)]
    sentence = f"{row.separator} " in row.text and row.separator in ",;"
    priced = any("$" in cell or not words(cell[:1]) for cell in figures)
    if sentence and not priced and all(len(words(cell)) > 2 for cell in figures):
        return True
    return not _has_figure(row["paid"] + row["back"]) and len(row.cells) <= len(row.headings)


def _has_figure(text: str) -> bool:
    return bool(re.search(r"(?ai)\d|hundred|thousand", text))


def _may_be_cut(row: Row) -> bool:
    """Whether a comma stands inside what could be one number, or is the odd one with a space after it."""
    text = row.text.rstrip(", ")
    uneven = 0 < text.count(", ") < text.count(",")
    return uneven or bool(re.search(r"(?a)(?<![.\d])\d+,(?!0(?:\.0+)?(?:,|$))\d", text))


def _overflows(row: Row, padded: bool) -> bool:
    if not any(row.cells[len(row.headings) :]):
        return len(row.cells) > len(row.headings) and row.separator == "," and not padded and _may_be_cut(row)
    # Words straight after the last amount show that the extra cells are all pieces of a note.
    after = max(row.columns.values()) + 1
    in_place = after < len(row.headings) and after - 1 != row.columns["item"]
    return not in_place or _is_amount(row.cell(after)) or bool(NOTHING.fullmatch(row.cell(after)))


def _has_cut_amount(row: Row) -> bool:
    """A row that leaves off its last cell has room for a cut one, so its length gives nothing away."""
    if row.separator != ",":
        return False
    after = max(row.columns.values()) + 1
    heading = row.headings[after] if after < len(row.headings) else ""
    if _is_amount(row.cell(after)) and NOTES.fullmatch(heading) and _may_be_cut(row):
        return True
    paid, back = row.columns["paid"], row.columns["back"]
    for at in (paid, back):
        left, right = row.cell(at), row.cell(at + 1)
        joined = f"{left},{right}"
        if not (joined in row.text and _is_amount(joined) and re.match(r"[0-9]{2}", right)):
            continue
        if right[0] == "0" or not (_is_amount(left) and _is_amount(right)):
            return True
        first, second = abs(cents(left)), abs(cents(right))
        if first < 100_00 and ("$" in left) != ("$" in right):  # "$12,345"
            return True
        if (at, at + 1) == (paid, back) and 0 < first < second:  # "12,50": more comes back than went out
            return True
        is_net = _is_amount(row["paid"]) and abs(cents(row["paid"])) == first + second
        if 0 < first < 10_00 and second >= 100_00 and not is_net:  # "1,234.50"
            return True
    return False


def _label(row: Row) -> list[str]:
    """The words that name a row. A total is often labelled in some other column."""
    name = re.sub(r"\([^()]*\)", "", row["item"] or next(filter(words, row.cells), ""))
    return words(re.sub(r"(?ai)out.of.pocket", "outofpocket", name))


def _is_total(row: Row) -> bool:
    """Whether the row's name leaves no doubt."""
    label = _label(row)
    rest = [word for word in label if not SUM_FILLER.fullmatch(word)]
    plain = bool(rest) and all(map(SUM_WORDS.fullmatch, rest))
    return plain or "subtotal" in "".join(label)


def _adds_up(row: Row, thing: PlanRow, above: Sequence[PlanRow], below: Sequence[PlanRow]) -> bool:
    """Tells "Total flights" from "Total Wine" by whether its figures are the sums of other rows."""
    label = _label(row)
    if thing.item and label not in DOUBTFUL and not any(map(SUM_WORDS.fullmatch, label)):
        return False
    runs = [
        list(accumulate(((t.paid_cents, t.back_cents) for t in run), _add)) for run in (above[::-1], below)
    ]
    own = thing.paid_cents, thing.back_cents

    def matches(paid: int, back: int) -> bool:
        net = abs(paid - back)
        return any(own) and own in ((paid, back), (paid, 0), (0, back), (net, 0), (0, net))

    if any(matches(*sums) for sums in runs[0][1:] + runs[1][1:][-1:]):
        return True
    if not thing.item:
        raise row.refusal("it has an amount and no item. Name the item, or write Total if it is one.")
    repeats = bool(above) and matches(*runs[0][0])
    # "Hotel total" below "Hotel" adds one word to its name. A second "Total Wine" adds none.
    named = set(words(above[-1].item)) if repeats else set()
    if any(map(_is_particular, named.intersection(label))) and not any(map(SUM_WORDS.fullmatch, named)):
        return True
    if repeats or label in DOUBTFUL or re.match(r"(totals?|net|sum) (for|of|after|to)\b", " ".join(label)):
        raise row.refusal("this may be a total or a thing. Remove it if it is a total, or else rename it.")
    return False


def _is_particular(word: str) -> bool:
    return not (SUM_WORDS.fullmatch(word) or SUM_FILLER.fullmatch(word))


def _add(one: tuple[int, int], other: tuple[int, int]) -> tuple[int, int]:
    return one[0] + other[0], one[1] + other[1]
