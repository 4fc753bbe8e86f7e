"""Finds the pages that lack a word of a search, and fit it all the same.

Words and meaning each propose pages, and their score decides.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from pagesieve.store.solr.index import Index
from pagesieve.store.solr.search.ranking import Ranking

_BY_MEANING = 60
_BY_WORDS = 40
_PROPOSED = _BY_MEANING + _BY_WORDS

_BEHIND_THE_BEST = 0.12
"""A page that scores so much less than the best one is no hit. Half of it loses right pages."""
_SEVERAL_PAGES = 3
_BEHIND_SEVERAL = 0.08
"""Where several pages hold all the words, a loose one must be nearer to the best."""
_ENOUGH_PAGES = 200
"""Where so many hold them, nobody would get to the loose ones."""
_FOR_UNKNOWN_WORD = 0.05
"""An unknown word raises the bar, since it may be nonsense."""
_LEAST_BAR_WITHOUT_KNOWN_WORD = 0.7
"""Only a search in another language comes so near to a page."""

# Solr adds the fine score to the rough one, which this makes too small to matter.
_FINE_TO_ROUGH = 1000


@dataclass(frozen=True, slots=True)
class LoosePages:
    """The hits that lack a word."""

    scores: dict[str, float] = field(default_factory=dict)
    """By Solr's key."""
    may_be_more: bool = False
    """So many pages fit that not all were looked at."""


@dataclass(frozen=True, slots=True)
class LooseSearch:
    """What it takes to find them."""

    ranking: Ranking
    all_words: str
    """Matches the pages that are hits anyway."""
    strict: str
    """The clauses for phrases and exclusions."""
    unknown_share: float
    """The share of the words that neither the lexicon nor any page has."""
    pages_first: int
    """So many pages are known to come before all loose ones."""


def find_loose_pages(index: Index, search: LooseSearch, filters: Sequence[str] = ()) -> LoosePages:
    """Choose among the pages that pass the filters, or else among all."""
    if search.pages_first >= _ENOUGH_PAGES and not filters:
        return LoosePages(may_be_more=True)

    ranking = search.ranking
    documents = _proposed(index, search, filters)
    scores = {}
    loose = []
    for document in documents:
        key = str(document[index.names["id"]])
        scores[key] = document["score"] / _FINE_TO_ROUGH
        if not document["has_all_words"]:
            loose.append(key)

    bar = _bar(search)
    best = max(scores.values(), default=0)
    if best < bar:
        return LoosePages()

    # One page above the bar shows that the search is on a subject of the index.
    behind = _BEHIND_SEVERAL if search.pages_first >= _SEVERAL_PAGES else _BEHIND_THE_BEST
    least = max(best - behind, bar - ranking.words_by_chance / 2)
    fitting = sum(score >= least for score in scores.values())
    return LoosePages(
        scores={key: scores[key] for key in loose if scores[key] >= least},
        may_be_more=fitting >= _BY_WORDS,
    )


def _bar(search: LooseSearch) -> float:
    """Return the score that the best page must reach."""
    bar = search.ranking.chance
    if search.unknown_share:
        bar += _FOR_UNKNOWN_WORD
    if search.unknown_share == 1:
        bar = max(bar, _LEAST_BAR_WITHOUT_KNOWN_WORD)
    return bar


def _proposed(index: Index, search: LooseSearch, filters: Sequence[str]) -> Any:
    """Fetch the nearest pages and the best by words, each with its key and its fine score.

    In SolrCloud each shard proposes as many, and the best of them all come back.
    """
    ranking = search.ranking
    query = ranking.proposing
    if ranking.vector:
        # Its score is above any rough one, so all its pages are among the proposed.
        within = " preFilter=$fq" if filters else ""
        if search.strict:  # Or all the nearest pages might lack the phrase, or be excluded.
            within += " preFilter=$strict"
        query += f" {{!knn f=vector topK={_BY_MEANING}{within} v=$nearest}}"

    params = {
        "fq": filters,
        "strict": f"+*:* {search.strict}",
        "nearest": ranking.vector,
        "fine": ranking.fine,
        "all_words": f"filter({search.all_words})^=1",
        "rq": f"{{!rerank reRankQuery=$fine reRankDocs={_PROPOSED} reRankWeight={_FINE_TO_ROUGH}}}",
        "fl": f"{index.names['id']},score,has_all_words:exists(query($all_words))",
        "rows": _PROPOSED,
        "distrib.singlePass": "true",
    }
    return index.search(f"+({query}) {search.strict}", params)["response"]["docs"]
