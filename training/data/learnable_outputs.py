"""What a set of labels can teach."""

from itertools import compress

from pagesieve.plugin.model_part import RELEVANCE
from pagesieve.training.data.examples import Examples, NothingToLearn


def with_both_classes(examples: Examples) -> tuple[str, ...]:
    """List relevance and each topic, where the labels have a page with it and a page without."""
    outputs = [RELEVANCE, *examples.topics()]
    targets = examples.targets(outputs)
    has_yes = (targets == 1).any(axis=0)
    has_no = (targets == 0).any(axis=0)
    return tuple(compress(outputs, has_yes & has_no))


def learnable_outputs(examples: Examples) -> tuple[str, ...]:
    """List the outputs with both classes, and raise if there are none."""
    outputs = with_both_classes(examples)
    if not outputs:
        raise nothing_to_learn(examples)
    return outputs


def nothing_to_learn(examples: Examples) -> NothingToLearn:
    """Build the error for labels that have only one class."""
    relevance = examples.targets([RELEVANCE])
    if (relevance == 1).any():
        return NothingToLearn(
            "Every labelled page is relevant, and learning takes two classes."
            " Label some --irrelevant."
        )
    if (relevance == 0).any():
        return NothingToLearn(
            "Every labelled page is irrelevant, and learning takes two classes."
            " Label some --relevant."
        )
    return NothingToLearn(
        "Every labelled page has the same topics, and learning takes two classes."
        " Label some others."
    )
