"""Sums a run up from the crawl table, as a whole and site by site."""

from collections import Counter
from collections.abc import Container, Mapping

from pagesieve.indexer.crawl.answer_times import AnswerTimes
from pagesieve.indexer.crawl.frontier import OUT_OF_SCOPE, Frontier
from pagesieve.indexer.crawl.moved_sites import find_moved_sites, landing_of
from pagesieve.indexer.crawl.plan import CrawlPlan, CrawlSummary, EmptyShells
from pagesieve.indexer.crawl.recorder import RELEVANT
from pagesieve.indexer.crawl.schedule import rules_key
from pagesieve.indexer.crawl.site_health import SiteVisits
from pagesieve.store.crawl.history import SiteCrawl, SiteHistory
from pagesieve.store.crawl.removals import REMOVED
from pagesieve.store.crawl.row import INDEXED, CrawlRow
from pagesieve.store.crawl.runs import CrawlRun
from pagesieve.store.crawl.sites import Site, Sites
from pagesieve.store.crawl.state import CrawlTable
from pagesieve.store.solr.ownership import NOT_OURS
from pagesieve.store.solr.totals import NO_PAGES, Total
from pagesieve.store.urls import origin_of


class SummingUp:
    """Fills in a crawl's summary. The table also has what came before a resume."""

    def __init__(
        self,
        plan: CrawlPlan,
        table: CrawlTable,
        run: CrawlRun,
        frontier: Frontier,
        summary: CrawlSummary,
    ) -> None:
        self._plan = plan
        self._table = table
        self._run = run
        self._frontier = frontier
        self._summary = summary
        self._named = {site.name: site for site in Sites(table.database, table.index).all()}
        self._landings = {start: landing_of(start, table, frontier) for start in frontier.starts}

    def sum_up(
        self, shells: Counter[str], times: AnswerTimes, in_index: Mapping[str, Total]
    ) -> None:
        """Count the run's pages, and judge and record each site."""
        summary = self._summary
        summary.moved = find_moved_sites(self._plan.sites, self._table, self._frontier)
        summary.shells = self._sites_with_shells(shells)
        summary.resumed = self._run.resumed

        visits = self._visits_to_starts(times)
        self._count_pages(visits)
        self._judge_sites(visits, in_index)

    def _visits_to_starts(self, times: AnswerTimes) -> dict[str, SiteVisits]:
        """Begin each site's count with its start URLs. A bare one may lie on a named site."""
        by_site: dict[str, SiteVisits] = {}
        for start in self._frontier.starts:
            row = self._table.find(start)
            if not row or self._frontier.rule_against(start) in (REMOVED, NOT_OURS):
                continue

            visits = by_site.setdefault(row.site, SiteVisits())
            if self._run.has_visited(start):
                self._follow_start(row, visits)

            url = visits.starts[0].url if visits.starts else start
            visits.answer_seconds = times.median(url)
            for asked in (url, f"{origin_of(url)}/robots.txt"):
                visits.waited_in_vain = max(visits.waited_in_vain, times.waited_in_vain(asked))
        return by_site

    def _follow_start(self, start: CrawlRow, visits: SiteVisits) -> None:
        """Note where a start URL has led: to a page of its site, to another site, or away."""
        url = self._landings[start.url]
        if self._frontier.rule_against(url) == OUT_OF_SCOPE:
            site_there = self._frontier.site_of(url)
            if site_there in self._named and site_there != start.site:
                visits.joined = url
            else:
                visits.moved_to = visits.moved_to or url
            return

        landing = self._table.find(url)
        if landing and landing.site != start.site:
            visits.joined = url
        elif landing and self._run.has_visited(url):
            visits.starts.append(landing)

    def _count_pages(self, by_site: Mapping[str, SiteVisits]) -> None:
        """Count the run's pages into the summary, and into their sites' visits."""
        summary = self._summary
        start_servers = {origin_of(url) for url in (*self._landings, *self._landings.values())}

        for row, is_waiting, pages in self._run.totals():
            visits = by_site.get(row.site, SiteVisits())
            if is_waiting:
                summary.waiting += pages
                visits.waiting += pages
                continue

            visits.count(row, pages, origin_of(row.url) in start_servers)
            if row.state != INDEXED:
                summary.left_out[row.reason] += pages
            elif row.reason:
                summary.kept[row.reason] += pages
            else:
                summary.indexed += pages
                if row.verdict == RELEVANT:
                    summary.relevant += pages
                elif row.verdict:
                    summary.unclassified[row.verdict] += pages

    def _judge_sites(
        self, by_site: Mapping[str, SiteVisits], in_index: Mapping[str, Total]
    ) -> None:
        """Note the failing sites in the summary, and add this crawl to each site's history."""
        history = SiteHistory(self._table.database, self._table.index)
        earlier = history.by_site()
        wholly_crawled = self._wholly_crawled()

        crawls = []
        for name, visits in by_site.items():
            if not visits.has_had_a_turn:
                continue
            listed_as = self._name_in_index(name, in_index, by_site)
            state, cause = visits.judge(earlier.get(listed_as, ()))
            if state == "failing":
                self._summary.failing[name] = cause

            site = wholly_crawled.get(name)
            if not site:
                continue  # A crawl of a part says nothing about the whole site.
            total = in_index.get(listed_as, NO_PAGES)
            crawls.append(
                SiteCrawl(
                    site=listed_as,
                    began=self._run.began,
                    state=state,
                    cause=cause,
                    pages=total.pages,
                    relevant=total.relevant,
                    waiting=visits.waiting,
                    answer_seconds=visits.answer_seconds,
                    rules=rules_key(site),
                    is_named=name in self._named,
                )
            )
        history.add(crawls)

    def _wholly_crawled(self) -> dict[str, Site]:
        """Return the sites that the run has set out to crawl whole, each with this run's rules.

        A named site is one of them if the run has all its start URLs, and no --include.
        """
        planned = self._plan.sites
        sites = {site.name: site for site in planned if site.name not in self._named}
        by_start = {start: site for site in planned for start in site.starts}

        for named in self._named.values():
            if all(start in by_start for start in named.starts):
                site = by_start[named.starts[0]]
                if site.include in ((), named.include):
                    sites[named.name] = site
        return sites

    def _name_in_index(self, name: str, in_index: Container[str], crawled: Container[str]) -> str:
        """Name a site as Solr does. A bare host may have its pages under its www twin."""
        if name in self._named or name in in_index:
            return name

        twin = name.removeprefix("www.") if name.startswith("www.") else f"www.{name}"
        is_other_site = twin in self._named or twin in crawled
        return twin if twin in in_index and not is_other_site else name

    def _sites_with_shells(self, pages_by_site: Counter[str]) -> dict[str, EmptyShells]:
        """List the sites that need a browser, with most such pages first."""
        crawled = {site.name: site for site in self._plan.sites}
        shells = {}
        for name, pages in pages_by_site.most_common():
            if name in self._named:
                shells[name] = EmptyShells(pages)
            elif name in crawled:  # And not the host of a member's page.
                shells[name] = EmptyShells(pages, bare_site=crawled[name])
        return shells
