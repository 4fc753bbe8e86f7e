"""Narrows a review of relevance down to the pages worth reading, by the scores in the index.

Reading and judging every page of a large index takes far longer than a trainer should wait. The
stored scores only choose the candidates. The review's own model then judges those.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import compress, islice

import numpy as np

from pagesieve.plugin.judgements import log_odds_of
from pagesieve.plugin.model import Model
from pagesieve.plugin.model_part import RELEVANCE
from pagesieve.plugin.scorers.linear import LinearScorer
from pagesieve.plugin.text.counts import Flags, Floats
from pagesieve.plugin.text.features import are_among, text_keys
from pagesieve.training.calibration.usable_base import auc
from pagesieve.training.data.found_pages import FoundPage, sample_of

# Up to so many labelled pages, and so many others, a review reads them all.
_MANY_PAGES = 5000
# The scores are about the labels' subject if, with at least so many pages of each class, they rank
# a yes above a no this often (the AUC).
_LEAST_OF_A_CLASS = 500
_GOOD_RANKING = 0.9
# Scores that contradict a smaller share of the labels may have learned them by heart.
_LEAST_CONTRADICTED = 0.002
# So many labels are checked, or so many for each one that is to be listed if that is more.
_DOUBTED = 200
_CANDIDATES_A_PICK = 5
# So many unlabelled pages are candidates, and so many others tell which words are usual.
_UNSURE = 600
_USUAL = 200
# The candidates lie around this much above the threshold, in log-odds, as the picks do.
_ABOVE_THRESHOLD = 1.0
# A model that has learned this share of each class would hardly change by learning again. On
# 32,000 pages, it finds flipped labels as well as a fit without their pages does.
_NEARLY_ALL = 0.95
# So many pinned labels keep pages like theirs from being asked about.
_PINNED = 200


@dataclass(frozen=True, slots=True)
class ScoredLabels:
    """Many pages that are labelled for relevance, and whose stored scores agree on the whole."""

    pages: list[FoundPage]
    truth: Flags
    log_odds: Floats
    """The stored ones, or NaN for a page without a score."""

    @classmethod
    def of(cls, labelled: Sequence[FoundPage]) -> "ScoredLabels | None":
        """Return None if the labels are few, or if the scores cannot tell which are wrong."""
        pages = [page for page in labelled if page.label.relevant is not None]
        truth = np.array([page.label.relevant for page in pages], bool)
        log_odds = _stored_log_odds(pages)

        is_scored = ~np.isnan(log_odds)
        yes = log_odds[truth & is_scored]
        no = log_odds[~truth & is_scored]
        if len(pages) <= _MANY_PAGES or min(len(yes), len(no)) < _LEAST_OF_A_CLASS:
            return None
        if is_scored.mean() < _NEARLY_ALL or auc(yes, no) < _GOOD_RANKING:
            return None
        if ((log_odds > 0) != truth)[is_scored].mean() < _LEAST_CONTRADICTED:
            return None
        return cls(pages, truth, log_odds)

    def doubted(self, picks: int) -> list[FoundPage]:
        """List the unpinned labels that the scores contradict most."""
        doubt = np.where(self.truth, -self.log_odds, self.log_odds)
        surest_first = np.argsort(-doubt, kind="stable").tolist()  # NaN comes last.
        pages = (self.pages[row] for row in surest_first)
        unpinned = (page for page in pages if not page.label.pins(RELEVANCE))
        return list(islice(unpinned, max(_DOUBTED, _CANDIDATES_A_PICK * picks)))

    def are_learned_by(self, model: Model) -> bool:
        """Tell whether a model has learned nearly all of the pages, and still can doubt a label."""
        # A correction is made to agree with the hardest labels, and so with the wrong ones.
        is_corrected = any(RELEVANCE in correction.outputs for correction in model.corrections)
        if RELEVANCE not in model.outputs or is_corrected:
            return False
        parts = list(compress(model.parts, model.mix[:, 0]))  # Relevance is the first output.
        # Neighbours and trees can learn a wrong label by heart.
        if not all(isinstance(part.scorer, LinearScorer) for part in parts):
            return False

        learned = np.concatenate([part.learned for part in parts])
        for in_class in (self.truth, ~self.truth):
            sample = sample_of(compress(self.pages, in_class), _LEAST_OF_A_CLASS)
            if are_among(text_keys([page.url for page in sample]), learned).mean() < _NEARLY_ALL:
                return False
        return True

    def pinned(self) -> list[FoundPage]:
        """Sample the labels that people have given one by one, as in earlier reviews."""
        return sample_of((page for page in self.pages if page.label.pins(RELEVANCE)), _PINNED)


def are_scored_by(pages: Sequence[FoundPage], model: Model) -> bool:
    """Tell whether nearly all of the pages hold this model's scores."""
    scored = sum(page.indexed.decision.model == model.id for page in pages)
    return scored >= _NEARLY_ALL * len(pages)


def least_sure(pages: list[FoundPage], model: Model, picks: int) -> list[FoundPage]:
    """Of many pages, keep those that are scored nearest to the threshold, and a few others."""
    if len(pages) <= _MANY_PAGES:
        return pages

    aim = log_odds_of(model.thresholds)[0] + _ABOVE_THRESHOLD
    nearest_first = np.argsort(np.abs(_stored_log_odds(pages) - aim), kind="stable").tolist()
    wanted = max(_UNSURE, _CANDIDATES_A_PICK * picks)
    unsure = [pages[row] for row in nearest_first[:wanted]]
    others = [pages[row] for row in nearest_first[wanted:]]
    return unsure + sample_of(others, _USUAL)


def _stored_log_odds(pages: Sequence[FoundPage]) -> Floats:
    """Read the log-odds of relevance that the index holds, with NaN where it has none."""
    return log_odds_of(np.array([page.indexed.decision.relevance for page in pages], np.float64))
