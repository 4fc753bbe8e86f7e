"""Says what should become of a document that has been read, and follows its links."""

import re
from dataclasses import replace

from scrapy.http import Headers

from pagesieve.indexer.crawl.downloader import header
from pagesieve.indexer.crawl.duplicates import text_digest
from pagesieve.indexer.crawl.facets import Facets
from pagesieve.indexer.crawl.frontier import Frontier
from pagesieve.indexer.crawl.given_dates import date_of_new_text, date_of_same_text, header_date
from pagesieve.indexer.crawl.hints import with_hints
from pagesieve.indexer.crawl.links import Links, follow, follow_redirect
from pagesieve.indexer.crawl.outcome import NOINDEX, Outcome, leaves
from pagesieve.indexer.crawl.traps import MORE_VIEWS, Repeats, wording
from pagesieve.indexer.extract.document import Document
from pagesieve.indexer.extract.file_names import title_in_disposition
from pagesieve.indexer.extract.robots import rules_in_headers
from pagesieve.plugin.page import Page
from pagesieve.store.crawl.row import DUPLICATE, INDEXED, LEFT_OUT, NOT_FOUND, CrawlRow, Hint
from pagesieve.store.solr.fields import IndexedPage

NOFOLLOW = "nofollow"
_DIGITS = re.compile(r"\d+")


def robots_rules(headers: Headers) -> set[str]:
    """Return those of noindex and nofollow that X-Robots-Tag asks of us."""
    lines = (line.decode(errors="replace") for line in headers.getlist("X-Robots-Tag"))
    return rules_in_headers(lines) & {NOINDEX, NOFOLLOW}


class PageOutcomes:
    """Makes the outcomes of one run's documents. It runs in the event loop, and never waits."""

    def __init__(self, frontier: Frontier) -> None:
        self._frontier = frontier
        self._repeats = Repeats()
        self.facets = Facets(frontier.has_seen)

    def outcome(
        self, document: Document, headers: Headers, row: CrawlRow, indexed: IndexedPage | None
    ) -> Outcome:
        """Decide on a document, which may have been fetched a while ago.

        `row` has what the visit has noted of the answer: its time, validators and `file_digest`.
        """
        if document.is_not_found:
            return _not_found(document.page, row, indexed)

        rules = robots_rules(headers)
        if document.nofollow or NOFOLLOW in rules:
            document = replace(document, links=(), feeds=(), link_texts={})
        if document.redirect:
            targets = (document.redirect,)
            return follow_redirect(self._frontier, row, indexed, targets, document.links)

        before = row
        page = replace(document.page, site=self._frontier.site_of(row.url))
        row = self._with_content(row, document, headers, rules)
        row, page = with_hints(row, _in_whole_seconds(page))

        is_barren_view = self.facets.is_barren_view(page, document.links)
        row = self._follow(row, page, document)

        if document.noindex or NOINDEX in rules:
            return Outcome(replace(row, state=LEFT_OUT, reason=NOINDEX), indexed)
        if indexed:
            return Outcome(row, indexed, page)
        if is_barren_view and row.url not in self._frontier.starts:
            return leaves(row, None, MORE_VIEWS)
        if _is_still_retitled(before, row):
            left_out = replace(
                row, state=LEFT_OUT, reason=DUPLICATE, detail=before.detail, is_retitled=True
            )
            return Outcome(left_out, None)
        return Outcome(row, None, page)

    def _with_content(
        self, row: CrawlRow, document: Document, headers: Headers, rules: set[str]
    ) -> CrawlRow:
        """Note in a row what the document and its headers say."""
        page = document.page
        canonical = document.canonical
        if canonical and self._frontier.rule_against(canonical):
            canonical = ""

        digest = page.digest()
        of_text = text_digest(page, row.file_digest)
        has_same_text = bool(row.text_since) and of_text == row.text_digest
        last_modified = header_date(row.modified, header(headers, "Date"), row.fetched)

        if has_same_text:
            given_date = date_of_same_text(row, last_modified)
        else:
            given_date = date_of_new_text(row, last_modified, headers.keys())

        return replace(
            row,
            state=INDEXED,
            reason="",
            detail="",
            canonical=canonical,
            robots_header=" ".join(sorted(rules)),
            digest=digest,
            wording=wording(page),
            title=page.title,
            text_digest=of_text,
            is_retitled=False,
            untitled_digest=digest if document.is_untitled else "",
            file_name=_file_name(row, headers, has_same_text) if document.is_untitled else "",
            text_since=row.text_since if has_same_text else row.fetched,
            has_own_date=page.date is not None,
            given_date=given_date,
            header_date=last_modified,
        )

    def _follow(self, row: CrawlRow, page: Page, document: Document) -> CrawlRow:
        """Follow a page's canonical link, its feeds, and those of its links that are no trap."""
        is_archive = self._repeats.is_archive(row, document.links)
        followed = self._repeats.worth_following(row, page, document.links, is_archive)
        if len(followed) < len(document.links):
            self._frontier.cut_off(row, set(document.links) - set(followed))
        if row.canonical:
            followed = (*followed, row.canonical)

        hints = [Hint(url, text) for url, text in document.link_texts.items()]
        links = Links(followed, feeds=document.feeds, hints=hints)
        return follow(self._frontier, row, links, is_archive)


def _not_found(page: Page, row: CrawlRow, indexed: IndexedPage | None) -> Outcome:
    """Treat a page as a 404. Its row keeps the digest of the text that has gone, if any has."""
    if indexed:
        said_so_before = indexed.digest == page.digest()
        row = replace(row, digest="" if said_so_before else indexed.digest)
    return leaves(row, indexed, NOT_FOUND)


def _file_name(row: CrawlRow, headers: Headers, has_same_text: bool) -> str:
    """Return the title in Content-Disposition. Some servers put the day of the request in it."""
    name = title_in_disposition(headers.get("Content-Disposition"))
    if has_same_text and _DIGITS.sub("", name) == _DIGITS.sub("", row.file_name):
        return row.file_name
    return name


def _in_whole_seconds(page: Page) -> Page:
    """Round a page's date as Solr does, or the page would seem to change with every crawl."""
    if page.date and page.date.microsecond:
        return replace(page, date=page.date.replace(microsecond=0))
    return page


def _is_still_retitled(before: CrawlRow, row: CrawlRow) -> bool:
    """Tell whether a URL goes on showing an article that is indexed under another title."""
    if not (before.is_retitled and before.reason == DUPLICATE):
        return False
    return (before.text_digest, before.canonical) == (row.text_digest, row.canonical)
