"""Finds the labelled pages that are nearest in meaning to a page, among those that were learned."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from pagesieve.plugin.errors import NotFound
from pagesieve.plugin.model import Model
from pagesieve.plugin.starter.written_pages import written_pages, written_vectors
from pagesieve.plugin.text.counts import Counts, Floats, Rows
from pagesieve.plugin.text.encoder import Vectors
from pagesieve.store.crawl.page_moves import PageMoves
from pagesieve.store.labels.labels import Label
from pagesieve.store.labels.set_pages import keys_among
from pagesieve.store.vectors.labelled import LabelledVectors
from pagesieve.store.workspace import Workspace

# So many more pages are looked up than are wanted, as some may have left, or lost their label.
_SPARE_PAGES = 100


@dataclass(frozen=True, slots=True)
class NearPage:
    """A labelled page that a model has learned from."""

    url: str | None
    """None for an invented page."""
    title: str
    label: Label
    similarity: float
    """The cosine of the two pages' vectors."""
    invented: bool = False
    """It is one of the examples that a language model wrote for the starter."""


def record_learned_pages(
    workspace: Workspace, indexes: Sequence[str], urls: Sequence[str], counts: Counts
) -> None:
    """Note the vectors of the pages that were learned, each in the first index that labels it."""
    openings = dict(zip(urls, counts.openings, strict=True))
    recorded = LabelledVectors(workspace.database)

    *earlier_indexes, last_index = indexes
    for name in earlier_indexes:
        keys = keys_among(workspace.index(name), openings)
        labels = workspace.labels(name).of_pages(keys)
        found = [(url, openings.pop(url)) for url, label in labels.items() if label]
        recorded.record(name, found)
    recorded.record(last_index, openings.items())


def nearest_pages(
    workspace: Workspace, model: Model, url: str, counts: Counts, most: int
) -> tuple[NearPage, ...]:
    """List the `most` nearest to one counted page, the nearest first, and never the page itself."""
    counts = model.without_blocked_words(counts)
    (vector,) = model.vectors(counts.openings)

    pages = _own_pages(workspace, model, url, vector, most)
    pages += _invented_pages(workspace, model, url, vector, most)
    pages.sort(key=lambda page: -page.similarity)
    return tuple(pages[:most])


def _own_pages(
    workspace: Workspace, model: Model, url: str, vector: Vectors, most: int
) -> list[NearPage]:
    """Find the nearest of the workspace's pages, in whichever index."""
    recorded = LabelledVectors(workspace.database).all()
    similarities = _cosines(recorded.vectors, vector)
    rows = _learned_by_nearness(model, recorded.urls, similarities)

    by_index: dict[str, dict[str, float]] = {}
    for row in rows[: most + _SPARE_PAGES].tolist():
        candidates = by_index.setdefault(recorded.indexes[row], {})
        candidates[recorded.urls[row]] = float(similarities[row])

    by_url: dict[str | None, NearPage] = {}
    for index_name, candidates in by_index.items():
        for page in _as_they_are_now(workspace, index_name, candidates, url, most):
            by_url.setdefault(page.url, page)
    return list(by_url.values())


def _as_they_are_now(
    workspace: Workspace, index_name: str, candidates: dict[str, float], without: str, most: int
) -> list[NearPage]:
    """Describe the first candidates that are still indexed and labelled, wherever they moved."""
    try:
        index = workspace.index(index_name)
    except NotFound:  # The index has been deleted.
        return []

    moves = PageMoves(workspace.database, index_name).find(list(candidates))
    similarities: dict[str, float] = {}
    for url, similarity in candidates.items():
        present_url = moves[url].page if url in moves else url
        similarities.setdefault(present_url, similarity)
    similarities.pop(without, None)

    keys = keys_among(index, similarities)
    labels = workspace.labels(index_name).of_pages(keys)
    chosen = [url for url in similarities if labels.get(url)][:most]

    pages = []
    for url, indexed in index.get(chosen, text=True).items():
        pages.append(NearPage(url, indexed.page.title, labels[url], similarities[url]))
    return pages


def _invented_pages(
    workspace: Workspace, model: Model, url: str, vector: Vectors, most: int
) -> list[NearPage]:
    """Find the nearest of the starter's written pages."""
    written = written_pages()
    similarities = _cosines(written_vectors(), vector)
    rows = _learned_by_nearness(model, [page.url for page in written], similarities)
    others = [row for row in rows.tolist() if written[row].url != url]

    topics = workspace.topics()
    pages = []
    for row in others[:most]:
        page = written[row]
        label = Label(page.relevant, page.topics).with_ids(topics.surviving)
        pages.append(NearPage(None, page.title, label, float(similarities[row]), invented=True))
    return pages


def _learned_by_nearness(model: Model, urls: Sequence[str], similarities: Floats) -> Rows:
    """List the rows of the pages that a model has learned from, the nearest first."""
    learned = np.flatnonzero(model.has_learned(urls))
    return learned[np.argsort(-similarities[learned], kind="stable")]


def _cosines(vectors: Vectors, vector: Vectors) -> Floats:
    """Compare vectors with one. Summing in whole numbers saves a copy of them all as floats."""
    products = np.einsum("ij,j->i", vectors, vector, dtype=np.int32)
    lengths = np.sqrt(np.einsum("ij,ij->i", vectors, vectors, dtype=np.int32))
    cosines: Floats = products / (lengths * np.linalg.norm(vector))
    return cosines.round(3)
