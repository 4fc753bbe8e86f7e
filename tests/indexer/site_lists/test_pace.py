import pytest

from pagesieve import PagesieveError
from pagesieve.indexer.site_lists.pace import read_delay, read_period, written_period


@pytest.mark.parametrize(
    ("text", "seconds"),
    [("", None), ("0", 0), ("1.5E+00", 1.5), ("1,5", 1.5), (" 2.5 s", 2.5), ("3 Sek.", 3)],
)
def test_delay_is_read_as_people_type_it(text, seconds):
    assert read_delay(text) == seconds


@pytest.mark.parametrize(
    ("text", "days"),
    [("", 0), ("7", 7), ("7d", 7), ("12H", 0.5), ("1,5 Tage", 1.5), ("2 weeks", 14)],
)
def test_period_is_read_as_people_type_it(text, days):
    assert read_period(text) == days


@pytest.mark.parametrize("read", [read_delay, read_period])
@pytest.mark.parametrize("text", ["nan", "1m", "01. Mai", "2027-05-01", "1.000,5", "d"])
def test_what_is_unclear_is_refused(read, text):
    with pytest.raises(PagesieveError, match="is no"):
        read(text)


def test_period_of_whole_hours_is_read_back_exactly():
    for hours in range(1000):
        days = read_period(f"{hours}h")
        assert read_period(written_period(days)) == days
