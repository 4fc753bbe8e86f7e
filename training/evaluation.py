"""Measures a model against labels."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from pagesieve.plugin.counts import Flags
from pagesieve.plugin.model import Model
from pagesieve.plugin.part import RELEVANCE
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
    """`topics` is the micro average of `by_topic`. A part is None where no label or no output covers it.

    `by_site` is for relevance or, without it, for all topics.
    """

    relevance: Score | None
    topics: Score | None
    by_topic: dict[str, Score]
    by_site: dict[str, Score]

    @classmethod
    def of(cls, outputs: tuple[str, ...], examples: Examples, found: Flags) -> Self:
        targets = examples.targets(outputs)
        judged = (targets != UNJUDGED).any(0)
        scores = {name: Score.of(targets[:, n], found[:, n]) for n, name in enumerate(outputs) if judged[n]}
        relevance = scores.pop(RELEVANCE, None)
        columns = [n for n, name in enumerate(outputs) if name in scores]
        topics = Score.of(targets[:, columns], found[:, columns]) if columns else None
        main, (sites, site) = [0] if relevance else columns, np.unique(examples.sites, return_inverse=True)
        rows = np.split(np.argsort(site), np.cumsum(np.bincount(site))[:-1])
        by_site = (Score.of(targets[some][:, main], found[some][:, main]) for some in rows)
        return cls(relevance, topics, scores, dict(zip(sites.tolist(), by_site, strict=True)))


def measure(model: Model, examples: Examples, outputs: tuple[str, ...] | None = None) -> Quality:
    """On these outputs, by default the model's own. An unclassified page counts as a no, as it does for visitors."""
    outputs = outputs or model.outputs
    holds = dict(zip(model.outputs, model.judge(examples.counts).holds.T, strict=True))
    found = np.column_stack([holds.get(output, np.zeros(len(examples), bool)) for output in outputs])
    return Quality.of(outputs, examples, found)
