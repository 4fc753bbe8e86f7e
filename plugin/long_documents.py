"""Finds the passages that make a long document relevant, such as one item of a council's minutes.

An article on one subject is not relevant for a paragraph that mentions the environment. So a
passage counts only if it stands apart from the rest. docs/measurements.md has the figures.
"""

from __future__ import annotations

import re
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from pagesieve.plugin.judgements import log_odds_of
from pagesieve.plugin.scoring import Scores, score_texts
from pagesieve.plugin.text.counts import Counts, Floats, Passages, Rows
from pagesieve.plugin.text.encoder import unit_length

if TYPE_CHECKING:
    from pagesieve.plugin.model import Model

# The numbers were chosen on documents made of ten press releases, against long single ones.
_LEAST_PASSAGES = 4
# So many passages of a meeting are judged in full, if words bring them this near to the threshold.
_BEST_PASSAGES = 3
_NEAR_THRESHOLD = 1.0
# Each passage is another chance of a false yes. So its log-odds are lowered by this number times
# the logarithm of how many there are. It is less for a meeting, where each is surely a subject.
_MANY_CHANCES = 0.4
_MANY_CHANCES_IN_MEETING = 0.1
# The cosine of unrelated passages is about 0.59, and that of an article's 0.69. A passage's mean
# cosine with a few others lowers its log-odds by so much for each hundredth above the limit.
_COMPARED_PASSAGES = 3
_UNRELATED = 0.63
_FOR_A_HUNDREDTH = 0.75
# A model of words alone cannot tell, and lowers them by this much.
_WITHOUT_MEANING = 1.5
# The items of a meeting or a gazette stand apart, however alike their wording is.
_MEETING = re.compile(
    r"niederschrift|protokoll|tagesordnung|traktand|amtsblatt|mitteilungsblatt|sitzungsbericht"
    r"|sitzung (?:des|der|vom)\b|\bTOP ?\d|\bminutes of\b|\bagenda item",
    re.IGNORECASE,
)
_START_OF_OPENING = 150
_LEAST_AGENDA_ITEMS = 3


@dataclass(frozen=True, slots=True)
class _Document:
    """A long page, by the rows of its passages."""

    passages: range
    is_a_meeting: bool


def score_with_passages(model: Model, counts: Counts) -> Scores:
    """Score pages, and make each long one as relevant as its best passage."""
    scores = score_texts(model, counts)
    passages = counts.passages
    if not passages:
        return scores

    cut = log_odds_of(model.thresholds)[0]  # Relevance is always the first output.
    page_of = passages.pages()
    chosen = _promising(model, counts, passages, scores.log_odds[:, 0], cut)
    found = score_texts(model, passages.counts.take(chosen))
    relevance = found.log_odds[:, 0].copy()
    for number in np.flatnonzero(relevance >= cut).tolist():
        document = _document(counts, passages, page_of[chosen[number]])
        chances = np.log(len(document.passages))
        if document.is_a_meeting:
            relevance[number] -= _MANY_CHANCES_IN_MEETING * chances
            continue
        relevance[number] -= _MANY_CHANCES * chances
        if relevance[number] >= cut:  # Or else encoding more passages would be wasted.
            relevance[number] -= _for_belonging(model, passages, chosen[number], document)

    best_last = np.argsort(relevance.round(4), kind="stable")
    for number in best_last[relevance[best_last] >= cut].tolist():
        row = page_of[chosen[number]]
        odds = scores.log_odds[row]
        odds[1:] = np.maximum(odds[1:], found.log_odds[number, 1:])  # It adds its topics.
        scores.named_passages[row] = chosen[number]
        if relevance[number] > odds[0]:
            odds[0] = relevance[number]
            scores.by_meaning[row, 0] = found.by_meaning[number, 0]
            scores.passages[row] = chosen[number]
    return scores


def _promising(
    model: Model, counts: Counts, passages: Passages, page_odds: Floats, cut: float
) -> Rows:
    """Choose the few passages of each document that words rate best."""
    page_of = passages.pages()
    word_odds = score_texts(model.words_alone(), passages.counts).log_odds[:, 0].round(4)

    # A document that is relevant as a whole needs no passage to speak for it. Only minutes that
    # are mostly on other subjects are still searched, so that the hit can name the item.
    on_the_subject = np.bincount(page_of, word_odds >= cut, len(passages.per_page))
    is_open = passages.per_page >= _LEAST_PASSAGES
    for row in np.flatnonzero(is_open & (page_odds >= cut)).tolist():
        is_mostly_other = on_the_subject[row] <= passages.per_page[row] / 2
        is_open[row] = is_mostly_other and _document(counts, passages, row).is_a_meeting
    has_known_words = np.array([model.knows_words_of(name) for name in passages.counts.languages])

    best_first = np.lexsort((-word_odds, page_of))
    ranks = np.empty(len(word_odds), np.intp)
    ranks[best_first] = np.arange(len(word_odds)) - np.searchsorted(page_of, page_of)

    is_near = word_odds >= cut - _NEAR_THRESHOLD
    is_candidate = is_open[page_of] & has_known_words & is_near & (ranks < _BEST_PASSAGES)

    # Outside a meeting a passage has more to overcome, and only the best may try.
    chosen = []
    for passage in np.flatnonzero(is_candidate).tolist():
        document = _document(counts, passages, page_of[passage])
        needed = cut + _MANY_CHANCES * np.log(len(document.passages)) - _NEAR_THRESHOLD
        if document.is_a_meeting or (ranks[passage] == 0 and word_odds[passage] >= needed):
            chosen.append(passage)
    return np.array(chosen, np.intp)


def _document(counts: Counts, passages: Passages, row: int) -> _Document:
    first = int(passages.per_page[:row].sum())
    rows = range(first, first + passages.per_page[row])

    headings = {passages.names[passage].title for passage in rows}
    agenda_items = sum(1 for heading in headings if _MEETING.search(heading))
    is_named_so = _MEETING.search(counts.openings[row][:_START_OF_OPENING])
    return _Document(rows, bool(is_named_so) or agenda_items >= _LEAST_AGENDA_ITEMS)


def _for_belonging(model: Model, passages: Passages, passage: int, document: _Document) -> float:
    """Compute the log-odds that a passage loses for being on the subject of the others."""
    if not model.uses_meaning:
        return _WITHOUT_MEANING

    others = [row for row in document.passages if row != passage]
    evenly_spread = np.linspace(0, len(others) - 1, _COMPARED_PASSAGES).round().astype(int)
    rows = [passage, *(others[position] for position in np.unique(evenly_spread))]
    vectors = unit_length(model.vectors([passages.counts.openings[row] for row in rows]))

    cosine = float((vectors[1:] @ vectors[0]).mean())
    return _FOR_A_HUNDREDTH * 100 * max(cosine - _UNRELATED, 0)
