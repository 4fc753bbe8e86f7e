"""Teaches a topic that is ticked on some pages, and denied on few or only on other sites.

Most pages lack any one topic. So pages that nobody has judged serve as counter-examples, but for
those that resemble the ticked ones. They are used for this one fit, and never become labels.
"""

from dataclasses import replace

import numpy as np

from pagesieve.plugin.text.counts import Flags, Floats
from pagesieve.plugin.text.encoder import unit_length
from pagesieve.store.labels.labels import Label
from pagesieve.training.data.examples import UNJUDGED, Background, Examples, join_examples
from pagesieve.training.meaning.word_space import WordSpace

THRESHOLD = 0.1
"""The ticked pages are a small part of those with the topic, so the fit says too little. It was
chosen with 7 and with 25 ticks on five topics, for precision rather than recall."""
# A topic needs no presumption if the sites with its pages have at least so many that are fully
# labelled without it, and as many as with it.
_ENOUGH_NEGATIVES = 50
_MOST_PRESUMED = 1500
_LEAST_PRESUMED = 10
# Where many pages are denied the topic already, those that are left are likely to have it.
_UNJUDGED_PER_DENIED = 2
# A page is left out if it is nearer to the ticked pages than this share of those themselves.
_LOOKALIKE_QUANTILE = 0.25
# But no more than this share of the pages is.
_MOST_LOOKALIKES = 0.5
# And always this share, by words and by meaning, as the ticked pages may be more alike than the
# rest of their topic: those with one word in their title, for example.
_LEAST_LOOKALIKES = 0.04


def thinly_judged(topics: list[str], examples: Examples, background: Background) -> list[str]:
    """List those topics whose labels say too little about the pages that lack them."""
    is_complete = np.array([label.topics is not None for label in examples.labels])

    thin = []
    for topic, target in zip(topics, examples.targets(topics).T, strict=True):
        on_its_sites = np.isin(examples.sites, examples.sites[target == 1])
        negatives = on_its_sites & (target == 0)
        if (negatives & is_complete).sum() >= max(_ENOUGH_NEGATIVES, (target == 1).sum()):
            continue
        unjudged = _unjudged(examples, background(), topic)
        if len(unjudged) >= max(_LEAST_PRESUMED, _UNJUDGED_PER_DENIED * negatives.sum()):
            thin.append(topic)
    return thin


def with_presumed_negatives(
    examples: Examples, background: Examples | None, topic: str, by_meaning: bool
) -> Examples:
    """Append unjudged pages that are unlike the topic's, labelled as lacking it."""
    ticked = examples.take(np.flatnonzero(examples.targets([topic])[:, 0] == 1))
    unjudged = _unjudged(examples, background, topic)
    unlike = unjudged.take(np.flatnonzero(~_lookalikes(ticked, unjudged, by_meaning)))
    presumed = replace(unlike, labels=[Label(not_topics=(topic,))] * len(unlike))
    return join_examples([examples, presumed])


def _unjudged(examples: Examples, background: Examples | None, topic: str) -> Examples:
    """Sample the pages, labelled or not, of which nobody has said whether they have the topic."""
    pages = examples
    if background:
        pages = join_examples([examples, background.without(examples.urls)])
    is_withdrawn = np.array([label.withdraws(topic) for label in pages.labels])
    is_unjudged = (pages.targets([topic])[:, 0] == UNJUDGED) & ~is_withdrawn
    return pages.take(np.flatnonzero(is_unjudged)).sample(_MOST_PRESUMED)


def _lookalikes(ticked: Examples, others: Examples, by_meaning: bool) -> Flags:
    """Flag the other pages that are about as near to the ticked ones as those are to each other."""
    pages = join_examples([ticked, others])
    likeness = _likeness(pages, len(ticked), by_meaning)
    of_ticked = likeness[: len(ticked)]
    of_others = likeness[len(ticked) :]

    usual = np.quantile(of_ticked, _LOOKALIKE_QUANTILE) if len(ticked) > 1 else np.inf
    lowest, highest = np.quantile(of_others, [1 - _MOST_LOOKALIKES, 1 - _LEAST_LOOKALIKES])
    is_lookalike: Flags = of_others > np.clip(usual, lowest, highest)
    if by_meaning:
        by_words = _likeness(pages, len(ticked), by_meaning=False)[len(ticked) :]
        is_lookalike |= by_words > np.quantile(by_words, 1 - _LEAST_LOOKALIKES)
    return is_lookalike


def _likeness(pages: Examples, ticked: int, by_meaning: bool) -> Floats:
    """Compute each page's mean similarity to the first `ticked` pages, other than itself."""
    if by_meaning:
        vectors = unit_length(pages.vectors(pages.counts.openings))
        vectors -= vectors.mean(axis=0)
        sums = vectors @ vectors[:ticked].sum(axis=0)
        with_itself = (vectors[:ticked] ** 2).sum(axis=1)
    else:
        words = WordSpace.of(pages.counts).pages
        sums = words @ words[:ticked].sum(axis=0)
        with_itself = words[:ticked].power(2).sum(axis=1)

    sums[:ticked] -= with_itself
    partners = np.full(len(pages), ticked)
    partners[:ticked] = max(ticked - 1, 1)
    mean: Floats = sums / partners
    return mean
