"""A model's decisions as arrays, and the way from log-odds to them."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from pagesieve.plugin.model_part import RELEVANCE
from pagesieve.plugin.text.counts import Flags, Floats, Rows
from pagesieve.plugin.text.passages import PassageName


@dataclass(frozen=True, slots=True)
class Judgements:
    """A model's decisions on a batch of pages, as arrays of pages by outputs."""

    probabilities: Floats
    holds: Flags
    """Whether the page is relevant, or has the topic."""
    unclassified: list[str | None]
    """Why each page could not be judged, or None. Nothing holds for a page with a reason."""
    passages: dict[int, PassageName] = field(default_factory=dict)
    """By row, the passage that makes a long document relevant."""

    def take(self, rows: Rows) -> "Judgements":
        """Select some of the pages."""
        passages = {}
        for new_row in np.flatnonzero(np.isin(rows, list(self.passages))).tolist():
            passages[new_row] = self.passages[rows[new_row]]

        return Judgements(
            probabilities=self.probabilities[rows],
            holds=self.holds[rows],
            unclassified=[self.unclassified[row] for row in rows.tolist()],
            passages=passages,
        )


def probabilities_of(log_odds: Floats) -> Floats:
    """Turn log-odds into probabilities, rounded to four decimals."""
    # The logistic function 1 / (1 + exp(-x)), in a form that cannot overflow.
    exact = 0.5 + 0.5 * np.tanh(log_odds / 2)
    # Four decimals survive Solr's 32-bit floats, and hide the order in which a batch was summed.
    return np.round(exact, 4)


def log_odds_of(probabilities: Floats) -> Floats:
    """Turn probabilities into log-odds, which stay finite even for 0 and 1."""
    bounded = probabilities.clip(1e-5, 1 - 1e-5)
    odds: Floats = np.log(bounded / (1 - bounded))
    return odds


def may_hold(outputs: Sequence[str], log_odds: Floats, single_label: bool) -> Flags:
    """Flag, pages by outputs, what may hold if it reaches its threshold.

    That is every output or, with a single label, only relevance and the likeliest topic.
    """
    allowed = np.ones(log_odds.shape, bool)
    first_topic = int(RELEVANCE in outputs)
    if single_label and len(outputs) > first_topic:
        # Rounded, so that the last bits of a sum do not break a tie.
        topics = log_odds[:, first_topic:].round(6)
        likeliest = topics.argmax(axis=1, keepdims=True)
        allowed[:, first_topic:] = np.arange(topics.shape[1]) == likeliest
    return allowed
