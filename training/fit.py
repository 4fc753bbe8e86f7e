"""Makes a model from examples: fits every output, and calibrates it on pages that the fit has not seen."""

from collections.abc import Callable

import numpy as np
from scipy.sparse import csr_array

from pagesieve.plugin.counts import Flags, Floats
from pagesieve.plugin.features import Features, Keys, text_keys
from pagesieve.plugin.linear import LinearScorer
from pagesieve.plugin.model import Model
from pagesieve.plugin.representation import Representation
from pagesieve.store.dictionaries import Dictionary
from pagesieve.store.workspace import Progress
from pagesieve.training.examples import UNJUDGED, Examples
from pagesieve.training.learners import Learner
from pagesieve.training.outputs import learnable_outputs

MAX_FEATURES = 60_000


def fit_model(
    examples: Examples, learner: Learner, dictionary: Dictionary | None, progress: Callable[[Progress], None]
) -> Model:
    outputs = learnable_outputs(examples)
    representation = Representation(Features("stems", dictionary.language) if dictionary else Features())
    by_word = representation.values(examples.counts)
    if dictionary:
        keys = np.unique(text_keys([term.term for term in dictionary.terms]))
    else:
        keys = _common_features(representation.features, examples, by_word)
    values = by_word @ representation.features.matrix(examples.counts.words, keys)
    values.indices, values.indptr = values.indices.astype(np.int32), values.indptr.astype(np.int32)
    weights, slopes, biases = [], [], []
    for done, target in enumerate(examples.targets(outputs).T):
        progress(Progress("Training", done, len(outputs)))
        judged = np.flatnonzero(target != UNJUDGED)
        pages, truth = values[judged], target[judged] == 1
        fitted, bias = learner.fit(pages, truth)
        slope, offset = _calibration(learner, pages, truth, pages @ fitted + bias)
        weights.append(fitted)
        slopes.append(slope)
        biases.append(slope * bias + offset)
    scorer = LinearScorer(representation, keys, np.array(weights, np.float16).T.astype(np.float32, order="C"))
    head = np.diag(slopes), np.array(biases), np.full(len(outputs), 0.5)
    return Model(outputs, examples.languages(), (scorer,), *head, np.unique(text_keys(examples.urls)))


def _common_features(features: Features, examples: Examples, by_word: csr_array) -> Keys:
    rows, keys = features.of(examples.counts.words)
    distinct, position = np.unique(keys, return_inverse=True)
    pages = np.bincount(position, np.bincount(by_word.indices, minlength=by_word.shape[1])[rows])
    return np.sort(distinct[np.argsort(-pages, kind="stable")[:MAX_FEATURES]])


def _calibration(learner: Learner, pages: csr_array, truth: Flags, scores: Floats) -> tuple[float, float]:
    """Slope and offset from score to log-odds, from a third of the pages, held out where there are enough."""
    from sklearn.linear_model import LogisticRegression

    if min(truth.sum(), (~truth).sum()) >= 6:
        held = np.zeros(len(truth), bool)
        held[np.argsort(truth, kind="stable")[::3]] = True
        fitted, bias = learner.fit(pages[np.flatnonzero(~held)], truth[~held])
        scores, truth = pages[np.flatnonzero(held)] @ fitted + bias, truth[held]
    spread = scores.std() or 1.0
    line = LogisticRegression(C=10).fit(scores[:, None] / spread, truth)
    return float(line.coef_[0, 0] / spread), float(line.intercept_[0])
