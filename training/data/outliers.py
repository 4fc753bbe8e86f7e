"""Finds the labels that a fit without their page contradicts."""

import numpy as np

from pagesieve.plugin.judgements import probabilities_of
from pagesieve.plugin.model_part import RELEVANCE
from pagesieve.plugin.text.counts import Flags, Floats
from pagesieve.training.data.examples import UNJUDGED, Examples, Targets

# A label is an outlier where a fit without its page gives it less than this probability.
_OUTLIER = 0.05


def doubts(targets: Targets, log_odds: Floats) -> Floats:
    """Tabulate, pages by outputs, the log-odds that the label is wrong.

    They are minus infinity where there is no label.
    """
    against_label = np.where(targets == 1, -log_odds, log_odds)
    return np.where(targets == UNJUDGED, -np.inf, against_label)


def find_outliers(examples: Examples, outputs: tuple[str, ...], held_out: Floats) -> Flags:
    """Flag the pages whose label is very likely wrong. A pinned label is never one."""
    doubt = doubts(examples.targets(outputs), held_out)
    if RELEVANCE in outputs:  # Go by relevance alone, as topic labels are often incomplete.
        doubt = doubt[:, :1]

    very_likely_wrong = probabilities_of(doubt.max(axis=1)) > 1 - _OUTLIER
    unpinned = np.array([not label.pinned for label in examples.labels])
    outliers: Flags = very_likely_wrong & unpinned
    return outliers
