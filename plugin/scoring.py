"""How a model gets from counted pages to log-odds: words first, then meaning."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from pagesieve.plugin.model_part import ModelPart
from pagesieve.plugin.page_vectors import PageVectors
from pagesieve.plugin.text.counts import Counts, Flags, Floats, Rows

if TYPE_CHECKING:
    from pagesieve.plugin.model import Model

NO_PASSAGE = -1


@dataclass(frozen=True, slots=True)
class Scores:
    """A model's log-odds for a batch of pages, and where they come from."""

    log_odds: Floats
    """Pages by outputs."""
    by_meaning: Floats
    """The share of meaning in them, or NaN for a page whose vector played no part."""
    passages: Rows
    """The passage that each page's relevance comes from, or NO_PASSAGE for the whole page."""
    named_passages: Rows
    """The passage that makes a page relevant although most of it is not, or NO_PASSAGE."""


@dataclass(frozen=True, slots=True)
class _Share:
    """How a part's outputs go into the model's."""

    weights: Floats
    """The part's outputs by the model's: its share where the two are the same, and else 0."""

    @classmethod
    def of(cls, outputs: Sequence[str], model: Model) -> _Share:
        """Match outputs by name, each with the share 1. The model may have dropped some."""
        same = np.equal.outer(np.array(outputs), np.array(model.outputs))
        return cls(same.astype(np.float64))

    @property
    def wanted(self) -> Flags:
        """The part's outputs that have any share."""
        return np.asarray(self.weights.any(axis=1))


def score_texts(model: Model, counts: Counts) -> Scores:
    """Score each text as one piece. Its blocked words must have been taken out."""
    is_readable = np.array([not reason for reason in model.cannot_read(counts)], bool)
    is_foreign = np.isin(counts.languages, model.languages_by_meaning)
    vectors = PageVectors(counts, model.vectors, is_readable, is_foreign)

    by_words = np.zeros((len(counts), len(model.outputs)))
    odds = np.zeros_like(by_words)
    for part, share in _parts_with_shares(model):
        part_odds = part.log_odds(counts)
        part_odds[is_foreign] = 0
        by_words += part_odds @ share.weights
        if part.meaning:
            part_odds = part.meaning.log_odds(part_odds, vectors, share.wanted)
        odds += part_odds @ share.weights

    for correction in model.corrections:
        to_model = _Share.of(correction.outputs, model).weights
        share = _Share(to_model * correction.shares[:, None])
        shifts = correction.words.log_odds(counts) @ share.weights
        shifts[is_foreign] = 0
        by_words += shifts
        odds += shifts
        if correction.meaning:
            shifts = correction.meaning.shifts(odds @ to_model.T, vectors, share.wanted)
            odds += shifts @ share.weights

    return Scores(
        log_odds=odds,
        by_meaning=np.where(vectors.was_used[:, None], odds - by_words, np.nan),
        passages=np.full(len(counts), NO_PASSAGE),
        named_passages=np.full(len(counts), NO_PASSAGE),
    )


def _parts_with_shares(model: Model) -> Iterator[tuple[ModelPart, _Share]]:
    for part, mix in zip(model.parts, model.mix, strict=True):
        yield part, _Share(_Share.of(part.outputs, model).weights * mix)
