"""Which texts the statistics keep."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from pagesieve.store.statistics.query_text import MAX_LENGTH, text_to_keep


@pytest.mark.parametrize(
    "query",
    [
        "erika.muster@example.org",
        "Gebühren erika＠example.org",
        "erika (at) example.org",
        "Rückruf 0511 / 12 34-56",
        "+49 (0)30 123 45",
        "0171 2019 2020",
        "2019 2020 4711",
        "DE89 3704 0044 0532 0130 00",
        "Kundennummer 481516",
        "Muster 3.4.71",
        "192.0.2.1",
        "2001:db8::1",
        "https://example.org/?key=abc",
        "Ausweis L01X00T47",
        "Abfuhr Lindenstraße 12a",
        "Hauptstr. 5",
    ],
)
def test_query_that_may_identify_somebody_is_not_kept(query):
    assert text_to_keep(query) == ""


@pytest.mark.parametrize(
    "query",
    [
        "abfallkalender 2026/2027",
        "klimaschutzplan 2050",
        "wertstoffhof 30159",
        "din 18005",
        "pm 2,5",
        "co2-preis",
        "§ 44 bnatschg",
        "radweg 2027",
        '"gelber sack" -tonne',
    ],
)
def test_usual_query_is_kept(query):
    assert text_to_keep(query) == query


def test_case_spacing_and_the_spelling_of_an_umlaut_are_folded():
    assert text_to_keep(" SPERR\u00adMU\u0308LL \u00a0 Straße\n") == "sperrmüll straße"


@given(st.text(max_size=150), st.integers(10**5, 10**20), st.text(max_size=20))
def test_no_kept_text_is_long_or_has_a_long_number(before, number, after):
    assert len(text_to_keep(before)) <= MAX_LENGTH
    assert text_to_keep(f"{before}{number}{after}") == ""
