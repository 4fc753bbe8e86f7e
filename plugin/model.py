"""A model: loads from one file, and gives verdicts for batches of pages."""

import hashlib
import os
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any, Self

import msgspec
import numpy as np

from pagesieve.plugin.counts import Counts, Floats, count_pages
from pagesieve.plugin.features import Keys
from pagesieve.plugin.linear import LinearScorer
from pagesieve.plugin.model_file import MALFORMED, Arrays, damaged, read_model_file, write_model_file
from pagesieve.plugin.page import Page
from pagesieve.plugin.representation import Representation
from pagesieve.plugin.starter import STARTER
from pagesieve.plugin.verdict import Evidence, Verdict

RELEVANCE = ""
"""The name of the relevance output. Every other output is named by its topic's id."""


class _Header(msgspec.Struct):
    outputs: tuple[str, ...]
    languages: tuple[str, ...]
    parts: tuple[Representation, ...]
    made: dict[str, Any]


@dataclass(frozen=True, eq=False)
class Model:
    """The log-odds of the outputs are the scores of all parts, side by side, times `mix`, plus `bias`."""

    outputs: tuple[str, ...]
    languages: tuple[str, ...]
    parts: tuple[LinearScorer, ...]
    mix: Floats
    bias: Floats
    thresholds: Floats
    """The least probability at which each output holds."""
    learned: Keys
    """The keys of the ids of the pages that it learned from."""
    made: dict[str, Any] = field(default_factory=dict)
    """How it was made."""

    @classmethod
    def load(cls, path: str | os.PathLike[str] = STARTER) -> Self:
        content, arrays = read_model_file(Path(path))
        try:
            header = msgspec.convert(content, _Header)
            parts = tuple(
                LinearScorer(part, arrays[f"{number}/keys"], arrays[f"{number}/weights"].astype(np.float32))
                for number, part in enumerate(header.parts)
            )
            head = arrays["mix"], arrays["bias"], arrays["thresholds"]
            model = cls(header.outputs, header.languages, parts, *head, arrays["learned"], header.made)
            model.classify([Page(text="probe", language="")])
        except MALFORMED:
            raise damaged(Path(path)) from None
        return model

    def save(self, path: str | os.PathLike[str]) -> None:
        write_model_file(Path(path), self._header(self.made), {**self._arrays(), "learned": self.learned})

    @property
    def topics(self) -> tuple[str, ...]:
        return tuple(output for output in self.outputs if output != RELEVANCE)

    @cached_property
    def id(self) -> int:
        """53 bits of the digest of all that decides a verdict: a whole number that JSON holds exactly."""
        digest = hashlib.sha256(msgspec.json.encode(self._header({})))
        for array in self._arrays().values():
            digest.update(array.tobytes())
        return int.from_bytes(digest.digest()[:8]) >> 11

    def classify(self, pages: Iterable[Page], words: int = 10) -> list[Verdict]:
        """A verdict for each page, with up to `words` words of evidence."""
        prepared = [page.prepared() for page in pages]
        return self.verdicts([page.url for page in prepared], count_pages(prepared), words)

    def verdicts(self, urls: Sequence[str], counts: Counts, words: int = 0) -> list[Verdict]:
        probabilities = self.probabilities(counts)
        holds = probabilities >= self.thresholds
        column = self.outputs.index(RELEVANCE) if RELEVANCE in self.outputs else None
        evidence = self._evidence(counts, column, words) if words else [()] * len(counts)
        verdicts = []
        for row, (url, reason) in enumerate(zip(urls, self.unclassified(counts), strict=True)):
            if reason:
                verdicts.append(Verdict(url, None, None, unclassified=reason))
                continue
            found = holds[row].tolist()
            topics = tuple(output for output, held in zip(self.outputs, found, strict=True) if held and output)
            relevance, relevant = (None, None) if column is None else (float(probabilities[row, column]), found[column])
            verdicts.append(Verdict(url, relevance, relevant, topics, evidence[row]))
        return verdicts

    def log_odds(self, counts: Counts) -> Floats:
        """Pages by outputs."""
        return np.hstack([part.scores(counts) for part in self.parts]) @ self.mix + self.bias

    def probabilities(self, counts: Counts) -> Floats:
        # Four decimals survive Solr's 32-bit floats, and hide the order in which a batch was summed.
        return np.round(0.5 + 0.5 * np.tanh(self.log_odds(counts) / 2), 4)

    def unclassified(self, counts: Counts) -> list[str | None]:
        """Why each page cannot be judged, or None."""
        has_words = (np.diff(counts.zones[0].indptr) + np.diff(counts.zones[-1].indptr)).tolist()
        return [
            unreadable or ("no text" if not words else "other language" if self._is_foreign(language) else None)
            for unreadable, words, language in zip(counts.unreadable, has_words, counts.languages, strict=True)
        ]

    def _is_foreign(self, language: str) -> bool:
        return bool(language and self.languages) and language not in self.languages

    def _evidence(self, counts: Counts, column: int | None, most: int) -> list[tuple[Evidence, ...]]:
        ends = np.cumsum([part.weights.shape[1] for part in self.parts])
        mixes = np.split(self.mix[:, column or 0], ends[:-1])
        first, *others = (part.shares(counts, mix) for part, mix in zip(self.parts, mixes, strict=True))
        shares = sum(others, first).tocsr()
        evidence = []
        for start, end in zip(shares.indptr[:-1], shares.indptr[1:], strict=True):
            weights = shares.data[start:end].round(3).tolist()
            found = (Evidence(counts.words[w], x) for w, x in zip(shares.indices[start:end], weights, strict=True) if x)
            evidence.append(tuple(sorted(found, key=lambda word: (-abs(word.weight), word.word))[:most]))
        return evidence

    def _header(self, made: dict[str, Any]) -> _Header:
        return _Header(self.outputs, self.languages, tuple(part.representation for part in self.parts), made)

    def _arrays(self) -> Arrays:
        arrays: dict[str, Any] = {"mix": self.mix, "bias": self.bias, "thresholds": self.thresholds}
        for number, part in enumerate(self.parts):
            arrays |= {f"{number}/keys": part.keys, f"{number}/weights": part.weights.astype(np.float16)}
        return arrays
