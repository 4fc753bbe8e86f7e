"""Scores and indexes pages from files, and keeps their labels."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import partial

from pagesieve.indexer.batch_writer import BatchWriter
from pagesieve.indexer.sources.entries import BadEntry, Entry
from pagesieve.indexer.summary import IndexingSummary
from pagesieve.indexer.tables.unused import NOTHING_UNUSED, Unused
from pagesieve.indexer.writer import WriteResult
from pagesieve.plugin.messages import Message
from pagesieve.plugin.model import Model
from pagesieve.store.batches import batches
from pagesieve.store.progress import Progress
from pagesieve.store.workspace import Workspace

# So many problems are listed in a summary. The rest are only counted.
_PROBLEMS_KEPT = 20
_REPLACED = "replaced by a later page with the same url"


@dataclass(slots=True)
class ImportSummary(IndexingSummary):
    """What an import has done."""

    labelled: int = 0
    new_topics: list[str] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)
    """Where and why the first pages were left out. Expected omissions are only counted."""
    unused: Unused = NOTHING_UNUSED
    """The columns, keys and sheets that had no effect."""
    unread_dates: int = 0
    """How many pages were imported without the date that came with them."""
    date_problems: list[str] = field(default_factory=list)
    """Where and why, for the first of them."""

    @property
    def failure(self) -> Message | None:
        """Name the first problem, if the import must not count as a success."""
        if not self.problems:
            return None

        left_out = self.left_out.total()
        if left_out == 1:
            return Message(
                "{problem}. Left out 1 page in all, and imported {imported:,}.",
                problem=self.problems[0],
                imported=self.indexed,
            )
        return Message(
            "{problem}. Left out {left_out:,} pages in all, and imported {imported:,}.",
            problem=self.problems[0],
            left_out=left_out,
            imported=self.indexed,
        )

    def note_remarks(self, entry: Entry) -> None:
        """Keep what came with a page and was not taken."""
        if entry.unused:
            self.unused |= entry.unused
        if entry.date_problem:
            self.unread_dates += 1
            if len(self.date_problems) < _PROBLEMS_KEPT:
                self.date_problems.append(entry.date_problem)

    def leave_out(self, bad: BadEntry) -> None:
        """Count an entry that could not be read."""
        self.left_out[bad.reason] += 1
        if not bad.expected and len(self.problems) < _PROBLEMS_KEPT:
            self.problems.append(str(bad))


def import_entries(
    workspace: Workspace, model: Model, entries: Iterable[Entry | BadEntry]
) -> ImportSummary:
    """Judge and index the entries' pages, and store their labels."""
    return _Importer(workspace, model).run(entries)


class _Importer:
    """The state of one import."""

    def __init__(self, workspace: Workspace, model: Model) -> None:
        self._workspace = workspace
        self._model = model
        self._index = workspace.index(create=True)
        self._topics = workspace.topics()
        self._summary = ImportSummary()
        self._url_hashes: set[int] = set()
        """Of the pages so far. They take less memory than the URLs."""
        self._replaced = 0

    def run(self, entries: Iterable[Entry | BadEntry]) -> ImportSummary:
        """Import in batches. Solr takes one while the next is read and judged."""
        usable = self._usable(entries)
        labels = self._workspace.labels()
        try:
            with BatchWriter(self._workspace, self._index, self._model) as writer:
                for batch in batches(usable, lambda entry: len(entry.page.text)):
                    labels.label_pages((entry.page.url, entry.label) for entry in batch)
                    writer.write([entry.page for entry in batch], partial(self._count, batch))
        finally:
            self._index.commit()

        if self._replaced:
            self._summary.left_out[_REPLACED] = self._replaced
        self._summary.new_topics = self._topics.added
        return self._summary

    def _usable(self, entries: Iterable[Entry | BadEntry]) -> Iterator[Entry]:
        """Count the bad entries, and give the others with the ids of their topics."""
        for entry in entries:
            if isinstance(entry, BadEntry):
                self._summary.leave_out(entry)
            else:
                self._summary.note_remarks(entry)
                label = entry.label.with_ids(self._topics.find_or_add)
                yield Entry(entry.page, label)

    def _count(self, batch: list[Entry], written: WriteResult) -> None:
        """Count the pages of a batch that has been written."""
        summary = self._summary
        for entry in batch:
            url = entry.page.url
            if url in written.refused:
                summary.left_out[written.refused[url]] += 1
            elif hash(url) in self._url_hashes:
                self._replaced += 1
            else:
                self._url_hashes.add(hash(url))
                summary.count(written.decisions[url])
                if entry.label:
                    summary.labelled += 1
        self._workspace.progress(Progress("Importing", summary.indexed))
