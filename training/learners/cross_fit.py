"""Fits one output by a recipe: on all pages, and again without each fold.

So every page gets a score from a fit that never saw it. A "round" is one of these fits. Round n
leaves out fold n, and the last round leaves out nothing.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from pagesieve.plugin.text.counts import Flags, Floats, Rows
from pagesieve.training.data.feature_matrix import DesignMatrix
from pagesieve.training.learners.recipes import Question, Recipe, Round

# Fewer pages weigh as much as this many, or regularisation would drown them.
_LEAST_TOTAL_WEIGHT = 6000
# A page's weight is the size of its site to this power, so large sites count a little less.
_SITE_SIZE_POWER = -0.25
# Evening out the sites' shares of positives changes a weight by at most this factor.
_MAX_CORRECTION = 5
# The smoothing of the naive Bayes that finds the hardest negatives.
_SMOOTHING = np.float32(0.1)


@dataclass(frozen=True, slots=True)
class CrossFit:
    """The result for one output. All but `features` have a column for each of the recipe's fits."""

    features: Rows
    """The columns of the design matrix that have a weight."""
    weights: Floats
    bias: Floats
    held_out: Floats
    """Each page's score. It is NaN where leaving the page's fold out left only one class."""


def cross_fit(
    design: DesignMatrix,
    sites: Rows,
    folds: Rows,
    truth: Flags,
    judged: Flags,
    recipe: Recipe,
) -> CrossFit:
    """Learn from the `judged` pages, and score all pages."""
    round_count = folds.max() + 2
    weights_of_round = np.zeros((round_count, len(truth)), np.float32)
    for number in range(round_count):
        pages = judged & (folds != number)
        if has_both_classes(truth[pages]):
            weights_of_round[number, pages] = page_weights(sites[pages], truth[pages])
    sums = _class_sums(design, truth, weights_of_round)

    # All rounds share one sample, so that it is multiplied out only once.
    chances = _sampling_chances(design, truth, weights_of_round[-1], sums[-1], recipe.sample)
    drawn = np.flatnonzero(np.random.default_rng(0).random(len(truth)) < chances)
    sample, features = design.take(drawn)

    rounds: dict[int, Round] = {}
    for number in range(round_count):
        stands_for = weights_of_round[number, drawn] / chances[drawn]
        if has_both_classes(truth[drawn][stands_for > 0]):
            rounds[number] = Round(
                weights=stands_for,
                sums=sums[number].take(features, axis=1),
                totals=sums[number].sum(axis=1),
                feature_count=len(design.columns),
            )
    weights, bias = recipe.fit(Question(sample, truth[drawn], list(rounds.values())))

    # The last round leaves out nothing, so it scores no page.
    scores = _scores_by_round(design, features, weights[:-1]) + bias[:-1]
    held_out = np.full((len(truth), bias.shape[1]), np.nan)
    for position, fold in enumerate(list(rounds)[:-1]):
        held_out[folds == fold] = scores[folds == fold, position]
    return CrossFit(features, weights[-1].T.astype(np.float64), bias[-1], held_out)


def has_both_classes(truth: Flags) -> bool:
    return bool(0 < truth.sum() < len(truth))


def page_weights(sites: Rows, truth: Flags) -> Floats:
    """Give each site about the same share of positives, so that its style tells nothing."""
    site_size = np.bincount(sites)[sites]
    weights = site_size**_SITE_SIZE_POWER

    overall_share = np.average(truth, weights=weights)
    # With Laplace's smoothing, so that it is never 0 or 1.
    site_share = (np.bincount(sites, truth)[sites] + 1) / (site_size + 2)
    correction = np.where(truth, overall_share / site_share, (1 - overall_share) / (1 - site_share))
    weights *= correction.clip(1 / _MAX_CORRECTION, _MAX_CORRECTION)

    scaled: Floats = weights / weights.sum() * max(len(truth), _LEAST_TOTAL_WEIGHT)
    return scaled


def _class_sums(
    design: DesignMatrix, truth: Flags, weights_of_round: Floats
) -> NDArray[np.float32]:
    """Add up the weighted pages' features. The result is rounds by (yes, no) by features."""
    by_class = np.stack([weights_of_round * truth, weights_of_round * ~truth], axis=1)
    sums = design.feature_sums(by_class.reshape(-1, len(truth)).T)
    return np.ascontiguousarray(sums.T).reshape(len(weights_of_round), 2, -1)


def _sampling_chances(
    design: DesignMatrix,
    truth: Flags,
    weights: Floats,
    sums: NDArray[np.float32],
    size: int,
) -> Floats:
    """Give each page its chance of being in the sample.

    The chances add up to twice `size` for the positives and to `size` for the negatives. On top of
    that, the `size` negatives that naive Bayes most takes for positives are sure to be drawn.
    """
    of_class = np.where(truth, 2 / weights[truth].sum(), 1 / weights[~truth].sum())
    chances = of_class * size * weights

    yes, no = sums + _SMOOTHING
    log_ratio = np.log(yes / no * (no.sum() / yes.sum()))
    evidence_for_yes = design.scores(log_ratio.clip(0))

    unjudged = weights == 0
    easiness = np.where(truth | unjudged, np.inf, -evidence_for_yes)
    hardest = np.argsort(easiness, kind="stable")[:size]
    chances[hardest] = 1
    chances[unjudged] = 0

    bounded: Floats = chances.clip(0, 1)
    return bounded


def _scores_by_round(design: DesignMatrix, features: Rows, weights: Floats) -> Floats:
    """Score by the weights of some features. The result is pages by rounds by fits."""
    round_count, fit_count, _ = weights.shape
    of_all_features = np.zeros((len(design.columns), round_count * fit_count), np.float32)
    of_all_features[features] = weights.reshape(round_count * fit_count, len(features)).T
    scores = design.scores(of_all_features).astype(np.float64)
    return scores.reshape(len(scores), round_count, fit_count)
