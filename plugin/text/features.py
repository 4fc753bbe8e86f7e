"""Maps words to their features, each a 64-bit key: character n-grams, or a stem."""

from collections.abc import Sequence
from typing import Literal

import msgspec
import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from pagesieve.plugin.text.counts import Flags, Rows
from pagesieve.plugin.text.stems import stemmer

Keys = NDArray[np.uint64]

# Model files hold keys and the weights that were learned for them, so none of these may change.
# A key is a polynomial hash of code points, modulo 2⁶⁴. Its base is 2⁶⁴ over the golden ratio.
_BASE = np.uint64(0x9E3779B97F4A7C15)
_NGRAM_SIZES = (4, 5)
# Each feature of a word that has n of them gets the value (10 / n) ** 0.25. So a long word weighs
# more than a short one, but not by as much as it is longer.
_FEATURES_AT_VALUE_1 = 10
_LENGTH_DAMPING = 0.25


class Features(msgspec.Struct, frozen=True):
    """What a word's features are: the whole word and its character n-grams, or its stem."""

    kind: Literal["ngrams", "stems"] = "ngrams"
    language: str = ""
    """The name of the stemmer."""

    def of(self, words: Sequence[str]) -> tuple[Rows, Keys]:
        """List every feature of every word, as the word's position and the feature's key."""
        if self.kind == "ngrams":
            return _ngram_features(words)
        stems = list(map(stemmer(self.language), words))
        return np.arange(len(words)), text_keys(stems)

    def matrix(self, words: Sequence[str], known: Keys) -> csr_array:
        """Build a matrix of words by the `known` features, whose keys must be sorted."""
        rows, keys = self.of(words)
        values = _values(rows, len(words))

        columns, is_known = _look_up(keys, known)
        cells = (rows[is_known].astype(np.int32), columns[is_known])
        return csr_array((values[is_known], cells), shape=(len(words), len(known)))

    def full_matrix(self, words: Sequence[str]) -> tuple[csr_array, Keys]:
        """Build a matrix of words by all their features, and list the sorted keys of those."""
        rows, keys = self.of(words)
        known, columns = np.unique(keys, return_inverse=True)
        cells = (rows.astype(np.int32), columns.astype(np.int32))
        return csr_array((_values(rows, len(words)), cells), shape=(len(words), len(known))), known


def text_keys(texts: Sequence[str]) -> Keys:
    """Hash each whole text into one key: the sum of code point * _BASE ** (position + 1)."""
    if not texts:
        return np.zeros(0, np.uint64)
    letters, text_of_letter, starts = _letters(texts)
    positions = np.arange(len(letters)) - starts[text_of_letter]
    powers = np.cumprod(np.full(positions.max() + 1, _BASE))
    keys: Keys = np.add.reduceat(letters * powers[positions], starts)
    return keys


def are_among(keys: Keys, known: Keys) -> Flags:
    """Flag the keys that are known. On a model's many keys, `np.isin` takes far longer."""
    _, is_known = _look_up(keys, np.sort(known))
    return is_known


def _values(rows: Rows, word_count: int) -> NDArray[np.float32]:
    """Give each feature its value. `rows` has the position of each feature's word."""
    feature_counts = np.bincount(rows, minlength=word_count)
    word_values = (_FEATURES_AT_VALUE_1 / feature_counts) ** _LENGTH_DAMPING
    return word_values.astype(np.float32)[rows]


def _ngram_features(words: Sequence[str]) -> tuple[Rows, Keys]:
    """List the keys of the whole words and of their n-grams, each with its word's position."""
    letters, word_of_letter, _ = _letters(words)
    rows = [np.arange(len(words))]
    keys = [text_keys(words)]

    # hashes[i] is the key of the `size` letters from i on. Each round extends all by one letter.
    hashes = letters
    for size in range(2, max(_NGRAM_SIZES) + 1):
        hashes = hashes[:-1] * _BASE + letters[size - 1 :]
        if size in _NGRAM_SIZES:
            word_of_first = word_of_letter[: len(hashes)]
            word_of_last = word_of_letter[size - 1 :]
            within_a_word = np.flatnonzero(word_of_first == word_of_last)
            rows.append(word_of_letter[within_a_word])
            keys.append(hashes[within_a_word])
    return np.concatenate(rows), np.concatenate(keys)


def _look_up(keys: Keys, known: Keys) -> tuple[NDArray[np.int32], Flags]:
    """Find where each key belongs among the sorted `known` ones, and whether it is there."""
    # Looking keys up in order is several times quicker than at random.
    order = np.argsort(keys)
    positions = np.empty(len(keys), np.int32)
    positions[order] = np.searchsorted(known, keys[order])
    if not len(known):
        return positions, np.zeros(len(keys), bool)
    return positions, known.take(positions, mode="clip") == keys


def _letters(words: Sequence[str]) -> tuple[Keys, Rows, Rows]:
    """Lay the words end to end, each with a space at both ends.

    Returns the code points, the word that each of them is in, and where each word starts.
    """
    lengths = np.fromiter(map(len, words), np.intp, len(words)) + 2
    padded = f" {'  '.join(words)} " if words else ""
    letters = np.frombuffer(padded.encode("utf-32-le"), "<u4").astype(np.uint64)
    word_of_letter = np.repeat(np.arange(len(words)), lengths)
    starts = np.cumsum(lengths) - lengths
    return letters, word_of_letter, starts
