"""Copies the pages of another index into one of ours, and follows its changes and deletions."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from functools import partial

from pagesieve.indexer.batch_writer import BatchWriter
from pagesieve.indexer.loss_guard.guard import Change, find_mass_loss
from pagesieve.indexer.summary import CopySummary
from pagesieve.indexer.writer import WriteResult, delete_pages, remember_first_seen
from pagesieve.plugin.model import Model
from pagesieve.plugin.page import Page
from pagesieve.store.batches import in_batches
from pagesieve.store.crawl.page_moves import PageMoves
from pagesieve.store.crawl.solr_copy_runs import CopyRun
from pagesieve.store.progress import Progress
from pagesieve.store.solr.fields import IndexedPage
from pagesieve.store.solr.index import Index
from pagesieve.store.solr.search.terms import PageTerms
from pagesieve.store.workspace import Workspace


class Copier:
    """Copies new pages at once. Changes and deletions wait until the whole source has been read."""

    def __init__(self, workspace: Workspace, model: Model, index: Index, source_name: str) -> None:
        self._workspace = workspace
        self._index = index
        self._writer = BatchWriter(workspace, index, model)
        self._run = CopyRun(workspace.database, index.name, source_name)
        self._summary = CopySummary(source=source_name)
        self._known = Counter[str]()
        """By site, how many of the source's pages the index had before."""
        self._changed: dict[str, list[str]] = defaultdict(list)
        """By site, the pages that would be overwritten or deleted."""
        self._moved: set[str] = set()
        """The pages that the source now has at another URL."""

    def copy(self, source: Index, allow_removals: bool) -> CopySummary:
        """Copy all pages. Without `allow_removals`, a mass loss is held back."""
        try:
            with self._writer:
                self._read(source)
                gone = self._find_gone()
                kept = set() if allow_removals else self._find_losses()
                self._apply(gone, kept)
        finally:
            self._index.commit()
        return self._summary

    def _read(self, source: Index) -> None:
        """Go through the source, and take each URL once."""
        total = source.count()
        read = 0
        for batch, terms in source.pages_with_terms():
            # Of several spellings of one URL the first is copied, so the plain one goes first.
            batch.sort(key=lambda indexed: indexed.id != indexed.page.url)
            pages = self._run.meet([indexed.page for indexed in batch])
            repeated = len(batch) - len(pages)
            if repeated:
                self._summary.left_out["another spelling of a copied url"] += repeated

            self._write_or_defer(pages, terms)
            read += len(batch)
            self._workspace.progress(Progress("Copying", read, total))
        self._writer.wait()

        if total > read:
            self._summary.left_out["no usable url"] = total - read

    def _write_or_defer(self, pages: Sequence[Page], terms: Mapping[str, PageTerms]) -> None:
        """Write the pages that overwrite no other text, and put the rest aside."""
        before = self._index.get([page.url for page in pages])
        now = []
        later = []
        for page in pages:
            indexed = before.get(page.url)
            if indexed:
                self._known[page.site] += 1

            if indexed and indexed.digest != page.digest():
                self._changed[page.site].append(page.url)
                later.append(page)
            else:
                now.append(page)

        self._run.defer(later)
        self._writer.write(now, partial(self._count, now), terms)

    def _find_gone(self) -> set[str]:
        """Return the copies of pages that have left the source."""
        missing_digests = self._run.not_met()
        url_by_digest = self._run.met_with(missing_digests.values()) if missing_digests else {}

        gone = set()
        for urls in in_batches(list(missing_digests)):
            for url, indexed in self._index.get(urls).items():
                if indexed.digest != missing_digests[url]:
                    continue  # It has been crawled or imported since, and is no copy any more.

                gone.add(url)
                self._known[indexed.page.site] += 1
                self._changed[indexed.page.site].append(url)
                self._follow_move(indexed, url_by_digest.get(indexed.digest))

        self._run.forget([url for url in missing_digests if url not in gone])
        return gone

    def _follow_move(self, old: IndexedPage, new_url: str | None) -> None:
        """Record a move, if a page that has left the source is there at the new URL."""
        if not new_url or old.page.unreadable:
            return
        new = self._index.get([new_url]).get(new_url)
        if not new or new.page.site != old.page.site:
            return

        remember_first_seen(self._workspace, self._index, [old])
        moves = PageMoves(self._workspace.database, self._index.name)
        moves.add(old.key, new.key, old.digest, was_indexed=True)
        self._moved.add(old.page.url)

    def _find_losses(self) -> set[str]:
        """Return the pages to keep, as the whole source or one of its sites would lose too many."""
        all_changed = []
        for urls in self._changed.values():
            all_changed += urls
        kept = self._to_keep(all_changed, known=self._known.total(), whole_site=True)

        if len(self._known) > 1:
            # A source often has just a page or two of a host, and losing those is nothing unusual.
            for site, urls in self._changed.items():
                kept |= self._to_keep(urls, known=self._known[site], whole_site=False)
        return kept

    def _to_keep(self, changed: Sequence[str], known: int, whole_site: bool) -> set[str]:
        mass_loss = find_mass_loss(changed, self._read_changes, known, whole_site)
        return mass_loss.kept if mass_loss else set()

    def _read_changes(self, urls: Sequence[str]) -> list[Change]:
        """Give the loss guard the changes to these pages, less those that have only moved."""
        after = {page.url: page for page in self._run.deferred(urls)}
        not_moved = [url for url in urls if url not in self._moved]
        before = self._index.get(not_moved, text=True)
        return [Change(indexed.page, after.get(url)) for url, indexed in before.items()]

    def _apply(self, gone: set[str], kept: set[str]) -> None:
        """Make the changes and deletions that have waited, except to the kept pages."""
        accepted = []
        for site, urls in self._changed.items():
            for url in urls:
                if url in kept:
                    self._summary.held_back[site] += 1
                else:
                    accepted.append(url)

        for batch in in_batches(accepted):
            pages = self._run.deferred(batch)
            self._writer.write(pages, partial(self._count, pages))
            self._writer.wait()

            to_delete = [url for url in batch if url in gone]
            self._summary.deleted += delete_pages(self._workspace, self._index, to_delete)
            self._run.forget(to_delete)

    def _count(self, pages: Sequence[Page], written: WriteResult) -> None:
        """Note and count pages that have been written."""
        self._run.note_copied(pages)

        self._summary.written += written.changed
        self._summary.left_out.update(written.refused.values())
        for decision in written.decisions.values():
            self._summary.count(decision)
