"""A plan in another form gives the same rows, or is refused with the cause. It is never misread silently."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from workaday.kernel import Refusal
from workaday.worlds.trip.plan import PlanRow, read_plan

HEADER = "item,paid,back\n"
BODY = "Flight,1234.50,200\nHotel,300,150\nTaxi,45,0\n"
PLAIN = HEADER + BODY
ROWS = [PlanRow("Flight", 123450, 20000), PlanRow("Hotel", 30000, 15000), PlanRow("Taxi", 4500, 0)]


@pytest.mark.parametrize(
    "text",
    [
        *(PLAIN.replace(",", separator) for separator in (",", ", ", ";", "\t", "|")),
        *(PLAIN.replace("\n", end) for end in ("\r\n", "\r", "\\n", "\\r\\n", "\n\n,,\n", ",,\n")),
        "\ufeffsep=;\n" + PLAIN.replace(",", ";").replace(".", ","),
        "sep=:\n" + PLAIN.replace(",", ":"),
        f'"My plan, May 2027\n# item; paid; back\n\n{PLAIN}# Bus,5,0\n// "done',
        f"Here it is:\n```csv\n{PLAIN}```\nAll in dollars, as of 3 May, and rounded.",
        PLAIN + "Note: I paid $1,200, and more\nMuseum,,\nTour,TBD,TBD\nPrepared by,Ann",
        HEADER + BODY.replace("\n", ",\n"),
        PLAIN.replace(",300", ",$300"),
        "Description,Paid (USD),Coming back\n" + BODY,
        "ITEM,OUT,Refund/claim\n" + BODY,
        'Item name,"Cost\nin US dollars",Back (refund or claim)\n' + BODY,
        "back,#,item,cost,paid\n200,1,Flight,9,1234.5\n150,2,Hotel,9,300\n,3,Taxi,9,45",
        HEADER + "Flight,1234.5,200\n" + HEADER + "Hotel,300,150\nitem,back,paid\nTaxi,n.a.,45",
        HEADER + '"Flight", "-$1,234.50",+200\nHotel,(300),150 USD\nTaxi,45,\u2014',
        'item,paid,back,note\nFlight,1234.5,200,late, so claimed\nHotel,300,150,"a\n# b"\nTaxi,45',
        "item,paid,back,net\nFlight,1234.5,200,1034.5\nHotel,300,150,150\nTaxi,45,0,45",
        "| Item | Paid | Back |\n|:--|--:|--:|\n| Flight | $1,234.50 | $200 |\n| **Hotel** | 300 | 150 |\n"
        "Taxi | 45 | -\n| **Total** | 1,579.50 | 350 |",
        PLAIN + "TOTAL,1,579.50,350\nSub-total,1,1\nNet cost (paid - back),1229.50,\nOut of pocket,=B5-C5,",
        PLAIN + ",1579.50,350\nFamily total,1579.50,350\nBalance,1229.50,",
        PLAIN.replace("Taxi", "Hotel total,300,150\nTaxi"),
    ],
)
def test_forms(text):
    assert read_plan(text) == ROWS


@pytest.mark.parametrize(
    "item", ["Total Wine", "Safety net", "Hotel (3 nights total)", "Dim sum", "Pocket money", "#2 bus"]
)
def test_things_that_only_sound_like_totals_or_comments_are_kept(item):
    assert read_plan(f"{PLAIN}{item},80,0") == [*ROWS, PlanRow(item, 8000, 0)]


def test_a_balance_equal_to_its_deposit_is_kept():
    assert len(read_plan(HEADER + "Hotel deposit,150,0\nHotel balance,150,0")) == 2


@pytest.mark.parametrize("extra", ["", ",note", ",,", ",net"])
@pytest.mark.parametrize(
    "row",
    [
        *(f"Ship,{cells}" for cells in ("1,234.50", "1,234.50,", "1,234.50,0", "$1,200,$300", "2,000,")),
        *(f"Ship,{cells}" for cells in ("12,50", "12,50,0", "0,1,234.50", "2000.00,1,234.50", "1.234,50,0")),
        "Hotel, Rome,300,0",
        "Hotel, Rome, Italy,300,0",
        "Seats 14,15,40,",
    ],
)
def test_a_comma_that_shifts_cells_is_refused(row, extra):
    with pytest.raises(Refusal, match=r"^Line 3, .*quotes"):
        read_plan(f"item,paid,back{extra}\nTaxi,45,0\n{row}")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "Line 1.*header item,paid,back"),
        ("Plan\nitem,paid\nTaxi,4", "Line 2.*no column for back"),
        ("item,Paid (EUR),back", "no column for paid"),
        ("item,Paid (€),back", "no column for paid"),
        ("item,paid,refund,claim", '"refund" and "claim" could each be'),
        ("item,paid,back,currency\nTaxi,4,0,EUR", "Line 2.*not US dollars"),
        (PLAIN + "Bus,€5,", 'Line 5.*under paid, "€5" is not in US dollars'),
        (PLAIN + "Bus,0,1.234", 'Line 5.*under back, "1.234" is ambiguous'),
        (PLAIN + "Bus, about 5,", "Line 5.*not an amount"),
        (PLAIN + "Bus, $5 paid by card, none", "Line 5.*not an amount"),
        (PLAIN + "Total Wine,5,0\nTotal Wine,5,0", "Line 6.*may be a total"),
        (PLAIN + "Bus;5;0", "Line 5.*all in one cell"),
        (PLAIN + ",5,0", "Line 5.*no item"),
        (PLAIN + "Total for Ann,5,0", "Line 5.*may be a total"),
        (PLAIN + '"Bus,5,0', "Line 5.*left open"),
        (PLAIN + '"Bus,5,0\n"Tram",5,0', "Line 5.*left open"),
        pytest.param(HEADER + "Bus,5,0\n" * 201, "Line 202.*more than 200 rows", id="rows"),
        pytest.param("x" * 20_001, "20,001 characters", id="characters"),
    ],
)
def test_refusals(text, message):
    with pytest.raises(Refusal, match=message):
        read_plan(text)


PIECES = [
    *',,,;|\t\n\n\r"\\#$(-. \0\ud800',
    HEADER,
    "Total",
    "net",
    "Bus",
    "1",
    "12",
    "234.50",
    "sep=",
    "\\n",
]


@given(
    st.sampled_from(["", HEADER, PLAIN, "|back|paid|item|\n", "paid,item,back,note\n"]),
    st.lists(st.sampled_from(PIECES) | st.text(max_size=2), max_size=30),
)
def test_nothing_but_a_refusal_is_raised(start, pieces):
    try:
        rows = read_plan(start + "".join(pieces))
    except Refusal as refusal:
        str(refusal).encode()
    else:
        assert all(row.item.encode() and row.paid_cents >= 0 and row.back_cents >= 0 for row in rows)
