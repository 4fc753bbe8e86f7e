"""The linear scorer: a page's score is a weighted sum over its words."""

import threading
from collections.abc import Sequence
from itertools import repeat
from typing import Self

import msgspec
import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from pagesieve.plugin.model_file import Arrays
from pagesieve.plugin.text.counts import Counts, Floats
from pagesieve.plugin.text.features import Features, Keys
from pagesieve.plugin.text.representation import Representation
from pagesieve.plugin.text.sparse import without_empty_columns

# Bounds the memory for the vectors of the words seen so far. Past it, all are forgotten.
_REMEMBERED_WEIGHTS = 1 << 26
# A word counts as at least this many weights, so that short vectors bound the words too.
_MIN_WEIGHTS_A_WORD = 40


class Block(msgspec.Struct, frozen=True):
    """One view of the page, such as its title, and the outputs that it adds to."""

    representation: Representation
    outputs: tuple[int, ...]


class LinearSettings(msgspec.Struct, frozen=True, tag="linear"):
    """All of a LinearScorer but its arrays."""

    features: Features
    blocks: tuple[Block, ...]


class LinearScorer:
    """Scores pages with a weight for each feature.

    `weights` has a row for each feature in `keys`, and a column for each output of each block.
    """

    def __init__(self, settings: LinearSettings, keys: Keys, weights: csr_array) -> None:
        self.settings = settings
        self._keys = keys
        # Rounded to the file's 16 bits, so that a model judges alike before and after saving.
        self._weights = weights.astype(np.float32)
        self._weights.data = self._weights.data.astype(np.float16).astype(np.float32)
        self._block_columns = _block_columns(settings.blocks)
        self._word_vectors = _WordVectors(settings.features, keys, self._weights)

    @classmethod
    def from_arrays(cls, settings: LinearSettings, arrays: Arrays) -> Self:
        """Build the scorer from a model file's arrays, or raise ValueError."""
        keys = arrays["keys"]
        values = arrays["weights"].astype(np.float32)
        row_ends = np.cumsum(arrays["row_sizes"], dtype=np.int64)
        row_bounds = np.concatenate([[0], row_ends])
        width = sum(len(block.outputs) for block in settings.blocks)

        weights = csr_array((values, arrays["columns"], row_bounds), shape=(len(keys), width))
        weights.check_format()
        return cls(settings, keys, weights)

    def arrays(self) -> Arrays:
        """Pack the weights into the smallest types that hold them."""
        column_type = np.min_scalar_type(self._weights.shape[1])
        return {
            "keys": self._keys,
            "weights": self._weights.data.astype(np.float16),
            "columns": self._weights.indices.astype(column_type),
            "row_sizes": np.diff(self._weights.indptr).astype(column_type),
        }

    def scores(self, counts: Counts) -> Floats:
        """Score counted pages, pages by outputs."""
        blocks = self.settings.blocks
        vectors, rows = self._word_vectors.look_up(counts.words)
        last_output = max(max(block.outputs) for block in blocks)
        scores = np.zeros((len(counts), last_output + 1))

        # Blocks that differ only in their scaling share the sum of the zones.
        zone_sums: dict[object, csr_array] = {}
        for block, columns in zip(blocks, self._block_columns, strict=True):
            representation = block.representation
            key = (representation.zones, representation.damped)
            if key not in zone_sums:
                zone_sums[key] = representation.unscaled(counts)
            unscaled = zone_sums[key]

            sums = unscaled @ vectors[rows, columns]
            factors = representation.factors(unscaled)
            scores[:, block.outputs] += sums * factors[:, None]
        return scores

    def shares(self, counts: Counts, output: int) -> csr_array:
        """Compute each word's exact share in the score for one output, pages by words."""
        vectors, rows = self._word_vectors.look_up(counts.words)
        total: csr_array = csr_array((len(counts), len(counts.words)))
        for block, columns in zip(self.settings.blocks, self._block_columns, strict=True):
            if output in block.outputs:
                column = columns.start + block.outputs.index(output)
                shares = block.representation.values(counts)
                shares.data *= vectors[rows[shares.indices], column]
                total = total + shares
        return total


class _WordVectors:
    """A table with the sum of each word's features' weights. Threads may share it.

    The sum is taken the first time that a word is seen. After that it costs one look-up.
    """

    def __init__(self, features: Features, keys: Keys, weights: csr_array) -> None:
        self._features = features
        self._keys = keys
        self._weights = weights
        self._width = weights.shape[1]
        self._lock = threading.Lock()
        self._row_of: dict[str, int] = {}
        self._table = np.empty((0, self._width), np.float32)

    def look_up(self, words: Sequence[str]) -> tuple[NDArray[np.float32], NDArray[np.intp]]:
        """Return the table, and the row in it of each of these distinct words."""
        with self._lock:
            self._forget_if_full()
            known_rows = map(self._row_of.get, words, repeat(-1))
            rows = np.fromiter(known_rows, np.intp, len(words))

            unseen = np.flatnonzero(rows < 0)
            if unseen.size:
                new_words = [words[position] for position in unseen.tolist()]
                rows[unseen] = self._add(new_words)
            return self._table, rows

    def _forget_if_full(self) -> None:
        size = len(self._row_of) * max(self._width, _MIN_WEIGHTS_A_WORD)
        if size > _REMEMBERED_WEIGHTS:
            self._row_of = {}
            # The next word starts a new array, as another thread may still read this one.
            self._table = self._table[:0]

    def _add(self, words: Sequence[str]) -> NDArray[np.intp]:
        """Append the vectors of new words, and return their rows."""
        start = len(self._row_of)
        end = start + len(words)
        if end > len(self._table):
            larger = np.empty((2 * end, self._width), np.float32)
            larger[:start] = self._table[:start]
            self._table = larger

        # A product with dense weights is several times quicker than one of two sparse matrices.
        word_features, features = without_empty_columns(self._features.matrix(words, self._keys))
        self._table[start:end] = word_features @ self._weights[features].toarray()
        self._row_of.update(zip(words, range(start, end), strict=True))
        return np.arange(start, end)


def _block_columns(blocks: Sequence[Block]) -> list[slice]:
    """Work out which columns of the weights belong to each block."""
    columns = []
    start = 0
    for block in blocks:
        end = start + len(block.outputs)
        columns.append(slice(start, end))
        start = end
    return columns
