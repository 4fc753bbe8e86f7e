"""Labelled pages with their word counts: what dictionaries, training and evaluation work on."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from pagesieve.plugin.counts import Counts, CountsBuilder, Rows
from pagesieve.plugin.errors import PagesieveError
from pagesieve.plugin.model import RELEVANCE
from pagesieve.store.labels import Label
from pagesieve.store.selection import keys_in
from pagesieve.store.sets import PageSet
from pagesieve.store.solr.term_vectors import read_term_vectors
from pagesieve.store.workspace import Progress, Workspace

Targets = NDArray[np.int8]
"""Pages by outputs: 1 for yes, 0 for no, and UNJUDGED."""
UNJUDGED = -1


@dataclass(frozen=True, slots=True)
class Examples:
    urls: Sequence[str]
    sites: NDArray[np.str_]
    labels: Sequence[Label]
    counts: Counts

    def __len__(self) -> int:
        return len(self.urls)

    def take(self, rows: Rows) -> "Examples":
        urls, labels = [self.urls[row] for row in rows], [self.labels[row] for row in rows]
        return Examples(urls, self.sites[rows], labels, self.counts.take(rows))

    def topics(self) -> list[str]:
        return sorted({topic for label in self.labels for topic in label.topics or ()})

    def targets(self, outputs: Sequence[str]) -> Targets:
        column = {output: number for number, output in enumerate(outputs)}
        targets = np.full((len(self), len(outputs)), UNJUDGED, np.int8)
        targets[[label.topics is not None for label in self.labels]] = 0
        for row, label in enumerate(self.labels):
            for topic in label.topics or ():
                if topic in column:
                    targets[row, column[topic]] = 1
        if RELEVANCE in column:
            targets[:, column[RELEVANCE]] = [UNJUDGED if x.relevant is None else x.relevant for x in self.labels]
        return targets

    def languages(self) -> tuple[str, ...]:
        """Those of at least a twentieth of the pages, most frequent first. A few strays teach no language."""
        pages = Counter(filter(None, self.counts.languages))
        return tuple(language for language, count in pages.most_common() if count * 20 >= pages.total())


def labelled_examples(workspace: Workspace, set_names: Sequence[str] = ()) -> Examples:
    """The labelled pages of these sets, which may lie in several indexes, else of the workspace's index."""
    sets = [workspace.sets.find(workspace.index_name, name, anywhere=True) for name in set_names]
    sources: list[PageSet | None] = [*sets] or [None]
    builder, found = CountsBuilder(), dict[str, tuple[str, Label]]()
    for page_set in sources:
        index = workspace.index(page_set.index if page_set else None)
        labels, wanted = workspace.labels(index.name), dict[str, tuple[str, Label]]()
        for keys in keys_in(workspace, index, page_set):
            label_of = labels.of_pages(keys)
            wanted |= {page: (site, label_of[page]) for page, site in keys if page in label_of and page not in found}
        for done, page in enumerate(read_term_vectors(index, list(wanted)), 1):
            builder.add(page.zones, page.language, page.unreadable)
            found[page.id] = wanted[page.id]
            if done % 500 == 0:
                workspace.progress(Progress("Reading term vectors", done, len(wanted)))
    if not found:
        where = f"set {' or '.join(map(repr, set_names))}" if set_names else f"index {workspace.index_name!r}"
        raise PagesieveError(f"No page in the {where} has a label. Give some with `label`, or import labelled pages.")
    sites, page_labels = zip(*found.values(), strict=True)
    return Examples(list(found), np.array(sites), page_labels, builder.build())
