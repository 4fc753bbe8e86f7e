"""pagesieve's own kind of learner: one linear part for all outputs, fitted by two recipes."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.sparse import hstack

from pagesieve.plugin.judgements import probabilities_of
from pagesieve.plugin.model_part import RELEVANCE, Head, ModelPart
from pagesieve.plugin.scorers.linear import Block, LinearScorer, LinearSettings
from pagesieve.plugin.text.counts import Floats
from pagesieve.plugin.text.features import Features, text_keys
from pagesieve.training.calibration.thresholds import with_best_f1_thresholds
from pagesieve.training.data.feature_matrix import FeatureMatrix
from pagesieve.training.data.groups import Fitted, untested_topics
from pagesieve.training.learners.group_fit import GroupFit, fit_group
from pagesieve.training.learners.interface import Learner, Task
from pagesieve.training.learners.recipes import Recipe
from pagesieve.training.learners.step_counter import step_counter

# A missed page costs twice as much as a false alarm.
THRESHOLD = 0.3333
# A threshold keeps this far above the probability of a page without evidence, up to the cap.
_MARGIN = 0.1
_MARGIN_CAP = 0.6


@dataclass(frozen=True, slots=True)
class RecipeLearner:
    """A learner with a recipe for relevance and one for topics."""

    relevance: Recipe
    topics: Recipe
    textbook: Learner
    """Takes over if the trainer names a representation, as a recipe has its own views."""

    def fit(self, task: Task) -> Fitted:
        """Fit each output, and calibrate it on pages that the fit has not seen."""
        if task.method.representation:
            return self.textbook.fit(task)

        features = FeatureMatrix.of(task.examples.counts, task.dictionary, Features())
        groups = task.groups
        advance = step_counter(task.progress, "Training", total=len(task.outputs))
        advance()

        fits: list[GroupFit] = []
        blocks: list[Block] = []
        held_out = np.zeros((len(task.examples), len(task.outputs)))
        for group in groups:
            recipe = self.relevance if group.is_relevance else self.topics
            fit = fit_group(group, recipe, features, advance)
            fits.append(fit)
            held_out[np.ix_(group.rows, group.columns)] = fit.held_out

            # The fit may have one column more than the group: that of "any topic".
            first = group.columns[0]
            columns = tuple(range(first, first + len(fit.bias)))
            blocks += [Block(view, columns) for view in recipe.views]

        scorer = _scorer(fits, blocks, features)
        head = _head(fits, task.outputs)
        part = ModelPart(scorer, head, np.unique(text_keys(task.examples.urls)))

        no_evidence = np.zeros((1, len(head.bias)))
        without_evidence = probabilities_of(head.log_odds(no_evidence)[0])
        fitted = Fitted(
            outputs=task.outputs,
            parts=(part,),
            held_out=held_out,
            held_out_by=groups[0].folds.held_out,
            without_evidence=without_evidence,
            thresholds=_thresholds(without_evidence),
            untested=untested_topics(groups),
        )
        if not task.method.single_label:
            return fitted
        topic_groups = [group for group in groups if not group.is_relevance]
        return with_best_f1_thresholds(fitted, topic_groups, single_label=True)


def _scorer(
    fits: Sequence[GroupFit],
    blocks: Sequence[Block],
    features: FeatureMatrix,
) -> LinearScorer:
    """Join the groups' weights, and keep only the features that have any."""
    weights = hstack([fit.weights for fit in fits], format="csr")
    weighted = np.flatnonzero(np.diff(weights.indptr))
    settings = LinearSettings(features.features, tuple(blocks))
    return LinearScorer(settings, features.keys[weighted], weights[weighted])


def _head(fits: Sequence[GroupFit], outputs: tuple[str, ...]) -> Head:
    """Join the groups' calibrations. A head's rivalry and shift apply only to topics."""
    bias = np.concatenate([fit.bias for fit in fits])
    if RELEVANCE in outputs:  # Relevance is always the first output.
        bias[0] += fits[0].shift

    rivalry = round(fits[-1].rivalry, 5)
    shift = round(fits[-1].shift, 5)
    return Head(outputs, tuple(bias.round(5).tolist()), rivalry, shift)


def _thresholds(without_evidence: Floats) -> Floats:
    """Raise the usual threshold where a page without evidence would come near it.

    Where half the labels say yes, such a page is at even odds. It must not pass for that.
    """
    with_margin = (without_evidence + _MARGIN).clip(THRESHOLD, _MARGIN_CAP)
    # Where the cap leaves too little margin, go a tenth of the way to certainty.
    least = without_evidence + (1 - without_evidence) / 10
    thresholds: Floats = np.maximum(with_margin, least).round(4)
    return thresholds
