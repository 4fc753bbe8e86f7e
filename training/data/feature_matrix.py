"""Maps the examples' words to the features that a learner weighs."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import block_diag, csc_array, csr_array, hstack

from pagesieve.plugin.errors import PagesieveError
from pagesieve.plugin.text.counts import Counts, Floats, Rows
from pagesieve.plugin.text.features import Features, Keys, text_keys
from pagesieve.plugin.text.representation import Representation
from pagesieve.plugin.text.sparse import rows_with_column, without_empty_columns
from pagesieve.store.dictionaries import Dictionary
from pagesieve.training.data.examples import NothingToLearn

# With more pages than this, a feature that occurs only once is dropped.
_MANY_PAGES = 1000


@dataclass(frozen=True, slots=True)
class FeatureMatrix:
    """Which features each word has."""

    features: Features
    keys: Keys
    matrix: csr_array
    """Words by the features in `keys`."""
    pages: Floats
    """For each feature, the pages that have a word with it, added up over those words."""

    @classmethod
    def of(cls, counts: Counts, dictionary: Dictionary | None, features: Features) -> Self:
        """Find the dictionary's stems in these pages or, without a dictionary, all `features`."""
        if dictionary:
            features = Features("stems", dictionary.stemmer)
            keys = np.unique(text_keys([term.term for term in dictionary.terms]))
            matrix = features.matrix(counts.words, keys)
        else:
            matrix, keys = features.full_matrix(counts.words)

        pages_by_word = rows_with_column(counts.weighted())
        pages_by_entry = np.repeat(pages_by_word, np.diff(matrix.indptr))
        pages = np.bincount(matrix.indices, pages_by_entry, minlength=len(keys))
        least_pages = 1 if dictionary or len(counts) <= _MANY_PAGES else 2
        kept = np.flatnonzero(pages >= least_pages)

        if kept.size:
            return cls(features, keys[kept], matrix[:, kept], pages[kept].astype(np.float64))
        if dictionary:
            raise PagesieveError(
                "No labelled page has any term of the dictionary. Build one from these pages."
            )
        raise NothingToLearn(
            "The labelled pages have no word in common that is not blocked. Label others."
        )

    def usual_words(self, counts: Counts) -> list[str]:
        """Find, for each feature, the word with it that most pages have."""
        pages_by_word = rows_with_column(counts.weighted())
        by_feature = csr_array(self.matrix.T.multiply(pages_by_word))
        usual = np.ravel(by_feature.argmax(axis=1))
        return [counts.words[word] for word in usual]


@dataclass(frozen=True, slots=True)
class DesignMatrix:
    """Pages by features, kept as its two factors, which are ten times smaller than their product.

    With several views, words and features stand once for each view.
    """

    values: csr_array
    """Pages by words."""
    word_features: csc_array
    """Words by features. Kept by column, a product looks up only words, which are fewer."""
    columns: Rows
    """Which of all views' features occur. Only those are columns of `word_features`."""
    rarity: Floats
    """Each feature's inverse document frequency, scaled so that the usual one is near 1."""

    @classmethod
    def of(cls, counts: Counts, features: FeatureMatrix, views: tuple[Representation, ...]) -> Self:
        """Set the views of the pages side by side, each with only the words that occur in it."""
        values_by_view = []
        features_by_view = []
        for view in views:
            values, words = without_empty_columns(view.values(counts).astype(np.float32))
            values_by_view.append(values)
            features_by_view.append(features.matrix[words])
        word_features, columns = _occurring(block_diag(features_by_view, format="csr").tocsc())

        # A feature of many words can count more pages than there are, hence the lower bound.
        idf = np.log(5 * len(counts) / features.pages).clip(0.5)
        rarity = np.tile(idf / idf.mean(), len(views))
        return cls(
            values=hstack(values_by_view, format="csr"),
            word_features=word_features,
            columns=columns,
            rarity=rarity[columns],
        )

    def take(self, rows: Rows) -> tuple["DesignMatrix", Rows]:
        """Keep some pages, with only the features that occur in them, and say which those are."""
        values, words = without_empty_columns(self.values[rows])
        word_features, kept = _occurring(self.word_features[words])
        return DesignMatrix(values, word_features, self.columns[kept], self.rarity[kept]), kept

    def multiplied_out(self) -> csr_array:
        """Build the matrix of pages by features. Its indices have 32 bits, as liblinear needs."""
        pages = self.values @ self.word_features.tocsr()
        indices = pages.indices.astype(np.int32, copy=False)
        return csr_array((pages.data, indices, pages.indptr.astype(np.int32)), shape=pages.shape)

    def scores(self, weights: NDArray[np.floating]) -> NDArray[np.float32]:
        """Multiply the pages with weights that have a row for each feature."""
        word_weights = self.word_features @ np.ascontiguousarray(weights, np.float32)
        scores: NDArray[np.float32] = self.values @ word_weights
        return scores

    def feature_sums(self, weights: NDArray[np.floating]) -> NDArray[np.float32]:
        """Add up the pages' features, by weights that have a row for each page."""
        word_sums = self.values.T @ np.ascontiguousarray(weights, np.float32)
        sums: NDArray[np.float32] = self.word_features.T @ word_sums
        return sums


def _occurring(word_features: csc_array) -> tuple[csc_array, Rows]:
    """Drop the features that no word has, and say which are left."""
    features = np.flatnonzero(np.diff(word_features.indptr))
    return word_features[:, features], features
