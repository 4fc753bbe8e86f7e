"""Picks a threshold: one that reaches a wanted precision or recall, or the one with the best F1."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from pagesieve.plugin.judgements import may_hold, probabilities_of
from pagesieve.plugin.text.counts import Flags, Floats
from pagesieve.training.data.groups import Fitted, Group

# A precision that rests on fewer pages than this is luck.
_LEAST_FOUND = 10
# For a class that was not learned, the best F1 comes from saying yes to nearly every page.
_LEAST_PRECISION = 0.1
# Thresholds are stored with this many decimal places.
_DECIMALS = 4
_SMALLEST_STEP = 1e-4


def counts_at_each_cut(probabilities: Floats, truth: Flags) -> tuple[Floats, Floats, Floats]:
    """List each probability in rising order, the pages that reach it, and the positives of them."""
    cuts, position = np.unique(probabilities, return_inverse=True)
    pages = np.bincount(position).astype(np.float64)
    positives = np.bincount(position, truth).astype(np.float64)
    return cuts, _sums_from_the_end(pages), _sums_from_the_end(positives)


def threshold_for(
    probabilities: Floats,
    truth: Flags,
    precision: float | None,
    recall: float | None,
) -> tuple[float, str]:
    """Find the threshold that reaches a precision or else a recall, on held-out probabilities.

    If the target is out of reach, return the best threshold with a note. Else the note is empty.
    """
    cuts, found, right = counts_at_each_cut(probabilities, truth)
    if precision is not None:
        measure = "precision"
        wanted = precision
        rests_on_enough = found >= min(_LEAST_FOUND, truth.sum())
        reached = np.where(rests_on_enough, right / found, 0)
        choice = 0  # The lowest threshold that will do finds the most.
    else:
        measure = "recall"
        wanted = recall or 0.0
        # A threshold that lets every page through reaches any recall, and sieves nothing.
        sieves = (cuts > 0) & (found < found[0])
        reached = np.where(sieves, right / truth.sum(), 0)
        choice = -1  # The highest threshold that will do lets the fewest through.

    good_enough = np.flatnonzero(reached >= min(wanted, reached.max()))
    best = good_enough[choice]
    if reached[best] >= wanted:
        return float(cuts[best]), ""
    note = (
        f"A {measure} of {wanted:g} is out of reach."
        f" The threshold gives the best there is: {reached[best]:.3f}."
    )
    return float(cuts[best]), note


def with_best_f1_thresholds(fitted: Fitted, groups: Sequence[Group], single_label: bool) -> Fitted:
    """Give these groups the thresholds with the best F1: for the model, and without each fold."""
    thresholds = _best_f1_thresholds(fitted, groups, single_label)
    if not groups:
        return replace(fitted, thresholds=thresholds)

    held_out = np.tile(thresholds, (len(fitted.held_out), 1))
    for group in groups:
        for fold in range(group.folds.count):
            in_fold = group.folds.of_page == fold
            others = [] if in_fold.all() else [group.take(np.flatnonzero(~in_fold))]
            chosen = _best_f1_thresholds(fitted, others, single_label)
            held_out[np.ix_(group.rows[in_fold], group.columns)] = chosen[group.columns]
    return replace(fitted, thresholds=thresholds, held_out_thresholds=held_out)


def best_f1_threshold(probabilities: Floats, truth: Flags, floor: float) -> float | None:
    """Find the threshold above `floor` with the best F1, or None if no threshold is of any use.

    It lies halfway to the next lower probability.
    """
    if not truth.any():
        return None
    cuts, found, right = counts_at_each_cut(probabilities, truth)
    precise_enough = right >= _LEAST_PRECISION * found
    beats_chance = right / found > truth.mean()
    usable = (cuts > floor) & precise_enough & beats_chance

    half_f1 = np.where(usable, right / (found + truth.sum()), 0)
    if not half_f1.any():
        return None
    best = int(half_f1.argmax())

    next_lower = cuts[best - 1] if best else 0
    halfway = (cuts[best] + max(next_lower, floor)) / 2
    return float(np.ceil(halfway * 10**_DECIMALS) / 10**_DECIMALS)


def _best_f1_thresholds(fitted: Fitted, groups: Sequence[Group], single_label: bool) -> Floats:
    """Replace these groups' thresholds, but never so that a page without any evidence passes."""
    thresholds = fitted.thresholds.copy()
    for group in groups:
        log_odds = fitted.held_out[np.ix_(group.rows, group.columns)]
        probabilities = probabilities_of(log_odds) * may_hold(group.outputs, log_odds, single_label)

        for in_group, column in enumerate(group.columns):
            judged = group.judged[:, in_group]
            truth = group.truth[judged, in_group]
            floor = fitted.without_evidence[column]
            best = best_f1_threshold(probabilities[judged, in_group], truth, floor)
            if best:
                thresholds[column] = best
            else:
                thresholds[column] = max(thresholds[column], floor + _SMALLEST_STEP)
    return thresholds.round(_DECIMALS)


def _sums_from_the_end(values: Floats) -> Floats:
    """Add to each value all those after it."""
    return values[::-1].cumsum()[::-1]
