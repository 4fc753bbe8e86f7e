"""Joins new parts with the model that they build on, so that a few labels cannot spoil it."""

from dataclasses import dataclass

import numpy as np

from pagesieve.plugin.judgements import log_odds_of, probabilities_of
from pagesieve.plugin.model import Model
from pagesieve.plugin.model_part import NO_KEYS
from pagesieve.plugin.text.counts import Flags, Floats
from pagesieve.plugin.text.features import Keys
from pagesieve.training.data.examples import UNJUDGED, Examples, Targets
from pagesieve.training.data.groups import Fitted
from pagesieve.training.data.outliers import doubts
from pagesieve.training.data.page_identity import Identities
from pagesieve.training.meaning.corrections import Corrected

# The base's shares to choose from. Among equally good ones, the first wins.
_WEIGHTS = np.array([1, 0.9, 0.75, 0.5, 0.25, 0.1, 0])
# How much better, in nats over all labels, the new part alone must be to replace the base.
_TRUST = 8.0
# People pin the pages that a model got wrong, so those say less about the model as a whole.
_PINNED = 0.15
# Fewer pages than this show only a corner of a subject, however well they validate.
_LEAST_YES = 10
MANY_YES = 50
"""The same, for a base that has been corrected. With fewer, a new part would find too much."""


@dataclass(frozen=True, slots=True)
class Blend:
    """A model, with what it takes to judge each example as if it had not been learned."""

    model: Model
    fitted: Fitted
    base_weights: dict[str, float]
    inherited: Floats
    """Examples by the model's outputs: what the base adds to the log-odds."""
    taught: tuple[str, ...]
    """The outputs that were fitted, and those in which the base could be corrected."""
    held_out_by: str
    """Whether whole "sites" or single "pages" were held out."""
    corrected: tuple[str, ...] = ()
    """The outputs that a new correction shifts."""

    @property
    def fitted_columns(self) -> list[int]:
        """The model's columns that the new parts were fitted for."""
        return [self.model.outputs.index(output) for output in self.fitted.outputs]

    @property
    def held_out(self) -> Floats:
        """Examples by taught outputs: the log-odds, from a fit without the example."""
        columns = [self.model.outputs.index(output) for output in self.taught]
        return self.log_odds()[:, columns]

    def log_odds(self) -> Floats:
        """Score each example in all outputs, with the new parts as fitted without it."""
        odds = self.inherited.copy()
        odds[:, self.fitted_columns] += self._new_weights() * self.fitted.held_out
        return odds

    def thresholds(self) -> Floats:
        """Give each example the thresholds that the model would have without its fold."""
        thresholds = np.tile(self.model.thresholds, (len(self.inherited), 1))
        if self.fitted.held_out_thresholds is not None:
            without_fold = log_odds_of(self.fitted.held_out_thresholds)
            shift = self._new_weights() * (without_fold - log_odds_of(self.fitted.thresholds))
            cuts = log_odds_of(thresholds[:, self.fitted_columns]) + shift
            thresholds[:, self.fitted_columns] = probabilities_of(cuts)
        return thresholds

    def _new_weights(self) -> Floats:
        return np.array([1 - self.base_weights.get(output, 0.0) for output in self.fitted.outputs])


@dataclass(frozen=True, slots=True)
class _Contest:
    """The base against the new parts, for one output. Each array has an entry for each example."""

    old: Floats
    """The base's log-odds."""
    new: Floats
    """The new parts' held-out log-odds."""
    target: Targets
    importance: Floats
    """How much the example's loss counts."""
    least_yes: int

    def has_enough(self, pages: Flags) -> bool:
        """Tell whether these pages are enough to decide the contest."""
        target = self.target[pages]
        return bool((target == 1).sum() >= self.least_yes and (target == 0).any())

    def best_weight(self, pages: Flags) -> float:
        """Find the base's weight with the least log loss on these pages."""
        if not self.has_enough(pages):
            return 1.0
        pages = pages & (self.target != UNJUDGED)
        mixed = np.outer(_WEIGHTS, self.old[pages]) + np.outer(1 - _WEIGHTS, self.new[pages])
        against_label = doubts(self.target[pages], mixed)
        errors = np.logaddexp(0, against_label)  # -ln of the label's probability.
        losses = errors @ self.importance[pages] + _TRUST * (1 - _WEIGHTS) ** 2
        return float(_WEIGHTS[losses.argmin()])


def blend(
    fitted: Fitted,
    examples: Examples,
    base: Corrected | None,
    pages: Identities | None = None,
    consulted: Keys = NO_KEYS,
    few_labels_only_correct: bool = False,
) -> Blend:
    """Weigh the base against the new parts, output by output.

    `consulted` are the pages that their dictionary was chosen from.
    """
    if base is None:
        mix = _taught_by_part(fitted)
        alone = Model(fitted.outputs, examples.languages(), fitted.parts, mix, fitted.thresholds)
        nothing = np.zeros_like(fitted.held_out)
        return Blend(alone, fitted, {}, nothing, fitted.outputs, fitted.held_out_by)

    pages = pages or Identities.of(examples.urls, examples.counts)
    least_yes = MANY_YES if few_labels_only_correct else _LEAST_YES
    weights = _base_weights(base, fitted, examples, pages, consulted, least_yes)
    model = _mixed_model(base.model, fitted, weights, examples.languages())

    inherited = np.zeros((len(examples), len(model.outputs)))
    for column, output in enumerate(base.model.outputs):
        share = _share_of_base(output, fitted, weights)
        inherited[:, model.outputs.index(output)] = share * base.held_out[:, column]

    corrected = tuple(output for output in base.outputs if _share_of_base(output, fitted, weights))
    held_out_by = fitted.held_out_by if fitted.outputs else base.held_out_by
    return Blend(model, fitted, weights, inherited, fitted.outputs, held_out_by, corrected)


def _share_of_base(output: str, fitted: Fitted, base_weights: dict[str, float]) -> float:
    """An output that no new part has stays wholly the base's."""
    return base_weights.get(output, 0.0) if output in fitted.outputs else 1.0


def _taught_by_part(fitted: Fitted) -> Floats:
    """Tabulate new parts by taught outputs: 1 where the part has the output, else 0."""
    rows = [np.isin(fitted.outputs, part.outputs) for part in fitted.parts]
    return np.array(rows, np.float64).reshape(len(fitted.parts), len(fitted.outputs))


def _base_weights(
    corrected: Corrected,
    fitted: Fitted,
    examples: Examples,
    pages: Identities,
    consulted: Keys,
    least_yes: int,
) -> dict[str, float]:
    """Find the base's share in each taught output that it still has a part for."""
    targets = examples.targets(fitted.outputs)
    base = corrected.model
    in_dictionary = pages.among(consulted)
    in_part = np.array([pages.among(part.seen_keys()) for part in base.parts])

    weights: dict[str, float] = {}
    for new_column, output in enumerate(fitted.outputs):
        if output not in base.outputs:
            continue
        old_column = base.outputs.index(output)
        has_share = base.mix[:, old_column] > 0
        if not has_share.any():
            continue
        if output in corrected.dropped:
            weights[output] = 0.0
            continue

        importance = [_PINNED if label.pins(output) else 1 for label in examples.labels]
        contest = _Contest(
            old=corrected.held_out[:, old_column],
            new=fitted.held_out[:, new_column],
            target=targets[:, new_column],
            importance=np.array(importance),
            least_yes=least_yes,
        )
        in_base = np.logical_or.reduce(in_part[has_share])
        weights[output] = _base_weight(contest, in_base, in_dictionary)
    return weights


def _mixed_model(
    base: Model,
    fitted: Fitted,
    base_weights: dict[str, float],
    languages: tuple[str, ...],
) -> Model:
    """Join the base's parts and the new ones, and drop those that are left without a share."""
    outputs = tuple(sorted({*base.outputs, *fitted.outputs}))
    base_columns = [outputs.index(output) for output in base.outputs]
    first_new = len(base.parts)

    # Parts by outputs, and each output's threshold as log-odds. At first, all is the base's.
    mix = np.zeros((first_new + len(fitted.parts), len(outputs)))
    mix[:first_new, base_columns] = base.mix
    cuts = np.zeros(len(outputs))
    cuts[base_columns] = log_odds_of(base.thresholds)

    new_mix = _taught_by_part(fitted)
    new_cuts = log_odds_of(fitted.thresholds)
    for new_column, output in enumerate(fitted.outputs):
        column = outputs.index(output)
        weight = base_weights.get(output, 0.0)
        mix[:first_new, column] *= weight
        mix[first_new:, column] = (1 - weight) * new_mix[:, new_column]
        cuts[column] = weight * cuts[column] + (1 - weight) * new_cuts[new_column]

    corrections = []
    for correction in base.corrections:
        shares = [_share_of_base(output, fitted, base_weights) for output in correction.outputs]
        corrections.append(correction.scaled(np.array(shares)))

    if mix[:first_new].any():
        languages = _joined_languages(languages, base, has_new_parts=bool(mix[first_new:].any()))
    model = Model(
        outputs=outputs,
        languages=languages,
        parts=base.parts + fitted.parts,
        mix=mix,
        thresholds=probabilities_of(cuts),
        corrections=tuple(corrections),
    )
    return model.without_unused()


def _joined_languages(
    languages: tuple[str, ...], base: Model, has_new_parts: bool
) -> tuple[str, ...]:
    """List the languages whose words a model knows that keeps some of its base."""
    if not has_new_parts:
        return base.languages
    # The base's words would get those pages wrong.
    new = tuple(name for name in languages if name not in base.languages_by_meaning)
    return tuple(dict.fromkeys(new + base.languages))


def _base_weight(contest: _Contest, in_base: Flags, in_dictionary: Flags) -> float:
    """Find the base's share in one output."""
    pages = ~in_dictionary
    if not contest.has_enough(pages):  # Otherwise a dictionary of all labels could earn no share.
        pages = np.ones_like(in_dictionary)
    # The base is at its best on pages that it has learned. They may count against it, as when
    # their labels were corrected, but never for it.
    return min(contest.best_weight(pages), contest.best_weight(pages & ~in_base))
