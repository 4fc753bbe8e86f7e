"""How a model gets from counted pages to log-odds: words first, then meaning, then passages."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from pagesieve.plugin.judgements import log_odds_of
from pagesieve.plugin.model_part import ModelPart
from pagesieve.plugin.page_vectors import PageVectors
from pagesieve.plugin.text.counts import Counts, Flags, Floats, Passages, Rows

if TYPE_CHECKING:
    from pagesieve.plugin.model import Model

NO_PASSAGE = -1
# Of a long document, so many passages are judged in full, if their words give at least these odds.
_BEST_PASSAGES = 3
_LEAST_WORD_ODDS = 0
# Each passage is another chance of a false yes. So its log-odds are lowered by this number times
# the logarithm of how many there are. docs/meaning.md says how it was chosen.
_MANY_CHANCES = 1.0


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


def score(model: Model, counts: Counts) -> Scores:
    """Score pages whose blocked words have been taken out."""
    scores = _score_texts(model, counts)
    if model.by_passages and counts.passages:
        _raise_to_best_passages(scores, model, counts.passages)
    return scores


def _score_texts(model: Model, counts: Counts) -> Scores:
    """Score each text as one piece."""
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


def _raise_to_best_passages(scores: Scores, model: Model, passages: Passages) -> None:
    """Make each long document as relevant as its best passage, and add that one's topics."""
    cut = log_odds_of(model.thresholds)[0]  # Relevance is always the first output.
    page_of = passages.pages()
    word_odds = _score_texts(model.words_alone(), passages.counts).log_odds[:, 0]

    # A document that is relevant throughout needs no passage to speak for it.
    on_the_subject = np.bincount(page_of, word_odds >= cut, len(passages.per_page))
    is_mostly_relevant = on_the_subject > passages.per_page / 2
    is_settled = is_mostly_relevant & (scores.log_odds[:, 0] >= cut)
    is_native = np.array([model.knows_words_of(name) for name in passages.counts.languages])

    is_promising = (word_odds >= _LEAST_WORD_ODDS) & is_native & ~is_settled[page_of]
    chosen = np.flatnonzero(is_promising & (_ranks(word_odds, passages) < _BEST_PASSAGES))
    found = _score_texts(model, passages.counts.take(chosen))
    relevance = found.log_odds[:, 0] - _MANY_CHANCES * np.log(passages.per_page[page_of[chosen]])

    for number in np.argsort(relevance.round(6), kind="stable").tolist():  # The best comes last.
        passage = chosen[number]
        page = page_of[passage]
        odds = scores.log_odds[page]
        if relevance[number] > odds[0]:
            odds[0] = relevance[number]
            scores.by_meaning[page, 0] = found.by_meaning[number, 0]
            scores.passages[page] = passage
        if relevance[number] >= cut:
            odds[1:] = np.maximum(odds[1:], found.log_odds[number, 1:])
            scores.named_passages[page] = passage


def _ranks(odds: Floats, passages: Passages) -> Rows:
    """Rank the passages of each page, from 0 for the one with the highest odds."""
    page_of = passages.pages()
    best_first = np.lexsort((-odds.round(4), page_of))
    first_of_page = passages.per_page.cumsum() - passages.per_page
    ranks = np.empty(len(odds), np.intp)
    ranks[best_first] = np.arange(len(odds)) - first_of_page[page_of]
    return ranks
