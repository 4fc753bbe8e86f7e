"""The words behind a model's log-odds."""

from __future__ import annotations

from itertools import pairwise
from typing import TYPE_CHECKING

import numpy as np
from scipy.sparse import csr_array

from pagesieve.plugin.scoring import NO_PASSAGE, Scores
from pagesieve.plugin.text.counts import Counts, Rows
from pagesieve.plugin.verdict import Evidence, strongest_evidence

if TYPE_CHECKING:
    from pagesieve.plugin.model import Model

Words = tuple[Evidence, ...]


def strongest_words(model: Model, counts: Counts, output: str, most: int) -> list[Words]:
    """Find, for each page, the words that speak most for and against one output."""
    shares = _shares(model, counts, output)
    words = [counts.words[column] for column in shares.indices.tolist()]
    weights = shares.data.round(3).tolist()

    evidence: list[Words] = []
    for language, (start, end) in zip(counts.languages, pairwise(shares.indptr), strict=True):
        if model.knows_words_of(language):
            evidence.append(strongest_evidence(words[start:end], weights[start:end], most))
        else:
            evidence.append(())
    return evidence


def deciding_words(
    model: Model, counts: Counts, scores: Scores, columns: Rows, most: int
) -> list[Words]:
    """Find the words behind one output of each page, in the passage that decided it, if one did."""
    by_row: dict[int, Words] = {}
    by_passage = scores.passages != NO_PASSAGE
    for column in np.unique(columns).tolist():
        rows = np.flatnonzero((columns == column) & ~by_passage)
        evidence = strongest_words(model, counts.take(rows), model.outputs[column], most)
        by_row.update(zip(rows.tolist(), evidence, strict=True))

    if counts.passages and by_passage.any():
        rows = np.flatnonzero(by_passage)
        passages = counts.passages.counts.take(scores.passages[rows])
        evidence = strongest_words(model, passages, model.outputs[0], most)
        by_row.update(zip(rows.tolist(), evidence, strict=True))
    return [by_row[row] for row in range(len(counts))]


def _shares(model: Model, counts: Counts, output: str) -> csr_array:
    """Compute each word's share in the log-odds of one output, pages by words."""
    weighted_parts = list(zip(model.parts, model.mix[:, model.outputs.index(output)], strict=True))
    for correction in model.corrections:
        if output in correction.outputs:
            share = correction.shares[correction.outputs.index(output)]
            weighted_parts.append((correction.words, share))

    shares: csr_array = csr_array((len(counts), len(counts.words)))
    for part, weight in weighted_parts:
        if weight:
            shares = shares + part.scorer.shares(counts, part.outputs.index(output)) * weight
    return shares
