"""The words that a model must not see."""

from collections.abc import Iterable
from dataclasses import replace
from functools import cache
from typing import Self

import msgspec
import numpy as np

from pagesieve.plugin.text.counts import Counts
from pagesieve.plugin.text.stems import stemmer
from pagesieve.plugin.text.words import without_words


class BlockedWords(msgspec.Struct, frozen=True):
    """The blacklist as a model holds it: stems, so that every inflection is blocked."""

    stemmer: str
    stems: tuple[str, ...]

    @classmethod
    def of(cls, words: Iterable[str], stemmer_name: str) -> Self:
        """Block these words and all others with the same stems."""
        stem = stemmer(stemmer_name)
        stems = {stem(word) for word in words}
        return cls(stemmer_name, tuple(sorted(stems)))

    def taken_from(self, counts: Counts) -> Counts:
        """Return the counts as if no page had a blocked word."""
        blocked_stems = frozenset(self.stems)
        stem = stemmer(self.stemmer)

        @cache
        def blocks(word: str) -> bool:
            return stem(word) in blocked_stems

        is_blocked = np.fromiter(map(blocks, counts.words), bool, len(counts.words))

        zones = tuple(zone.copy() for zone in counts.zones)
        for zone in zones:
            zone.data[is_blocked[zone.indices]] = 0
            zone.eliminate_zeros()

        has_any = counts.weighted() @ is_blocked
        openings = list(counts.openings)
        for row in np.flatnonzero(has_any).tolist():
            openings[row] = without_words(openings[row], blocks)

        passages = counts.passages
        if passages:
            passages = replace(passages, counts=self.taken_from(passages.counts))
        return replace(counts, zones=zones, openings=openings, passages=passages)
