"""The linear support vector machine: by pagesieve's own recipe, and as in the textbook."""

import threading
import warnings
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np
from scipy.sparse import csr_array

from pagesieve.plugin.scorers.vectors import StoredVectors
from pagesieve.plugin.text.counts import Flags, Floats
from pagesieve.plugin.text.representation import with_values
from pagesieve.training.learners.linear import linear_core
from pagesieve.training.learners.recipe_learner import RecipeLearner
from pagesieve.training.learners.recipes import DENSITY, TEXT, TITLE, Question, Recipe, Round
from pagesieve.training.learners.term_learner import TermLearner
from pagesieve.training.learners.training_data import TrainingData

# liblinear has one random generator, so fits at the same time would not be repeatable.
_LIBLINEAR = threading.Lock()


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

    def fit(
        self, pages: csr_array, truth: Flags, learned: Round, rarity: Floats
    ) -> tuple[Floats, float]:
        """Return the weights of the unscaled features, and the bias. `pages` are the round's."""
        from sklearn.exceptions import ConvergenceWarning
        from sklearn.svm import LinearSVC

        scales = np.abs(learned.log_ratio(self.smoothing)) ** self.ratio_power
        page_weights = learned.weights[learned.weights > 0]
        if self.rarity_power:
            scales = scales * rarity**self.rarity_power
            page_weights = _with_equal_classes(page_weights, truth)

        # In another type, scikit-learn would convert the pages, and SciPy sort them, for every fit.
        scaled = (pages.data * scales.take(pages.indices)).astype(np.float64)

        svm = LinearSVC(C=self.cost, dual=True, tol=0.1, max_iter=30, random_state=0)
        with _LIBLINEAR, warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
            svm.fit(with_values(pages, scaled), truth, page_weights)
        return svm.coef_[0] * scales, float(svm.intercept_[0])


def _with_equal_classes(weights: Floats, truth: Flags) -> Floats:
    """Reweigh the pages so that yes and no each have half of the weight."""
    yes_share = np.average(truth, weights=weights)
    return weights / np.where(truth, 2 * yes_share, 2 - 2 * yes_share)


def _answer(svms: Sequence[_ScaledSvm], question: Question) -> tuple[Floats, Floats]:
    """Fit each of the SVMs in each round."""
    pages = question.pages.multiplied_out()
    weights = np.zeros((len(question.rounds), len(svms), pages.shape[1]))
    bias = np.zeros(weights.shape[:2])
    for number, learned in enumerate(question.rounds):
        rows = np.flatnonzero(learned.weights)
        in_round = pages[rows]
        for column, svm in enumerate(svms):
            fitted = svm.fit(in_round, question.truth[rows], learned, question.pages.rarity)
            weights[number, column], bias[number, column] = fitted
    return weights, bias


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
