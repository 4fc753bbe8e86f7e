"""Labelled pages with their word counts: what dictionaries, training and evaluation work on."""

import heapq
import zlib
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cache

import numpy as np
from numpy.typing import NDArray

from pagesieve.plugin.errors import NotFound, PagesieveError
from pagesieve.plugin.messages import Message
from pagesieve.plugin.text.counts import Counts, Flags, Rows, join_counts
from pagesieve.plugin.text.encoder import VectorSource, encode
from pagesieve.plugin.text.stems import default_stemmer
from pagesieve.store.cache.page_counts import counts_of
from pagesieve.store.labels.labels import NO_LABEL, Label
from pagesieve.store.labels.set_pages import pages_in
from pagesieve.store.labels.sets import PageSet
from pagesieve.store.solr.fields import IndexedPage
from pagesieve.store.workspace import Workspace

Targets = NDArray[np.int8]
"""Pages by outputs: 1 for yes, 0 for no, and UNJUDGED."""
UNJUDGED = -1
MAX_UNLABELLED = 50_000
"""Of more unlabelled pages than this, a sample is taken."""
# So many pages show what is usual in an index.
_BACKGROUND = 3000
# A language counts if at least one page in this many has it. A few strays teach no language.
_ONE_PAGE_IN = 20


class NothingToLearn(PagesieveError):
    """The labels are too few, or too alike, to learn from."""


@dataclass(frozen=True, slots=True)
class Examples:
    """Pages with their labels and word counts. Each sequence has an entry for each page."""

    urls: Sequence[str]
    sites: NDArray[np.str_]
    labels: Sequence[Label]
    counts: Counts
    vectors: VectorSource = encode
    """Gives the vectors of their openings, on demand."""

    def __len__(self) -> int:
        return len(self.urls)

    def take(self, rows: Rows) -> "Examples":
        """Keep these pages, in this order."""
        return Examples(
            urls=[self.urls[row] for row in rows],
            sites=self.sites[rows],
            labels=[self.labels[row] for row in rows],
            counts=self.counts.take(rows),
            vectors=self.vectors,
        )

    def sample(self, size: int) -> "Examples":
        """Keep a fixed random choice of the pages, in a fixed random order."""
        order = np.argsort([sampling_key(url) for url in self.urls], kind="stable")
        return self.take(order[:size].astype(np.intp))

    def without(self, urls: Iterable[str]) -> "Examples":
        """Leave out the pages with these URLs."""
        unwanted = set(urls)
        return self.take(np.flatnonzero([url not in unwanted for url in self.urls]))

    def topics(self) -> list[str]:
        """List the topics that any page is labelled with."""
        topics: set[str] = set()
        for label in self.labels:
            topics.update(label.given_topics())
        return sorted(topics)

    def targets(self, outputs: Sequence[str]) -> Targets:
        """Tabulate what each page's label says about each output."""

        @cache
        def row(label: Label) -> list[int]:
            answers = (label.answer(output) for output in outputs)
            return [UNJUDGED if answer is None else answer for answer in answers]

        rows = [row(label) for label in self.labels]
        return np.array(rows, np.int8).reshape(len(self), len(outputs))

    def languages(self) -> tuple[str, ...]:
        """List the languages of at least a twentieth of the pages, the most frequent first."""
        pages = Counter(language for language in self.counts.languages if language)
        total = pages.total()
        return tuple(name for name, count in pages.most_common() if count * _ONE_PAGE_IN >= total)

    def stemmer(self) -> str:
        """Name the usual stemmer for the language of most pages."""
        languages = self.languages()
        return default_stemmer(languages[0] if languages else "")


Background = Callable[[], Examples | None]
"""Gives a sample of an index's usual pages, in random order. It reads them when first asked."""


def join_examples(pieces: Sequence[Examples]) -> Examples:
    """Stack the pages of several examples."""
    return Examples(
        urls=[url for piece in pieces for url in piece.urls],
        sites=np.concatenate([piece.sites for piece in pieces]),
        labels=[label for piece in pieces for label in piece.labels],
        counts=join_counts([piece.counts for piece in pieces]),
        vectors=pieces[0].vectors,
    )


def judged_together(judged: Flags) -> list[Rows]:
    """Group the columns of a table of pages by outputs that are judged on the same pages."""
    groups: dict[bytes, list[int]] = {}
    for column, pages in enumerate(judged.T):
        groups.setdefault(pages.tobytes(), []).append(column)
    return [np.array(columns) for columns in groups.values()]


def sampling_key(url: str) -> int:
    """Give a page its place in an order that looks random, but is the same on every run."""
    return zlib.crc32(url.encode())


def labelled_examples(workspace: Workspace, set_names: Sequence[str] = ()) -> Examples:
    """Gather the labelled pages of these sets, in any index, else of the workspace's index."""
    examples = _gather(workspace, set_names, wants=bool)
    if examples:
        return examples

    if not set_names:
        raise NothingToLearn(
            "No page in the index {index!r} has a label."
            " Give some with `label`, or import labelled pages.",
            index=workspace.index_name,
        )
    raise NothingToLearn(
        "No page in the set {sets} has a label. Give some with `label`, or import labelled pages.",
        sets=_any_of(set_names),
    )


def unlabelled_examples(
    workspace: Workspace,
    set_names: Sequence[str],
    outputs: Sequence[str],
) -> Examples | None:
    """Gather the pages that nobody has judged in these outputs. Of very many, take a sample."""

    @cache
    def is_unjudged(label: Label) -> bool:
        return all(
            label.answer(output) is None and not label.withdraws(output) for output in outputs
        )

    return _gather(workspace, set_names, wants=is_unjudged, most=MAX_UNLABELLED)


def background_of(workspace: Workspace, with_labelled: bool = False) -> Background:
    """Sample the readable pages of the workspace's index, by default those with no topics label."""

    def wants(label: Label) -> bool:
        return with_labelled or not label.judges_topics()

    @cache
    def read() -> Examples | None:
        try:
            pages = _gather(workspace, (), wants, most=_BACKGROUND)
        except NotFound:  # The index is yet to be filled.
            return None
        if pages is None:
            return None

        counts = pages.counts
        is_usual = np.isin(counts.languages, ["", *pages.languages()[:1]])
        is_usual &= np.equal(counts.unreadable, "") & np.greater(counts.sizes(), 0)
        return pages.take(np.flatnonzero(is_usual)).sample(_BACKGROUND) or None

    return read


def _any_of(names: Sequence[str]) -> str | Message:
    """Quote the names, and join them with "or"."""
    joined: str | Message = repr(names[0])
    for name in names[1:]:
        joined = Message("{first} or {second}", first=joined, second=repr(name))
    return joined


def _gather(
    workspace: Workspace,
    set_names: Sequence[str],
    wants: Callable[[Label], bool],
    most: int | None = None,
) -> Examples | None:
    """Read the pages whose label is wanted, up to `most` of each set, and sort them by URL."""
    sets: list[PageSet | None] = [
        workspace.sets.find(workspace.index_name, name, anywhere=True) for name in set_names
    ]
    topics = workspace.topics()

    @cache
    def with_implied(label: Label) -> Label:
        return label.with_implied(topics)

    site_of: dict[str, str] = {}
    label_of: dict[str, Label] = {}
    pieces: list[tuple[list[str], Counts]] = []
    for page_set in sets or [None]:
        index = workspace.index(page_set.index if page_set else None)
        labels = workspace.labels(index.name)

        wanted: list[tuple[IndexedPage, Label]] = []
        for batch in pages_in(workspace, index, page_set, "Finding pages", text=False):
            given = labels.of_pages([indexed.key for indexed in batch])
            for indexed in batch:
                label = with_implied(given.get(indexed.page.url, NO_LABEL))
                if indexed.page.url not in label_of and wants(label):
                    wanted.append((indexed, label))
            if most and len(wanted) > most:
                wanted = _sample(wanted, most)

        for indexed, label in wanted:
            site_of[indexed.page.url] = indexed.page.site
            label_of[indexed.page.url] = label
        pieces += counts_of(workspace, index, [indexed for indexed, _ in wanted])

    if not pieces:
        return None
    return replace(_join(pieces, site_of, label_of), vectors=workspace.models.vectors())


def _sample(
    pages: Iterable[tuple[IndexedPage, Label]],
    size: int,
) -> list[tuple[IndexedPage, Label]]:
    """Keep a fixed random choice of the pages, whatever order they come in."""
    return heapq.nsmallest(size, pages, key=lambda pair: sampling_key(pair[0].page.url))


def _join(
    pieces: Sequence[tuple[list[str], Counts]],
    site_of: dict[str, str],
    label_of: dict[str, Label],
) -> Examples:
    """Join batches of URLs and their counts into examples, sorted by URL."""
    urls: list[str] = []
    for some_urls, _ in pieces:
        urls += some_urls

    examples = Examples(
        urls=urls,
        sites=np.array([site_of[url] for url in urls]),
        labels=[label_of[url] for url in urls],
        counts=join_counts([counts for _, counts in pieces]),
    )
    by_url = sorted(range(len(urls)), key=urls.__getitem__)
    return examples.take(np.array(by_url))
