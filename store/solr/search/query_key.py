"""Tells when two searches have the same words."""

from pagesieve.store.solr.search.terms import german_term
from pagesieve.store.solr.search.typed import read_typed
from pagesieve.store.solr.search.usual_spelling import usual_spelling
from pagesieve.store.solr.search.wanted import as_noun


def query_key(words: str) -> str:
    """Reduce a search to its terms. Their order, case, fillers and exclusions don't count."""
    wanted = read_typed(usual_spelling(words)).unquoted()
    terms = set()
    for word in wanted.keywords:
        (form,) = as_noun(word) or [word]
        terms.add(german_term(form))
    return " ".join(sorted(terms))
