"""A model's answers on test pages beside their labels, in the workspace's present topics."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from pagesieve.plugin.judgements import Judgements
from pagesieve.plugin.model import Model
from pagesieve.plugin.model_part import RELEVANCE
from pagesieve.plugin.text.counts import Flags, Floats, Rows
from pagesieve.store.labels.topics import Topics
from pagesieve.training.data.examples import UNJUDGED, Examples, Targets
from pagesieve.training.evaluation.quality import Quality


def answered_by(model: Model, topics: Topics) -> dict[str, list[int]]:
    """Map each thing that a model can answer to the columns of its outputs that do.

    A parent or a merged topic may have several.
    """
    columns: dict[str, list[int]] = {}
    for column, output in enumerate(model.outputs):
        names = (RELEVANCE,) if output == RELEVANCE else topics.with_parents([output])
        for name in names:
            columns.setdefault(name, []).append(column)
    return dict(sorted(columns.items()))


@dataclass(frozen=True, slots=True)
class Predictions:
    """What a model says about some pages, and what their labels say.

    The arrays are pages by `outputs`. Nothing is `found` on a page that is `unclassified`.
    """

    model: Model
    examples: Examples
    outputs: tuple[str, ...]
    targets: Targets
    probabilities: Floats
    found: Flags
    deciders: Rows
    """The model's own output that each probability comes from."""
    unclassified: list[str | None]

    @classmethod
    def of(
        cls,
        model: Model,
        examples: Examples,
        topics: Topics,
        outputs: tuple[str, ...] | None = None,
        judged: Judgements | None = None,
    ) -> Self:
        """Try a model on these outputs, by default all that it answers.

        One that it lacks is never found. `judged` stands in for its own judgements.
        """
        judged = judged or model.judge(examples.counts)
        columns = answered_by(model, topics)
        outputs = outputs or tuple(columns)

        shape = (len(examples), len(outputs))
        probabilities = np.zeros(shape)
        found = np.zeros(shape, bool)
        deciders = np.zeros(shape, np.intp)
        for number, output in enumerate(outputs):
            own = columns.get(output)
            if not own:
                continue
            own_probabilities = judged.probabilities[:, own]
            probabilities[:, number] = own_probabilities.max(axis=1)
            deciders[:, number] = np.array(own)[own_probabilities.argmax(axis=1)]
            found[:, number] = judged.holds[:, own].any(axis=1)

        return cls(
            model=model,
            examples=examples,
            outputs=outputs,
            targets=examples.targets(outputs),
            probabilities=probabilities,
            found=found,
            deciders=deciders,
            unclassified=judged.unclassified,
        )

    def quality(self, intervals: bool = True) -> Quality:
        """Measure what was found against the labels."""
        return Quality.of(self.outputs, self.examples, self.found, intervals)

    def aspects(self) -> dict[str, list[int]]:
        """List the columns of "relevance" and of "topics" in which some page is judged."""
        is_judged = (self.targets != UNJUDGED).any(axis=0)
        aspects: dict[str, list[int]] = {}
        for column in np.flatnonzero(is_judged).tolist():
            aspect = "relevance" if self.outputs[column] == RELEVANCE else "topics"
            aspects.setdefault(aspect, []).append(column)
        return aspects

    def classified(self) -> Flags:
        """Flag the pages that the model could judge."""
        return np.array([reason is None for reason in self.unclassified])
