"""Decides which links a crawl follows, and queues them in the crawl table."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace

from pagesieve.indexer.crawl.foreign_sitemaps import ForeignSitemaps
from pagesieve.indexer.crawl.plan import CrawlPlan
from pagesieve.indexer.crawl.submitted_sites import Trust
from pagesieve.indexer.crawl.traps import CUT_OFF, MORE_VIEWS, SITEMAP_COST, link_cost, trap
from pagesieve.indexer.extract.file_names import title_in_link
from pagesieve.indexer.extract.formats import may_lead_to_document
from pagesieve.indexer.extract.skip_reasons import UNSUPPORTED
from pagesieve.store.crawl.member_pages import MemberPages
from pagesieve.store.crawl.removals import REMOVED, Removals
from pagesieve.store.crawl.row import INDEXED, NEW, NOT_FOLLOWED, CrawlRow, Hint
from pagesieve.store.crawl.runs import CrawlRun
from pagesieve.store.crawl.sites import Scope, Site, Sites
from pagesieve.store.crawl.state import CrawlTable
from pagesieve.store.solr.ownership import NOT_OURS, Ownership
from pagesieve.store.urls import host_of, origin_of

OUT_OF_SCOPE = "out of scope"
# These reasons say what a site is, and not that a URL is unwanted.
_BESIDE_THE_SITE = (OUT_OF_SCOPE, "matches no include pattern")
# Bounds the memory for URLs that this run has already queued.
_REMEMBERED_URLS = 500_000


class Frontier:
    """The URLs that a crawl has found. `wake` is told each origin that has a new one to fetch."""

    def __init__(
        self,
        plan: CrawlPlan,
        table: CrawlTable,
        run: CrawlRun,
        ownership: Ownership,
        wake: Callable[[str], None],
    ) -> None:
        self._table = table
        self._run = run
        self._ownership = ownership
        self._wake = wake
        self._removed = Removals(table.database, table.index).now()

        named_sites = Sites(table.database, table.index).all()
        self._scope = Scope(plan.sites)
        """The sites of this crawl, which may be bare URLs."""
        self._named = Scope(named_sites)
        """All sites of the workspace."""
        self._whole_sites = {site.name for site in plan.sites if site in named_sites}
        self._not_due = plan.not_due
        self._has_rendered_site = any(site.render for site in named_sites)

        self._seen: set[str] = set()
        self._has_a_past = False
        """Whether the table had URLs when this process began."""
        self._found: list[CrawlRow] = []
        """Rows that `flush` has yet to store."""
        self._hints: list[tuple[str, Hint]] = []
        """Hints that it has yet to store, each with the URL that it is from."""
        self._seen_hints: set[int] = set()
        self._seen_sitemaps: set[str] = set()

        self._foreign = ForeignSitemaps()
        self._unclaimed: dict[str, tuple[CrawlRow, list[str], list[Hint]]] = {}
        """By foreign sitemap: its row, and what it lists of sites that have not yet named it."""

        self.starts: dict[str, None] = {}
        """The start URLs, as a set that keeps its order."""
        for site in plan.sites:
            self.starts |= dict.fromkeys(site.starts)
        self.single_pages = set(plan.single_pages)

        # Members' pages come from the web, and so reach no more than a site that was added there.
        member_hosts = [
            Site("", (f"{origin_of(url)}/",), from_web=True) for url in plan.single_pages
        ]
        self.trust = Trust([*plan.sites, *member_hosts])

    def begin(self) -> None:
        """Queue the start URLs and all that earlier runs know."""
        for url in (*self.starts, *self.single_pages):
            self._found.append(self._new_row(url))

        # Only a visit tells where a removed page has moved to.
        for url in self._removed.pages:
            row = self._new_row(url)
            if row.state == NEW and row.site not in self._not_due:
                self._found.append(row)

        for known_rows in self._table.known():
            self._has_a_past = True
            self._queue_again(known_rows)
            self.flush()
        self.flush()

        if self._run.resumed:
            self._run.requeue(self.starts)
            # A sitemap on another server waits again for the robots.txt that answers for it.
            for origin in self._run.waiting():
                if not self._scope.has_server(f"{origin}/"):
                    self._run.drop_sitemaps(origin)

    def follow(
        self,
        parent: CrawlRow,
        links: Iterable[str],
        hints: Sequence[Hint] = (),
        is_archive: bool = False,
        is_redirect: bool = False,
    ) -> None:
        """Queue a page's links, or note why they are not followed. Keep what it says about them.

        Only a redirect leads into a site that is not due, since a page may have moved there.
        """
        if len(self._seen) + len(self._seen_hints) > _REMEMBERED_URLS:
            self._seen.clear()  # They only spare the table some work.
            self._seen_hints.clear()
        if parent.is_sitemap and not self._scope.has_server(parent.url):
            links, hints = self._claimed(parent, links, hints)

        for url in links:
            if parent.url in self.single_pages and url not in self.single_pages:
                continue
            if url not in self._seen:
                cost = link_cost(parent, url, is_archive)
                row = self._new_row(url, cost, parent.wording)
                if is_redirect or row.site not in self._not_due:
                    self._add(row, parent)

        for hint in hints:
            if hash(hint) not in self._seen_hints:
                self._add_hint(hint, parent)

    def has_seen(self, url: str) -> bool:
        """Tell whether this run has lately found a link to a URL, or an earlier one has."""
        return url in self._seen or (self._has_a_past and self._table.has(url))

    def follow_single_page(self, row: CrawlRow, targets: Iterable[str]) -> None:
        """Keep up with a member's page that redirects to another address on its host."""
        if row.url not in self.single_pages:
            return
        for url in targets:
            if host_of(url) == host_of(row.url) and not self._named.site_of(url):
                self.single_pages.add(url)
                MemberPages(self._table.database, self._table.index).add(url)

    def cut_off(self, parent: CrawlRow, links: Iterable[str]) -> None:
        """Note links that are not followed, as they only lead to more of the same."""
        for url in links:
            if url not in self._seen:
                row = CrawlRow(url, parent.site, NOT_FOLLOWED, MORE_VIEWS)
                self._add(row, parent)

    def follow_sitemaps(self, robots: CrawlRow, urls: Iterable[str]) -> None:
        """Queue the sitemaps in a robots.txt, which may lie on any server."""
        if not self._scope.has_server(robots.url):
            return  # Only members' pages lie there, or other sites' sitemaps.

        for url in urls:
            if not self._scope.has_server(url):
                self._follow_unclaimed(self._foreign.note_named(url, robots.url))
            self._add_sitemap(url, robots)

    def follow_child_sitemaps(self, parent: CrawlRow, urls: Iterable[str]) -> None:
        """Queue the sitemaps that another leads to: on its own host, or a server of the crawl."""
        for url in urls:
            is_foreign = not self._scope.has_server(parent.url)
            if self._scope.has_server(url):
                if not is_foreign or self._foreign.may_list(parent.url, url):
                    self._add_sitemap(url, parent)
            elif host_of(url) == host_of(parent.url):
                if is_foreign:
                    self._follow_unclaimed(self._foreign.note_child(url, parent.url))
                else:
                    self._follow_unclaimed(self._foreign.note_named(url, parent.url))
                self._add_sitemap(url, parent)

    def follow_feeds(self, parent: CrawlRow, urls: Iterable[str]) -> None:
        """Queue the feeds that a page announces. Like a sitemap, one may lie outside its site."""
        for url in urls:
            if url in self._seen_sitemaps or parent.url in self.single_pages:
                continue
            if self.rule_against(url) not in _BESIDE_THE_SITE or not self._scope.has_server(url):
                self.follow(parent, [url])  # Its visit shows whether it is a feed.
                continue

            known = self._table.find(url)
            if not (known and known.state == INDEXED):  # It may be another site's page.
                self._add_sitemap(url, parent)

    def flush(self) -> None:
        """Store what has been found in the crawl table."""
        found = self._found
        hints = self._hints
        self._found = []
        self._hints = []
        if found:
            self._table.discover(self._run.id, found)
        if hints:
            self._table.note_hints(hints)

    def site_of(self, url: str) -> str:
        """Return what Solr's `site` holds: the URL's named site, else its host."""
        site = self._named.site_of(url)
        return site.name if site else host_of(url)

    def renders(self, url: str) -> bool:
        """Tell whether a URL's named site has a browser build its pages."""
        site = self._named.site_of(url) if self._has_rendered_site else None
        return site is not None and site.render

    def is_removed(self, url: str) -> bool:
        """Tell whether a page is visited only to learn where it has moved to."""
        return url in self._removed.pages

    def rule_against(self, url: str) -> str:
        """Say why a URL is not to be fetched, or "". No pattern keeps a start URL out."""
        if self._removed.has_site(url):
            return REMOVED
        if url in self.starts or url in self.single_pages:
            return "" if self._ownership.owns(url) else NOT_OURS

        site = self._scope.site_of(url)
        if site is None:
            return OUT_OF_SCOPE
        if not self._ownership.owns(url):
            return NOT_OURS
        if rule := site.excluding_rule(url):
            return rule

        # A crawl from a bare URL must not bring in what the page's named site keeps out.
        if site.name not in self._whole_sites:
            named_site = self._named.site_of(url)
            rule = named_site.excluding_rule(url) if named_site else ""
            if rule:
                return rule

        return "" if may_lead_to_document(url) else UNSUPPORTED

    def is_excluded(self, url: str) -> bool:
        """Tell whether a rule keeps a URL out, and it does not merely lie beside its site."""
        return self.rule_against(url) not in ("", *_BESIDE_THE_SITE)

    def _queue_again(self, known_rows: Iterable[CrawlRow]) -> None:
        """Queue URLs of earlier runs, by today's rules."""
        for known in known_rows:
            row = self._new_row(known.url, known.cost, known.parent_wording)
            if row.site in self._not_due:
                continue
            if row.state == NEW and not known.is_sitemap:
                self._found.append(row)
            elif self._is_shut_out(known, row):
                # Its visit finds that, and takes it out.
                self._found.append(replace(row, state=NEW, reason="", site=known.site))

    def _is_shut_out(self, known: CrawlRow, row: CrawlRow) -> bool:
        """Tell whether the rules of a site of this crawl no longer let an indexed page in."""
        if known.state != INDEXED or row.reason == NOT_OURS:
            return False
        return known.site in self._whole_sites and row.site in ("", known.site)

    def _new_row(self, url: str, cost: float = 0, parent_wording: str = "") -> CrawlRow:
        """Make the row of a URL: to be fetched, or with the reason why not."""
        site = self._named.site_of(url) or self._scope.site_of(url)
        if site:
            site_name = site.name
        elif url in self.single_pages:
            site_name = host_of(url)
        else:
            site_name = ""

        reason = self.rule_against(url) or trap(url, cost)
        state = NOT_FOLLOWED if reason else NEW
        return CrawlRow(url, site_name, state, reason, cost=cost, parent_wording=parent_wording)

    def _claimed(
        self, sitemap: CrawlRow, links: Iterable[str], hints: Sequence[Hint]
    ) -> tuple[list[str], list[Hint]]:
        """Return what a foreign sitemap may list, and put the rest of the crawl's URLs aside."""
        claimed = []
        unclaimed = []
        for url in links:
            if self._foreign.may_list(sitemap.url, url):
                claimed.append(url)
            elif self._scope.site_of(url):
                unclaimed.append(url)

        self._unclaimed[sitemap.url] = sitemap, unclaimed, _about(unclaimed, hints)
        return claimed, _about(claimed, hints)

    def _follow_unclaimed(self, sitemaps: Iterable[str]) -> None:
        """Look again at what these sitemaps list, since one more site has named them."""
        for url in sitemaps:
            if url in self._unclaimed:
                self.follow(*self._unclaimed[url])

    def _add_sitemap(self, url: str, parent: CrawlRow) -> None:
        """Take in a sitemap, whatever the rules say of its address."""
        if url in self._seen_sitemaps:
            return
        if self.trust.guards(parent.url) and not self._scope.has_server(url):
            self.trust.guard_server(url)
        if self._is_beyond_trust(url, parent):
            return

        self._seen_sitemaps.add(url)
        cost = parent.cost + SITEMAP_COST
        state = NOT_FOLLOWED if trap(url, cost) else NEW
        self._add(CrawlRow(url, parent.site, state, is_sitemap=True, cost=cost), parent)

    def _add_hint(self, hint: Hint, parent: CrawlRow) -> None:
        """Keep what a page says about another of its own host or site."""
        if not (hint.link_text or hint.feed_date or hint.sitemap_date):
            return
        is_own = (
            origin_of(hint.url) == origin_of(parent.url)
            or parent.is_sitemap
            or self._scope.site_of(hint.url) is self._scope.site_of(parent.url)
        )
        if is_own and not self._is_beyond_trust(hint.url, parent):
            self._seen_hints.add(hash(hint))
            if hint.link_text:
                hint = hint._replace(link_text=title_in_link(hint.link_text))
            self._hints.append((parent.url, hint))

    def _is_beyond_trust(self, url: str, parent: CrawlRow) -> bool:
        """Tell whether a site from the web would choose what is asked of a trusted one."""
        return self.trust.guards(parent.url) and not self.trust.guards(url)

    def _add(self, row: CrawlRow, parent: CrawlRow) -> None:
        """Take in a URL that was found on the parent's page."""
        if row.state == NEW and self._is_beyond_trust(row.url, parent):
            return

        # Another page may offer a shorter way to a URL that is cut off here.
        if not row.reason.startswith(CUT_OFF):
            self._seen.add(row.url)

        if row.reason:
            row = replace(row, detail=parent.url)
        self._found.append(row)
        if row.state == NEW:
            self._wake(origin_of(row.url))


def _about(urls: Iterable[str], hints: Iterable[Hint]) -> list[Hint]:
    wanted = set(urls)
    return [hint for hint in hints if hint.url in wanted]
