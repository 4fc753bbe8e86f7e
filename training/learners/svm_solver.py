"""Fits several linear SVMs on the same pages at once.

Each minimises the objective of scikit-learn's LinearSVC, where a page's sign is 1 for a yes and -1
for a no:

    (|weights|² + bias²) / 2 + sum over pages of cost * max(0, 1 - sign * score)²

LinearSVC would need the pages multiplied out into n-grams, and a copy of those for each fit. Here
all fits share each pass over the two factors, and threads may run side by side.

The weights are a weighted sum of the pages, so only each page's coefficient is sought (Chapelle,
"Training a Support Vector Machine in the Primal", 2007). Each step adds the gradient to the
directions so far, and goes to the best point that they span (Narkiss and Zibulevsky, "Sequential
Subspace Optimization Method for Large-Scale Unconstrained Problems", 2005).
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from pagesieve.plugin.text.counts import Flags, Floats
from pagesieve.training.data.feature_matrix import DesignMatrix

# It stops once a step lowers no loss by this share. Further steps changed no held-out figure.
_TOLERANCE = 0.003
_MAX_STEPS = 60
_NEWTON_STEPS = 2
# A full Newton step overshoots where it brings pages back inside the margin.
_STEP_SIZES = np.array([1, 1 / 2, 1 / 4, 1 / 16, 1 / 64, 0])
# Keeps a direction that adds nothing new from making the Hessian singular.
_RIDGE = 1e-6


@dataclass(frozen=True, slots=True)
class _Vectors:
    """Weight vectors, each known by two numbers for each page, which are the last axis."""

    coefficients: Floats
    """The weighted sum of the pages that it is."""
    scores: Floats
    """The scores that it gives the pages."""

    def plus(self, other: "_Vectors", times: Floats) -> "_Vectors":
        return _Vectors(
            self.coefficients + times * other.coefficients, self.scores + times * other.scores
        )


@dataclass(frozen=True, slots=True)
class _Objective:
    """What the fits minimise."""

    signs: Floats
    costs: Floats
    """Fits by pages."""

    def shortfalls(self, point: _Vectors) -> Floats:
        """Measure how far each page is inside the margin."""
        return np.maximum(0, 1 - self.signs * point.scores)

    def loss(self, point: _Vectors) -> Floats:
        penalties = point.coefficients * point.scores / 2
        losses: Floats = (penalties + self.costs * self.shortfalls(point) ** 2).sum(axis=-1)
        return losses

    def gradient(self, point: _Vectors) -> Floats:
        """Compute the gradient, as coefficients of the pages."""
        return point.coefficients - 2 * self.costs * self.signs * self.shortfalls(point)


def fit_svms(
    pages: DesignMatrix, truth: Flags, costs: Floats, scales: Floats
) -> tuple[Floats, Floats]:
    """Return the weights of the unscaled features, fits by features, and each fit's bias.

    `costs` is fits by pages, with 0 for a page that a fit leaves out. `scales` is fits by
    features, and is what each fit multiplies the features by.
    """
    squared_scales = np.ascontiguousarray(np.square(scales, dtype=np.float32).T)

    def weights_of(coefficients: Floats) -> NDArray[np.float32]:
        weights = pages.feature_sums(coefficients.T)
        weights *= squared_scales
        return weights

    objective = _Objective(np.where(truth, 1.0, -1.0), costs)
    point = _Vectors(np.zeros(costs.shape), np.zeros(costs.shape))
    loss = objective.loss(point)

    # Fits by directions by pages.
    coefficients = np.zeros((len(costs), _MAX_STEPS, len(truth)))
    scores = np.zeros(coefficients.shape)
    for step in range(_MAX_STEPS):
        gradient = objective.gradient(point)
        coefficients[:, step] = gradient
        # The bias is the weight of a feature that is 1 on every page.
        scores[:, step] = pages.scores(weights_of(gradient)).T + gradient.sum(axis=1, keepdims=True)

        directions = _Vectors(coefficients[:, : step + 1], scores[:, : step + 1])
        for _ in range(_NEWTON_STEPS):
            point = _newton_step(objective, point, directions)

        loss_before = loss
        loss = objective.loss(point)
        if (loss >= (1 - _TOLERANCE) * loss_before).all():
            break

    weights = weights_of(point.coefficients).T.astype(np.float64)
    return weights, point.coefficients.sum(axis=1)


def _newton_step(objective: _Objective, point: _Vectors, directions: _Vectors) -> _Vectors:
    """Move each fit towards the least loss that its directions can reach."""
    # Only the pages inside the margin bend the loss.
    curvature = 2 * objective.costs * (objective.shortfalls(point) > 0)
    bent = directions.coefficients + curvature[:, None] * directions.scores
    hessian = bent @ directions.scores.mT

    lengths = np.vecdot(directions.coefficients, directions.coefficients)
    diagonal = np.arange(lengths.shape[1])
    hessian[:, diagonal, diagonal] += np.where(lengths > 0, _RIDGE * lengths, 1)

    slopes = directions.scores @ objective.gradient(point)[:, :, None]
    amounts = -np.linalg.solve(hessian, slopes).mT
    step = _Vectors((amounts @ directions.coefficients)[:, 0], (amounts @ directions.scores)[:, 0])

    losses = objective.loss(point.plus(step, _STEP_SIZES[:, None, None]))
    return point.plus(step, _STEP_SIZES[losses.argmin(axis=0), None])
