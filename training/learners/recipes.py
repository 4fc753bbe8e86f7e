"""What pagesieve's own recipes are made of: views of a page, and fits of a yes-or-no question."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from pagesieve.plugin.text.counts import Flags, Floats
from pagesieve.plugin.text.representation import Representation
from pagesieve.training.data.feature_matrix import DesignMatrix

# The four numbers weigh title, headings, emphasised text and body.
DENSITY = Representation((1, 1, 0, 1), scale=7, pivot=80, power=1)
"""The share of a page's words that are on the subject, with short pages pulled towards "no"."""
TEXT = Representation((1, 1, 0, 1))
TITLE = Representation((1, 0, 0, 0), scale=0.5)


@dataclass(frozen=True, slots=True)
class Round:
    """What one round of a cross-fit may learn from: some of the sample, and sums over its pages."""

    weights: Floats
    """How many pages each one of the sample stands for, or 0 if the round leaves it out."""
    sums: Floats
    """Each of the sample's features added up over all pages: a row for yes, and a row for no."""
    totals: Floats
    """For yes and for no, the sum of all features, even those that the sample lacks."""
    feature_count: int
    """The number of all features."""

    def log_ratio(self, smoothing: float) -> Floats:
        """Compute naive Bayes' weight for each feature: ln(P(feature | yes) / P(feature | no))."""
        totals = self.totals + smoothing * self.feature_count
        yes, no = (self.sums + smoothing) / totals[:, None]
        ratio: Floats = np.log(yes / no)
        return ratio


@dataclass(frozen=True, slots=True)
class Question:
    """A yes-or-no question: a sample of the pages, and the rounds that learn from it."""

    pages: DesignMatrix
    truth: Flags
    rounds: Sequence[Round]


Fit = Callable[[Question], tuple[Floats, Floats]]
"""Answers a question by one or more fits. It gives the weights, rounds by fits by features, and
the biases, rounds by fits."""


@dataclass(frozen=True, slots=True)
class Recipe:
    """How to see a page, and the fits whose blend judges it."""

    views: tuple[Representation, ...]
    fit: Fit
    slope: float
    """The usual log-odds of one unit of score."""
    sample: int = 1000
    """A fit sees this many of the hardest negatives, this many others, and up to twice this many
    positives."""
