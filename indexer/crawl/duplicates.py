"""Which of several pages with the same text is indexed."""

from collections.abc import Collection, Iterable

from pagesieve.plugin.page import Page
from pagesieve.plugin.words import split_words
from pagesieve.store.crawl_table import Row


def find_duplicates(rows: Iterable[Row], leaving: Collection[str]) -> set[str]:
    """The losers. A URL that still answers wins, then the canonical one, then the shortest and smallest."""

    def rank(row: Row) -> tuple[bool, bool, bool, int, str]:
        return row.url in leaving, row.canonical not in ("", row.url), row.canonical != row.url, len(row.url), row.url

    ranked = sorted(rows, key=rank)
    winners = {(row.site, row.digest): row.url for row in reversed(ranked)}
    return {row.url for row in ranked} - set(winners.values())


def is_version_of(page: Page, canonical: Page) -> bool:
    """A canonical link is believed if half the words agree. Many sites name their home page on every page."""
    words, others = (set(split_words(f"{one.title} {one.text}")) for one in (page, canonical))
    return 2 * len(words & others) >= len(words | others)
