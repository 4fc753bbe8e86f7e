"""Rebuilds an index with the newest schema, beside the old one, and then switches to it.

The old index is in use and untouched until the switch, so an upgrade may end at any moment.
"""

import time
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass

from pagesieve.plugin.errors import PagesieveError
from pagesieve.plugin.page import Page
from pagesieve.plugin.text.encoder_files import installed_encoder
from pagesieve.plugin.text.passages import opening_of
from pagesieve.store.labels.decision import Decision
from pagesieve.store.progress import Progress
from pagesieve.store.solr.fields import SCHEMA_VERSION
from pagesieve.store.solr.index import Index
from pagesieve.store.solr.owner_record import OwnerRecord
from pagesieve.store.solr.page_queries import count_relevant, relevant_pages
from pagesieve.store.solr.server import successor_name
from pagesieve.store.solr.upgrade.following import follow_upgrade
from pagesieve.store.solr.upgrade.note import UpgradeNote
from pagesieve.store.solr.upgrade.page_copy import (
    PageCopy,
    add_missing_terms,
    forget_copied_versions,
)
from pagesieve.store.solr.upgrade.switch import switch_for
from pagesieve.store.vectors.for_search import choose_vectors
from pagesieve.store.vectors.forecast import Forecast
from pagesieve.store.workspace import Workspace

# Writers are held back once a round has found so few pages to copy, which take a few seconds.
_FEW_PAGES = 1000
# The most rounds of catching up, before writers are held back and again after.
_ROUNDS = 5
# Searches that began in the old index get so long to end.
_GRACE_SECONDS = 2


@dataclass(slots=True)
class UpgradeSummary:
    """What `solr upgrade` has done."""

    index: str
    schema: int = SCHEMA_VERSION
    """The number of the schema that the index has now."""
    upgraded: bool = False
    """False if there was nothing to do."""
    pages: int = 0
    written: int = 0
    """The pages that this run wrote. A resumed one leaves out those that were done."""
    encoded: int = 0
    """The vectors that are new."""
    no_encoder: str = ""
    """Why the encoder could not be had. Relevant pages may then lack their vectors."""
    seconds: float = 0


class Upgrade:
    """One run of `solr upgrade`. It takes in all pages, whichever workspace owns them."""

    def __init__(self, workspace: Workspace, index: Index) -> None:
        self._workspace = workspace
        self._index = index
        self._switch = switch_for(index.server, index.name)
        self._vectors = workspace.models.vectors()
        self._summary = UpgradeSummary(index.name)

    def run(self) -> UpgradeSummary:
        """Do what is left to do."""
        started = time.monotonic()
        summary = self._summary

        if self._index.is_outdated:
            self._switch.create_successor()
            summary.upgraded = True

        if self._index.is_outdated or self._switch.has_old_index():
            self._replace_index()
            summary.upgraded = True
        forget_copied_versions(self._workspace.database, self._index.name)

        if completed := add_missing_terms(self._index, self._choose_vectors):
            summary.written += completed
            summary.upgraded = True

        summary.pages = self._index.count()
        summary.seconds = round(time.monotonic() - started, 1)
        return summary

    def _replace_index(self) -> None:
        """Fill the successor, switch to it, and delete the old index."""
        note = UpgradeNote(self._index.server, self._index.name, self._workspace.id)
        with note.posted():
            follow_upgrade(self._index)  # Another workspace may have been quicker.
            if self._index.is_outdated:
                self._encode_relevant_pages()
                self._copy_and_switch(note)

        if self._switch.has_old_index():
            self._workspace.progress(Progress("Deleting the old index"))
            time.sleep(_GRACE_SECONDS)
            self._switch.delete_old_index()

    def _encode_relevant_pages(self) -> None:
        """Have the workspace keep a vector for each relevant page, if the encoder can be had."""
        self._index.commit()  # A search misses what has only just been written.
        relevant = count_relevant(self._index)
        if not relevant:
            return
        try:
            installed_encoder()
        except PagesieveError as error:
            self._summary.no_encoder = str(error)
            return

        forecast = Forecast(self._workspace.progress, lambda: relevant)

        def openings() -> Iterator[list[str]]:
            found = 0
            for pages in relevant_pages(self._index):
                yield [opening for page in pages if (opening := opening_of(page))]
                found += len(pages)
                if not forecast.has_given_notice:
                    self._workspace.progress(Progress("Finding pages", found, relevant))

        self._summary.encoded = self._vectors.fill(openings(), forecast)

    def _copy_and_switch(self, note: UpgradeNote) -> None:
        server = self._index.server
        name = self._index.name
        successor = Index(server, successor_name(name), SCHEMA_VERSION)
        copy = PageCopy(self._workspace.database, self._index, successor, self._choose_vectors)

        differing = self._catch_up(copy, "Copying pages", add_vectors=True)
        for _ in range(_ROUNDS):
            if differing <= _FEW_PAGES:
                break
            differing = self._catch_up(copy, "Catching up with changes")

        # The copy is verified by a round that finds no difference while writers are held back.
        for _ in range(_ROUNDS):
            note.hold_writers()
            if self._catch_up(copy, "Verifying the copy"):
                continue
            OwnerRecord(server, name).hand_on(successor.name)
            self._workspace.progress(Progress("Switching to the new index"))
            if note.has_held():
                break
        else:
            raise PagesieveError(
                "The index {index!r} keeps changing, so its copy cannot be verified."
                " Stop the programs that write to it, and try again.",
                index=name,
            )

        self._switch.give_name()
        # Solr's other nodes learn of an alias a moment later, and writers must wait for that.
        if server.about().is_cloud:
            time.sleep(_GRACE_SECONDS)
        follow_upgrade(self._index)
        self._summary.written = copy.copied

    def _catch_up(self, copy: PageCopy, step: str, add_vectors: bool = False) -> int:
        total = self._index.count()

        def report(done: int) -> None:
            self._workspace.progress(Progress(step, done, max(total, done)))

        return copy.catch_up(report, add_vectors)

    def _choose_vectors(self, decided: Iterable[tuple[Page, Decision]]) -> Mapping[str, bytes]:
        return choose_vectors(self._vectors, decided)
