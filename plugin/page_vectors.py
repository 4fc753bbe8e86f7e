"""The vectors of a batch of pages, each fetched when a scorer first asks for it."""

import numpy as np

from pagesieve.plugin.text.counts import Counts, Flags, Floats, Rows
from pagesieve.plugin.text.encoder import DIMENSIONS, VectorSource, unit_length


class PageVectors:
    """Hands scorers the vectors that they ask for, and never one that merely exists."""

    def __init__(
        self, counts: Counts, source: VectorSource, is_readable: Flags, is_foreign: Flags
    ) -> None:
        self.is_foreign = is_foreign
        """The pages in a language whose words the model does not know."""
        self.was_used = np.zeros(len(counts), bool)
        self._is_readable = is_readable
        self._openings = counts.openings
        self._source = source
        self._vectors = np.empty((len(counts), DIMENSIONS), np.int8)

    def needed_for(self, is_open: Flags) -> Flags:
        """Flag the pages that need a vector, given the outputs that their words leave open."""
        needed: Flags = (is_open.any(axis=1) | self.is_foreign) & self._is_readable
        return needed

    def of(self, rows: Rows) -> Floats:
        """Return the vectors of some pages, with the length 1."""
        new_rows = rows[~self.was_used[rows]]
        if new_rows.size:
            openings = [self._openings[row] for row in new_rows.tolist()]
            self._vectors[new_rows] = self._source(openings)
            self.was_used[new_rows] = True
        return unit_length(self._vectors[rows])
