"""All that a trainer has chosen for a run of training, apart from the pages."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import cache

from pagesieve.plugin.model import Model
from pagesieve.plugin.model_part import NO_KEYS
from pagesieve.plugin.text.features import Keys
from pagesieve.store.dictionaries import Dictionary
from pagesieve.training.data.examples import Background, Examples
from pagesieve.training.data.page_identity import FormerAddresses
from pagesieve.training.method import Method


@dataclass(frozen=True, slots=True)
class Plan:
    """How to learn, what to build on, and what to aim at."""

    method: Method = field(default_factory=Method)
    dictionary: Dictionary | None = None
    base: Model | None = None
    precision: float | None = None
    """Set the threshold of relevance to reach this precision, or else this recall."""
    recall: float | None = None
    clean: bool = False
    """Leave out the pages whose label is very likely wrong."""
    blacklist: frozenset[str] = frozenset()
    slow: bool = False
    """Go on even if it will take hours."""
    consulted: Keys = field(default_factory=NO_KEYS.copy)
    """The pages that the dictionary was chosen from."""
    former_addresses: FormerAddresses = field(default_factory=dict)
    background: Background = lambda: None
    learned_before: Keys = field(default_factory=NO_KEYS.copy)
    """The pages of earlier runs whose present labels, if they still have any, are all given."""

    @property
    def is_default_recipe(self) -> bool:
        """Whether it also corrects its base and judges by passages. The papers' learners don't."""
        return self.method.is_default_recipe and not self.dictionary

    @property
    def uses_meaning(self) -> bool:
        return self.is_default_recipe and not self.method.words_only

    def changing_background(self, change: Callable[[Examples], Examples]) -> "Plan":
        """Copy the plan, and have its background changed once that has been read."""

        @cache
        def background() -> Examples | None:
            pages = self.background()
            return change(pages) if pages else None

        return replace(self, background=background)
