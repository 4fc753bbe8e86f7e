"""The one interface of all learners: a task goes in, and fitted parts of a model come out."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Protocol

from pagesieve.store.dictionaries import Dictionary
from pagesieve.store.progress import Progress
from pagesieve.training.data.examples import Examples
from pagesieve.training.data.folds import Splitter
from pagesieve.training.data.groups import Fitted, Group, groups_of
from pagesieve.training.method import Method


@dataclass(frozen=True)
class Task:
    """What to learn, from which pages, and with which options."""

    examples: Examples
    outputs: tuple[str, ...]
    """Relevance, if it is taught, and then the topics. Each has a page with it and one without."""
    method: Method
    dictionary: Dictionary | None
    split: Splitter
    slow: bool
    """Go on even if it will take hours."""
    progress: Callable[[Progress], None]

    @cached_property
    def groups(self) -> list[Group]:
        """Relevance and the topics, with the pages of each divided into folds."""
        return list(groups_of(self.examples, self.outputs, self.split))


class Learner(Protocol):
    """Turns labelled pages into parts of a model."""

    def fit(self, task: Task) -> Fitted:
        """Learn all outputs, choose their thresholds, and score each page by a fit without it.

        The same task must give the same result, bit for bit: a model's id depends on it.
        """
        ...
