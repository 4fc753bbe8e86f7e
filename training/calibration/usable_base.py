"""Works out what of an earlier model a new run of training can build on."""

from collections.abc import Callable
from dataclasses import replace
from itertools import compress

import numpy as np

from pagesieve.plugin.judgements import log_odds_of
from pagesieve.plugin.model import Model
from pagesieve.plugin.model_part import RELEVANCE, ModelPart
from pagesieve.plugin.text.counts import Floats
from pagesieve.plugin.text.features import Keys, are_among
from pagesieve.training.data.examples import UNJUDGED, Examples
from pagesieve.training.data.page_identity import Identities

# The base is about another subject if, of at least this many pages labelled relevant, it finds
# less than this share, and their median log-odds are below this.
_OTHER_SUBJECT_PAGES = 5
_OTHER_SUBJECT_RECALL = 0.2
_OTHER_SUBJECT_ODDS = -2.2
# If it ranks them above the irrelevant pages this often (the AUC), they must be further below.
_GOOD_RANKING = 0.8
_WELL_RANKED_ODDS = -3.2
# If it finds this share of the irrelevant pages, the labels are a list of its mistakes.
_MANY_FALSE_ALARMS = 0.3


def usable_base(
    base: Model,
    examples: Examples,
    pages: Identities,
    taught: tuple[str, ...],
    surviving: Callable[[str], str],
) -> Model | None:
    """Take out of the base what is learned again. Return None if it is for another language.

    `surviving` gives the topic that another was merged into.
    """
    if not _reads_their_language(base, examples):
        return None

    superseded = [_is_learned_again(part, pages) for part in base.parts]
    taught_again = [surviving(output) in taught for output in base.outputs]
    mix = np.where(np.outer(superseded, taught_again), 0, base.mix)
    has_part = mix.any(axis=0)
    mix = mix / np.where(has_part, mix.sum(axis=0), 1)

    corrections = []
    for correction in base.corrections:
        if _is_learned_again(correction.words, pages):
            outputs = [surviving(output) for output in correction.outputs]
            correction = correction.scaled((examples.targets(outputs) == UNJUDGED).all(axis=0))
        corrections.append(correction)

    # A merged topic with no part left lives on in its successor.
    kept = has_part | np.isin(base.outputs, taught)
    return replace(
        base,
        outputs=tuple(compress(base.outputs, kept)),
        mix=mix[:, kept],
        thresholds=base.thresholds[kept],
        corrections=tuple(corrections),
        blocked=None,  # The new model blocks words for all its parts.
        vectors=examples.vectors,
    )


def without_corrections_from(base: Model, pages: Keys) -> Model:
    """Drop the corrections that were learned from these pages, whose labels may be gone."""
    kept = []
    for correction in base.corrections:
        if are_among(correction.words.learned, pages).mean() <= 1 / 2:
            kept.append(correction)
    return replace(base, corrections=tuple(kept))


def known_outputs(base: Model) -> list[str]:
    """List the outputs that a usable base still has a part for."""
    return list(compress(base.outputs, np.asarray(base.mix.any(axis=0))))


def is_about_another_subject(base: Model, log_odds: Floats, examples: Examples) -> bool:
    """Tell whether the base is sure that the pages labelled relevant are not its subject.

    That cannot be so for a topic, whose name says what its subject is.
    """
    if RELEVANCE not in base.outputs:
        return False
    target = examples.targets([RELEVANCE])[:, 0]
    yes = log_odds[target == 1, 0]
    no = log_odds[target == 0, 0]
    if len(yes) < _OTHER_SUBJECT_PAGES or not len(no):
        return False

    cut = log_odds_of(base.thresholds)[0]
    limit = _WELL_RANKED_ODDS if auc(yes, no) > _GOOD_RANKING else _OTHER_SUBJECT_ODDS
    # People pin the mistakes one by one, but give another subject by sets or by a file.
    are_pins = all(label.pins(RELEVANCE) for label in compress(examples.labels, target == 0))
    are_mistakes = are_pins and (no > cut).mean() >= _MANY_FALSE_ALARMS
    return bool(
        (yes > cut).mean() < _OTHER_SUBJECT_RECALL and np.median(yes) < limit and not are_mistakes
    )


def auc(yes: Floats, no: Floats) -> float:
    """Compute how often a score of the first kind is above one of the second."""
    return float(np.searchsorted(np.sort(no), yes).mean() / len(no))


def _reads_their_language(base: Model, examples: Examples) -> bool:
    """Tell whether the base knows the examples' main language, or they correct it in another."""
    language = next(iter(examples.languages()), None)
    if base.knows_words_of(language):
        return True
    are_corrections = all(label.pinned for label in examples.labels)
    return are_corrections and language in base.languages_by_meaning


def _is_learned_again(part: ModelPart, pages: Identities) -> bool:
    """Tell whether most of the pages that a part learned are among these."""
    by_address = pages.with_address_in(part.learned).sum()
    by_text = len(np.unique(pages.texts[pages.among(part.learned_keys())]))
    return bool(max(by_address, by_text) > len(part.learned) / 2)
