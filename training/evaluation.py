"""Measures a model against labels."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from pagesieve.plugin.counts import Flags
from pagesieve.plugin.model import RELEVANCE, Model
from pagesieve.training.examples import UNJUDGED, Examples, Targets


@dataclass(frozen=True, slots=True)
class Score:
    """`judged` decisions, of which `positive` are labelled yes."""

    precision: float
    recall: float
    f1: float
    positive: int
    judged: int

    @classmethod
    def of(cls, targets: Targets, found: Flags) -> Self:
        judged, truth = targets != UNJUDGED, targets == 1
        right, claimed, positive = int((found & truth).sum()), int((found & judged).sum()), int(truth.sum())
        shares = (right / (whole or 1) for whole in (claimed, positive, (claimed + positive) / 2))
        precision, recall, f1 = (round(share, 4) for share in shares)
        return cls(precision, recall, f1, positive, int(judged.sum()))


@dataclass(frozen=True, slots=True)
class Quality:
    """`topics` is the micro average of `by_topic`. A part is None where no label or no output covers it."""

    relevance: Score | None
    topics: Score | None
    by_topic: dict[str, Score]

    @classmethod
    def of(cls, outputs: tuple[str, ...], targets: Targets, found: Flags) -> Self:
        judged = (targets != UNJUDGED).any(0)
        scores = {name: Score.of(targets[:, n], found[:, n]) for n, name in enumerate(outputs) if judged[n]}
        relevance = scores.pop(RELEVANCE, None)
        columns = [n for n, name in enumerate(outputs) if name in scores]
        return cls(relevance, Score.of(targets[:, columns], found[:, columns]) if columns else None, scores)


def measure(model: Model, examples: Examples) -> Quality:
    """An unclassified page counts as a no, as it does for visitors."""
    found = model.probabilities(examples.counts) >= model.thresholds
    found &= np.array([reason is None for reason in model.unclassified(examples.counts)])[:, None]
    return Quality.of(model.outputs, examples.targets(model.outputs), found)
