"""What worlds share: the calculator, table queries and search."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from workaday.kernel import Refusal
from workaday.kit.calculator import calculate
from workaday.kit.search import search
from workaday.kit.tables import query, to_csv

TABLE = to_csv("name,lot,rate", [("a, b", "L-1", "9e-05"), ("c", "L-1", "2e-04"), ("d", "L-2", "10")])


def test_the_calculator_keeps_names_within_a_call():
    assert calculate("q = 2 * 3; r = q ^ 2\nmean(q, r) - sqrt(4) + 1e-1") == "q = 6\nr = 36\n19.1"


@pytest.mark.parametrize(
    "text",
    [
        "",
        "1/0",
        "9^9^9",
        "(-1)^0.5",
        "x",
        "__import__('os')",
        "abs.x",
        "1 if 1 else 2",
        "1+" * 900 + "1",
        "mean()",
    ],
)
def test_the_calculator_refuses_the_rest(text):
    with pytest.raises(Refusal):
        calculate(text)


@pytest.mark.parametrize(
    ("where", "columns", "group_by", "expected"),
    [
        ("rate > 1e-4", "name", "", "name\nc\nd\n(2 of 2 rows)"),
        ("LOT = 'l-1' AND rate < 0.0001", "name", "", 'name\n"a, b"\n(1 of 1 rows)'),
        ("lot in (L-2, L-3)", "*", "", "name,lot,rate\nd,L-2,10\n(1 of 1 rows)"),
        ("name ~ B", "lot", "", "lot\nL-1\n(1 of 1 rows)"),
        (
            "",
            "mean(rate), count(*)",
            "lot",
            "lot,mean(rate),count(*)\nL-1,0.000145,2\nL-2,10,1\n(2 of 2 rows)",
        ),
    ],
)
def test_queries(where, columns, group_by, expected):
    assert query(TABLE, where, columns, group_by, 0) == expected


@pytest.mark.parametrize(
    ("where", "columns"), [("size > 1", ""), ("lot = L-1 or lot = L-2", ""), ("", "sum(name)")]
)
def test_a_query_that_would_be_misread_is_refused(where, columns):
    with pytest.raises(Refusal):
        query(TABLE, where, columns, "", 0)


def test_a_long_table_comes_in_pages():
    table = to_csv("n", [[number] for number in range(200)])
    assert query(table, "", "", "", 0).endswith("149\n(150 of 200 rows; skip=150 gives more)")
    assert query(table, "", "", "", 150).startswith("n\n150\n")


@given(*[st.text('rate lot(),*=<~in9e.-^\n\0"', max_size=20)] * 3)
def test_no_text_breaks_a_query_or_a_sum(one, two, three):
    for attempt in (
        lambda: query(TABLE, one, two, three, 0),
        lambda: query(one, two, three, "", 0),
        lambda: calculate(one),
    ):
        try:
            assert attempt()
        except Refusal as refusal:
            assert str(refusal)


def test_search_prefers_all_the_words_and_then_the_title():
    texts = {"a": "Pump\nThe helium bench.", "b": "Helium bench\nIt is new.", "c": "Bench\nWooden."}
    assert search(texts, "Helium bench") == ([("b", "It is new."), ("a", "The helium bench.")], 2)
