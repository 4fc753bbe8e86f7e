"""Picks the relevance threshold that reaches a wanted precision or recall."""

import numpy as np

from pagesieve.plugin.counts import Flags, Floats

# A precision that rests on fewer pages than this is luck.
_LEAST_FOUND = 10


def threshold_for(
    probabilities: Floats, truth: Flags, precision: float | None, recall: float | None
) -> tuple[float, str]:
    """The threshold from held-out probabilities, and a note if the target is out of reach."""
    cuts, position = np.unique(probabilities, return_inverse=True)
    found = np.bincount(position)[::-1].cumsum()[::-1]
    right = np.bincount(position, truth)[::-1].cumsum()[::-1]
    if precision is not None:
        name, wanted = "precision", precision
        reached = np.where(found >= min(_LEAST_FOUND, truth.sum()), right / found, 0)
        best = int(np.argmax(reached >= wanted) if (reached >= wanted).any() else reached.argmax())
    else:
        # A threshold that lets every page through reaches any recall, and sieves nothing.
        name, wanted = "recall", recall or 0.0
        reached = np.where((cuts > 0) & (found < found[0]), right / truth.sum(), 0)
        best = int(np.flatnonzero(reached >= min(wanted, reached.max()))[-1])
    missed = f"A {name} of {wanted:g} is out of reach. The threshold gives the best there is: {reached[best]:.3f}."
    return float(cuts[best]), missed if reached[best] < wanted else ""
