"""The learners. Each fits one yes-or-no question, and gives a weight for every feature and a bias."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from pagesieve.plugin.counts import Flags, Floats


@dataclass(frozen=True, slots=True)
class Learner:
    fit: Callable[[csr_array, Flags], tuple[Floats, float]]


def _naive_bayes(values: csr_array, truth: Flags) -> tuple[Floats, float]:
    from sklearn.naive_bayes import MultinomialNB

    fitted = MultinomialNB(alpha=0.03).fit(values, truth)
    return np.diff(fitted.feature_log_prob_, axis=0)[0], 0.0


def _linear_svm(values: csr_array, truth: Flags) -> tuple[Floats, float]:
    from sklearn.svm import LinearSVC

    fitted = LinearSVC(class_weight="balanced", dual=True, tol=0.1, random_state=0).fit(values, truth)
    return fitted.coef_[0], float(fitted.intercept_[0])


LEARNERS = {"svm": Learner(_linear_svm), "nb": Learner(_naive_bayes)}
