"""A correction: what a run of training adds to a model where labels showed it to be wrong."""

from dataclasses import dataclass, replace
from typing import Self

from pagesieve.plugin.model_file import Arrays
from pagesieve.plugin.model_part import ModelPart, PartHeader
from pagesieve.plugin.scorers.kernel import KernelScorer
from pagesieve.plugin.text.counts import Floats


@dataclass(frozen=True, slots=True, eq=False)
class Correction:
    """Shifts the log-odds of pages that resemble the labelled ones, in words or in meaning."""

    words: ModelPart
    """Its scores are the shifts by words. It also records the pages that were learned."""
    meaning: KernelScorer | None
    shares: Floats
    """How much of its shift counts in each of its outputs."""

    @classmethod
    def restore(cls, header: PartHeader, arrays: Arrays) -> Self:
        """Build a correction from the header of its words, and from what `arrays` gave."""
        meaning = KernelScorer.from_arrays(arrays) if "kernel-anchors" in arrays else None
        return cls(ModelPart.restore(header, arrays), meaning, arrays["shares"])

    @property
    def outputs(self) -> tuple[str, ...]:
        return self.words.outputs

    def scaled(self, factors: Floats) -> Self:
        """Copy it with a smaller share in some outputs."""
        return replace(self, shares=self.shares * factors)

    def arrays(self) -> Arrays:
        """Collect the arrays that go into the model's id."""
        meaning = self.meaning.arrays() if self.meaning else {}
        return {**self.words.arrays(), **meaning, "shares": self.shares}
