"""Naive Bayes: by pagesieve's own recipe, as in the textbook, and its complement form."""

from typing import Any

import numpy as np

from pagesieve.plugin.scorers.vectors import StoredVectors, VectorSettings
from pagesieve.plugin.text.counts import Floats
from pagesieve.training.learners.linear import class_sums, linear_core
from pagesieve.training.learners.recipe_learner import RecipeLearner
from pagesieve.training.learners.recipes import DENSITY, TEXT, TITLE, Question, Recipe
from pagesieve.training.learners.term_learner import TermLearner
from pagesieve.training.learners.training_data import TrainingData

# What the recipe adds to each feature's sum in each class.
_RECIPE_SMOOTHING = 0.05


def fit(data: TrainingData) -> StoredVectors:
    """Fit multinomial naive Bayes, with Laplace's smoothing and the classes' shares as priors."""
    from sklearn.naive_bayes import MultinomialNB

    positives = data.truth.sum(axis=0)
    if data.exclusive:
        prior = np.log(positives)
    else:
        prior = np.log(positives / (data.page_count - positives))
    return _fit_on_sums(data, MultinomialNB(), prior)


def fit_complement(data: TrainingData) -> StoredVectors:
    """Estimate each class from the pages outside it, without a prior (Rennie et al., 2003)."""
    from sklearn.naive_bayes import ComplementNB

    return _fit_on_sums(data, ComplementNB(), prior=np.zeros(data.output_count))


def _fit_on_sums(data: TrainingData, estimator: Any, prior: Floats) -> StoredVectors:
    """Give the estimator each class's sum as one page, which lets a page be in several classes."""
    inside, outside = class_sums(data)
    if data.exclusive:
        estimator.fit(inside, np.arange(data.output_count))
        log_likelihoods = estimator.feature_log_prob_
        centred = log_likelihoods - log_likelihoods.mean(axis=0)
        return linear_core(centred, prior, VectorSettings(posterior=True))

    log_ratios = []
    for sums in np.stack([outside, inside], axis=1):
        estimator.fit(sums, [0, 1])
        no, yes = estimator.feature_log_prob_
        log_ratios.append(yes - no)
    return linear_core(np.array(log_ratios), prior)


def _answer(question: Question) -> tuple[Floats, Floats]:
    """Weigh each feature by the log of how much likelier it is in a yes than in a no."""
    from sklearn.naive_bayes import MultinomialNB

    weights = []
    for each in question.rounds:
        # A last column stands for all the features that the sample lacks.
        unsampled = (each.totals - each.sums.sum(axis=1)).clip(0)
        sums = np.column_stack([each.sums, unsampled])

        estimator = MultinomialNB(alpha=_RECIPE_SMOOTHING).fit(sums, [True, False])
        no, yes = estimator.feature_log_prob_
        weights.append((yes - no)[:-1])
    return np.array(weights)[:, None], np.zeros((len(weights), 1))


LEARNER = RecipeLearner(
    relevance=Recipe(views=(DENSITY,), fit=_answer, slope=0.5),
    topics=Recipe(views=(TEXT, TITLE), fit=_answer, slope=0.2),
    textbook=TermLearner(fit, representation="frequency"),
)
COMPLEMENT_LEARNER = TermLearner(fit_complement)
