"""Makes a first model from a sentence that describes its subject, with no labels."""

from dataclasses import dataclass, replace

import numpy as np

from pagesieve.plugin.model import Model
from pagesieve.plugin.model_part import Head, ModelPart
from pagesieve.plugin.page import Page
from pagesieve.plugin.scorers.meaning import MeaningScorer
from pagesieve.plugin.text.counts import Counts, Floats, count_pages
from pagesieve.plugin.text.encoder import Vectors, VectorSource, unit_length
from pagesieve.training.meaning.word_space import WordSpace

THRESHOLD = 0.5
# The numbers below were chosen on ten of the editors' tags on Berlin's press releases.
# Beside the sentence's meaning, which counts 1: its words, and the pages that fit it best.
_SENTENCE_WORDS = 0.2
_BEST_PAGES_MEANING = 0.5
_BEST_PAGES_WORDS = 0.4
_BEST_PAGES_SHARE = 0.01
# A page is at even odds this many standard deviations above the mean, and each further one
# adds this much to its log-odds.
_DEVIATIONS = 2.0
_SLOPE = 2.0


@dataclass(frozen=True, slots=True)
class UsualPages:
    """Pages on all kinds of subjects."""

    counts: Counts
    vectors: Vectors
    are_indexed: bool
    """They are a sample of those that the model is for, so some have its subject."""


def described_part(
    sentence: str, output: str, pages: UsualPages, source: VectorSource
) -> ModelPart:
    """Rate a page by how much more it is like a sentence than the usual pages are.

    The indexed pages that fit best show what else the subject's pages say. That is
    pseudo-relevance feedback, by Rocchio's formula.
    """
    description = count_pages([Page(text=sentence, language="").prepared()])
    space = WordSpace.of(description, pages.counts)
    words = space.pages[1:]
    vectors = unit_length(pages.vectors)
    (sentence_meaning,) = unit_length(source(description.openings))

    by_meaning = sentence_meaning / _spread(vectors @ sentence_meaning)
    # Other pages may be in another language, and then cannot tell which words are rare.
    by_words = np.zeros(len(space.keys))

    if pages.are_indexed:
        sentence_words = space.pages[[0]].toarray()[0]
        by_words = _SENTENCE_WORDS * sentence_words / _spread(words @ sentence_words)

        best_first = np.argsort(-(words @ by_words + vectors @ by_meaning), kind="stable")
        best = best_first[: max(1, round(_BEST_PAGES_SHARE * len(vectors)))]
        their_words = words[best].mean(axis=0) - words.mean(axis=0)
        their_meaning = vectors[best].mean(axis=0) - vectors.mean(axis=0)
        by_words += _BEST_PAGES_WORDS * their_words / _spread(words @ their_words)
        by_meaning += _BEST_PAGES_MEANING * their_meaning / _spread(vectors @ their_meaning)

    word_scores = words @ by_words
    meaning_scores = vectors @ by_meaning
    slope = _SLOPE / _spread(word_scores + meaning_scores)

    # Each half must also do alone: the words without the encoder, meaning in other languages.
    word_bias = round(_bias(slope * word_scores), 5)
    meaning_bias = _bias(slope * meaning_scores)
    shift = _bias(slope * (word_scores + meaning_scores)) - word_bias - meaning_bias

    meaning = MeaningScorer(
        weights=(slope * by_meaning[:, None]).round(4),
        bias=np.array([meaning_bias]).round(4),
        word_shares=np.ones(1),
        meaning_shares=np.ones(1),
        shifts=np.array([shift]).round(4),
        floors=np.array([-np.inf]),  # A sentence has too few words to rule any page out.
        ceilings=np.array([np.inf]),
    )
    part = space.as_part(slope * by_words[:, None], Head((output,), bias=(word_bias,)))
    return replace(part, meaning=meaning)


def with_part(base: Model | None, part: ModelPart, languages: tuple[str, ...]) -> Model:
    """Add a described part to a model, in place of all that it knew about that output."""
    (output,) = part.outputs
    if base is None:
        return Model((output,), languages, (part,), np.ones((1, 1)), np.array([THRESHOLD]))

    outputs = tuple(sorted({*base.outputs, output}))
    column = outputs.index(output)
    base_columns = [outputs.index(name) for name in base.outputs]

    mix = np.zeros((len(base.parts) + 1, len(outputs)))
    mix[:-1, base_columns] = base.mix
    mix[:, column] = 0
    mix[-1, column] = 1
    thresholds = np.zeros(len(outputs))
    thresholds[base_columns] = base.thresholds
    thresholds[column] = THRESHOLD

    corrections = []
    for correction in base.corrections:
        corrections.append(correction.scaled(np.array(correction.outputs) != output))
    model = replace(
        base,
        outputs=outputs,
        parts=(*base.parts, part),
        mix=mix,
        thresholds=thresholds,
        corrections=tuple(corrections),
    )
    return model.without_unused()


def _bias(scores: Floats) -> float:
    """Find what to add to the usual pages' scores, so that only outstanding ones are above 0."""
    return -float(scores.mean() + _DEVIATIONS * (scores.std() or _SLOPE))


def _spread(scores: Floats) -> float:
    """Compute the standard deviation. Scores that are all alike get an infinite one."""
    return float(scores.std()) or np.inf
