"""Writes outcomes into Solr, and only then marks them done in the crawl table."""

import time
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import TypeVar

import msgspec

from pagesieve.indexer.crawl.duplicates import find_duplicates
from pagesieve.indexer.crawl.outcome import Outcome
from pagesieve.indexer.crawl.plan import CrawlSummary
from pagesieve.indexer.rescoring.loop import Rescorer
from pagesieve.indexer.rescoring.summary import RescoreSummary
from pagesieve.indexer.writer import write_pages
from pagesieve.plugin.model import Model
from pagesieve.store.crawl_runs import Change, CrawlRun
from pagesieve.store.crawl_table import DUPLICATE, INDEXED, LEFT_OUT, NEW, CrawlTable, Row
from pagesieve.store.decision import Decision
from pagesieve.store.solr.fields import Held
from pagesieve.store.solr.index import Index
from pagesieve.store.solr.session import SolrError
from pagesieve.store.workspace import Progress, Workspace

_Result = TypeVar("_Result")

MAX_SOLR_WAIT = 900
# A text longer than this is no "under maintenance" notice, so it need not wait.
_NOTICE = 5000


class Recorder:
    """Its methods block, so the spider calls them in a thread."""

    def __init__(
        self, workspace: Workspace, table: CrawlTable, run: CrawlRun, model: Model, summary: CrawlSummary
    ) -> None:
        self._workspace, self._table, self._run, self._model, self._summary = workspace, table, run, model, summary
        self._index = workspace.index()

    def held(self, urls: Sequence[str], text: bool = False) -> dict[str, Held]:
        return self._patiently(lambda: self._index.get(urls, text))

    def commit(self) -> None:
        self._patiently(lambda: self._index.commit())

    def record(self, outcomes: Sequence[Outcome]) -> None:
        """Whatever would remove or replace a page waits for the end of the run, when a site's bad night shows."""
        later = [outcome for outcome in outcomes if _can_wait(outcome)]
        with self._table.database.transaction():
            self._run.defer(
                Change(
                    x.row.url, x.row.site, x.leaves, x.row.wording * x.replaces, x.row.digest, msgspec.json.encode(x)
                )
                for x in later
            )
            self._table.save(self._as_it_was(outcome) for outcome in later)
        self.apply([outcome for outcome in outcomes if not _can_wait(outcome)])

    def apply(self, outcomes: Sequence[Outcome]) -> None:
        if outcomes:
            self._patiently(lambda: self._apply(outcomes))

    def _apply(self, outcomes: Sequence[Outcome]) -> None:
        rows = {outcome.row.url: outcome.row for outcome in outcomes}
        fresh = [outcome.row for outcome in outcomes if outcome.page]
        rivals = [row for row in self._table.indexed_with([row.digest for row in fresh]) if row.url not in rows]
        in_solr = self._index.get([row.url for row in rivals])
        rivals = [row for row in rivals if row.url in in_solr and in_solr[row.url].digest == row.digest]
        duplicates = find_duplicates(fresh + rivals, self._run.leaving([row.url for row in rivals]))
        rows |= {url: replace(rows[url], state=LEFT_OUT, reason=DUPLICATE) for url in duplicates & rows.keys()}

        judged = [(x.page, x.verdict) for x in outcomes if x.page and x.verdict and x.row.url not in duplicates]
        written = write_pages(self._workspace, self._index, self._model.id, judged)
        rows |= {url: replace(rows[url], state=LEFT_OUT, reason=reason) for url, reason in written.refused.items()}
        gone = [x.row.url for x in outcomes if x.held and (x.leaves or x.row.url in duplicates)]
        self._index.delete([*gone, *(duplicates - rows.keys())])

        decisions = written.decisions | self._judge_again([x.held for x in outcomes if x.unchanged and x.held])
        with self._table.database.transaction():
            self._table.displace(duplicates - rows.keys(), DUPLICATE)
            self._table.save(replace(row, verdict=_verdict(decisions.get(url))) for url, row in rows.items())
        self._summary.written += written.changed
        self._summary.removed += len(gone)

    def _judge_again(self, unchanged: Sequence[Held]) -> dict[str, Decision]:
        """Pages that have not changed still need the verdict of a model that has."""
        stale = [held.page.url for held in unchanged if held.decision.model != self._model.id]
        Rescorer(self._workspace, self._index, self._model, RescoreSummary()).redo(stale)
        return {held.page.url: held.decision for held in (*unchanged, *self._index.get(stale).values())}

    def _as_it_was(self, outcome: Outcome) -> Row:
        row = self._table.find(outcome.row.url) or outcome.row
        state = INDEXED if outcome.held else NEW
        return replace(row, fetched=outcome.row.fetched, was_indexed=bool(outcome.held), state=state, reason="")

    def _patiently(self, action: Callable[[], _Result]) -> _Result:
        """Wait while Solr is away or restarting. The local one is started again."""
        began, failed = time.monotonic(), False
        while True:
            try:
                if failed:
                    self._index = Index(self._workspace.server(), self._index.name)
                return action()
            except SolrError as error:
                waited, failed = time.monotonic() - began, True
                if error.status in (400, 401, 403) or waited > MAX_SOLR_WAIT:
                    raise
                self._workspace.progress(Progress("Waiting for Solr, seconds", int(waited), MAX_SOLR_WAIT))
                time.sleep(min(0.5 + waited / 4, 10))


def _can_wait(outcome: Outcome) -> bool:
    """So does a page that names another as canonical, which may not have been fetched yet."""
    if not outcome.page:
        return bool(outcome.leaves)
    return outcome.row.canonical not in ("", outcome.row.url) or (outcome.replaces and len(outcome.page.text) < _NOTICE)


def _verdict(decision: Decision | None) -> str:
    return "" if not decision else "relevant" if decision.relevant else decision.unclassified or ""
