"""Finds pages with nearly the same words, by MinHash in bands.

See Leskovec, Rajaraman and Ullman, "Mining of Massive Datasets", chapter 3. Two pages agree in a
hash as often as their words overlap. They count as near-copies if all hashes of some band agree.
"""

import numpy as np
from scipy.sparse import coo_array

from pagesieve.plugin.text.counts import Counts, Rows
from pagesieve.plugin.text.features import text_keys
from pagesieve.training.data.page_identity import first_twins

# Pages that share nine words in ten almost always meet in a band, and those that share half
# hardly ever.
_BANDS = 6
_HASHES_A_BAND = 8


def near_copies(counts: Counts) -> Rows:
    """Give each page a group number, which is equal for pages with nearly the same words."""
    from scipy.sparse.csgraph import connected_components  # Slow to import.

    words = counts.weighted()
    pages = np.flatnonzero(np.diff(words.indptr))
    starts = words.indptr[pages]
    keys = text_keys(counts.words)
    random = np.random.default_rng(0)

    # Each page is linked to its first twin, and to the first page that it meets in each band.
    partners = [first_twins(counts)[pages]]
    for _ in range(_BANDS):
        drawn = random.integers(1 << 62, size=_HASHES_A_BAND, dtype=np.uint64)
        odd_factors = drawn * np.uint64(2) + np.uint64(1)

        signatures = np.zeros(len(pages), np.uint64)
        for factor in odd_factors:
            hashes = ((keys * factor) >> np.uint64(32)).astype(np.uint32)  # Multiply-shift.
            least_of_page = np.minimum.reduceat(hashes[words.indices], starts)
            signatures += factor * least_of_page

        _, first, bucket = np.unique(signatures, return_index=True, return_inverse=True)
        partners.append(pages[first[bucket]])

    sources = np.tile(pages, len(partners))
    targets = np.concatenate(partners)
    links = coo_array((np.ones(len(sources)), (sources, targets)), shape=(len(counts), len(counts)))
    _, groups = connected_components(links, directed=False)
    return groups.astype(np.intp)
