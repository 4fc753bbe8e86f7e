"""The solver finds the SVM that scikit-learn finds."""

import numpy as np
import pytest
from scipy.sparse import random_array
from sklearn.svm import LinearSVC

from pagesieve.training.data.feature_matrix import DesignMatrix
from pagesieve.training.learners.svm_solver import fit_svms


def random_pages(page_count, word_count, feature_count):
    def matrix(*shape):
        return random_array(shape, density=0.3, dtype=np.float32, random_state=page_count)

    values = matrix(page_count, word_count).tocsr() / np.float32(word_count**0.5)
    word_features = matrix(word_count, feature_count).tocsc()
    return DesignMatrix(values, word_features, np.arange(feature_count), np.ones(feature_count))


@pytest.mark.parametrize("cost", [0.1, 100])
@pytest.mark.parametrize(
    "shape", [(4, 30, 50), (60, 200, 300), (300, 10, 4)], ids=["few pages", "usual", "few terms"]
)
def test_each_fit_has_the_least_loss(shape, cost):
    pages = random_pages(*shape)
    page_count, _, feature_count = shape
    chance = np.random.default_rng(0)
    truth = np.arange(page_count) % 2 == 0
    costs = cost * chance.uniform(0.5, 2, (2, page_count))
    costs[1, :2] = 0  # The second fit leaves out two pages.
    scales = chance.uniform(0.5, 2, (2, feature_count))

    weights, bias = fit_svms(pages, truth, costs, scales)

    for fit in range(2):
        scaled = (pages.values @ pages.word_features).toarray() * scales[fit]
        svm = LinearSVC(dual=False, tol=1e-8).fit(scaled, truth, costs[fit])
        least = loss(scaled, truth, costs[fit], svm.coef_[0], svm.intercept_[0])
        found = loss(scaled, truth, costs[fit], weights[fit] / scales[fit], bias[fit])
        assert found == pytest.approx(least, rel=0.03)


def loss(pages, truth, costs, weights, bias):
    shortfalls = 1 - np.where(truth, 1, -1) * (pages @ weights + bias)
    return (weights @ weights + bias**2) / 2 + costs @ shortfalls.clip(0) ** 2
