"""Corrects a model where labels show it to be wrong, and on the pages that resemble those.

This is Gaussian process classification, with the model's own log-odds as the prior mean
(Rasmussen and Williams, Gaussian Processes for Machine Learning, chapter 3). Two pages are similar
by their words and by their vectors. Where no labelled page is similar, the model stays as it is.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import compress

import numpy as np
from scipy.sparse import csr_array

from pagesieve.plugin.correction import Correction
from pagesieve.plugin.judgements import log_odds_of
from pagesieve.plugin.model import Model
from pagesieve.plugin.model_part import RELEVANCE, Head
from pagesieve.plugin.scorers.kernel import KernelScorer, similarities
from pagesieve.plugin.scoring import NO_PASSAGE, Scores
from pagesieve.plugin.text.counts import Counts, Flags, Floats, Rows
from pagesieve.plugin.text.encoder import Vectors, unit_length
from pagesieve.plugin.text.features import text_keys
from pagesieve.training.data.examples import UNJUDGED, Background, Examples, Targets
from pagesieve.training.data.folds import Splitter
from pagesieve.training.data.outliers import doubts
from pagesieve.training.data.page_identity import fingerprints
from pagesieve.training.meaning.word_space import WordSpace

# The prior variances of a page's shift in log-odds, by words and by meaning. They were chosen on
# held-out publishers, where half or twice as much did nearly as well.
_WORDS_VARIANCE = 30
_MEANING_VARIANCE = 10
# A labelled page is to clear the threshold by this much more, which takes similar pages along.
_CLEARANCE = 1.0
# Time grows with the cube of the labelled pages that shape a correction. Of more, half of this
# many are those that the model finds hardest, and half are drawn at random.
_MAX_LABELLED = 800
# So many unlabelled pages take part as if the model were right about them, which keeps a few
# labels of one kind from shifting every page. It must be this sure, in log-odds, of each.
_WITNESSES = 300
_SURE = 2.0
# A page this much like one that the model got wrong is no witness, as it may share the mistake.
# In the demo's town, pages of one series correlate by over 0.35, and others by under 0.2.
_ALIKE = 0.3
# Meaning shifts pages down to this far below the threshold, or below a page labelled yes.
# A topic's threshold is lower, so the same reach would have most pages encoded.
_REACH_OF_RELEVANCE = 2.0
_REACH_OF_A_TOPIC = 1.0
_REACH_PAST_A_LABEL = 1.0
_FOLDS = 5
_NEWTON_STEPS = 20
_HALVINGS = 10
_LEAST_CURVATURE = 1e-6  # Keeps its inverse finite.


@dataclass(frozen=True, slots=True)
class Corrected:
    """A model with its new correction, if the labels called for one."""

    model: Model
    held_out: Floats
    """Examples by the model's outputs: the log-odds, as corrected without the example."""
    outputs: tuple[str, ...] = ()
    """Those that the new correction shifts."""
    held_out_by: str = "pages"
    dropped: tuple[str, ...] = ()
    """The outputs in which the model is to have no share, as it is about another subject."""


@dataclass(frozen=True, slots=True)
class _Anchors:
    """The pages that shape a correction: first the labelled ones, then the witnesses."""

    space: WordSpace
    words: csr_array
    vectors: Vectors | None
    covariance: Floats
    margins: Floats
    """Anchors by outputs: how far the model's log-odds are above its threshold."""
    targets: Floats
    """Anchors by outputs: the probability of yes, or NaN where the anchor says nothing."""
    labelled: int
    """How many of the anchors are labelled pages."""


def covariance(words: csr_array, vectors: Vectors | None) -> Floats:
    """Compute how much a label on each of some pages tells about each other one."""
    result: Floats = _WORDS_VARIANCE * (words @ words.T).toarray()
    if vectors is not None:
        directions = unit_length(vectors)
        result += _MEANING_VARIANCE * similarities(directions, directions)
    return result


def correct(
    model: Model,
    scores: Scores,
    examples: Examples,
    outputs: Sequence[str],
    *,
    background: Background,
    split: Splitter,
    by_meaning: bool,
) -> Corrected:
    """Correct those of the `outputs` in which the model's `scores` contradict a label."""
    margins = scores.log_odds - log_odds_of(model.thresholds)
    targets = examples.targets(model.outputs)
    is_wrong = (doubts(targets, margins) > 0).any(axis=0) & np.isin(model.outputs, outputs)
    if not is_wrong.any():
        return Corrected(model, scores.log_odds)

    targets = targets[:, is_wrong]
    rows = _most_telling(targets, margins[:, is_wrong])
    anchors = _anchors(model, scores, examples, rows, is_wrong, background(), by_meaning)

    everything = np.ones(len(anchors.targets), bool)
    weights = _weights(anchors, everything, start=np.zeros_like(anchors.margins))

    folds = split(examples, targets, _FOLDS)
    held_out = scores.log_odds.copy()
    for fold in range(folds.count):
        in_fold = np.flatnonzero(folds.of_page == fold)
        known = everything.copy()
        known[: len(rows)] = folds.of_page[rows] != fold
        # There is only one mode, so a start near it saves steps and gives nothing away.
        of_fold = _weights(anchors, known, start=weights)
        without_fold = _with(model, _correction(model, is_wrong, anchors, known, of_fold))
        held_out[in_fold] = without_fold.log_odds(examples.counts.take(in_fold))

    correction = _correction(model, is_wrong, anchors, everything, weights)
    words = replace(
        correction.words,
        learned=np.unique(text_keys(examples.urls)),
        texts=np.unique(fingerprints(examples.counts)),
    )
    corrected = _with(model, replace(correction, words=words))
    return Corrected(corrected, held_out, correction.outputs, folds.held_out)


def _with(model: Model, correction: Correction) -> Model:
    return replace(model, corrections=(*model.corrections, correction))


def _most_telling(targets: Targets, margins: Floats) -> Rows:
    """Choose the labelled pages that become anchors."""
    judged = np.flatnonzero((targets != UNJUDGED).any(axis=1))
    doubt = doubts(targets, margins).max(axis=1)
    hardest_first = judged[np.argsort(-doubt[judged], kind="stable")]

    half = _MAX_LABELLED // 2
    others = np.random.default_rng(0).permutation(hardest_first[half:])
    return np.sort(np.concatenate([hardest_first[:half], others[:half]]))


def _anchors(
    model: Model,
    scores: Scores,
    examples: Examples,
    rows: Rows,
    is_wrong: Flags,
    background: Examples | None,
    by_meaning: bool,
) -> _Anchors:
    """Gather the labelled pages in these rows, and witnesses from the background."""
    from scipy.special import expit

    cuts = log_odds_of(model.thresholds)
    texts = [_deciding_text(examples.counts, scores, row) for row in rows.tolist()]
    margins = (scores.log_odds[rows] - cuts)[:, is_wrong]
    answers = examples.targets(model.outputs)[rows][:, is_wrong]
    targets = np.where(answers == UNJUDGED, np.nan, answers)

    if background:
        background = background.without(examples.urls)
    if background:
        witnesses = background.counts.take(np.arange(min(_WITNESSES, len(background))))
        theirs = (model.log_odds(witnesses) - cuts)[:, is_wrong]
        margins = np.vstack([margins, theirs])
        targets = np.vstack([targets, np.where(np.abs(theirs) > _SURE, expit(theirs), np.nan)])
        texts.append(background.counts)  # All of it tells which words are rare.

    space = WordSpace.of(*texts)
    languages = [name for text in texts for name in text.languages][: len(targets)]
    openings = [opening for text in texts for opening in text.openings][: len(targets)]
    has_known_words = [model.knows_words_of(name) for name in languages]
    words = csr_array(space.pages[: len(targets)].multiply(np.array(has_known_words)[:, None]))
    vectors = examples.vectors(openings) if by_meaning else None
    return _Anchors(space, words, vectors, covariance(words, vectors), margins, targets, len(rows))


def _deciding_text(counts: Counts, scores: Scores, row: int) -> Counts:
    """Take a page or, if one passage has decided about it, that passage."""
    if counts.passages and scores.passages[row] != NO_PASSAGE:
        return counts.passages.counts.take(scores.passages[[row]])
    return replace(counts, passages=None).take(np.array([row]))


def _weights(anchors: _Anchors, known: Flags, start: Floats) -> Floats:
    """Find the weights that the `known` anchors call for, anchors by outputs."""
    weights = np.zeros_like(anchors.margins)
    for column in range(weights.shape[1]):
        takes_part = known & ~np.isnan(anchors.targets[:, column])
        rows = np.flatnonzero(takes_part & ~_doubtful_witnesses(anchors, column, takes_part))
        targets = anchors.targets[rows, column]
        towards_label = np.where(rows < anchors.labelled, 2 * targets - 1, 0)
        weights[rows, column] = _likeliest_weights(
            anchors.covariance[np.ix_(rows, rows)],
            anchors.margins[rows, column] - _CLEARANCE * towards_label,
            targets,
            start[rows, column],
        )
    return weights


def _correction(
    model: Model, is_wrong: Flags, anchors: _Anchors, known: Flags, weights: Floats
) -> Correction:
    """Turn the weights of the `known` anchors into scorers."""
    outputs = tuple(compress(model.outputs, is_wrong))
    word_weights = _WORDS_VARIANCE * (anchors.words.T @ weights)
    words = anchors.space.as_part(word_weights, Head(outputs, bias=(0,) * len(outputs)))

    meaning = None
    if anchors.vectors is not None:
        # The words shift a page first, so they may already have brought it within reach.
        after_words = anchors.margins + anchors.words @ word_weights
        is_yes = (anchors.targets == 1) & known[:, None]
        lowest_yes = np.where(is_yes, after_words, np.inf).min(axis=0)
        reach = np.where(np.equal(outputs, RELEVANCE), _REACH_OF_RELEVANCE, _REACH_OF_A_TOPIC)
        floors = np.minimum(lowest_yes - _REACH_PAST_A_LABEL, -reach)
        floors += log_odds_of(model.thresholds)[is_wrong]
        kernel_weights = _MEANING_VARIANCE * weights
        meaning = KernelScorer(anchors.vectors, kernel_weights.round(4), floors.round(4))
    return Correction(words, meaning, shares=np.ones(len(outputs)))


def _doubtful_witnesses(anchors: _Anchors, column: int, takes_part: Flags) -> Flags:
    """Find the witnesses that resemble a labelled page which the model got wrong."""
    is_labelled = np.arange(len(takes_part)) < anchors.labelled
    says_yes = anchors.margins[:, column] >= 0
    is_mistake = is_labelled & takes_part & (says_yes != (anchors.targets[:, column] == 1))

    spreads = np.sqrt(anchors.covariance.diagonal()).clip(1e-9)
    correlations = anchors.covariance[:, is_mistake] / np.outer(spreads, spreads[is_mistake])
    return np.asarray(~is_labelled & (correlations > _ALIKE).any(axis=1))


def _likeliest_weights(
    covariance: Floats, margins: Floats, targets: Floats, start: Floats
) -> Floats:
    """Find the mode of the posterior by Newton's method. The shifts are `covariance @ weights`."""
    from scipy.linalg import cho_factor, cho_solve
    from scipy.special import expit

    def loss(weights: Floats) -> float:
        shifts = covariance @ weights
        odds = margins + shifts
        return float(weights @ shifts / 2 + (np.logaddexp(0, odds) - targets * odds).sum())

    weights = start
    for _ in range(_NEWTON_STEPS):
        shifts = covariance @ weights
        probabilities = expit(margins + shifts)
        errors = targets - probabilities
        if np.allclose(errors, weights, atol=1e-3):  # At the mode, each weight is its error.
            break
        curvature = (probabilities * (1 - probabilities)).clip(_LEAST_CURVATURE)
        noisy = covariance + np.diag(1 / curvature)
        step = cho_solve(cho_factor(noisy), shifts + errors / curvature) - weights

        # A full step overshoots where the model is sure and wrong.
        loss_before = loss(weights)
        for _ in range(_HALVINGS):
            if loss(weights + step) <= loss_before:
                break
            step /= 2
        weights = weights + step
    return weights
