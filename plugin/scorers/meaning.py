"""The linear model on a page's vector, and how its log-odds join those of the words."""

from dataclasses import dataclass, fields
from typing import Self

import numpy as np

from pagesieve.plugin.model_file import Arrays
from pagesieve.plugin.page_vectors import PageVectors
from pagesieve.plugin.text.counts import Flags, Floats


@dataclass(frozen=True, slots=True, eq=False)
class MeaningScorer:
    """Gives a second opinion on each page whose words leave any output open.

    There the log-odds are `word_shares * words + meaning_shares * meaning + shifts`. Each array
    has a column for each output.
    """

    weights: Floats
    """With `bias`, they turn a vector into the log-odds by meaning alone."""
    bias: Floats
    word_shares: Floats
    meaning_shares: Floats
    shifts: Floats
    floors: Floats
    ceilings: Floats
    """An output is open if the words' log-odds lie between its floor and its ceiling."""

    @classmethod
    def from_arrays(cls, arrays: Arrays) -> Self:
        """Build the scorer from a model file's arrays."""
        return cls(*(arrays[f"meaning-{field.name}"] for field in fields(cls)))

    def arrays(self) -> Arrays:
        return {f"meaning-{field.name}": getattr(self, field.name) for field in fields(self)}

    def log_odds(self, words: Floats, vectors: PageVectors, wanted: Flags) -> Floats:
        """Add meaning to the words' log-odds, pages by outputs. Only `wanted` ones can be open."""
        rows = np.flatnonzero(vectors.needed_for(self.is_open(words) & wanted))
        meaning = vectors.of(rows) @ self.weights + self.bias

        odds = words.copy()
        joined = self.join(words[rows], meaning)
        odds[rows] = np.where(vectors.is_foreign[rows, None], meaning, joined)
        return odds

    def is_open(self, words: Floats) -> Flags:
        """Flag the log-odds that do not settle their output."""
        rounded = words.round(4)  # So that the last bits of a sum decide nothing.
        return (rounded >= self.floors) & (rounded <= self.ceilings)

    def join(self, words: Floats, meaning: Floats) -> Floats:
        """Weigh the two kinds of log-odds."""
        return self.word_shares * words + self.meaning_shares * meaning + self.shifts
