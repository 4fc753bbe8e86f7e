"""The action that reads a model's decision trees as rules."""

from collections.abc import Iterator
from dataclasses import dataclass

from pagesieve.plugin.errors import PagesieveError
from pagesieve.plugin.judgements import probabilities_of
from pagesieve.plugin.model import Model
from pagesieve.plugin.model_part import ModelPart
from pagesieve.plugin.scorers.terms import TermScorer
from pagesieve.plugin.scorers.trees import Condition, Trees
from pagesieve.store.workspace import Workspace


@dataclass(frozen=True, slots=True)
class Rule:
    """A page that meets all conditions has the `topic` or, where that is None, is relevant.

    Of the training `pages` that met them, `positive` were labelled so.
    """

    topic: str | None
    conditions: tuple[Condition, ...]
    pages: int
    positive: int


def get_rules(workspace: Workspace, name: str) -> list[Rule]:
    """List the paths through a model's trees that end in a yes.

    They come class by class, with those first that the most pages of the class took.
    """
    model = workspace.models.load(name)
    rules: list[Rule] = []
    for part in model.parts:
        rules.extend(_rules_in(part, model))
    if rules:
        return sorted(rules, key=lambda rule: (rule.topic or "", -rule.positive))

    if model.made.same_as_base:
        raise PagesieveError(
            "The model {name!r} has no rules, as it judges exactly like its base."
            " Train one with --algorithm tree --base none.",
            name=name,
        )
    raise PagesieveError(
        "The model {name!r} has no rules. Train one with --algorithm tree --base none.", name=name
    )


def _rules_in(part: ModelPart, model: Model) -> Iterator[Rule]:
    """Yield a rule for each leaf of the part's trees that reaches the model's threshold."""
    scorer = part.scorer
    if not isinstance(scorer, TermScorer) or not isinstance(scorer.core, Trees):
        return
    trees = scorer.core

    for column, output in enumerate(part.outputs):
        if output not in model.outputs:  # A merged topic, which its successor has replaced.
            continue
        threshold = model.thresholds[model.outputs.index(output)]
        probabilities = probabilities_of(scorer.slope * trees.odds + part.head.bias[column])
        for leaf, conditions in trees.leaves(column):
            if probabilities[leaf] >= threshold:
                yield Rule(
                    topic=output or None,
                    conditions=conditions,
                    pages=int(trees.pages[leaf]),
                    positive=int(trees.positive[leaf]),
                )
