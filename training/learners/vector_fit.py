"""What every learner on vectors needs: a forecast, a fit without each fold, and calibration.

It does not care where the vectors come from. A learner calls `fit_vectors` with a function that
poses a `Problem` for a group of pages, as term_learner.py does.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from pagesieve.plugin.judgements import probabilities_of
from pagesieve.plugin.model_part import Head, ModelPart
from pagesieve.plugin.page import Page
from pagesieve.plugin.scorers.linear import LinearScorer
from pagesieve.plugin.scorers.terms import Core, TermScorer
from pagesieve.plugin.text.counts import Floats, count_pages
from pagesieve.plugin.text.features import text_keys
from pagesieve.store.progress import duration
from pagesieve.training.calibration.probabilities import calibrate, site_weights
from pagesieve.training.calibration.thresholds import with_best_f1_thresholds
from pagesieve.training.data.groups import Fitted, Group, untested_topics
from pagesieve.training.learners.interface import Task
from pagesieve.training.learners.step_counter import step_counter
from pagesieve.training.learners.time_forecast import PATIENCE, TooSlow, forecast_seconds
from pagesieve.training.learners.training_data import TrainingData

# The usual log-odds of one standard deviation of the scores, and the share of it that
# calibration may go down to.
_USUAL_SLOPE = 2.0
_LEAST_SLOPE_SHARE = 0.25
# The log-odds of a page that no fit could score: a no, by two standard deviations.
_UNSCORED = -2 * _USUAL_SLOPE
# A forecast of more seconds is shown with the progress.
_WORTH_ANNOUNCING = 120


@dataclass(frozen=True, slots=True)
class Problem:
    """A fully judged group as vectors, with the algorithm to fit on them."""

    group: Group
    data: TrainingData
    fit_core: Callable[[TrainingData], Core]
    make_scorer: Callable[[Core, float], LinearScorer | TermScorer]
    """Joins a fitted core, and the log-odds of one unit of its score, with the vectoriser."""
    notes: tuple[str, ...] = ()
    """What the user should be told about the fit."""


def fit_vectors(task: Task, pose: Callable[[Group], Problem], growth: float = 1) -> Fitted:
    """Fit a part of a model for each set of outputs that are judged on the same pages.

    The algorithm's time grows with the number of pages to the power of `growth`.
    """
    groups = task.groups
    # Textbook algorithms take a full table of pages by outputs.
    problems: list[Problem] = []
    for group in groups:
        problems += [pose(judged) for judged in group.fully_judged()]

    step = _forecast_step(task, problems, growth)
    fold_count = sum(problem.group.folds.count for problem in problems)
    advance = step_counter(task.progress, step, total=fold_count, start=1)

    learned = np.unique(text_keys(task.examples.urls))
    parts = []
    notes: list[str] = []
    held_out = np.zeros((len(task.examples), len(task.outputs)))
    without_evidence = np.zeros(len(task.outputs))
    for problem in problems:
        group = problem.group
        scores = _held_out_scores(problem, advance)
        core = problem.fit_core(problem.data)
        slope, shift = _slope_and_shift(scores, problem, core)

        head = Head(group.outputs, (shift,) * len(group.outputs))
        part = ModelPart(problem.make_scorer(core, slope), head, learned)
        parts.append(part)
        notes += problem.notes

        log_odds = np.nan_to_num(slope * scores + shift, nan=_UNSCORED)
        held_out[np.ix_(group.rows, group.columns)] = log_odds
        empty_page = part.log_odds(count_pages([Page()]))[0]
        without_evidence[group.columns] = probabilities_of(empty_page)

    fitted = Fitted(
        outputs=task.outputs,
        parts=tuple(parts),
        held_out=held_out,
        held_out_by=problems[0].group.folds.held_out,
        without_evidence=without_evidence,
        thresholds=np.full(len(task.outputs), 0.5),
        notes=tuple(notes),
        untested=untested_topics(groups),
    )
    return with_best_f1_thresholds(fitted, groups, task.method.single_label)


def _forecast_step(task: Task, problems: Sequence[Problem], growth: float) -> str:
    """Name the step of training, with its time if that is long. Refuse one that is too long."""
    seconds = 0.0
    for problem in problems:
        folds = problem.group.folds.count
        seconds += forecast_seconds(problem.fit_core, problem.data, folds, growth)

    if seconds > PATIENCE and not task.slow:
        raise TooSlow(
            "{method} would take about {duration} on these {pages:,} pages."
            " Learn from fewer with --max-pages, use a smaller --dictionary,"
            " or add --slow to wait.",
            method=task.method,
            duration=duration(seconds),
            pages=len(task.examples),
        )
    if seconds > _WORTH_ANNOUNCING:
        return f"Training, which takes about {duration(seconds)}"
    return "Training"


def _held_out_scores(problem: Problem, advance: Callable[[], None]) -> Floats:
    """Score each fold by a fit on the others. An output that those cannot teach gets NaN."""
    folds = problem.group.folds
    scores = np.full(problem.data.truth.shape, np.nan)
    for fold in range(folds.count):
        advance()
        unseen = np.flatnonzero(folds.of_page == fold)
        others, columns = problem.data.take(np.flatnonzero(folds.of_page != fold))
        if columns.size:
            core = problem.fit_core(others)
            scores[np.ix_(unseen, columns)] = core.scores(problem.data.pages[unseen])
    return scores


def _slope_and_shift(held_out: Floats, problem: Problem, core: Core) -> tuple[float, float]:
    """Find the line from scores to log-odds."""
    rows, columns = np.nonzero(~np.isnan(held_out))
    scores = held_out[rows, columns]
    if rows.size:
        spread = float(scores.std())
    else:  # With too few pages to hold any out, the learned pages give the scale.
        spread = float(core.scores(problem.data.pages).ravel().std())
    spread = spread or 1.0

    sites = problem.group.sites
    (slope,), shift = calibrate(
        scores=scores[:, None] / spread,
        truth=problem.group.truth[rows, columns],
        sites=sites[rows],
        weights=site_weights(sites)[rows],
        usual_slopes=np.array([_USUAL_SLOPE]),
        least_share=_LEAST_SLOPE_SHARE,
    )
    return float(f"{slope / spread:.5g}"), round(shift, 5)
