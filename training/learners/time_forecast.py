"""Says how long a learner will take, from a trial on a few pages."""

import time
from collections.abc import Callable
from importlib import import_module

from pagesieve.plugin.errors import PagesieveError
from pagesieve.plugin.scorers.terms import Core
from pagesieve.training.learners.training_data import TrainingData

PATIENCE = 3600
"""A run of more seconds starts only when asked for."""
# The size of the trial. With up to twice as many pages, no forecast is made.
_TRIAL_PAGES = 1500


class TooSlow(PagesieveError):
    """Training would take longer than the user has agreed to wait."""


def forecast_seconds(
    fit: Callable[[TrainingData], Core],
    data: TrainingData,
    folds: int,
    growth: float,
) -> float:
    """Estimate the time for a fit on all pages, and one without each fold that then scores it.

    The time is taken to grow with the number of pages to the power of `growth`.
    """
    sample = data.sample(_TRIAL_PAGES)
    if data.page_count <= 2 * _TRIAL_PAGES or not sample.truth.size:
        return 0

    import_module("sklearn.svm")  # Loading it is no part of the measure.
    started = time.process_time()
    core = fit(sample)
    fitted = time.process_time()
    core.scores(sample.pages)
    scored = time.process_time()

    # A fit without one fold has fewer pages, so it counts as less than a whole one.
    whole_fits = 1 + folds * (1 - 1 / folds) ** growth
    on_sample = whole_fits * (fitted - started) + (scored - fitted)
    return float(on_sample * (data.page_count / _TRIAL_PAGES) ** growth)
