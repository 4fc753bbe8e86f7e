"""The papers' kind of learner: a textbook algorithm on vectors of terms."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial

import msgspec
import numpy as np
from scipy.sparse import csr_array

from pagesieve.plugin.scorers.terms import Core, TermScorer
from pagesieve.plugin.text.counts import Counts
from pagesieve.plugin.text.features import Features
from pagesieve.plugin.text.sparse import rows_with_column
from pagesieve.plugin.text.terms import EMPHASIS, Terms, TermSettings
from pagesieve.training.data.feature_matrix import FeatureMatrix
from pagesieve.training.data.groups import Fitted, Group
from pagesieve.training.learners.interface import Task
from pagesieve.training.learners.training_data import TrainingData
from pagesieve.training.learners.vector_fit import Problem, fit_vectors
from pagesieve.training.method import DEFAULT_KERNEL, DEFAULT_NEIGHBOURS, Method


@dataclass(frozen=True, slots=True)
class TermLearner:
    """A learner that turns pages into vectors of stems, and fits an algorithm on those."""

    fit_core: Callable[..., Core]
    """The algorithm. It takes a TrainingData and, by name, the parameters that `search` found."""
    representation: str = "tfidf"
    """The one to use unless the trainer names another."""
    growth: float = 1
    """Its time grows with the number of pages to this power."""
    scaled: bool = False
    """It wants all terms on the same range."""
    search: Callable[[TrainingData], dict[str, float]] | None = None
    """Chooses the algorithm's parameters."""

    def fit(self, task: Task) -> Fitted:
        """Fit the algorithm on the stems of the dictionary or, without one, on all stems."""
        counts = task.examples.counts
        stems = Features("stems", task.examples.stemmer())
        features = FeatureMatrix.of(counts, task.dictionary, stems)
        spellings = features.usual_words(counts)

        def pose(group: Group) -> Problem:
            return self._problem(group, task.method, features, spellings)

        return fit_vectors(task, pose, self.growth)

    def _problem(
        self,
        group: Group,
        method: Method,
        features: FeatureMatrix,
        spellings: Sequence[str],
    ) -> Problem:
        """Turn a group's pages into vectors, and choose the algorithm's parameters for them."""
        terms = self._terms(group.examples.counts, method, features)
        pages = terms.vectors(group.examples.counts)
        if self.scaled:
            terms = _with_equal_ranges(terms, pages)
            pages.data *= terms.scale[pages.indices]
        # scikit-learn's SVMs and trees take only 32-bit indices.
        pages.indices = pages.indices.astype(np.int32)
        pages.indptr = pages.indptr.astype(np.int32)

        data = TrainingData(
            pages=pages,
            truth=group.truth,
            spellings=spellings,
            single_label=method.single_label,
            kernel=method.kernel or DEFAULT_KERNEL,
            neighbours=method.neighbours or DEFAULT_NEIGHBOURS,
        )
        parameters = self.search(data) if self.search else {}
        return Problem(
            group=group,
            data=data,
            fit_core=partial(self.fit_core, **parameters),
            make_scorer=partial(TermScorer, terms),
            notes=(_search_note(group, parameters),) if parameters else (),
        )

    def _terms(self, counts: Counts, method: Method, features: FeatureMatrix) -> Terms:
        """Set up the vectoriser, with the inverse document frequencies of these pages."""
        options = {
            "representation": method.representation or self.representation,
            "weights": method.weights or EMPHASIS,
            "features": features.features,
        }
        settings = msgspec.convert(options, TermSettings)

        pages_with_term = rows_with_column(counts.weighted() @ features.matrix)
        # Smoothed, so that it is finite and above 0 for a term on no page and on every page.
        idf = np.log((len(counts) + 1) / (pages_with_term + 0.5))
        return Terms(settings, features.keys, idf, scale=np.ones(len(features.keys)))


def _with_equal_ranges(terms: Terms, pages: csr_array) -> Terms:
    """Scale every term to a range of 2 on these pages, as from -1 to 1.

    Starting the range at 0 keeps the pages sparse, and changes no distance.
    """
    highest = pages.max(axis=0).toarray().ravel()
    scale = np.divide(2, highest, out=np.zeros(len(highest)), where=highest > 0)
    return replace(terms, scale=scale)


def _search_note(group: Group, parameters: dict[str, float]) -> str:
    aspect = "relevance" if group.is_relevance else "topics"
    chosen = " and ".join(f"{name} {value:g}" for name, value in parameters.items())
    return f"The grid search for {aspect} chose {chosen}."
