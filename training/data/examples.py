"""Labelled pages with their word counts: what dictionaries, training and evaluation work on."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cache

import numpy as np
from numpy.typing import NDArray

from pagesieve.plugin.errors import NotFound, PagesieveError
from pagesieve.plugin.messages import Message
from pagesieve.plugin.text.blacklist import BlockedWords
from pagesieve.plugin.text.counts import Counts, Flags, Rows, join_counts
from pagesieve.plugin.text.encoder import VectorSource, encode
from pagesieve.plugin.text.stems import default_stemmer
from pagesieve.store.cache.page_counts import counts_of
from pagesieve.store.labels.labels import Label
from pagesieve.store.workspace import Workspace
from pagesieve.training.data.found_pages import FoundPage, FoundPages, find_pages, sampling_key

Targets = NDArray[np.int8]
"""Pages by outputs: 1 for yes, 0 for no, and UNJUDGED."""
UNJUDGED = -1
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
        return self.take(self.shuffled_rows()[:size])

    def shuffled_rows(self) -> Rows:
        """List all rows in a fixed random order."""
        return np.argsort([sampling_key(url) for url in self.urls], kind="stable")

    def without(self, urls: Iterable[str]) -> "Examples":
        """Leave out the pages with these URLs."""
        unwanted = set(urls)
        return self.take(np.flatnonzero([url not in unwanted for url in self.urls]))

    def without_words(self, blocked: BlockedWords | None) -> "Examples":
        """Return the pages as if none had a blocked word."""
        if not blocked:
            return self
        return replace(self, counts=blocked.taken_from(self.counts))

    def among(self, pages: Iterable[FoundPage]) -> "Examples":
        """Keep those that are among these pages."""
        wanted = {page.url for page in pages}
        return self.take(np.flatnonzero([url in wanted for url in self.urls]))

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


def labelled_examples(workspace: Workspace, set_names: Sequence[str] = ()) -> Examples:
    """Gather the labelled pages of these sets, in any index, else of the workspace's index."""
    found = find_pages(workspace, set_names, most_unlabelled=0)
    examples = read_examples(workspace, found.labelled)
    if not examples:
        raise no_labels(workspace, set_names)
    return examples


def no_labels(workspace: Workspace, set_names: Sequence[str]) -> NothingToLearn:
    """Build the error for sets, or an index, without any labelled page."""
    if not set_names:
        return NothingToLearn(
            "No page in the index {index!r} has a label."
            " Give some with `label`, or import labelled pages.",
            index=workspace.index_name,
        )
    return NothingToLearn(
        "No page in the set {sets} has a label. Give some with `label`, or import labelled pages.",
        sets=_any_of(set_names),
    )


def read_examples(workspace: Workspace, pages: Sequence[FoundPage]) -> Examples | None:
    """Read the word counts of those pages that are still indexed, and sort them by URL."""
    urls: list[str] = []
    pieces: list[Counts] = []
    for name in {page.index_name for page in pages}:
        in_index = [page.indexed for page in pages if page.index_name == name]
        for some_urls, counts in counts_of(workspace, workspace.index(name), in_index):
            urls += some_urls
            pieces.append(counts)
    if not pieces:
        return None

    page_at = {page.url: page for page in pages}
    examples = Examples(
        urls=urls,
        sites=np.array([page_at[url].indexed.page.site for url in urls]),
        labels=[page_at[url].label for url in urls],
        counts=join_counts(pieces),
        vectors=workspace.models.vectors(),
    )
    by_url = sorted(range(len(urls)), key=urls.__getitem__)
    return examples.take(np.array(by_url))


def background_of(
    workspace: Workspace, with_labelled: bool = False, found: FoundPages | None = None
) -> Background:
    """Sample the readable pages of the workspace's index, by default those with no topics label.

    `found` are the pages of that index, if they have been found already.
    """

    def wants(label: Label) -> bool:
        return with_labelled or not label.judges_topics()

    @cache
    def read() -> Examples | None:
        try:
            in_index = found or find_pages(workspace, (), most_unlabelled=_BACKGROUND)
        except NotFound:  # The index is yet to be filled.
            return None
        pages = read_examples(workspace, in_index.sample(wants, _BACKGROUND))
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
