"""Has Solr itself count the pages of a set's rule, so that not every key must be read."""

from collections.abc import Sequence
from urllib.parse import quote

from pagesieve.store.labels.sets import SetRule
from pagesieve.store.solr.foreign.index import ForeignIndex
from pagesieve.store.solr.index import Index
from pagesieve.store.solr.query import LONGEST_PATTERN, any_of, escaped
from pagesieve.store.urls import wildcard_text

_MOST_PATTERNS = 200
"""Past this, Solr refuses a query as too complex."""


def can_count(index: Index, rule: SetRule) -> bool:
    """Tell whether `count` gives the same pages as the rule itself would."""
    if isinstance(index, ForeignIndex):  # Another tool spells URLs its own way.
        return False

    patterns = rule.urls + rule.not_urls
    return len(patterns) <= _MOST_PATTERNS and all(map(_can_translate, patterns))


def count(
    index: Index,
    rule: SetRule,
    words: str,
    among: Sequence[str] | None,
    rows: int,
    spread: bool = False,
) -> tuple[int, list[str]]:
    """Count the pages that meet the rule and have the words, and name `rows` of them.

    If `among` is given, only pages with those ids count. The ids returned are the first in order
    or, with `spread`, scattered over all that match.
    """
    filters = _rule_filters(index, rule)
    if among is not None:
        filters.append("{!terms f=id separator='|' cache=false}" + "|".join(among))

    params = {
        "fq": filters,
        "fl": "id",
        "rows": rows,
        "sort": "digest asc, id asc" if spread else "id asc",
    }
    response = index.search(index.demanding(words), params)["response"]
    ids = [document["id"] for document in response["docs"]]
    return response["numFound"], ids


def _can_translate(pattern: str) -> bool:
    if pattern.startswith("re:"):  # Python's regular expressions are not Solr's.
        return False
    return len(quote(pattern, safe="/")) <= LONGEST_PATTERN


def _rule_filters(index: Index, rule: SetRule) -> list[str]:
    """Translate a rule's sites and URL patterns into filters."""
    filters = index.site_filters(rule)
    for pattern in rule.not_urls:
        filters.append("-" + _url_query(pattern))
    if rule.urls:
        filters.append(" OR ".join(map(_url_query, rule.urls)))
    if rule.not_sites:
        filters.append("-" + any_of("site", rule.not_sites))
    return filters


def _url_query(pattern: str) -> str:
    """Say what `urls.url_pattern` means as one of Lucene's regular expressions.

    Those match whole ids, and mind letter case.
    """
    text = wildcard_text(pattern)
    if not pattern.endswith("$"):
        text = text + "*"

    expression = "".join(map(_character_expression, text))
    return f"id:/({expression})/"


def _character_expression(character: str) -> str:
    if character == "*":
        return ".*"
    if character.isalpha():
        return f"[{character.lower()}{character.upper()}]"
    return escaped(character)
