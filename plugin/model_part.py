"""A part of a model: what one run of training learned, calibrated."""

from dataclasses import dataclass, field
from typing import Self

import msgspec
import numpy as np

from pagesieve.plugin.model_file import Arrays
from pagesieve.plugin.scorers.linear import LinearScorer, LinearSettings
from pagesieve.plugin.scorers.meaning import MeaningScorer
from pagesieve.plugin.scorers.terms import TermScorer, TermScorerSettings
from pagesieve.plugin.text.counts import Counts, Floats
from pagesieve.plugin.text.features import Keys

RELEVANCE = ""
"""The name of the relevance output, which comes first. Any other is named by its topic's id."""

NO_KEYS: Keys = np.zeros(0, np.uint64)


class Head(msgspec.Struct, frozen=True):
    """Turns a scorer's scores into log-odds.

    Relevance gets its score plus its bias. A topic gets that too, plus

        rivalry * (the best other topic) + (the score for "has any topic") + topic_shift

    The score for "has any topic" is optional, and follows those of the outputs.
    """

    outputs: tuple[str, ...]
    bias: tuple[float, ...]
    """One for each score."""
    rivalry: float = 0
    """Makes a topic less likely where another one fits better."""
    topic_shift: float = 0

    def log_odds(self, scores: Floats) -> Floats:
        """Turn pages by scores into pages by outputs."""
        biased = scores + np.array(self.bias)
        odds: Floats = biased[:, : len(self.outputs)]
        any_topic = biased[:, len(self.outputs) :].sum(axis=1, keepdims=True)

        first_topic = int(RELEVANCE in self.outputs)
        best_other = rivals(odds[:, first_topic:])
        odds[:, first_topic:] += self.rivalry * best_other + any_topic + self.topic_shift
        return odds


def rivals(scores: Floats) -> Floats:
    """Find, for each page and topic, the best score among the other topics."""
    if scores.shape[1] < 2:
        return np.zeros_like(scores)
    ascending = np.sort(scores)
    best = ascending[:, -1:]
    second_best = ascending[:, -2:-1]
    return np.where(scores == best, second_best, best)


class PartHeader(msgspec.Struct, frozen=True):
    """All of a part but its arrays, as the model file holds it."""

    scorer: LinearSettings | TermScorerSettings
    head: Head


@dataclass(frozen=True, slots=True, eq=False)
class ModelPart:
    """A scorer, the head that calibrates it, and a record of the pages that shaped it."""

    scorer: LinearScorer | TermScorer
    head: Head
    learned: Keys
    """The keys of the ids of the pages that it learned from."""
    consulted: Keys = field(default_factory=NO_KEYS.copy)
    """The keys of the ids and texts of other pages, from which its dictionary was chosen."""
    texts: Keys = field(default_factory=NO_KEYS.copy)
    """The keys of the texts that it learned from. Formats 1 and 2 have none."""
    meaning: MeaningScorer | None = None

    @classmethod
    def restore(cls, header: PartHeader, arrays: Arrays) -> Self:
        """Build a part from what `header` and `arrays` gave."""
        scorer: LinearScorer | TermScorer
        if isinstance(header.scorer, LinearSettings):
            scorer = LinearScorer.from_arrays(header.scorer, arrays)
        else:
            scorer = TermScorer.from_arrays(header.scorer, arrays)

        return cls(
            scorer=scorer,
            head=header.head,
            learned=arrays["learned"],
            consulted=arrays.get("consulted", NO_KEYS),
            texts=arrays.get("texts", NO_KEYS),
            meaning=MeaningScorer.from_arrays(arrays) if "meaning-weights" in arrays else None,
        )

    @property
    def outputs(self) -> tuple[str, ...]:
        return self.head.outputs

    def learned_keys(self) -> Keys:
        """List the keys of the ids and texts of the pages that it learned from."""
        return np.concatenate([self.learned, self.texts])

    def seen_keys(self) -> Keys:
        """List the keys of the pages that it learned from or that chose its dictionary."""
        return np.concatenate([self.learned_keys(), self.consulted])

    def header(self) -> PartHeader:
        return PartHeader(self.scorer.settings, self.head)

    def arrays(self) -> Arrays:
        """Collect the arrays that go into the model's id, which `texts` does not."""
        pages = {"learned": self.learned, "consulted": self.consulted}
        meaning = self.meaning.arrays() if self.meaning else {}
        return {**self.scorer.arrays(), **pages, **meaning}

    def log_odds(self, counts: Counts) -> Floats:
        """Compute the log-odds by words alone, pages by the part's own outputs."""
        return self.head.log_odds(self.scorer.scores(counts))
