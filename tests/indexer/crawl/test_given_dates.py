from dataclasses import replace
from datetime import UTC, datetime

from pagesieve.indexer.crawl.given_dates import given_date, header_date, sitemap_dates
from pagesieve.store.crawl.row import CrawlRow

NOW = datetime(2025, 3, 10, 12, tzinfo=UTC).timestamp()
DAY = 24 * 3600


def test_sitemap_that_stamps_every_page_gives_no_dates():
    def count(date, pages):
        return len(sitemap_dates({str(number): date for number in range(pages)}, NOW))

    assert count("2025-03-09T03:00:00Z", 3) == count("2019-01-01", 60) == 0
    assert count("2019-01-01", 3) == 3


def test_time_of_the_request_is_no_date_even_if_the_servers_clock_is_wrong():
    last_year = "Sun, 10 Mar 2024 12:00:00 GMT"
    assert not header_date(last_year, server_time=last_year, now=NOW)
    assert header_date(last_year, server_time="", now=NOW) == "2024-03-10T12:00:00+00:00"


def test_date_that_moves_on_while_the_text_stays_is_ignored():
    row = CrawlRow("u", "s", text_since=NOW, fetched=NOW, sitemap_date="2025-03-09T00:00:00")
    first = given_date(row)
    later = replace(
        row, fetched=NOW + 5 * DAY, given_date=first, sitemap_date="2025-03-14T00:00:00"
    )
    assert given_date(later) == first == row.sitemap_date
    assert given_date(replace(later, text_since=later.fetched)) == later.sitemap_date


def test_recent_last_modified_counts_once_it_has_lasted_a_day():
    row = CrawlRow("u", "s", text_since=NOW, fetched=NOW, header_date="2025-03-10T09:00:00+00:00")
    assert not given_date(row)
    assert given_date(replace(row, fetched=NOW + DAY)) == row.header_date
