"""Writes outcomes into Solr, and only then marks them done in the crawl table."""

import time
from collections import Counter
from collections.abc import Callable, Collection, Sequence
from dataclasses import replace
from typing import TypeVar

import msgspec

from pagesieve.indexer.crawl.duplicates import find_duplicates
from pagesieve.indexer.crawl.hints import with_hints
from pagesieve.indexer.crawl.moved_pages import MoveTracker
from pagesieve.indexer.crawl.outcome import Outcome
from pagesieve.indexer.crawl.plan import CrawlSummary
from pagesieve.indexer.crawl.removal_filter import RemovalFilter
from pagesieve.indexer.removals import enforce_removals
from pagesieve.indexer.rescoring.pending_changes import apply_pending
from pagesieve.indexer.rescoring.rescorer import Rescorer
from pagesieve.indexer.rescoring.summary import RescoreSummary
from pagesieve.indexer.writer import delete_pages, judge_pages, write_pages
from pagesieve.plugin.model import Model
from pagesieve.plugin.page import Page
from pagesieve.store.batches import in_batches
from pagesieve.store.crawl.page_moves import PageMoves
from pagesieve.store.crawl.removals import REMOVED, Removals
from pagesieve.store.crawl.row import DUPLICATE, INDEXED, LEFT_OUT, NEW, CrawlRow
from pagesieve.store.crawl.runs import CrawlRun, WaitingChange
from pagesieve.store.crawl.state import CrawlTable
from pagesieve.store.labels.decision import Decision
from pagesieve.store.labels.pending_changes import PendingChanges
from pagesieve.store.progress import Progress
from pagesieve.store.solr.fields import IndexedPage
from pagesieve.store.solr.session import SolrError
from pagesieve.store.solr.totals import Total, site_totals
from pagesieve.store.vectors.for_search import can_add_vectors, lacks_vector
from pagesieve.store.workspace import Workspace

_Result = TypeVar("_Result")

RELEVANT = "relevant"
"""The crawl table's verdict on a relevant page."""
MAX_SOLR_WAIT = 900
"""Seconds for which a crawl waits for a Solr that is away."""
_MAX_SECONDS_BETWEEN_TRIES = 10
# A bad request or a wrong password, which no waiting mends.
_LASTING_ERRORS = (400, 401, 403)


class Recorder:
    """The crawl's only way to Solr. Its methods block, so the spider calls them in a thread."""

    def __init__(
        self,
        workspace: Workspace,
        table: CrawlTable,
        run: CrawlRun,
        model: Model,
        summary: CrawlSummary,
        starts: Collection[str],
    ) -> None:
        self._workspace = workspace
        self._table = table
        self._run = run
        self._model = model
        self._summary = summary
        self._index = workspace.index()
        self._moves = PageMoves(table.database, table.index)
        self._move_tracker = MoveTracker(workspace, table, starts)
        self._removals = Removals(table.database, table.index)
        self._removal_filter = RemovalFilter(table, self._move_tracker)
        self._reached_from_removed: set[str] = set()
        """The URLs that removed pages point to, directly or through others."""
        self.starts = starts
        """The crawl's start URLs. Pages that have gone often redirect there."""
        self.visited = Counter[str]()
        """For each site, how many of its indexed pages have answered this process."""

    def indexed_pages(self, urls: Sequence[str], text: bool = False) -> dict[str, IndexedPage]:
        """Return what Solr has for these URLs."""
        return self._patiently(lambda: self._index.get(urls, text))

    def site_totals(self) -> dict[str, Total]:
        """Count what Solr has of each site."""
        return self._patiently(lambda: site_totals(self._index))

    def commit(self) -> None:
        # Not the bound method: after a failure, `_index` is another object.
        self._patiently(lambda: self._index.commit())

    def record(self, outcomes: Sequence[Outcome]) -> None:
        """Apply what can lose nothing. The rest waits for the end of the run."""
        removed = self._removals.now()
        known_moves = self._moves.find([outcome.row.url for outcome in outcomes])
        now = []
        later = []
        for outcome in outcomes:
            row = outcome.row
            is_unreachable = row.state == INDEXED and row.reason
            if outcome.indexed and not is_unreachable:
                self.visited[row.site] += 1

            is_removed = row.url in removed.pages
            if is_removed or row.url in self._reached_from_removed:
                self._reached_from_removed.add(outcome.points_to)

            if not is_removed and self._must_wait(outcome, known_moves):
                later.append(outcome)
            else:
                now.append(outcome)

        self._defer(later)
        self.apply(now)

    def waiting_outcomes(self, urls: Sequence[str]) -> list[Outcome]:
        """Return the outcomes that wait for the end of the run, among these URLs."""
        contents = self._run.contents(urls)
        return [msgspec.json.decode(content, type=Outcome, strict=False) for content in contents]

    def apply(self, outcomes: Sequence[Outcome]) -> None:
        """Make Solr and the crawl table say what these outcomes say."""
        if outcomes:
            self._patiently(lambda: self._apply(outcomes))

    def record_move(self, row: CrawlRow, indexed: IndexedPage | None, successor: Page) -> None:
        """Record that the page at the row's URL lives on as the successor."""
        self._move_tracker.record(self._index, row, indexed, (successor.url, successor.site))

    def give_way(self, pairs: Sequence[tuple[CrawlRow, CrawlRow]]) -> None:
        """Take out indexed pages, each in favour of its original with another title."""
        if not pairs:
            return
        urls = [row.url for row, _ in pairs]
        self._patiently(lambda: self._move_tracker.follow_retitled(self._index, pairs))
        self._patiently(lambda: delete_pages(self._workspace, self._index, urls))
        self._table.save(
            replace(row, state=LEFT_OUT, reason=DUPLICATE, detail=original.url, is_retitled=True)
            for row, original in pairs
        )

        for row, _ in pairs:
            if self._has_added(row):
                self._summary.written -= 1
            else:
                self._summary.removed += 1

    def apply_hints(self, rows: Sequence[CrawlRow]) -> None:
        """Write indexed pages again, with a title or a date that has come after their visit."""
        indexed = self.indexed_pages([row.url for row in rows], text=True)
        completed = [
            with_hints(row, indexed[row.url].page)
            for row in rows
            if row.url in indexed and indexed[row.url].digest == row.digest
        ]
        judged = judge_pages(self._model, [page for _, page in completed])
        written = self._patiently(
            lambda: write_pages(self._workspace, self._index, self._model.id, judged)
        )

        accepted = [row for row, _ in completed if row.url in written.decisions]
        self._table.save(_final_row(row, None, written.decisions[row.url]) for row in accepted)
        is_counted = [self._has_added(row) or row.text_since >= self._run.began for row in accepted]
        self._summary.written += is_counted.count(False)

    def take_out_twin(self, url: str) -> None:
        """Take out a page that has the text of a removed one."""
        self._patiently(lambda: delete_pages(self._workspace, self._index, [url]))
        self._table.displace([url], REMOVED)

    def apply_decisions(self) -> None:
        """Bring Solr in line with the pins and removals that have followed their pages."""
        self._patiently(lambda: self._move_tracker.reconsider(self._index))
        deleted = self._patiently(lambda: enforce_removals(self._workspace, self._index))
        self._summary.removed += deleted

        changes = PendingChanges(self._table.database, self._table.index).all()
        urls = [change.target for change in changes if change.kind == "page"]
        self._patiently(lambda: apply_pending(self._workspace, self._index))
        self._renew_verdicts(urls)

    def _renew_verdicts(self, urls: Sequence[str]) -> None:
        """Copy the decisions on these pages from Solr into their rows, which the summary counts."""
        for batch in in_batches(urls):
            rows = []
            for url, indexed in self.indexed_pages(batch).items():
                if row := self._table.find(url):
                    rows.append(_final_row(row, None, indexed.decision))
            self._table.save(rows)

    def _has_added(self, row: CrawlRow) -> bool:
        """Tell whether this process has brought an indexed page into the index."""
        return not row.was_indexed and row.fetched >= self._run.began

    def _must_wait(self, outcome: Outcome, moved_urls: Collection[str]) -> bool:
        """Tell whether an outcome could lose a page, or bring in another address of one."""
        if outcome.reason_to_leave or outcome.replaces_text:
            return True
        if not outcome.page:
            return False
        if outcome.points_to:
            return True

        # The page at such an address may turn out to be one that people have decided on.
        url = outcome.row.url
        return url in moved_urls or url in self._reached_from_removed

    def _defer(self, outcomes: Sequence[Outcome]) -> None:
        """Store outcomes for the end of the run. Till then, their rows only note the visit."""
        changes = ((_waiting(outcome), msgspec.json.encode(outcome)) for outcome in outcomes)
        with self._table.database.transaction():
            self._run.defer(changes)
            self._table.save([self._row_while_waiting(outcome) for outcome in outcomes])

    def _row_while_waiting(self, outcome: Outcome) -> CrawlRow:
        row = self._table.find(outcome.row.url) or outcome.row
        return replace(
            row,
            fetched=outcome.row.fetched,
            was_indexed=bool(outcome.indexed),
            state=INDEXED if outcome.indexed else NEW,
            reason="",
        )

    def _apply(self, outcomes: Sequence[Outcome]) -> None:
        """Write and delete pages, then save their rows. This is repeated if Solr fails."""
        rows = {outcome.row.url: outcome.row for outcome in outcomes}
        kept_out = self._removal_filter.kept_out(self._index, outcomes)
        fresh = [
            outcome for outcome in outcomes if outcome.page and outcome.row.url not in kept_out
        ]
        unchanged = {outcome.row.url for outcome in outcomes if outcome.unchanged}
        duplicates = self._merge_duplicates(fresh, changed=rows.keys() - unchanged)

        added = []
        judged = []
        for outcome in fresh:
            if outcome.row.url in duplicates:
                continue
            if not outcome.indexed:
                added.append(outcome.row)
            if outcome.page and outcome.verdict:
                judged.append((outcome.page, outcome.verdict))
        self._move_tracker.follow_reappearances(self._index, added)

        written = write_pages(self._workspace, self._index, self._model.id, judged)
        leaving = [outcome.row.url for outcome in outcomes if outcome.reason_to_leave]
        deleted = delete_pages(self._workspace, self._index, [*leaving, *duplicates, *kept_out])
        decisions = written.decisions | self._judge_unchanged(outcomes, duplicates)

        left_out = dict.fromkeys(duplicates, DUPLICATE)
        left_out |= dict.fromkeys(kept_out, REMOVED)
        left_out |= written.refused
        with self._table.database.transaction():
            self._table.displace(duplicates - rows.keys(), DUPLICATE)
            self._table.save(
                _final_row(row, left_out.get(url), decisions.get(url)) for url, row in rows.items()
            )

        self._summary.written += written.changed
        self._summary.removed += deleted

    def _merge_duplicates(self, fresh: Sequence[Outcome], changed: Collection[str]) -> set[str]:
        """Return the URLs, of these pages or of indexed ones, that give way to another."""
        rows = [outcome.row for outcome in fresh]
        rivals = self._indexed_twins(rows, changed)
        leaving = self._run.leaving([row.url for row in rivals])

        pairs = find_duplicates(rows + rivals, leaving)
        self._move_tracker.follow_duplicates(self._index, pairs)
        return {duplicate.url for duplicate, _ in pairs}

    def _indexed_twins(self, rows: Sequence[CrawlRow], changed: Collection[str]) -> list[CrawlRow]:
        """Return the other pages that have the text of one of these, in Solr as in the table.

        For the `changed` URLs, both are out of date.
        """
        same_text = self._table.indexed_with([row.own_digest for row in rows])
        candidates = [row for row in same_text if row.url not in changed]
        in_solr = self._index.get([row.url for row in candidates])

        twins = []
        for row in candidates:
            indexed = in_solr.get(row.url)
            if indexed and indexed.digest == row.digest:
                twins.append(row)
        return twins

    def _judge_unchanged(
        self, outcomes: Sequence[Outcome], deleted: Collection[str]
    ) -> dict[str, Decision]:
        """Return decisions on unchanged pages. Renew another model's, and add lacking vectors."""
        adds_vectors = can_add_vectors(self._index)
        decisions = {}
        stale = []
        for outcome in outcomes:
            indexed = outcome.indexed
            if outcome.unchanged and indexed and indexed.page.url not in deleted:
                decisions[indexed.page.url] = indexed.decision
                needs_vector = adds_vectors and lacks_vector(indexed, indexed.decision)
                if needs_vector or indexed.decision.model != self._model.id:
                    stale.append(indexed.page.url)

        Rescorer(self._workspace, self._index, self._model, RescoreSummary()).redo(stale)
        for url, rescored in self._index.get(stale).items():
            decisions[url] = rescored.decision
        return decisions

    def _patiently(self, action: Callable[[], _Result]) -> _Result:
        """Repeat an action while Solr is away or restarting. The local one is started again."""
        began = time.monotonic()
        has_failed = False
        while True:
            try:
                if has_failed:
                    self._index = self._workspace.index(self._index.name)
                return action()
            except SolrError as error:
                has_failed = True
                waited = time.monotonic() - began
                if error.status in _LASTING_ERRORS or waited > MAX_SOLR_WAIT:
                    raise

                progress = Progress("Waiting for Solr, seconds", int(waited), MAX_SOLR_WAIT)
                self._workspace.progress(progress)
                growing_pause = 0.5 + waited / 4
                time.sleep(min(growing_pause, _MAX_SECONDS_BETWEEN_TRIES))


def _waiting(outcome: Outcome) -> WaitingChange:
    return WaitingChange(
        url=outcome.row.url,
        site=outcome.row.site,
        is_indexed=bool(outcome.indexed),
        leaves=bool(outcome.reason_to_leave),
        points_to=outcome.points_to,
    )


def _final_row(row: CrawlRow, left_out_because: str | None, decision: Decision | None) -> CrawlRow:
    """Add to a row what became of its page in Solr."""
    if left_out_because is not None:
        row = replace(row, state=LEFT_OUT, reason=left_out_because)

    if decision is None:
        verdict = ""
    elif decision.relevant:
        verdict = RELEVANT
    else:
        verdict = decision.unclassified or ""
    return replace(row, verdict=verdict)
