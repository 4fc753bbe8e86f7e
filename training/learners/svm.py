"""The linear support vector machine: by pagesieve's own recipe, and as in the textbook."""

import warnings
from dataclasses import dataclass

import numpy as np

from pagesieve.plugin.scorers.vectors import StoredVectors
from pagesieve.plugin.text.counts import Floats
from pagesieve.plugin.text.representation import with_values
from pagesieve.training.learners.linear import linear_core
from pagesieve.training.learners.recipe_learner import RecipeLearner
from pagesieve.training.learners.recipes import DENSITY, TEXT, TITLE, Question, Recipe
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

    def __call__(self, question: Question) -> tuple[Floats, float]:
        from sklearn.exceptions import ConvergenceWarning
        from sklearn.svm import LinearSVC

        scale = np.abs(question.log_ratio(self.smoothing)) ** self.ratio_power
        page_weights = question.weights
        if self.rarity_power:
            scale = scale * question.rarity**self.rarity_power
            page_weights = _with_equal_classes(question)

        # In another type, scikit-learn would convert the pages, and SciPy sort them, for every fit.
        pages = question.pages
        scaled = (pages.data * scale[pages.indices]).astype(np.float64)

        svm = LinearSVC(C=self.cost, dual=True, tol=0.1, max_iter=30, random_state=0)
        with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
            svm.fit(with_values(pages, scaled), question.truth, page_weights)
        return svm.coef_[0] * scale, float(svm.intercept_[0])


def _with_equal_classes(question: Question) -> Floats:
    """Reweigh the pages so that yes and no each have half of the weight."""
    yes_share = np.average(question.truth, weights=question.weights)
    return question.weights / np.where(question.truth, 2 * yes_share, 2 - 2 * yes_share)


# docs/architecture.md describes the recipe, and docs/measurements.md says how well it does.
LEARNER = RecipeLearner(
    relevance=Recipe(
        views=(DENSITY,),
        fits=(_ScaledSvm(cost=0.05, smoothing=0.07, ratio_power=1, rarity_power=2),),
        slope=8,
        sample=6000,
    ),
    topics=Recipe(
        views=(TEXT, TITLE),
        fits=(
            # One fit for the words of a subject, and one for any words.
            _ScaledSvm(cost=0.004, smoothing=0.1, ratio_power=1, rarity_power=1),
            _ScaledSvm(cost=0.07, smoothing=0.03, ratio_power=0.5, rarity_power=0),
        ),
        slope=2,
    ),
    textbook=TermLearner(fit),
)
