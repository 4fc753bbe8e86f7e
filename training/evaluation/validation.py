"""Measures a newly trained model, and its base beside it, on pages that neither has learned.

The base is the earlier model that the new one builds on. Results call it `old`. These are the steps
from which train.py puts a `Validation` together.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import compress

import numpy as np

from pagesieve.plugin.model import Model
from pagesieve.plugin.model_part import RELEVANCE
from pagesieve.plugin.text.counts import Flags, Floats, Rows
from pagesieve.store.labels.topics import Topics
from pagesieve.training.calibration.blend import Blend
from pagesieve.training.data.examples import UNJUDGED, Examples
from pagesieve.training.data.page_identity import Identities
from pagesieve.training.evaluation.curves import Cut, curves_of
from pagesieve.training.evaluation.predictions import Predictions, answered_by
from pagesieve.training.evaluation.quality import Quality

FEW_CORRECTIONS = 30
"""Fewer labels that correct a base give figures that say nothing: they are its mistakes."""
NOT_MEASURED = Quality(relevance=None, topics=None, by_topic={}, by_site={})


@dataclass(frozen=True, slots=True)
class SideBySide:
    """The new model and its base on the same `pages`, which the base has not learned from."""

    pages: int
    new: Quality
    old: Quality


@dataclass(frozen=True, slots=True)
class Validation:
    """How a new model does on pages that were held out of its training."""

    held_out: str
    """What was left out of each fit: whole "sites", or single "pages"."""
    pages: int
    """How many pages the model has learned from."""
    new: Quality
    old: Quality | None
    """The base on the pages of `new`. None if it has learned from any of them."""
    base_weights: dict[str, float]
    """The base's share in each output that both know; "" is relevance."""
    outliers: int
    notes: tuple[str, ...]
    curve: tuple[Cut, ...] = ()
    """What other thresholds of relevance would give."""
    measured: int = 0
    """How many pages `new` and `curve` come from. With none, `new` has no scores."""
    side_by_side: SideBySide | None = None
    base_learned: int = 0
    """How many of the measured pages the base has learned from."""
    corrected: tuple[str, ...] = ()
    """The outputs in which the labels have corrected the base; "" is relevance."""

    @property
    def is_telling(self) -> bool:
        """Whether its figures are worth showing."""
        return self.measured >= (FEW_CORRECTIONS if self.corrected else 1)


NOT_VALIDATED = Validation(
    held_out="pages", pages=0, new=NOT_MEASURED, old=None, base_weights={}, outliers=0, notes=()
)
"""That of a model which has learned from no labels."""


@dataclass(frozen=True, slots=True)
class HeldOut:
    """A new model's scores for all labelled pages, each from a fit that did not see the page."""

    model: Model
    examples: Examples
    log_odds: Floats
    """Shape: (pages, outputs)."""
    thresholds: Floats
    """Shape: (pages, outputs), as each fold has thresholds of its own."""

    @classmethod
    def of(cls, blended: Blend, examples: Examples, learned: Rows) -> "HeldOut":
        """Score the `learned` rows by their folds, and the outliers by the model itself."""
        model = blended.model
        log_odds = np.zeros((len(examples), len(model.outputs)))
        log_odds[learned] = blended.log_odds()

        # Log-odds of 0 would pass for a find, and so give the page the topic's parent too.
        rows, columns = _never_scored(blended, examples, learned)
        log_odds[rows, columns] = -np.inf

        outliers = np.setdiff1d(np.arange(len(examples)), learned)
        if outliers.size:
            log_odds[outliers] = model.log_odds(examples.counts.take(outliers))

        thresholds = np.tile(model.thresholds, (len(examples), 1))
        thresholds[learned] = blended.thresholds()
        return cls(model, examples, log_odds, thresholds)

    def with_threshold(self, threshold: float) -> "HeldOut":
        """Judge the relevance of every page by this threshold."""
        thresholds = self.thresholds.copy()
        thresholds[:, 0] = threshold  # Relevance is always the first output.
        return replace(self, model=self.model.with_threshold(threshold), thresholds=thresholds)

    def predictions(self, pages: Flags, outputs: tuple[str, ...], topics: Topics) -> Predictions:
        """Set the verdicts on some of the pages beside their labels."""
        rows = np.flatnonzero(pages)
        examples = self.examples.take(rows)
        judged = self.model.decide(examples.counts, self.log_odds[rows], self.thresholds[rows])
        return Predictions.of(self.model, examples, topics, outputs, judged)


def _never_scored(blended: Blend, examples: Examples, learned: Rows) -> tuple[Rows, Rows]:
    """Find the pages and outputs that no fit has scored.

    A page that is labelled only for relevance, for one, is in no fit of a topic.
    """
    fitted = blended.fitted
    is_unjudged = examples.targets(fitted.outputs)[learned] == UNJUDGED
    has_no_score = fitted.held_out == 0
    rows, columns = np.nonzero(is_unjudged & has_no_score)
    return learned[rows], np.array(blended.fitted_columns, np.intp)[columns]


def seen_by_base(blended: Blend, pages: Identities, topics: Topics) -> dict[str, Flags]:
    """For each output, flag the pages seen by those parts of the base that the new model keeps."""
    model = blended.model
    answers = answered_by(model, topics)
    seen = {output: np.zeros(len(pages.urls), bool) for output in answers}
    for part, weights in zip(model.parts, model.mix, strict=True):
        if part in blended.fitted.parts:
            continue
        in_part = pages.among(part.seen_keys())
        for output, columns in answers.items():
            if weights[columns].any():
                seen[output] |= in_part

    inherited = model.corrections[:-1] if blended.corrected else model.corrections
    for correction in inherited:
        in_correction = pages.among(correction.words.seen_keys())
        shifted = list(compress(correction.outputs, correction.shares))
        for output, columns in answers.items():
            if any(model.outputs[column] in shifted for column in columns):
                seen[output] |= in_correction
    return seen


def outputs_to_measure(
    taught: tuple[str, ...],
    seen: dict[str, Flags],
    unseen: Flags,
) -> tuple[str, ...]:
    """Add the base's other topics to the taught ones, as the model gives those to pages too.

    `seen` is from `seen_by_base`, and `unseen` flags the pages that are to be measured.
    """
    if taught == (RELEVANCE,):
        return taught
    outputs = set(taught)
    for topic, seen_pages in seen.items():
        base_knows_a_measured_page = seen_pages[unseen].any()
        if topic != RELEVANCE and not base_knows_a_measured_page:
            outputs.add(topic)
    return tuple(sorted(outputs))


def side_by_side(new: Predictions, base: Model, topics: Topics) -> SideBySide:
    """Measure the base on the pages and outputs of the new model's predictions."""
    old = Predictions.of(base, new.examples, topics, new.outputs)
    return SideBySide(len(new.examples), new.quality(intervals=False), old.quality(intervals=False))


def relevance_curve(predictions: Predictions) -> tuple[Cut, ...]:
    """List what each hundredth, and the model's own threshold, would give for relevance."""
    curves = curves_of(predictions).get("relevance")  # Curves go by name, not by output.
    if curves is None:
        return ()
    own = predictions.model.thresholds[0]  # Relevance is always the first output.
    cuts = []
    for cut in curves.precision_recall:
        is_hundredth = cut.threshold == round(cut.threshold, 2)
        if is_hundredth or cut.threshold == own:
            cuts.append(cut)
    return tuple(cuts)


def notes_on_left_out(in_base: Flags, in_dictionary: Flags) -> Iterator[str]:
    """Say which pages the figures leave out, and what to do if that is all of them."""
    none_left = (in_base | in_dictionary).all()
    learned = int(in_base.sum())
    consulted = int((in_dictionary & ~in_base).sum())

    if none_left:
        yield "No page is left to measure it on."
    if learned:
        yield f"The base has learned from {learned:,} of these pages, so they do not count."
    if consulted:
        yield f"The dictionary was chosen from {consulted:,} of these pages, so they do not count."
    if none_left:
        yield "To get figures, label other pages and test it on those."


def notes_on_failure(predictions: Predictions) -> Iterator[str]:
    """Warn of a model that gives every page the same answer."""
    on_yes = predictions.found[predictions.targets == 1]
    on_no = predictions.found[predictions.targets == 0]
    if on_yes.size and not on_yes.any():
        yield "On held-out pages it found nothing. Try more labels, or another learner."
    elif on_no.size and on_no.all() and on_yes.all():
        yield "On held-out pages it said yes to every page. Try more labels, or another learner."
