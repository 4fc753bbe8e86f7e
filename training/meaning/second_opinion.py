"""Fits a linear model on the pages' vectors, and weighs it against the fit of their words."""

import warnings
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial

import numpy as np
from numpy.typing import NDArray

from pagesieve.plugin.judgements import log_odds_of, probabilities_of
from pagesieve.plugin.model_part import RELEVANCE
from pagesieve.plugin.scorers.meaning import MeaningScorer
from pagesieve.plugin.starter.written_pages import written_vectors
from pagesieve.plugin.text.counts import Flags, Floats, Rows
from pagesieve.plugin.text.encoder import unit_length
from pagesieve.training.calibration.thresholds import with_best_f1_thresholds
from pagesieve.training.data.groups import Fitted, Group
from pagesieve.training.learners.cross_fit import has_both_classes, page_weights
from pagesieve.training.learners.group_fit import Decisions
from pagesieve.training.learners.in_threads import in_threads
from pagesieve.training.learners.interface import Task
from pagesieve.training.learners.step_counter import step_counter

_Directions = NDArray[np.float32]
"""Pages by the numbers of their vectors, each with the length 1."""

# Between these log-odds of the words, a page needs a vector. On held-out sites, wider bands gain
# nothing. Relevance has no ceiling: the worst errors are confident ones, such as a "Klima" that is
# a figure of speech, and the topics of a relevant page need its vector anyway.
_RELEVANCE_BAND = (-2.0, np.inf)
# The bands of topics are counted from their thresholds.
_TOPIC_BAND = (-1.5, 2.5)
# Beside relevance, topics get most of their vectors from that.
_TOPIC_BAND_BESIDE_RELEVANCE = (-0.4, 0.5)
# A model that has learned from this many sites, each with so many pages of both classes, will meet
# whole sites. There this share of the pages is relevant, and labels tend to have far more.
_MANY_SITES = 5
_OF_EACH_CLASS = 5
_USUAL_SHARE_RELEVANT = 0.1
_HIGHEST_THRESHOLD = 0.65
# A threshold keeps so many log-odds above a page that is like no labelled one, up to the cap.
_ABOVE_UNRELATED = 1.0
_HIGHEST_FOR_UNRELATED = 0.9
# The logistic regression's C, for vectors with the length 1. From 0.2 to 2 it hardly matters.
_COST = 0.6
# A fit sees at most about this many pages of each class.
_PAGES_A_CLASS = 5000
# Without evidence to the contrary, the log-odds of words and of meaning are averaged.
_USUAL_SHARES = np.array([0.5, 0.5])
# Calibration must leave each at least this part of its usual share.
_LEAST_SHARE = 0.2


@dataclass(frozen=True, slots=True)
class _LinearFit:
    weights: Floats
    bias: float
    held_out: Floats
    """Each page's score from a fit without its fold. NaN where that left only one class."""


def with_meaning(fitted: Fitted, task: Task) -> Fitted:
    """Add meaning to the one part that a recipe has fitted."""
    examples = task.examples
    vectors = unit_length(examples.vectors(examples.counts.openings)).astype(np.float32)
    advance = step_counter(task.progress, "Learning meaning", total=len(task.outputs))
    advance()

    groups = task.groups
    words = fitted.held_out
    joined = words.copy()
    is_open = np.zeros(len(examples), bool)
    scorers = []
    for group in groups:
        cells = np.ix_(group.rows, group.columns)
        band = _band_of(group, fitted)
        scorer, joined[cells] = _fit_group(group, vectors[group.rows], words[cells], band, advance)
        is_open[group.rows] |= scorer.is_open(words[cells]).any(axis=1)
        scorers.append(scorer)

    meaning = _side_by_side(scorers)
    thresholds = np.maximum(fitted.thresholds, _above_unrelated_pages(meaning, fitted))
    if RELEVANCE in task.outputs:
        for_whole_sites = _relevance_threshold(groups[0])
        thresholds[0] = max(thresholds[0], for_whole_sites)
        meaning = _alone_at_even_odds(meaning, for_whole_sites)

    (part,) = fitted.parts
    fitted = replace(
        fitted,
        parts=(replace(part, meaning=meaning),),
        held_out=np.where(is_open[:, None], joined, words),
        thresholds=thresholds,
    )
    if not task.method.single_label:
        return fitted
    topic_groups = [group for group in groups if not group.is_relevance]
    return with_best_f1_thresholds(fitted, topic_groups, single_label=True)


def _above_unrelated_pages(meaning: MeaningScorer, fitted: Fitted) -> Floats:
    """Find the thresholds that keep out a page with no known word, on just any subject.

    Where half the labels say yes, such a page is at even odds. It must not pass for that.
    """
    any_subject = np.median(unit_length(written_vectors()) @ meaning.weights, axis=0) + meaning.bias
    unrelated = meaning.join(log_odds_of(fitted.without_evidence), any_subject)
    return probabilities_of(unrelated + _ABOVE_UNRELATED).clip(max=_HIGHEST_FOR_UNRELATED)


def _relevance_threshold(group: Group) -> float:
    """Ask for even odds, or for more where the labels overstate how many pages are relevant."""
    relevant = np.bincount(group.sites, group.truth[:, 0])
    pages = np.bincount(group.sites)
    is_mixed = np.minimum(relevant, pages - relevant) >= _OF_EACH_CLASS
    if is_mixed.sum() < _MANY_SITES:
        return 0.5

    shares = np.array([np.median(relevant[is_mixed] / pages[is_mixed]), _USUAL_SHARE_RELEVANT])
    labelled, usual = log_odds_of(shares)
    # The share of whole sites is only presumed, so the threshold goes half the way.
    threshold = probabilities_of((labelled - usual) / 2)
    return float(threshold.clip(0.5, _HIGHEST_THRESHOLD).round(2))


def _alone_at_even_odds(meaning: MeaningScorer, threshold: float) -> MeaningScorer:
    """Let relevance by meaning alone reach a raised threshold at even odds. The join stays.

    Alone it is less sure of any page, and would miss a third of the relevant ones.
    """
    raised = np.zeros(len(meaning.bias))
    raised[0] = log_odds_of(np.array(threshold)).round(4)
    shifts = meaning.shifts - meaning.meaning_shares * raised
    return replace(meaning, bias=meaning.bias + raised, shifts=shifts)


def _band_of(group: Group, fitted: Fitted) -> Floats:
    """Give each of a group's outputs its floor and its ceiling, as two rows."""
    if group.is_relevance:
        return np.array(_RELEVANCE_BAND)[:, None]
    band = _TOPIC_BAND_BESIDE_RELEVANCE if RELEVANCE in fitted.outputs else _TOPIC_BAND
    return np.add.outer(band, log_odds_of(fitted.thresholds[group.columns]))


def _fit_group(
    group: Group,
    vectors: _Directions,
    words: Floats,
    band: Floats,
    advance: Callable[[], None],
) -> tuple[MeaningScorer, Floats]:
    """Return the scorer for a group's outputs, and the held-out log-odds with meaning."""
    from sklearn.exceptions import ConvergenceWarning

    fit_output = partial(_cross_fit, vectors, group.sites, group.folds.of_page)
    answers = zip(group.truth.T, group.judged.T, strict=True)
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        fits = in_threads(
            [partial(fit_output, truth, judged) for truth, judged in answers], advance
        )

    # First meaning is calibrated alone, as it is all that a page in another language has.
    scores = np.column_stack([fit.held_out for fit in fits])
    decisions = Decisions.of(group, is_scored=~np.isnan(scores))
    cells = (decisions.rows, decisions.columns)
    (slope,), shift = decisions.calibrate(scores[cells][:, None], np.ones(1), _LEAST_SHARE)
    meaning = slope * scores + shift

    both = np.column_stack([words[cells], meaning[cells]])
    shares, joint_shift = decisions.calibrate(both, _USUAL_SHARES, _LEAST_SHARE)

    for_each_output = np.ones(len(fits))
    scorer = MeaningScorer(
        weights=slope * np.column_stack([fit.weights for fit in fits]),
        bias=slope * np.array([fit.bias for fit in fits]) + shift,
        word_shares=shares[0] * for_each_output,
        meaning_shares=shares[1] * for_each_output,
        shifts=joint_shift * for_each_output,
        floors=band[0],
        ceilings=band[1],
    )
    return scorer, np.where(np.isnan(meaning), words, scorer.join(words, meaning))


def _cross_fit(
    vectors: _Directions, sites: Rows, folds: Rows, truth: Flags, judged: Flags
) -> _LinearFit:
    """Learn one output from the `judged` pages, and again without each fold."""
    held_out = np.full(len(truth), np.nan)
    for fold in np.unique(folds).tolist():
        pages = judged & (folds != fold)
        if has_both_classes(truth[pages]):
            weights, bias = _fit(vectors, sites, truth, np.flatnonzero(pages))
            held_out[folds == fold] = (vectors @ weights.astype(np.float32))[folds == fold] + bias

    weights, bias = _fit(vectors, sites, truth, np.flatnonzero(judged))
    return _LinearFit(weights, bias, held_out)


def _fit(vectors: _Directions, sites: Rows, truth: Flags, rows: Rows) -> tuple[Floats, float]:
    """Fit a logistic regression on a weighted sample of these rows."""
    from sklearn.linear_model import LogisticRegression

    answers = truth[rows]
    weights = page_weights(sites[rows], answers)
    weight_of_class = np.where(answers, weights[answers].sum(), weights[~answers].sum())
    chances = (_PAGES_A_CLASS * weights / weight_of_class).clip(0, 1)
    drawn = np.random.default_rng(0).random(len(rows)) < chances

    # All vectors point much the same way. Without that part, the fit takes fewer steps.
    sample = vectors[rows[drawn]]
    centre = sample.mean(axis=0)
    sample -= centre
    regression = LogisticRegression(C=_COST)
    regression.fit(sample, answers[drawn], weights[drawn] / chances[drawn])

    coefficients = regression.coef_[0].astype(np.float64)
    return coefficients, float(regression.intercept_[0] - coefficients @ centre)


def _side_by_side(scorers: list[MeaningScorer]) -> MeaningScorer:
    """Join the groups' scorers into one for all outputs."""
    arrays = {}
    for name in scorers[0].arrays():
        columns = [scorer.arrays()[name] for scorer in scorers]
        arrays[name] = np.concatenate(columns, axis=-1).round(4)
    return MeaningScorer.from_arrays(arrays)
