"""The kernel scorer: a page gets some of the weight of each labelled page that it resembles."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from pagesieve.plugin.model_file import Arrays
from pagesieve.plugin.page_vectors import PageVectors
from pagesieve.plugin.text.counts import Flags, Floats
from pagesieve.plugin.text.encoder import Vectors, unit_length

# Two pages on one subject have a cosine of about 0.8, and unrelated ones of 0.6. That makes their
# similarities 0.3 and 0.1. Models rely on this number.
_SHARPNESS = 6


def similarities(vectors: Floats, others: Floats) -> Floats:
    """Compute the Gaussian kernel of vectors with the length 1, from 0 to 1."""
    kernel: Floats = np.exp(_SHARPNESS * (vectors @ others.T - 1))
    return kernel


@dataclass(frozen=True, slots=True, eq=False)
class KernelScorer:
    """Shifts log-odds by a weighted sum of a page's similarities to the anchors."""

    anchors: Vectors
    weights: Floats
    """Anchors by outputs."""
    floors: Floats
    """For each output: log-odds below this stay as they are, so that most pages need no vector."""

    @classmethod
    def from_arrays(cls, arrays: Arrays) -> Self:
        """Build the scorer from a model file's arrays."""
        return cls(arrays["kernel-anchors"], arrays["kernel-weights"], arrays["kernel-floors"])

    def arrays(self) -> Arrays:
        return {
            "kernel-anchors": self.anchors,
            "kernel-weights": self.weights,
            "kernel-floors": self.floors,
        }

    def shifts(self, odds: Floats, vectors: PageVectors, wanted: Flags) -> Floats:
        """Compute what to add to these log-odds, pages by outputs, in the `wanted` outputs."""
        is_open = (odds.round(4) >= self.floors) & wanted
        rows = np.flatnonzero(vectors.needed_for(is_open))
        similarity = similarities(vectors.of(rows), unit_length(self.anchors))

        shifts = np.zeros_like(odds)
        shifts[rows] = similarity @ self.weights
        return shifts * is_open
