"""The linear support vector machine: by pagesieve's own recipe, and as in the textbook."""

import warnings
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np

from pagesieve.plugin.scorers.vectors import StoredVectors
from pagesieve.plugin.text.counts import Flags, Floats
from pagesieve.training.learners.linear import linear_core
from pagesieve.training.learners.recipe_learner import RecipeLearner
from pagesieve.training.learners.recipes import DENSITY, TEXT, TITLE, Question, Recipe, Round
from pagesieve.training.learners.svm_solver import fit_svms
from pagesieve.training.learners.term_learner import TermLearner
from pagesieve.training.learners.training_data import TrainingData


def fit(data: TrainingData) -> StoredVectors:
    """Fit a plain linear SVM for each output."""
    from sklearn.exceptions import ConvergenceWarning
    from sklearn.svm import LinearSVC

    weights = []
    bias = []
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        for truth in data.truth.T:
            svm = LinearSVC(tol=0.01, random_state=0).fit(data.pages, truth)
            weights.append(svm.coef_[0])
            bias.append(svm.intercept_[0])
    return linear_core(np.array(weights), np.array(bias))


@dataclass(frozen=True, slots=True)
class _ScaledSvm:
    """A linear SVM on features that are scaled by how telling naive Bayes finds them.

    The scale is |log ratio| ** ratio_power * rarity ** rarity_power.
    """

    cost: float
    """The SVM's C. The lower it is, the more the weights are held back."""
    smoothing: float
    """What naive Bayes adds to each feature's sum."""
    ratio_power: float
    rarity_power: float
    """Above 0, the fit favours rare features and weighs both classes alike.

    That finds the words of a subject, which carry over to other sites.
    """

    def scales(self, learned: Round, rarity: Floats) -> Floats:
        """Compute what each feature is multiplied by."""
        scales: Floats = np.abs(learned.log_ratio(self.smoothing)) ** self.ratio_power
        if self.rarity_power:
            return scales * rarity**self.rarity_power
        return scales

    def costs(self, learned: Round, truth: Flags) -> Floats:
        """Compute what an error on each page costs."""
        if self.rarity_power:
            return self.cost * _with_equal_classes(learned.weights, truth)
        return self.cost * learned.weights


def _with_equal_classes(weights: Floats, truth: Flags) -> Floats:
    """Reweigh the pages so that yes and no each have half of the weight."""
    yes_share = np.average(truth, weights=weights)
    return weights / np.where(truth, 2 * yes_share, 2 - 2 * yes_share)


def _answer(svms: Sequence[_ScaledSvm], question: Question) -> tuple[Floats, Floats]:
    """Fit each of the SVMs in each round."""
    costs = []
    scales = []
    for learned in question.rounds:
        for svm in svms:
            costs.append(svm.costs(learned, question.truth))
            scales.append(svm.scales(learned, question.pages.rarity))

    weights, bias = fit_svms(
        question.pages, question.truth, np.array(costs), np.array(scales, np.float32)
    )
    shape = (len(question.rounds), len(svms))
    return weights.reshape(*shape, weights.shape[1]), bias.reshape(shape)


# docs/architecture.md describes the recipe, and docs/measurements.md says how well it does.
_FOR_RELEVANCE = (_ScaledSvm(cost=0.05, smoothing=0.07, ratio_power=1, rarity_power=2),)
_FOR_TOPICS = (
    # One fit for the words of a subject, and one for any words.
    _ScaledSvm(cost=0.004, smoothing=0.1, ratio_power=1, rarity_power=1),
    _ScaledSvm(cost=0.07, smoothing=0.03, ratio_power=0.5, rarity_power=0),
)
LEARNER = RecipeLearner(
    relevance=Recipe(views=(DENSITY,), fit=partial(_answer, _FOR_RELEVANCE), slope=8, sample=6000),
    topics=Recipe(views=(TEXT, TITLE), fit=partial(_answer, _FOR_TOPICS), slope=2),
    textbook=TermLearner(fit),
)
