"""Finds the unlabelled pages whose labels would correct a model most.

Each pick is the page whose label would settle most about all pages that the model is unsure of,
by the same similarity that corrections use. That is variance reduction in a Gaussian process.
"""

import numpy as np
from numpy.typing import NDArray

from pagesieve.plugin.judgements import probabilities_of
from pagesieve.plugin.model import Model
from pagesieve.plugin.text.counts import Floats, Rows
from pagesieve.training.data.examples import Examples
from pagesieve.training.meaning.corrections import covariance
from pagesieve.training.meaning.word_space import WordSpace
from pagesieve.training.review.select_pages import SAME_SITE, Pick, cuts_of, picks_of, scored_pages

# Errors are taken to be likeliest this far above the threshold, in log-odds, and to spread this
# much wider than the model's probabilities say. Both were chosen on held-out publishers.
_ABOVE_THRESHOLD = 0.7
_WIDTH = 1.5
# Time grows with the square of the most uncertain pages that are compared, times the picks.
_CANDIDATES = 600
_LABELLED = 200
# So many further pages tell which words are rare.
_USUAL_PAGES = 1000
# A label on a page that the model is sure of still tells this much.
_LEAST_INFORMATION = 0.01


def worth_a_correction(
    pages: Examples,
    labelled: Examples | None,
    model: Model,
    outputs: tuple[str, ...],
    most: int,
) -> list[Pick]:
    """Pick pages near the threshold that resemble many such pages, and no labelled one."""
    pages, log_odds = scored_pages(pages, model, outputs)
    distance = np.abs(log_odds - cuts_of(model, outputs) - _ABOVE_THRESHOLD)
    nearest = distance.min(axis=1) / _WIDTH

    least_sure_first = np.argsort(nearest, kind="stable")
    candidates = least_sure_first[:_CANDIDATES]
    # A label tells most where the odds are even: p(1 - p) is the curvature of its likelihood.
    information = (1 - np.tanh(nearest[candidates] / 2) ** 2) / 4

    known = labelled.sample(_LABELLED) if labelled else pages.sample(0)
    joint = _covariance(pages.take(candidates), known, pages.sample(_USUAL_PAGES), model)
    chosen = _pick_greedily(joint, information, pages.sites[candidates], most)

    rows = np.concatenate([candidates[chosen], least_sure_first[_CANDIDATES:]])[:most]
    return picks_of(pages, outputs, probabilities_of(log_odds), rows, distance.argmin(axis=1))


def _covariance(candidates: Examples, known: Examples, usual: Examples, model: Model) -> Floats:
    """Compute the covariance of the candidates' errors, once the known pages' labels are in."""
    space = WordSpace.of(candidates.counts, known.counts, usual.counts)
    openings = [*candidates.counts.openings, *known.counts.openings]
    size = len(openings)
    vectors = candidates.vectors(openings) if model.uses_meaning else None
    joint = covariance(space.pages[:size], vectors)

    for row in range(len(candidates), size):
        _observe(joint, row, information=0.25)  # The most that one label can tell.
    return joint[: len(candidates), : len(candidates)]


def _pick_greedily(joint: Floats, information: Floats, sites: NDArray[np.str_], most: int) -> Rows:
    """Pick the page that takes most variance from the others, again and again."""
    worth = np.ones(len(information))
    told = information.clip(_LEAST_INFORMATION)
    chosen: list[int] = []
    for _ in range(min(most, len(information))):
        gains = worth * (information @ joint**2) / (np.diag(joint) + 1 / told)
        gains[chosen] = -1
        best = int(gains.argmax())
        chosen.append(best)
        _observe(joint, best, told[best])
        worth[sites == sites[best]] *= SAME_SITE
    return np.array(chosen, np.intp)


def _observe(joint: Floats, row: int, information: float) -> None:
    """Take from the covariance what a label on one page explains."""
    joint -= np.outer(joint[row], joint[row]) / (joint[row, row] + 1 / information)
