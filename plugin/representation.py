"""How a page's word counts become the values that a model weighs."""

import msgspec
import numpy as np
from scipy.sparse import csr_array

from pagesieve.plugin.counts import Counts
from pagesieve.plugin.features import Features


class Representation(msgspec.Struct, frozen=True):
    features: Features = Features()
    zones: tuple[float, float, float, float] = (1, 0, 0, 1)
    damped: bool = True
    """Take the logarithm of counts, and scale each page to length 1."""

    def values(self, counts: Counts) -> csr_array:
        """Pages by words. A page is scaled by its words and not by its features, so features fold into words."""
        values = counts.weighted(self.zones)
        if self.damped:
            values.data = np.log1p(values.data)
            rows = np.repeat(np.arange(len(counts)), np.diff(values.indptr))
            values.data /= np.sqrt(np.bincount(rows, values.data**2))[rows]
        return values
