"""Finds the labels most likely to be wrong, and the unlabelled pages most worth a label."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from pagesieve.plugin.judgements import log_odds_of, probabilities_of
from pagesieve.plugin.model import Model
from pagesieve.plugin.text.counts import Counts, Floats, Rows
from pagesieve.plugin.text.sparse import rows_with_column
from pagesieve.training.data.examples import Examples
from pagesieve.training.data.outliers import doubts
from pagesieve.training.learners.recipes import DENSITY

# A review has at most so many pages encoded.
_MOST_ENCODED = 4000
# Only the most uncertain pages are considered: this many, or this many for each pick if more.
_CANDIDATES = 1500
_CANDIDATES_A_PICK = 5
# The best pages to ask about lie this far above the threshold, in log-odds, as a yes is rarer
# than a no and teaches more.
_ABOVE_THRESHOLD = 1.5
# Uncertainty falls with the distance from there as 1 / cosh²(distance / width). The bound on
# the distance keeps it above 0.
_WIDTH = 4
_MAX_DISTANCE = 40
# A word on fewer pages is hardly worth learning. It keeps a trace of worth, to break ties.
_LEAST_PAGES = 3
_TRACE = 1e-6
# Each pick multiplies the worth of the other pages of its site by this.
SAME_SITE = 0.96


@dataclass(frozen=True, slots=True)
class Pick:
    """A page, the output in question, and the model's probability of yes."""

    url: str
    output: str
    probability: float


def suspects(
    examples: Examples,
    outputs: tuple[str, ...],
    held_out: Floats,
    most: int,
) -> list[Pick]:
    """Pick the labels that a fit without the page takes for wrong, the surest first."""
    doubt = doubts(examples.targets(outputs), held_out)
    for column, output in enumerate(outputs):
        pinned = [label.pins(output) for label in examples.labels]
        doubt[pinned, column] = -np.inf  # Somebody has checked those.

    worst = doubt.max(axis=1)
    surest_first = np.argsort(-worst, kind="stable")
    rows = surest_first[: min(most, (worst > 0).sum())]
    return picks_of(examples, outputs, probabilities_of(held_out), rows, doubt.argmax(axis=1))


def worth_a_label(
    pages: Examples,
    labelled: Examples | None,
    model: Model,
    outputs: tuple[str, ...],
    most: int,
) -> list[Pick]:
    """Pick pages that the model is unsure about, rich in common words that no labelled page has."""
    pages, log_odds = scored_pages(pages, model, outputs)
    distance = np.abs(log_odds - cuts_of(model, outputs) - _ABOVE_THRESHOLD)

    nearest = distance.min(axis=1).clip(0, _MAX_DISTANCE)
    uncertainty = np.cosh(nearest / _WIDTH) ** -2

    wanted = max(_CANDIDATES, _CANDIDATES_A_PICK * most)
    least_sure_first = np.argsort(-uncertainty, kind="stable")
    candidates = least_sure_first[:wanted]

    values = DENSITY.values(pages.counts)
    chosen = _pick_diverse(
        values=values[candidates],
        sites=pages.sites[candidates],
        page_worth=uncertainty[candidates],
        word_worth=_word_worth(values, uncertainty),
        times_seen=_pages_by_word(labelled.counts if labelled else None, pages.counts.words),
        most=most,
    )
    probabilities = probabilities_of(log_odds)
    return picks_of(pages, outputs, probabilities, candidates[chosen], distance.argmin(axis=1))


def scored_pages(
    pages: Examples, model: Model, outputs: tuple[str, ...]
) -> tuple[Examples, Floats]:
    """Keep the pages that the model can judge, with their log-odds in these outputs.

    Of very many, it keeps those that words leave most in doubt, as the others may need encoding.
    """
    columns = [model.outputs.index(output) for output in outputs]
    is_readable = [not reason for reason in model.cannot_read(pages.counts)]
    pages = pages.take(np.flatnonzero(is_readable))

    if model.uses_meaning and len(pages) > _MOST_ENCODED:
        by_words = model.words_alone().log_odds(pages.counts)[:, columns]
        distance = np.abs(by_words - cuts_of(model, outputs)).min(axis=1)
        pages = pages.take(np.sort(np.argsort(distance, kind="stable")[:_MOST_ENCODED]))
    return pages, model.log_odds(pages.counts)[:, columns]


def cuts_of(model: Model, outputs: tuple[str, ...]) -> Floats:
    """Give the thresholds of these outputs as log-odds."""
    columns = [model.outputs.index(output) for output in outputs]
    return log_odds_of(model.thresholds[columns])


def _word_worth(values: csr_array, uncertainty: Floats) -> Floats:
    """Rate each word by its weight on uncertain pages, times its inverse document frequency."""
    pages_with_word = rows_with_column(values)
    idf = np.log((len(uncertainty) + 1) / pages_with_word.clip(1))
    worth = np.sqrt((uncertainty @ values) * idf)
    return np.where(pages_with_word >= _LEAST_PAGES, worth, 0) + _TRACE


def _pick_diverse(
    values: csr_array,
    sites: NDArray[np.str_],
    page_worth: Floats,
    word_worth: Floats,
    times_seen: Floats,
    most: int,
) -> Rows:
    """Pick the best page again and again. Each pick makes its words and its site worth less.

    It changes `page_worth` and `times_seen`.
    """
    chosen = []
    for _ in range(min(most, len(page_worth))):
        novelty = values @ (word_worth / (1 + times_seen) ** 2)
        best = int((page_worth * novelty).argmax())
        chosen.append(best)

        words = values.indices[values.indptr[best] : values.indptr[best + 1]]
        times_seen[words] += 1
        page_worth[sites == sites[best]] *= SAME_SITE
        page_worth[best] = -1
    return np.array(chosen, np.intp)


def _pages_by_word(counts: Counts | None, words: Sequence[str]) -> Floats:
    """Count the pages that have each of these words."""
    if counts is None:
        return np.zeros(len(words))
    pages = rows_with_column(counts.weighted()).tolist()
    pages_with = dict(zip(counts.words, pages, strict=True))
    return np.array([pages_with.get(word, 0) for word in words], np.float64)


def picks_of(
    pages: Examples,
    outputs: tuple[str, ...],
    probabilities: Floats,
    rows: Rows,
    column_of_page: Rows,
) -> list[Pick]:
    """Describe the pages in these rows, each with the output that is in question for it."""
    picks = []
    for row in rows:
        column = column_of_page[row]
        picks.append(Pick(pages.urls[row], outputs[column], float(probabilities[row, column])))
    return picks
