"""Actions that make and test models."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from pagesieve.app.arguments import listed
from pagesieve.app.models import ModelInfo, get_model
from pagesieve.plugin.errors import PagesieveError
from pagesieve.plugin.features import text_keys
from pagesieve.store.names import unknown
from pagesieve.store.workspace import Workspace
from pagesieve.training.evaluation import Quality, measure
from pagesieve.training.examples import labelled_examples
from pagesieve.training.fit import fit_model
from pagesieve.training.learners import LEARNERS


@dataclass(frozen=True, slots=True)
class Evaluation:
    """Measured on `pages` labelled pages. `learned` more were left out, as the model has learned from them."""

    model: str
    pages: int
    learned: int
    quality: Quality


def train(
    workspace: Workspace, name: str, *, sets: Sequence[str] = (), algorithm: str = "svm", dictionary: str | None = None
) -> ModelInfo:
    """Learn relevance, topics or both from the labelled pages. The model in use stays as it is."""
    workspace.models.check_free(name)
    if algorithm not in LEARNERS:
        raise unknown("algorithm", algorithm, LEARNERS)
    terms = workspace.dictionaries.load(dictionary) if dictionary else None
    examples = labelled_examples(workspace, listed(sets))
    model = fit_model(examples, LEARNERS[algorithm], terms, workspace.progress)
    made = {"algorithm": algorithm, "dictionary": dictionary, "sets": list(sets), "pages": len(examples)}
    workspace.models.save(name, replace(model, made=made))
    return get_model(workspace, name)


def evaluate(workspace: Workspace, model: str, *, sets: Sequence[str] = ()) -> Evaluation:
    """Compare a model's verdicts with the labels, on pages that it has not learned from."""
    loaded = workspace.models.load(model)
    examples = labelled_examples(workspace, listed(sets))
    unseen = np.flatnonzero(~np.isin(text_keys(examples.urls), loaded.learned))
    if not unseen.size:
        raise PagesieveError(
            f"The model {model!r} has learned from all {len(examples):,} of these pages, so they cannot test it."
            " Evaluate it on another --set or --index."
        )
    return Evaluation(model, len(unseen), len(examples) - len(unseen), measure(loaded, examples.take(unseen)))
