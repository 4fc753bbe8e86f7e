"""The end of a run: applies the changes that have waited, unless a site would lose many pages."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace

from pagesieve.indexer.crawl.hints import has_new_hints
from pagesieve.indexer.crawl.moved_pages import appeared_after
from pagesieve.indexer.crawl.outcome import NOINDEX, Outcome
from pagesieve.indexer.crawl.plan import CrawlSummary
from pagesieve.indexer.crawl.recorder import Recorder
from pagesieve.indexer.crawl.removed_pages import RemovalFollower
from pagesieve.indexer.crawl.retitled_pages import RetitledPages
from pagesieve.indexer.crawl.successors import Successors
from pagesieve.indexer.loss_guard.guard import HELD_BACK, NOTICE, MassLoss, find_mass_loss
from pagesieve.plugin.page import Page
from pagesieve.store.batches import in_batches
from pagesieve.store.crawl.page_moves import PageMoves
from pagesieve.store.crawl.row import (
    DUPLICATE,
    INDEXED,
    LEFT_OUT,
    NEW,
    REDIRECT,
    UNREACHABLE,
    CrawlRow,
)
from pagesieve.store.crawl.runs import CrawlRun, WaitingChange
from pagesieve.store.crawl.state import CrawlTable


class EndOfRun:
    """Settles the changes that could lose a page, now that the whole site has been seen.

    Its methods block, so the spider calls them in a thread.
    """

    def __init__(
        self, run: CrawlRun, table: CrawlTable, recorder: Recorder, summary: CrawlSummary
    ) -> None:
        self._run = run
        self._table = table
        self._recorder = recorder
        self._summary = summary
        self._mass_losses: dict[str, MassLoss] = {}
        """By site. They hold for the run's second round too."""

    def settle(self, allow_removals: bool, single_pages: Collection[str]) -> None:
        """Apply the waiting changes. `single_pages` are those that belong to no site."""
        changes = self._run.changes()
        successors = Successors(self._run, self._table, self._recorder)
        RemovalFollower(self._run, self._table, self._recorder, successors).follow_all()

        if not allow_removals:
            self._mass_losses |= self._find_mass_losses(changes, successors, single_pages)
        for site, mass_loss in self._mass_losses.items():
            self._drop_new_notices(site, mass_loss)

        for urls in _in_safe_order(changes):
            self._apply_changes(urls, successors)

        self._follow_late_redirects(successors)
        self._apply_late_hints()
        RetitledPages(self._run, self._table, self._recorder).merge_all()
        self._recorder.apply_decisions()

    def _apply_late_hints(self) -> None:
        """Complete the pages that were visited before the link, sitemap or feed that names them."""
        for rows in self._table.with_unused_hints(self._run.id):
            for batch in in_batches(list(filter(has_new_hints, rows))):
                self._recorder.apply_hints(batch)

    def _find_mass_losses(
        self,
        changes: Sequence[WaitingChange],
        successors: Successors,
        single_pages: Collection[str],
    ) -> dict[str, MassLoss]:
        """Ask the loss guard about each site whose indexed pages would change."""
        changed_by_site = defaultdict(list)
        for change in changes:
            if change.is_indexed:
                changed_by_site[change.site].append(change.url)

        mass_losses = {}
        for site, urls in changed_by_site.items():
            only_single_pages = all(url in single_pages for url in urls)
            may_lose_all = only_single_pages or self._is_one_noindex(urls)
            mass_loss = find_mass_loss(
                urls,
                successors.read_changes,
                visited=self._recorder.visited[site],
                whole_site=not may_lose_all,
            )
            if mass_loss:
                mass_losses[site] = mass_loss
        return mass_losses

    def _is_one_noindex(self, urls: Sequence[str]) -> bool:
        """Tell whether the only change is one page that asks to be left out."""
        if len(urls) != 1:
            return False
        outcome = self._recorder.waiting_outcomes(urls)[0]
        return outcome.reason_to_leave == NOINDEX

    def _drop_new_notices(self, site: str, mass_loss: MassLoss) -> None:
        """Take out the URLs that came into the index with the notice."""
        for urls in in_batches(self._run.added(site)):
            outcomes = []
            for url, indexed in self._recorder.indexed_pages(urls, text=True).items():
                row = self._table.find(url)
                if row and mass_loss.notices.is_notice(indexed.page):
                    left_out = replace(row, state=LEFT_OUT, reason=NOTICE)
                    outcomes.append(Outcome(left_out, indexed))
            self._recorder.apply(outcomes)

    def _apply_changes(self, urls: Sequence[str], successors: Successors) -> None:
        """Settle the waiting changes to these URLs, apply them, and mark them done."""
        settled = []
        for waiting in self._recorder.waiting_outcomes(urls):
            outcome = self._settle_one(waiting, successors)
            if outcome:
                settled.append(outcome)

        self._recorder.apply(settled)
        self._run.finish_changes(urls)

    def _settle_one(self, outcome: Outcome, successors: Successors) -> Outcome | None:
        """Return what is to be applied, or None if the page stays as it is."""
        row = outcome.row
        mass_loss = self._mass_losses.get(row.site)
        if mass_loss:
            if row.url in mass_loss.kept:
                self._hold_back(outcome)
                return None
            if outcome.page and not outcome.indexed and mass_loss.notices.is_notice(outcome.page):
                left_out = replace(row, state=LEFT_OUT, reason=NOTICE)
                return Outcome(left_out, indexed=None)

        if outcome.reason_to_leave == REDIRECT:
            return self._settle_redirect(outcome, successors)

        canonical = successors.canonical_of(outcome)
        if canonical:
            return self._give_way(outcome, canonical, successors)
        return outcome

    def _hold_back(self, outcome: Outcome) -> None:
        """Keep a page that a mass loss would have taken, and count it."""
        if outcome.reason_to_leave:
            cause = outcome.reason_to_leave
        elif outcome.replaces_text:
            cause = NOTICE
        else:
            cause = DUPLICATE

        if self._keep(outcome, HELD_BACK + cause):
            self._summary.held_back[outcome.row.site] += 1

    def _settle_redirect(self, outcome: Outcome, successors: Successors) -> Outcome | None:
        """Let an indexed page that redirects leave, unless its target has not been read."""
        target = self._table.find(successors.final_address(outcome.points_to))
        if target and target.state in (UNREACHABLE, NEW):
            self._keep(outcome, "redirect to an unreachable page")
            return None

        self._follow_if_moved(outcome, successors)
        return outcome

    def _give_way(self, outcome: Outcome, canonical: Page, successors: Successors) -> Outcome:
        """Leave a page out in favour of the one that it names as canonical."""
        row = outcome.row
        if outcome.indexed:
            self._follow_if_moved(outcome, successors)
        elif not row.confirmed and canonical.url not in self._recorder.starts:
            # It never was a page of its own, so it is just another address of that one.
            self._recorder.record_move(row, None, canonical)

        left_out = replace(row, state=LEFT_OUT, reason=DUPLICATE, detail=canonical.url)
        return Outcome(left_out, outcome.indexed)

    def _keep(self, outcome: Outcome, reason: str) -> bool:
        """Note why a page stays as it is. Returns False if it has left the index meanwhile."""
        row = self._table.find(outcome.row.url)
        if row is None or row.state != INDEXED:
            return False
        self._table.save([replace(row, reason=reason, detail=outcome.row.detail)])
        return True

    def _follow_if_moved(self, outcome: Outcome, successors: Successors) -> None:
        """Record a move, if an indexed page lives on at the address that it points to."""
        for indexed in self._recorder.indexed_pages([outcome.row.url], text=True).values():
            successor = successors.moved_to(outcome, indexed.page)
            if successor:
                self._recorder.record_move(outcome.row, indexed, successor)

    def _follow_late_redirects(self, successors: Successors) -> None:
        """Follow the addresses that were not in the index when they began to redirect."""
        moves = PageMoves(self._table.database, self._table.index)
        source_by_target = self._sole_redirects(moves, successors)

        for targets in in_batches(list(source_by_target)):
            former_addresses = moves.former_addresses(targets)
            for target, indexed in self._recorder.indexed_pages(targets).items():
                source = source_by_target[target]
                never_was_a_page = not source.confirmed
                if never_was_a_page or (
                    target not in former_addresses and appeared_after(indexed, source.confirmed)
                ):
                    self._recorder.record_move(source, None, indexed.page)

    def _sole_redirects(self, moves: PageMoves, successors: Successors) -> dict[str, CrawlRow]:
        """Return, by target, the redirects that are not yet known as moves, but may be some.

        Nothing has moved to a start URL, or to a page that several addresses redirect to.
        """
        rows = self._table.redirects_with_a_past(self._run.id)
        known_moves = moves.find([row.url for row in rows])
        sources_by_target = defaultdict(list)
        for row in rows:
            if row.url not in known_moves:
                target = successors.final_address(row.url)
                sources_by_target[target].append(row)

        return {
            target: sources[0]
            for target, sources in sources_by_target.items()
            if len(sources) == 1 and target not in self._recorder.starts
        }


def _in_safe_order(changes: Sequence[WaitingChange]) -> Iterator[Sequence[str]]:
    """Give the changes' URLs in batches.

    Pages go in before the pages that lead to them go out, so a kill loses none.
    """
    staying = []
    naming_another = []
    leaving = []
    for change in changes:
        if change.leaves:
            leaving.append(change.url)
        elif change.points_to:
            naming_another.append(change.url)
        else:
            staying.append(change.url)

    yield from in_batches(staying)
    yield from in_batches(naming_another)
    yield from in_batches(leaving)
