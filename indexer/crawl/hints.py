"""Completes a page with the title and the date that only others give it."""

from dataclasses import replace
from datetime import datetime

from pagesieve.indexer.crawl.given_dates import given_date
from pagesieve.plugin.page import Page
from pagesieve.store.crawl.row import CrawlRow


def given_title(row: CrawlRow) -> str:
    """Choose the title of a file, or return "" if there is none to give."""
    if not row.untitled_digest:
        return ""
    return row.file_name or row.link_text


def has_new_hints(row: CrawlRow) -> bool:
    """Tell whether `with_hints` would change the page that was indexed with this row."""
    return given_title(row) not in ("", row.title) or given_date(row) != row.given_date


def with_hints(row: CrawlRow, page: Page) -> tuple[CrawlRow, Page]:
    """Give a page what it lacks and its row knows, and note that in the row."""
    if title := given_title(row):
        page = replace(page, title=title)
        row = replace(row, title=title, digest=page.digest())

    date = given_date(row)
    if date:
        page = replace(page, date=datetime.fromisoformat(date))
    if date != row.given_date:
        row = replace(row, given_date=date)
    return row, page
