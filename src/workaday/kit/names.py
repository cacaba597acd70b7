"""Names for invented people."""

from workaday.kernel import Stream

GIVEN = """Amara Bao Carmen Dmitri Elif Farid Greta Hana Idris Joana Kenji Leila Mateo Nadia Oskar Priya
Quentin Rosa Samir Tomas Uma Viktor Wanjiru Xavier Yara Zoltan""".split()  # noqa: SIM905
FAMILY = """Abara Bergstrom Castellanos Dang Eriksen Fofanah Gallo Haddad Iwasaki Jovanovic Kaplan Lindqvist
Mbeki Novak Okafor Pereira Quispe Rahman Sandoval Tanaka Ueda Varga Whitlock Yilmaz""".split()  # noqa: SIM905


def people(stream: Stream, count: int) -> list[str]:
    """Full names, no two sharing a part."""
    given, family = stream.shuffled(GIVEN), stream.shuffled(FAMILY)
    return [f"{given[index]} {family[index]}" for index in range(count)]
