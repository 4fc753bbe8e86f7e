"""The action that applies a model to pages that are already indexed."""

import secrets
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext

from filelock import FileLock, Timeout

from pagesieve.app.actions.models.models import add_topics_of
from pagesieve.app.actions.recorded import recorded
from pagesieve.indexer.removals import enforce_removals, removed_but_indexed
from pagesieve.indexer.rescoring.pending_changes import apply_pending
from pagesieve.indexer.rescoring.rescorer import Rescorer
from pagesieve.indexer.rescoring.slices import workers
from pagesieve.indexer.rescoring.summary import RescoreSummary
from pagesieve.plugin.model import Model
from pagesieve.store.folders import make_folder
from pagesieve.store.labels.set_pages import PageScan, keys_in
from pagesieve.store.labels.sets import PageSet
from pagesieve.store.progress import Progress
from pagesieve.store.solr.index import Index
from pagesieve.store.solr.own_indexes import own_indexes
from pagesieve.store.solr.ownership import Ownership
from pagesieve.store.solr.page_queries import judged_by, not_judged_by
from pagesieve.store.workspace import Workspace

# While it waits for its turn, a re-score says so this often, and so notices if it is cancelled.
_WAITING_SECONDS = 1


@recorded
def rescore(
    workspace: Workspace,
    *,
    model: str | None = None,
    set: str | None = None,
    dry_run: bool = False,
    cluster: str | None = None,
) -> RescoreSummary:
    """Give every page the verdict of a model, which is then the one in use.

    Only what differs is written. With no `model`, it finishes a re-score that has crashed, or
    else applies the model in use.
    """
    with nullcontext() if dry_run else take_turn(workspace):
        # `new_model` is empty if the model in use stays.
        new_model = model
        if not model and not set:
            new_model = workspace.models.coming()  # That of a re-score that has crashed.

        model_name = new_model or workspace.models.in_use()
        loaded_model = workspace.models.load(model_name)
        page_set = workspace.sets.find(workspace.index_name, set) if set else None
        workspace.models.require_encoder(model_name)
        index = workspace.index()
        summary = RescoreSummary(model=model_name, dry_run=dry_run)

        with workers(cluster) as pool:
            if loaded_model.uses_meaning:
                pool.require_encoder()

            if dry_run:
                summary.removed = len(removed_but_indexed(workspace, index))
            else:
                prepare_to_write(workspace, index, page_set)
                summary.removed = enforce_removals(workspace, index)
                if new_model:
                    add_topics_of(workspace, new_model)
                    workspace.models.announce(new_model)

            scan = PageScan(workspace, index, page_set)
            rescorer = Rescorer(workspace, index, loaded_model, summary, scan.expected_pages)
            try:
                rescorer.run(scan.batches(text=False, step="Re-scoring"), pool)
            except KeyboardInterrupt:
                if not dry_run:  # Whoever cancels does not want a later re-score to finish it.
                    workspace.models.announce("")
                    index.commit()
                raise

        if not dry_run:
            _finish(workspace, index, loaded_model, new_model, whole_index=page_set is None)

    summary.by_site = dict(sorted(summary.by_site.items()))
    summary.by_topic = dict(sorted(summary.by_topic.items()))
    return summary


def last_rescore(workspace: Workspace) -> str:
    """Return a stamp that differs after each finished re-score of the whole index."""
    return workspace.database.recall(f"rescored:{workspace.index_name}")


@contextmanager
def take_turn(workspace: Workspace) -> Iterator[None]:
    """Wait until no other re-score runs on the index, and keep others waiting.

    Two runs with different models would leave a mixture of their verdicts.
    """
    make_folder(workspace.home)
    lock = FileLock(workspace.home / f"rescore-{workspace.index_name}.lock")
    seconds = 0
    while True:
        try:
            acquired = lock.acquire(timeout=seconds)
            break
        except Timeout:
            workspace.progress(Progress("Waiting for another re-score"))
            seconds = _WAITING_SECONDS

    with acquired:
        yield


def prepare_to_write(workspace: Workspace, index: Index, page_set: PageSet | None) -> None:
    """Check that the pages can be written, and make all of them visible to the re-score."""
    index.require_safe_updates()
    index.commit()
    _require_own_pages(workspace, index, page_set)
    workspace.models.keep_in_use()


def _require_own_pages(workspace: Workspace, index: Index, page_set: PageSet | None) -> None:
    """Refuse a re-score of pages that all belong to other workspaces."""
    ownership = Ownership(workspace, index)
    if not ownership.others:
        return

    page_of_another = None
    for keys in keys_in(workspace, index, page_set):
        for url, _site in keys:
            if ownership.owns(url):
                return
            page_of_another = url

    if page_of_another:
        raise ownership.refusal(page_of_another)


def _finish(
    workspace: Workspace, index: Index, model: Model, new_model: str | None, *, whole_index: bool
) -> None:
    """Commit the verdicts, put the new model in use, and catch up with changes made meanwhile."""
    index.commit()
    if new_model:  # Only now do the pages have its verdicts.
        workspace.models.use(new_model)

    if whole_index:
        _catch_up(workspace, index, model)
    apply_pending(workspace, index)
    _delete_unused_retired_models(workspace)


def _catch_up(workspace: Workspace, index: Index, model: Model) -> None:
    """Judge the pages that a crawl or import has written meanwhile, with the model before."""
    # One that is still running sees the new stamp when it ends, and re-scores again.
    workspace.database.remember(f"rescored:{index.name}", secrets.token_hex(8))
    index.commit()

    summary = RescoreSummary()
    ownership = Ownership(workspace, index)
    for batch in not_judged_by(index, model.id):
        ids = [indexed.id for indexed in batch if ownership.owns(indexed.page.url)]
        Rescorer(workspace, index, model, summary).redo(ids)

    if summary.written:
        index.commit()


def _delete_unused_retired_models(workspace: Workspace) -> None:
    """Delete each retired model whose verdict no page in any of our indexes has any more."""
    retired = workspace.models.retired_ids()
    if not retired:
        return

    indexes = [workspace.index(name) for name in own_indexes(workspace)]
    for model_id in retired:
        if not any(_has_verdict_of(index, model_id) for index in indexes):
            workspace.models.delete_retired(model_id)


def _has_verdict_of(index: Index, model_id: int) -> bool:
    if not index.holds_decisions:
        return False
    first_batch = next(judged_by(index, model_id), None)
    return bool(first_batch)
