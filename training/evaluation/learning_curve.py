"""Whether more labels would help: the same training on growing shares of the pages."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from pagesieve.store.labels.topics import Topics
from pagesieve.store.progress import Progress
from pagesieve.training.data.examples import Examples, NothingToLearn
from pagesieve.training.evaluation.predictions import Predictions
from pagesieve.training.evaluation.quality import Score
from pagesieve.training.plan import Plan
from pagesieve.training.train import train_model

# The curve starts at a sixteenth of the pages, or at the first share with enough of them.
_DIVISORS = (16, 8, 4, 2)
_FEWEST_PAGES = 8


@dataclass(frozen=True, slots=True)
class Step:
    """How a model does that has learned from this many pages."""

    pages: int
    relevance: Score | None
    topics: Score | None


def learning_curve(
    learned: Examples,
    plan: Plan,
    predictions: Predictions,
    topics: Topics,
    progress: Callable[[Progress], None],
) -> tuple[Step, ...]:
    """Train on growing shares of the learned pages, and test on the pages of `predictions`.

    Each share holds the one before. One with a single class is skipped.
    """
    shuffled = np.random.default_rng(0).permutation(len(learned))
    sizes = [len(learned) // divisor for divisor in _DIVISORS]
    sizes = [size for size in sizes if size >= _FEWEST_PAGES]
    sizes.append(len(learned))

    steps = []
    for size in sizes:
        share = learned.take(np.sort(shuffled[:size]))
        try:
            run = train_model(share, plan, topics, _naming_the_size(progress, size))
        except NothingToLearn:
            if size == len(learned):
                raise
            continue

        tested = Predictions.of(run.model, predictions.examples, topics, predictions.outputs)
        quality = tested.quality()
        steps.append(Step(size, quality.relevance, quality.topics))
    return tuple(steps)


def _naming_the_size(progress: Callable[[Progress], None], size: int) -> Callable[[Progress], None]:
    """Add the number of pages to every step that is reported."""

    def report(now: Progress) -> None:
        progress(replace(now, step=f"{now.step} on {size:,} pages"))

    return report
