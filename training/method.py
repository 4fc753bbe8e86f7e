"""A trainer's choice of learner and its options."""

import math
from collections.abc import Collection
from dataclasses import dataclass
from typing import Self

from pagesieve.plugin.errors import PagesieveError
from pagesieve.plugin.messages import Message
from pagesieve.plugin.model_record import ModelRecord
from pagesieve.store.names import unknown
from pagesieve.training.choices import Choice, by_name
from pagesieve.training.learners import DEFAULT_LEARNER, LEARNERS

REPRESENTATIONS = by_name(
    Choice(
        name="frequency",
        title=Message("Plain frequency"),
        description=Message("How often a term occurs on the page."),
    ),
    Choice(
        name="tfidf",
        title=Message("tf-idf"),
        description=Message("Terms that few pages have count more."),
    ),
    Choice(
        name="additive",
        title=Message("Additive emphasis"),
        description=Message("Adds the weights of the places where a term stands."),
    ),
    Choice(
        name="multiplicative",
        title=Message("Multiplicative emphasis"),
        description=Message("Multiplies the weights of the places where a term stands."),
    ),
)

KERNELS = by_name(
    Choice(
        name="rbf",
        title=Message("RBF"),
        description=Message("Compares pages by their distance."),
    ),
    Choice(
        name="linear",
        title=Message("Linear"),
        description=Message("Compares pages by their dot product."),
    ),
    Choice(
        name="poly",
        title=Message("Polynomial"),
        description=Message("Compares pages by a power of their dot product."),
    ),
    Choice(
        name="sigmoid",
        title=Message("Sigmoid"),
        description=Message("Compares pages by the hyperbolic tangent of their dot product."),
    ),
)

DEFAULT_KERNEL = "rbf"
DEFAULT_NEIGHBOURS = 7
MAX_NEIGHBOURS = 1000
_MAX_WEIGHT = 1000

# Other names that users may type.
_ALIASES = {
    "rocchio": "centroid",
    "centroids": "centroid",
    "k-nn": "knn",
    "tf-idf": "tfidf",
    "polynomial": "poly",
}


@dataclass(frozen=True, slots=True)
class Method:
    """A learner with its options. None leaves an option to the learner."""

    algorithm: str = DEFAULT_LEARNER
    representation: str | None = None
    weights: tuple[float, ...] | None = None
    """The emphasis of title, headings, emphasised text and body."""
    kernel: str | None = None
    neighbours: int | None = None
    single_label: bool = False
    max_pages: int | None = None
    """Learn from a fixed random choice of this many pages."""
    words_only: bool = False
    """Make a model that needs no encoder."""

    def __post_init__(self) -> None:
        self._normalise("algorithm", LEARNERS)
        self._normalise("representation", REPRESENTATIONS)
        self._normalise("kernel", KERNELS)

        if self.kernel and self.algorithm != "kernel-svm":
            raise PagesieveError(
                "Only kernel-svm has a kernel. Add --algorithm kernel-svm, or leave out --kernel."
            )
        if self.neighbours is not None:
            self._check_neighbours(self.neighbours)
        if self.max_pages is not None and self.max_pages < 2:
            raise PagesieveError("Learning takes at least two pages. Raise --max-pages.")
        if self.weights is not None:
            weights = tuple(float(weight) for weight in self.weights)
            self._check_weights(weights)
            object.__setattr__(self, "weights", weights)

    @classmethod
    def of(cls, made: ModelRecord) -> Self:
        """Read the method from a model's record. What that leaves out gets its default."""
        return cls(
            algorithm=made.algorithm or DEFAULT_LEARNER,
            representation=made.representation or None,
            weights=made.weights or None,
            kernel=made.kernel or None,
            neighbours=made.neighbours or None,
            single_label=made.single_label or False,
            max_pages=made.max_pages or None,
            words_only=made.words_only is not False,  # Older models are of words alone.
        )

    @property
    def is_default_recipe(self) -> bool:
        """Whether it is pagesieve's own way to learn, and none of the papers'."""
        return self.algorithm == DEFAULT_LEARNER and not self.representation

    def __str__(self) -> str:
        words = [self.algorithm]
        if self.kernel:
            words.append(self.kernel)
        if self.neighbours:
            words.append(f"k={self.neighbours}")
        if self.representation:
            words.append(self.representation)
        if self.single_label:
            words.append("single-label")
        return " ".join(words)

    def _normalise(self, option: str, known: Collection[str]) -> None:
        """Replace what was typed for an option with its name in the registry."""
        typed = getattr(self, option)
        if typed is None:
            return
        name = _ALIASES.get(typed.lower(), typed.lower())
        if name not in known:
            raise unknown(option, typed, known)
        object.__setattr__(self, option, name)

    def _check_neighbours(self, neighbours: int) -> None:
        if self.algorithm != "knn" or not 1 <= neighbours <= MAX_NEIGHBOURS:
            raise PagesieveError(
                "--neighbours is for --algorithm knn, and from 1 to {most:,}.",
                most=MAX_NEIGHBOURS,
            )

    def _check_weights(self, weights: tuple[float, ...]) -> None:
        if self.representation not in ("additive", "multiplicative"):
            raise PagesieveError(
                "--weights is for --representation additive or multiplicative. Add one of them."
            )
        in_range = all(math.isfinite(weight) and 0 <= weight <= _MAX_WEIGHT for weight in weights)
        if len(weights) != 4 or not in_range or not any(weights):
            raise PagesieveError(
                "Give four --weights from 0 to 1000, for title, headings, emphasis and body,"
                " such as 4,3,2,1."
            )
