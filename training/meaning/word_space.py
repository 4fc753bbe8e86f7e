"""Pages as tf-idf vectors of words and n-grams, in which similar pages have a large product."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from scipy.sparse import csr_array

from pagesieve.plugin.model_part import NO_KEYS, Head, ModelPart
from pagesieve.plugin.scorers.linear import Block, LinearScorer, LinearSettings
from pagesieve.plugin.text.counts import Counts, Floats, join_counts
from pagesieve.plugin.text.features import Features, Keys
from pagesieve.plugin.text.representation import squares
from pagesieve.plugin.text.sparse import rows_with_column
from pagesieve.training.learners.recipes import TEXT

# Of each output's weights, this many are kept.
_MAX_WEIGHTS = 50_000


@dataclass(frozen=True, slots=True)
class WordSpace:
    """The features of some pages, each scaled by its rarity among them."""

    keys: Keys
    scales: Floats
    """The inverse document frequencies, scaled so that a usual page has the length 1."""
    pages: csr_array
    """Those pages by features."""

    @classmethod
    def of(cls, *pieces: Counts) -> Self:
        """Span the pages of all pieces, in their order and without their passages."""
        counts = join_counts([replace(piece, passages=None) for piece in pieces])
        word_features, keys = Features().full_matrix(counts.words)
        pages = TEXT.values(counts) @ word_features

        idf = np.log((len(counts) + 1) / rows_with_column(pages).clip(1))
        pages.data *= idf[pages.indices]
        usual_length = max(float(np.median(np.sqrt(squares(pages)))), 1e-9)
        pages.data /= usual_length
        return cls(keys, idf / usual_length, pages)

    def as_part(self, weights: Floats, head: Head) -> ModelPart:
        """Make the part that multiplies a page's vector with `weights`, features by outputs."""
        unscaled = weights * self.scales[:, None]
        if len(weights) > _MAX_WEIGHTS:
            sizes = np.abs(weights)
            least_size = np.partition(sizes, -_MAX_WEIGHTS, axis=0)[-_MAX_WEIGHTS]
            unscaled[sizes < least_size] = 0

        weighted = np.flatnonzero(unscaled.any(axis=1))
        block = Block(TEXT, tuple(range(len(head.outputs))))
        settings = LinearSettings(Features(), (block,))
        scorer = LinearScorer(settings, self.keys[weighted], csr_array(unscaled[weighted]))
        return ModelPart(scorer, head, learned=NO_KEYS)
