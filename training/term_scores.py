"""The formulas that rank terms for a class. Each takes a table of counts and gives a score for every term."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from pagesieve.plugin.counts import Floats


@dataclass(frozen=True, slots=True)
class Table:
    """For every term, how many pages inside and outside the class have it."""

    inside: Floats
    outside: Floats
    pages_inside: int
    pages_outside: int

    def cells(self) -> tuple[Floats, Floats]:
        """The 2 × 2 table of each term (has it or not, by inside or not): as seen, and as chance would have it."""
        having = np.stack([self.inside, self.outside])
        seen = np.stack([having, np.array([[self.pages_inside], [self.pages_outside]]) - having])
        return seen, seen.sum(0, keepdims=True) * seen.sum(1, keepdims=True) / (self.pages_inside + self.pages_outside)


def frequency(table: Table) -> Floats:
    """The share of the class's pages that have the term."""
    return table.inside / table.pages_inside


def chi2(table: Table) -> Floats:
    seen, expected = table.cells()
    scores: Floats = ((seen - expected) ** 2 / np.where(expected > 0, expected, 1)).sum((0, 1))
    return scores


def mutual_information(table: Table) -> Floats:
    """How many bits the term's presence or absence tells about being in the class."""
    seen, expected = table.cells()
    ratio = np.divide(seen, expected, out=np.ones_like(seen), where=seen > 0)
    scores: Floats = (seen * np.log2(ratio)).sum((0, 1)) / (table.pages_inside + table.pages_outside)
    return scores


METHODS: dict[str, Callable[[Table], Floats]] = {
    "frequency": frequency,
    "chi2": chi2,
    "mutual-information": mutual_information,
}
