"""The action that keeps judging what another program writes to an index."""

import time
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from http import HTTPStatus

from pagesieve.app.actions.index.rescore import prepare_to_write, rescore, take_turn
from pagesieve.app.actions.job_run import stop_if_cancelled, storable
from pagesieve.app.actions.recorded import recorded
from pagesieve.indexer.rescoring.due_pages import DuePages
from pagesieve.indexer.rescoring.page_by_page import PageByPage
from pagesieve.plugin.errors import PagesieveError
from pagesieve.store.batches import in_batches
from pagesieve.store.progress import Notice, Progress
from pagesieve.store.solr.index import Index
from pagesieve.store.solr.recent_writes import RecentWrites
from pagesieve.store.solr.session import SolrDown, SolrError, waiting_at_most
from pagesieve.store.workspace import Workspace

PAUSE_SECONDS = 10
"""The pause between two rounds. Each round commits, which makes a busy Solr drop its caches."""
# A page that could not be judged is tried again after so long, or as soon as it changes.
_RETRY_SECONDS = 600
# Another tool's index is checked once for so many pages, as each check walks all its words.
_PAGES_A_CHECK = 2000
_CANCEL_CHECK_SECONDS = 1
_LAST_COMMIT_SECONDS = 10
# While it stops or starts, Solr also answers with these.
_RESTART_STATUSES = (HTTPStatus.NOT_FOUND, HTTPStatus.INTERNAL_SERVER_ERROR)
_SOLR_IS_AWAY = "away"


@dataclass(slots=True)
class WatchSummary:
    """What a watch has done."""

    written: int = 0
    """How many verdicts it has written."""
    refused: int = 0
    """How many pages it could not judge, when it ended."""


@recorded
def watch(workspace: Workspace, *, model: str | None = None) -> WatchSummary:
    """Keep judging the pages that another program adds or changes, as `rescore --watch` does.

    A `model` is first applied to all pages, and put in use. It returns on Ctrl-C, or when its job
    is cancelled. It waits for a Solr that is away, and raises only if it cannot begin.
    """
    watcher = _Watcher(workspace)
    try:
        watcher.begin(model)
        while True:
            watcher.try_round()
            _pause()
    except KeyboardInterrupt:
        watcher.commit()
    return watcher.summary


class _Watcher:
    """Does the rounds of a watch, and says when they start or stop failing."""

    def __init__(self, workspace: Workspace) -> None:
        self.summary = WatchSummary()
        self._workspace = workspace
        self._due = DuePages(workspace.database, workspace.index_name)
        self._index: Index | None = None
        self._refused: set[str] = set()
        self._retry_at = 0.0
        self._trouble = ""
        """The kind of failure that has been told of, for as long as it lasts."""

    def begin(self, model: str | None) -> None:
        """Wait for Solr, check the setup, and put the model in use if one is given."""
        self._workspace.models.require_encoder(model)
        while True:
            try:
                prepare_to_write(self._workspace, self._workspace.index(), page_set=None)
                if model:
                    self.summary.written += rescore(self._workspace, model=model).written
                break
            except SolrDown as error:
                self._tell_of_trouble(error)
                _pause()

        self._trouble = ""
        self._say(f"Watching the index {self._workspace.index_name}.")

    def try_round(self) -> None:
        """Do a round. If it fails, the next one finds the same pages."""
        try:
            self._round()
        except Exception as error:
            self._index = None
            self._retry_at = 0
            self._tell_of_trouble(error)
            return

        if self._trouble:
            self._trouble = ""
            self._say("The watch works again.")
        self._report()

    def commit(self) -> None:
        """Make the last verdicts searchable, if Solr is there."""
        if self._index:
            with suppress(SolrError), waiting_at_most(_LAST_COMMIT_SECONDS):
                self._index.commit()

    def _round(self) -> None:
        writes = self._due.look(self._index or self._open_index())
        if not self._due.is_news(writes) and not self._to_retry():
            return

        with take_turn(self._workspace):
            # Its schema may have changed, and so may its pages while this round has waited.
            index = self._open_index()
            writes = self._due.look(index)
            if not self._due.are_many(index):
                self._judge_due_pages(index, writes)
                return
        self._rescore_all(index, writes)

    def _rescore_all(self, index: Index, writes: RecentWrites) -> None:
        try:
            self.summary.written += rescore(self._workspace).written
        except SolrDown:
            raise
        except Exception:  # One bad page ends a re-score. This way finds it, and does the others.
            with take_turn(self._workspace):
                self._judge_due_pages(index, writes)
        else:
            self._due.finish_all(writes)

    def _judge_due_pages(self, index: Index, writes: RecentWrites) -> None:
        versions = self._due.versions(index)
        retried = self._to_retry()
        ids = list(dict.fromkeys(self._due.unseen(versions) + retried))
        if ids:
            self._judge(index, ids, versions)
        if retried:
            self._retry_at = time.monotonic() + _RETRY_SECONDS
        self._due.finish_round(writes, versions)

    def _judge(self, index: Index, ids: list[str], versions: dict[str, int]) -> None:
        pages = PageByPage(self._workspace, index)
        written_before = self.summary.written
        for group in in_batches(ids, _PAGES_A_CHECK):
            pages.expect({id: versions[id] for id in group if id in versions})
            for batch in in_batches(group):
                self._note_refusals(batch, pages.judge(batch))
                self.summary.written = written_before + pages.summary.written
                if not self._trouble:
                    self._report()
        index.commit()

    def _note_refusals(self, ids: Sequence[str], errors: dict[str, Exception]) -> None:
        """Remember which of the pages could not be judged, and name the first new one."""
        newly_refused = [id for id in errors if id not in self._refused]
        if newly_refused:
            first = newly_refused[0]
            self._say(
                f"Pages left without a new verdict: {len(newly_refused):,}, such as {first!r}."
                f" {_cause(errors[first])}"
            )
        if not self._refused:
            self._retry_at = time.monotonic() + _RETRY_SECONDS

        self._refused.difference_update(ids)
        self._refused.update(errors)
        self.summary.refused = len(self._refused)

    def _to_retry(self) -> list[str]:
        """List the pages that could not be judged, if it is time to try them again."""
        if time.monotonic() < self._retry_at:
            return []
        return sorted(self._refused)

    def _open_index(self) -> Index:
        """Open the index anew. A local Solr that its operator has stopped stays so."""
        if not self._workspace.named_solr and not self._workspace.local_solr.url():
            raise SolrDown("The local Solr is not running. Start it with `pagesieve solr start`.")
        self._index = self._workspace.index()
        return self._index

    def _tell_of_trouble(self, error: Exception) -> None:
        """Say why a round has failed, unless the last one failed for the same reason."""
        is_restarting = isinstance(error, SolrError) and error.status in _RESTART_STATUSES
        is_away = is_restarting or isinstance(error, SolrDown)
        trouble = _SOLR_IS_AWAY if is_away else _cause(error)
        if trouble != self._trouble:
            self._trouble = trouble
            self._say(f"{_cause(error)} The watch keeps trying.")

    def _report(self) -> None:
        self._workspace.progress(Progress("Watching, verdicts written", self.summary.written))

    def _say(self, text: str) -> None:
        self._workspace.progress(Notice(storable(text)))


def _cause(error: Exception) -> str:
    """Word an error in one line."""
    text = str(error) if isinstance(error, PagesieveError) else f"{error!r}."
    return " ".join(text.split())


def _pause() -> None:
    deadline = time.monotonic() + PAUSE_SECONDS
    while (left := deadline - time.monotonic()) > 0:
        time.sleep(min(left, _CANCEL_CHECK_SECONDS))
        stop_if_cancelled()
