"""Turns the words of labelled pages into terms, and counts those by class and by site."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import count
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from pagesieve.plugin.model_part import RELEVANCE
from pagesieve.plugin.text.counts import Counts, Flags, Rows
from pagesieve.plugin.text.features import text_keys
from pagesieve.plugin.text.sparse import rows_with_column
from pagesieve.plugin.text.stems import stemmer
from pagesieve.plugin.text.stop_words import STOP_WORDS
from pagesieve.store.cache.array_files import Arrays
from pagesieve.training.data.examples import UNJUDGED, Examples, judged_together
from pagesieve.training.data.learnable_outputs import learnable_outputs
from pagesieve.training.data.page_identity import fingerprints
from pagesieve.training.dictionary.term_counts import (
    About,
    Aspect,
    TermCounts,
    WordRules,
    column_key,
)

# A term's home is the site that has this share of the pages with it.
_HOME_SHARE = 0.9
# It is flagged as one site's term if the class's other sites use it this many times more rarely,
# and if at its home's rate at least this many of their pages would have it.
_TIMES_RARER = 5
_ENOUGH_MISSING = 3


@dataclass(frozen=True, slots=True)
class _Classes:
    """Classes that are judged on the same pages. Flags have an entry for each example."""

    judged: Flags
    members: dict[str, Flags]


def count_terms(examples: Examples, rules: WordRules) -> TermCounts:
    """Count all that any method needs to choose a dictionary from these pages."""
    languages = (rules.language,) if rules.language else examples.languages()
    language = languages[0] if languages else ""
    stemmer_name = rules.stemmer_for(language)
    stop_words = _stop_words(languages) if rules.stop_words else frozenset()
    entries, counts = _count_stems(examples.counts, stemmer_name, stop_words, rules.min_length)

    site_names, sites = np.unique(examples.sites, return_inverse=True)
    by_site = _pages_by_site(counts, sites)
    homes = _homes(by_site)
    arrays: Arrays = {
        "text": np.frombuffer(b"".join(entries), np.uint8),
        "ends": np.cumsum([0, *map(len, entries)]),
        "pages": rows_with_column(counts),
        "sites": rows_with_column(by_site),
    }

    aspects: list[Aspect] = []
    for number, classes in enumerate(_classes_by_aspect(examples)):
        judged = classes.judged
        pages_with_term = arrays["pages"] if judged.all() else rows_with_column(counts[judged])
        tables = [
            _class_table(counts[members], sites[members], pages_with_term, homes)
            for members in classes.members.values()
        ]
        for name in tables[0]:
            arrays[column_key(number, name)] = np.concatenate([table[name] for table in tables])

        aspect = Aspect(
            names=list(classes.members),
            sizes=[int(members.sum()) for members in classes.members.values()],
            rows=[len(table["term"]) for table in tables],
            pages=int(judged.sum()),
        )
        aspects.append(aspect)

    arrays = {name: _in_smallest_type(values) for name, values in arrays.items()}
    arrays["urls"] = text_keys(examples.urls)
    arrays["texts"] = fingerprints(examples.counts)
    return TermCounts(About(language, stemmer_name, site_names.tolist(), aspects), arrays)


def _stop_words(languages: Sequence[str]) -> frozenset[str]:
    words: set[str] = set()
    for language in languages:
        words.update(STOP_WORDS.get(language, ()))
    return frozenset(words)


def _classes_by_aspect(examples: Examples) -> Iterator[_Classes]:
    """Yield the classes of relevance and of the topics, as far as they are labelled."""
    outputs = learnable_outputs(examples)
    targets = examples.targets(outputs)
    if RELEVANCE in outputs:  # Relevance is always the first output.
        relevance = targets[:, 0]
        members = {"relevant": relevance == 1, "irrelevant": relevance == 0}
        yield _Classes(judged=relevance != UNJUDGED, members=members)
        outputs = outputs[1:]
        targets = targets[:, 1:]

    for columns in judged_together(targets != UNJUDGED):
        members = {outputs[column]: targets[:, column] == 1 for column in columns}
        without_topic = np.all(targets[:, columns] == 0, axis=1)
        if without_topic.any():
            members[""] = without_topic
        yield _Classes(judged=targets[:, columns[0]] != UNJUDGED, members=members)


def _count_stems(
    counts: Counts,
    stemmer_name: str,
    stop_words: frozenset[str],
    min_length: int,
) -> tuple[list[bytes], csr_array]:
    """Return each stem with its usual spelling, in sorted order, and the counts of pages by stems.

    It loops over the words with `map`, which is quicker than a comprehension.
    """
    words = counts.words
    by_word = counts.zones[0] + counts.zones[-1]  # The body includes the other two zones.
    totals = np.bincount(by_word.indices, by_word.data, minlength=len(words))
    lengths = np.fromiter(map(len, words), np.intp, len(words))
    is_stop_word = np.fromiter(map(stop_words.__contains__, words), bool, len(words))
    kept = np.flatnonzero((totals > 0) & (lengths >= min_length) & ~is_stop_word).astype(np.int32)

    kept_words = map(words.__getitem__, kept.tolist())
    stems = list(map(stemmer(stemmer_name), kept_words))
    # Sorted words give nearly sorted stems, which a set would shuffle.
    sorted_stems = sorted(dict.fromkeys(stems))
    column_of_stem = dict(zip(sorted_stems, count(), strict=False))
    columns = np.fromiter(map(column_of_stem.__getitem__, stems), np.int32, len(stems))

    # A stem's usual spelling is its most frequent word and, among equals, the shortest.
    order = np.lexsort((lengths[kept], -totals[kept], columns))
    first_of_stem = np.flatnonzero(np.diff(columns[order], prepend=-1))
    usual_words = kept[order[first_of_stem]].tolist()
    entries = [
        f"{stem} {words[word]} ".encode()
        for stem, word in zip(sorted_stems, usual_words, strict=True)
    ]

    ones = np.ones(len(kept), np.int32)
    words_by_stems = csr_array((ones, (kept, columns)), shape=(len(words), len(sorted_stems)))
    return entries, by_word @ words_by_stems


def _class_table(counts: csr_array, sites: Rows, pages_with_term: Rows, homes: Rows) -> Arrays:
    """Make one class's rows of the table. `counts` and `sites` are those of its pages."""
    in_class = rows_with_column(counts)
    terms = np.flatnonzero(in_class)
    inside = in_class[terms]
    return {
        "term": terms,
        "inside": inside,
        "outside": pages_with_term[terms] - inside,
        "most": _column_maxima(counts)[terms],
        "one_site": _one_site(counts, sites, homes, terms, inside),
    }


def _one_site(counts: csr_array, sites: Rows, homes: Rows, terms: Rows, inside: Rows) -> Rows:
    """Give each term of a class its home, counted from 1, if the other sites lack it. Else 0."""
    site_of_entry = np.repeat(sites, np.diff(counts.indptr))
    entries_at_home = counts.indices[homes[counts.indices] == site_of_entry]
    at_home = np.bincount(entries_at_home, minlength=len(homes))[terms]
    elsewhere = inside - at_home

    # How many pages of the class's other sites would have the term, at the rate of its home.
    home = homes[terms]
    home_size = np.bincount(sites).take(home, mode="clip").clip(1)
    expected = at_home * (len(sites) - home_size) / home_size

    is_lacking = (expected >= _ENOUGH_MISSING) & (expected >= _TIMES_RARER * elsewhere)
    return np.where(is_lacking, home + 1, 0)


def _homes(by_site: csr_array) -> Rows:
    """Find, for each term, the site that has nearly all of its pages, or -1."""
    cells = by_site.tocoo()
    pages_with_term = np.bincount(cells.col, cells.data)
    nearly_all = cells.data >= _HOME_SHARE * pages_with_term[cells.col]

    homes = np.full(by_site.shape[1], -1)
    homes[cells.col[nearly_all]] = cells.row[nearly_all]
    return homes


def _pages_by_site(counts: csr_array, sites: Rows) -> csr_array:
    """Tabulate, sites by terms, how many pages have the term."""
    ones = np.ones(counts.nnz, np.int32)
    has_term = csr_array((ones, counts.indices, counts.indptr), shape=counts.shape)

    pages = np.arange(len(sites), dtype=np.int32)
    sites_by_pages = csr_array((np.ones_like(pages), (sites.astype(np.int32), pages)))
    return sites_by_pages @ has_term


def _column_maxima(matrix: csr_array) -> NDArray[Any]:
    maxima = np.zeros(matrix.shape[1], matrix.dtype)
    np.maximum.at(maxima, matrix.indices, matrix.data)
    return maxima


def _in_smallest_type(counts: NDArray[Any]) -> NDArray[Any]:
    """Narrow whole numbers to the smallest type that holds them, which keeps the cache small."""
    return counts.astype(np.min_scalar_type(counts.max(initial=0)))
