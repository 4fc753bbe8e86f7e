"""Actions that make and test models."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from pagesieve.app.arguments import listed
from pagesieve.app.models import ModelInfo, get_model
from pagesieve.plugin.errors import PagesieveError
from pagesieve.store.names import unknown
from pagesieve.store.workspace import Workspace
from pagesieve.training.evaluation import Quality, measure
from pagesieve.training.examples import labelled_examples
from pagesieve.training.learners import LEARNERS
from pagesieve.training.training import Plan, Validation, train_model


@dataclass(frozen=True, slots=True)
class Evaluation:
    """Measured on `pages` labelled pages. `learned` more were left out, as the model has learned from them."""

    model: str
    pages: int
    learned: int
    quality: Quality


@dataclass(frozen=True, slots=True)
class Trained:
    model: ModelInfo
    validation: Validation


def train(
    workspace: Workspace,
    name: str,
    *,
    sets: Sequence[str] = (),
    algorithm: str = "svm",
    dictionary: str | None = None,
    base: str | None = None,
    precision: float | None = None,
    recall: float | None = None,
    clean: bool = False,
) -> Trained:
    """Learn relevance, topics or both from the labelled pages, on top of `base`: by default the model in use."""
    workspace.models.check_free(name)
    if algorithm not in LEARNERS:
        raise unknown("algorithm", algorithm, LEARNERS)
    targets = [target for target in (precision, recall) if target is not None]
    if len(targets) > 1 or not all(0 < target <= 1 for target in targets):
        raise PagesieveError("Give either --precision or --recall, above 0 and at most 1, such as 0.95.")
    base = base or workspace.models.in_use()
    terms = workspace.dictionaries.load(dictionary) if dictionary else None
    earlier = None if base == "none" else workspace.models.load(base)
    plan = Plan(LEARNERS[algorithm], terms, earlier, precision, recall, clean)
    model, validation = train_model(labelled_examples(workspace, listed(sets)), plan, workspace.progress)
    made = {"algorithm": algorithm, "pages": validation.pages, "sets": listed(sets), "dictionary": dictionary}
    made |= {"base": base, "precision": precision, "recall": recall, "clean": clean, "validation": validation}
    workspace.models.save(name, replace(model, made=made))
    return Trained(get_model(workspace, name), validation)


def evaluate(workspace: Workspace, model: str, *, sets: Sequence[str] = ()) -> Evaluation:
    """Compare a model's verdicts with the labels, on pages that it has not learned from."""
    loaded = workspace.models.load(model)
    examples = labelled_examples(workspace, listed(sets))
    unseen = np.flatnonzero(~loaded.has_learned(examples.urls))
    if not unseen.size:
        raise PagesieveError(
            f"The model {model!r} has learned from all {len(examples):,} of these pages, so they cannot test it."
            " Evaluate it on another --set or --index."
        )
    return Evaluation(model, len(unseen), len(examples) - len(unseen), measure(loaded, examples.take(unseen)))
