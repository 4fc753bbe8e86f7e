"""The linear scorer: a page's score is a weighted sum over its words."""

import threading
from collections.abc import Sequence
from itertools import repeat

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from pagesieve.plugin.counts import Counts, Floats
from pagesieve.plugin.features import Keys
from pagesieve.plugin.representation import Representation

_REMEMBERED_WEIGHTS = 1 << 24


class LinearScorer:
    """`weights` has a row for each feature in `keys` and a column for each output."""

    def __init__(self, representation: Representation, keys: Keys, weights: NDArray[np.float32]) -> None:
        self.representation, self.keys, self.weights = representation, keys, weights
        self._lock = threading.Lock()
        self._row: dict[str, int] = {}
        self._vectors = np.empty((0, weights.shape[1]), np.float32)

    def scores(self, counts: Counts) -> Floats:
        scores: Floats = self.representation.values(counts) @ self._word_vectors(counts.words)
        return scores

    def shares(self, counts: Counts, mix: Floats) -> csr_array:
        """Pages by words: each word's exact share in `scores(counts) @ mix`."""
        shares = self.representation.values(counts)
        shares.data *= (self._word_vectors(counts.words) @ mix)[shares.indices]
        return shares

    def _word_vectors(self, words: Sequence[str]) -> NDArray[np.float32]:
        """A word's features are summed the first time it is seen. After that it costs one look-up."""
        with self._lock:
            if self._vectors.size > _REMEMBERED_WEIGHTS:
                self._row, self._vectors = {}, self._vectors[:0]
            rows = np.fromiter(map(self._row.get, words, repeat(-1)), np.intp, len(words))
            if (new := np.flatnonzero(rows < 0)).size:
                start, end = len(self._row), len(self._row) + len(new)
                if end > len(self._vectors):
                    self._vectors = np.resize(self._vectors, (end * 3 // 2, self.weights.shape[1]))
                unseen = [words[position] for position in new.tolist()]
                matrix = self.representation.features.matrix(unseen, self.keys)
                self._vectors[start:end] = matrix.astype(np.float32) @ self.weights
                self._row.update(zip(unseen, range(start, end), strict=True))
                rows[new] = np.arange(start, end)
            return self._vectors[rows]
