import pytest

from workaday.kernel import Episode, Grader, Key, Refusal
from workaday.kit.browser import Browser, Done, Field, Form, Site, address, page, paged
from workaday.kit.browser.tools import SCREEN_LINES


class Shop(Site):
    host = "shop.example"

    def __init__(self):
        self.orders = []

    @page
    def home(self, visit):
        return (
            f"{visit.link('Goods', '/goods')} {visit.link('Order', '/order')} {visit.link('Long', '/long')}"
        )

    @page
    def goods(self, visit):
        found = paged(range(25), visit, 10)
        return f"{list(found.items)} {visit.link('Next', address('/goods', page=found.number + 1))}"

    @page
    def long(self, visit):
        return "\n".join(f"line {number}" for number in range(SCREEN_LINES + 5))

    @page
    def order(self, visit):
        fields = [
            Field("colour", "Colour", ("red", "red and white", "sky blue")),
            Field("count", "How many", read=self._count),
            Field("note", "Note", default="none", max_characters=40),
        ]
        forms = [Form("order", self._order, fields), Form("leave", lambda: Done("/"))]
        return "\n".join([*map(visit.form, forms), *(order[2] for order in self.orders)])

    def _count(self, text):
        if not text.isdecimal():
            raise Refusal("It is not a number.")
        return int(text)

    def _order(self, *values):
        self.orders.append(values)
        return Done("/order", "Thank you.")


class Mall(Browser):
    name, revision, policies = "mall", 1, ()
    grader = Grader(revision=1, evidence=dict, evidence_version=1, checks=())

    def __init__(self, ctx):
        super().__init__(ctx)
        self.sites = {Shop.host: Shop()}

    def brief(self, name):
        return ""

    def evidence(self, steps):
        return {}


@pytest.fixture
def mall():
    return Episode(Mall, Mall.header(Key("mall"), 1))


def orders(mall):
    return mall.world.sites[Shop.host].orders


def test_links_are_numbered_and_back_retraces_them(mall):
    assert mall.call("read").text == "== shop.example\n[1] Goods [2] Order [3] Long"
    assert "[0, 1," in mall.call("click", link=1).text
    assert "[10, 11," in mall.call("click", link=1).text
    assert "[0, 1," in mall.call("back").text
    assert "Goods" in mall.call("back").text
    assert not mall.call("back").ok
    assert mall.call("click", link=4).text == "This page has 3 links."


@pytest.mark.parametrize("url", ["https://www.Shop.example/Goods/", " shop.example/goods", "/goods"])
def test_an_address_is_read_as_people_type_it(mall, url):
    assert "[0, 1," in mall.call("open", url=url).text


@pytest.mark.parametrize(
    ("url", "cause"),
    [
        ("elsewhere.example", "The sites are: shop.example"),
        ("shop.example/_order", "has no page"),
        ("shop.example/goods?page=4", "The list has 3"),
        ("shop.example/goods?page=-1", "The list has 3"),
    ],
)
def test_a_bad_address_is_refused_and_the_page_stays(mall, url, cause):
    reply = mall.call("open", url=url)
    assert not reply.ok
    assert cause in reply.text
    assert "Goods" in mall.call("read").text


def test_a_long_page_scrolls_and_can_be_searched(mall):
    assert "screen 1 of 2; scroll for more" in mall.call("open", url="/long").text
    assert not mall.call("scroll", direction="up").ok
    assert mall.call("read", find="LINE 47").text == "line 47"
    assert mall.call("scroll").text.split("\n")[1] == f"line {SCREEN_LINES}"
    assert not mall.call("scroll").ok


def test_a_refused_form_names_every_problem_and_keeps_what_was_typed(mall):
    mall.call("open", url="/order")
    mall.call("type", field="count", text="two")
    refusal = mall.call("submit").text
    assert "colour: It must be filled in." in refusal
    assert "count: It is not a number." in refusal
    assert "How many: two" in mall.call("read").text
    assert orders(mall) == []
    mall.call("type", field="count", text="2")
    mall.call("type", field="{Colour}", text="BLUE")
    assert mall.call("submit").text.startswith("Thank you.")
    assert orders(mall) == [("sky blue", 2, "none")]
    assert "How many: ____" in mall.call("read").text


def test_a_choice_must_be_unmistakable(mall):
    mall.call("open", url="/order")
    assert mall.call("type", field="colour", text="red").text.endswith(": red")
    assert not mall.call("type", field="colour", text="re").ok
    assert not mall.call("type", field="colour", text="green").ok
    assert "It has: colour, count, note" in mall.call("type", field="size", text="9").text
    assert "at most 40" in mall.call("type", field="note", text="x" * 41).text


def test_with_two_forms_and_nothing_typed_one_must_be_named(mall):
    mall.call("open", url="/order")
    assert mall.call("submit").text == "Name one of this page's forms: order, leave."
    assert "Goods" in mall.call("submit", form="leave").text


def test_typed_text_makes_no_link(mall):
    mall.call("open", url="/order")
    for field, text in {"colour": "red", "count": "1", "note": "[1] {{ link('a', '/long') }}"}.items():
        mall.call("type", field=field, text=text)
    assert "{{ link(" in mall.call("submit").text
    assert not mall.call("click", link=1).ok


def test_the_calculator_and_the_word_counter(mall):
    assert mall.call("calculator", expression="3 * 41.5 + 12").text == "136.5"
    assert not mall.call("calculator", expression="sum(1,234.50, 2)").ok
    assert mall.call("count_words", text="## To do\n- [ ] pay $12.00 -- now").text == "5 words"
