"""Fits one output by a recipe: on all pages, and again without each fold.

So every page gets a score from a fit that never saw it. A "round" is one of these fits. Round n
leaves out fold n, and the last round leaves out nothing.
"""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from pagesieve.plugin.text.counts import Flags, Floats, Rows
from pagesieve.training.data.feature_matrix import DesignMatrix
from pagesieve.training.data.sparse import rows_with_column
from pagesieve.training.learners.recipes import Question, Recipe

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
    rounds = folds.max() + 2
    pages_of_round: dict[int, Flags] = {}
    weights_of_round = np.zeros((rounds, len(truth)), np.float32)
    for number in range(rounds):
        pages = judged & (folds != number)
        if has_both_classes(truth[pages]):
            pages_of_round[number] = pages
            weights_of_round[number, pages] = page_weights(sites[pages], truth[pages])
    sums = _class_sums(design, truth, weights_of_round)
    feature_count = sums.shape[2]

    # All rounds share one sample, so that it is multiplied out only once.
    chances = _sampling_chances(design, truth, weights_of_round[-1], sums[-1], recipe.sample)
    drawn = np.flatnonzero(np.random.default_rng(0).random(len(truth)) < chances)
    sample, features = _without_empty_columns(design.values[drawn] @ design.word_features)

    weights = np.zeros((feature_count, rounds, len(recipe.fits)), np.float32)
    bias = np.full((rounds, len(recipe.fits)), np.nan)
    for number, pages in pages_of_round.items():
        in_round = np.flatnonzero(pages[drawn])
        rows = drawn[in_round]
        if not has_both_classes(truth[rows]):
            continue
        question = Question(
            pages=sample[in_round],
            truth=truth[rows],
            weights=weights_of_round[number, rows] / chances[rows],
            sums=sums[number][:, features],
            totals=sums[number].sum(axis=1),
            feature_count=feature_count,
            rarity=design.rarity[features],
        )
        for column, fit in enumerate(recipe.fits):
            weights[features, number, column], bias[number, column] = fit(question)

    return CrossFit(
        features=features,
        weights=weights[features, -1].astype(np.float64),
        bias=bias[-1],
        held_out=_held_out_scores(design, weights[:, :-1], folds) + bias[folds],
    )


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


def _class_sums(design: DesignMatrix, truth: Flags, weights_of_round: Floats) -> Floats:
    """Add up the weighted pages' features. The result is rounds by (yes, no) by features."""
    by_class = np.stack([weights_of_round * truth, weights_of_round * ~truth], axis=1)
    word_sums = by_class.reshape(-1, len(truth)) @ design.values
    feature_sums = word_sums @ design.word_features
    return np.ascontiguousarray(feature_sums.reshape(len(weights_of_round), 2, -1))


def _sampling_chances(
    design: DesignMatrix,
    truth: Flags,
    weights: Floats,
    sums: Floats,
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
    evidence_for_yes = design.values @ (design.word_features @ log_ratio.clip(0))

    unjudged = weights == 0
    easiness = np.where(truth | unjudged, np.inf, -evidence_for_yes)
    hardest = np.argsort(easiness, kind="stable")[:size]
    chances[hardest] = 1
    chances[unjudged] = 0

    bounded: Floats = chances.clip(0, 1)
    return bounded


def _without_empty_columns(matrix: csr_array) -> tuple[csr_array, Rows]:
    """Drop the empty columns, and say which are left. Indices get 32 bits, as liblinear needs."""
    occurs = rows_with_column(matrix) > 0
    columns = np.flatnonzero(occurs)
    new_column = np.cumsum(occurs, dtype=np.int32) - 1
    narrowed = csr_array(
        (matrix.data, new_column[matrix.indices], matrix.indptr.astype(np.int32)),
        shape=(matrix.shape[0], len(columns)),
    )
    return narrowed, columns


def _held_out_scores(design: DesignMatrix, weights: Floats, folds: Rows) -> Floats:
    """Score each page by its own fold's round. `weights` is features by folds by fits."""
    feature_count, fold_count, _ = weights.shape
    word_weights = design.word_features @ weights.reshape(feature_count, -1)
    by_every_round = (design.values @ word_weights).reshape(len(folds), fold_count, -1)
    scores: Floats = by_every_round[np.arange(len(folds)), folds]
    return scores
