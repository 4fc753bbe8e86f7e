"""Fits relevance, or all topics, by a recipe, and calibrates the result on held-out pages."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np
from scipy.sparse import csc_array, csr_array

from pagesieve.plugin.model_part import rivals
from pagesieve.plugin.text.counts import Flags, Floats, Rows
from pagesieve.training.calibration.probabilities import calibrate, site_weights
from pagesieve.training.data.feature_matrix import DesignMatrix, FeatureMatrix
from pagesieve.training.data.groups import Group
from pagesieve.training.learners.cross_fit import CrossFit, cross_fit
from pagesieve.training.learners.in_threads import in_threads
from pagesieve.training.learners.recipes import Recipe

# Of each output's weights, this many are kept. A group's only output keeps more.
MAX_WEIGHTS = 100_000
_MAX_WEIGHTS_ALONE = 4 * MAX_WEIGHTS
# A weight's worth is its size times the number of pages with its feature, to this power.
_PAGES_POWER = 0.25
# A stray topic matters less on a page that the portal hides.
_IRRELEVANT_PAGE_WEIGHT = 0.1

# The share of its usual slope that calibration must leave to a recipe's only fit, to each of
# several fits, and to a topic's own score beside its rivals'.
_LEAST_SHARE_ONLY_FIT = 0.5
_LEAST_SHARE_EACH_FIT = 0.05
_LEAST_SHARE_OWN_TOPIC = 0.3


@dataclass(frozen=True, slots=True)
class GroupFit:
    """The fit of one group, whose outputs share a recipe and a calibration.

    For topics, `weights` and `bias` may have a last output that stands for "any topic".
    """

    weights: csr_array
    """Features by (view, output)."""
    bias: Floats
    rivalry: float
    """What the score of a topic's rivals adds to its own."""
    shift: float
    held_out: Floats
    """The group's pages by its outputs: the log-odds from a fit without the page."""


@dataclass(frozen=True, slots=True)
class Decisions:
    """The cells of a table of pages by outputs that have both a label and a held-out score."""

    rows: Rows
    columns: Rows
    truth: Flags
    sites: Rows
    weights: Floats

    @classmethod
    def of(cls, group: Group, is_scored: Flags) -> "Decisions":
        """Collect what calibration can learn from. `is_scored` is pages by outputs."""
        sites = group.sites
        weights = site_weights(sites)
        if len(group.outputs) > 1:
            irrelevant = [label.relevant is False for label in group.examples.labels]
            weights = weights * np.where(irrelevant, _IRRELEVANT_PAGE_WEIGHT, 1)

        rows, columns = np.nonzero(group.judged & is_scored)
        return cls(rows, columns, group.truth[rows, columns], sites[rows], weights[rows])

    def calibrate(self, scores: Floats, usual: Floats, least_share: float) -> tuple[Floats, float]:
        """Find the slopes and the shift that turn these decisions' scores into log-odds."""
        return calibrate(scores, self.truth, self.sites, self.weights, usual, least_share)


@dataclass(frozen=True, slots=True)
class _Calibration:
    """How the fits of a group add up to log-odds."""

    slopes: list[Floats]
    """For each output, the slope of each of the recipe's fits."""
    rivalry: float
    shift: float
    held_out: Floats
    """Pages by outputs: the log-odds without the shift."""


def fit_group(
    group: Group,
    recipe: Recipe,
    features: FeatureMatrix,
    advance: Callable[[], None],
) -> GroupFit:
    """Fit each output of a group, and calibrate all together. Call `advance` after each output."""
    design = DesignMatrix.of(group.examples.counts, features, recipe.views)
    fit_output = partial(cross_fit, design, group.sites, group.folds.of_page, recipe=recipe)
    answers = zip(group.truth.T, group.judged.T, strict=True)
    fits = in_threads([partial(fit_output, truth, judged) for truth, judged in answers], advance)

    scores = np.stack([fit.held_out for fit in fits], axis=1)
    decisions = Decisions.of(group, is_scored=~np.isnan(scores[:, :, 0]))
    calibration = _blend_fits(scores, decisions, recipe)

    if len(group.outputs) > 1:
        any_topic = _fit_any_topic(group, design, recipe)
        calibration = _weigh_rivals(calibration, any_topic, decisions)
        if any_topic:
            fits.append(any_topic)

    bias = [fit.bias @ slopes for fit, slopes in zip(fits, calibration.slopes, strict=True)]
    return GroupFit(
        weights=_pruned_weights(fits, calibration.slopes, design, features, len(recipe.views)),
        bias=np.array(bias),
        rivalry=calibration.rivalry,
        shift=calibration.shift,
        held_out=calibration.held_out + calibration.shift,
    )


def _blend_fits(scores: Floats, decisions: Decisions, recipe: Recipe) -> _Calibration:
    """Weigh the recipe's fits against each other, alike for all outputs."""
    _, output_count, fit_count = scores.shape
    usual = np.full(fit_count, float(recipe.slope))
    least_share = _LEAST_SHARE_ONLY_FIT if fit_count == 1 else _LEAST_SHARE_EACH_FIT
    decided = scores[decisions.rows, decisions.columns]
    slopes, shift = decisions.calibrate(decided, usual, least_share)

    # A page that no fit could score counts as a no, with the score -1 from every fit.
    unscored = np.isnan(scores[:, :, 0])
    held_out = np.where(unscored, -usual.sum(), np.nan_to_num(scores) @ slopes)
    return _Calibration([slopes] * output_count, rivalry=0.0, shift=shift, held_out=held_out)


def _fit_any_topic(group: Group, design: DesignMatrix, recipe: Recipe) -> CrossFit | None:
    """Fit whether a page has any topic at all, if some page is known to have none."""
    has_topic = group.truth.sum(axis=1) > 0
    has_none = group.judged.all(axis=1) & ~has_topic
    if not has_none.any():
        return None
    judged = has_topic | has_none
    return cross_fit(design, group.sites, group.folds.of_page, has_topic, judged, recipe)


def _weigh_rivals(
    blended: _Calibration,
    any_topic: CrossFit | None,
    decisions: Decisions,
) -> _Calibration:
    """Calibrate topics again, by their own score, their rivals' and that of "any topic"."""
    own = blended.held_out
    rival = rivals(own)
    general = np.nan_to_num(any_topic.held_out) if any_topic else np.zeros((len(own), 0))

    rows = decisions.rows
    columns = decisions.columns
    scores = np.column_stack([own[rows, columns], rival[rows, columns], general[rows]])
    usual = np.zeros(scores.shape[1])
    usual[0] = 1  # Without evidence to the contrary, only the topic's own score counts.
    found, shift = decisions.calibrate(scores, usual, _LEAST_SHARE_OWN_TOPIC)
    own_slope = found[0]
    rival_slope = found[1]
    general_slopes = found[2:]

    slopes = [own_slope * of_output for of_output in blended.slopes]
    if any_topic:
        slopes.append(general_slopes)
    held_out = own_slope * own + rival_slope * rival + (general @ general_slopes)[:, None]
    return _Calibration(slopes, float(rival_slope / own_slope), shift, held_out)


def _pruned_weights(
    fits: Sequence[CrossFit],
    slopes: Sequence[Floats],
    design: DesignMatrix,
    features: FeatureMatrix,
    view_count: int,
) -> csr_array:
    """Blend each output's fits, and keep the weights that are worth most.

    The result is features by (view, output).
    """
    limit = _MAX_WEIGHTS_ALONE if len(fits) == 1 else MAX_WEIGHTS
    values = []
    rows = []
    columns = []
    for output, fit in enumerate(fits):
        weights = fit.weights @ slopes[output]
        view, feature = np.divmod(design.columns[fit.features], len(features.keys))
        worth = np.abs(weights) * features.pages[feature] ** _PAGES_POWER
        best_first = np.argsort(-worth, kind="stable")
        kept = best_first[: min(limit, (worth > 0).sum())]

        values.append(weights[kept])
        rows.append(feature[kept])
        columns.append(view[kept] * len(fits) + output)

    places = (np.concatenate(rows), np.concatenate(columns))
    shape = (len(features.keys), view_count * len(fits))
    return csc_array((np.concatenate(values), places), shape=shape).tocsr()
