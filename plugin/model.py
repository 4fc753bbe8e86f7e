"""A model: loads from one file, and gives verdicts for batches of pages."""

import hashlib
import math
import os
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import compress
from pathlib import Path
from typing import Self

import msgspec
import numpy as np

from pagesieve.plugin import model_contents
from pagesieve.plugin.correction import Correction
from pagesieve.plugin.evidence import deciding_words, strongest_words
from pagesieve.plugin.judgements import Judgements, may_hold, probabilities_of
from pagesieve.plugin.long_documents import score_with_passages
from pagesieve.plugin.model_file import (
    MALFORMED,
    damaged,
    read_model_file,
    write_model_file,
)
from pagesieve.plugin.model_part import NO_KEYS, RELEVANCE, ModelPart
from pagesieve.plugin.model_record import ModelRecord
from pagesieve.plugin.page import Page
from pagesieve.plugin.scoring import NO_PASSAGE, Scores, score_texts
from pagesieve.plugin.starter import STARTER
from pagesieve.plugin.text.blacklist import BlockedWords
from pagesieve.plugin.text.counts import Counts, Flags, Floats, count_pages
from pagesieve.plugin.text.encoder import VectorSource, encode, load_encoder
from pagesieve.plugin.text.features import Keys, are_among, text_keys
from pagesieve.plugin.text.passages import cut_to_opening
from pagesieve.plugin.text.words import count_words
from pagesieve.plugin.verdict import Evidence, Verdict

# A page whose different words have fewer letters than this is too short to be judged a no.
MIN_LETTERS = 10
# In these languages, meaning that was learned from German pages holds. See docs/measurements.md.
_LIKE_GERMAN = ("en", "fr", "it")


@dataclass(frozen=True, eq=False)
class Model:
    """Judges whether pages are relevant, which topics they have, or both.

    Each such question is an output. A model consists of parts, each from one run of training,
    and its log-odds for an output are a weighted mean of its parts', plus its corrections.
    """

    outputs: tuple[str, ...]
    """RELEVANCE first, if the model knows it, and then the ids of the topics."""
    languages: tuple[str, ...]
    """The languages whose words it knows. Empty for all."""
    parts: tuple[ModelPart, ...]
    mix: Floats
    """The weights of the mean, parts by outputs."""
    thresholds: Floats
    """The least probability at which each output holds."""
    made: ModelRecord = field(default_factory=ModelRecord)
    """How it was made."""
    single_label: bool = False
    """Only a page's likeliest topic can hold."""
    blocked: BlockedWords | None = None
    """The words that are taken out of a page before it is scored."""
    also_learned: Keys = field(default_factory=NO_KEYS.copy)
    """The keys of further pages that shaped it or a base of it, and that no part records."""
    corrections: tuple[Correction, ...] = ()
    by_passages: bool = False
    """A long document is also relevant if one of its passages is."""
    vectors: VectorSource = encode
    """Where it gets the vectors that it needs. That is no part of the model."""

    @classmethod
    def load(cls, path: str | os.PathLike[str] = STARTER) -> Self:
        """Read a model file, by default the starter's, and check that it works."""
        content, arrays = read_model_file(Path(path))
        try:
            header = msgspec.convert(content, model_contents.Header)
            model_contents.check_encoder(header, Path(path))
            model = model_contents.restore(cls, header, arrays)
            model_contents.check_works(model, arrays)
        except (*MALFORMED, ArithmeticError):
            raise damaged(Path(path)) from None
        return model

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the model to one file."""
        header = model_contents.header_of(self, self.made.as_dict())
        write_model_file(Path(path), header, model_contents.all_arrays(self))

    def with_threshold(self, threshold: float) -> Self:
        """Copy the model with another threshold of relevance."""
        thresholds = np.concatenate([[threshold], self.thresholds[1:]])
        return replace(self, thresholds=thresholds)

    def with_vectors(self, source: VectorSource) -> Self:
        """Copy the model with another source of vectors."""
        return replace(self, vectors=source)

    def words_alone(self) -> Self:
        """Copy the model without what it knows of meaning."""
        parts = [replace(part, meaning=None) if part.meaning else part for part in self.parts]
        corrections = [replace(correction, meaning=None) for correction in self.corrections]
        return replace(self, parts=tuple(parts), corrections=tuple(corrections))

    def without_unused(self) -> Self:
        """Copy the model without the parts and corrections that have no share in any output."""
        is_used = np.asarray(self.mix.any(axis=1))
        return replace(
            self,
            parts=tuple(compress(self.parts, is_used)),
            mix=self.mix[is_used],
            corrections=tuple(each for each in self.corrections if each.shares.any()),
        )

    @property
    def uses_meaning(self) -> bool:
        """Whether it needs the encoder for some pages."""
        by_parts = any(part.meaning for part in self.parts)
        return by_parts or any(correction.meaning for correction in self.corrections)

    def require_encoder(self) -> None:
        """Fetch the encoder if the model needs it, so that a run fails before it has written."""
        if self.uses_meaning:
            load_encoder()

    @cached_property
    def languages_by_meaning(self) -> tuple[str, ...]:
        """The further languages that it judges, by meaning alone."""
        if "de" not in self.languages or not all(part.meaning for part in self.parts):
            return ()
        return tuple(name for name in _LIKE_GERMAN if name not in self.languages)

    @property
    def topics(self) -> tuple[str, ...]:
        """The ids of the topics that it knows."""
        return tuple(output for output in self.outputs if output != RELEVANCE)

    @cached_property
    def id(self) -> int:
        """53 bits of the digest of all that was learned: a whole number that JSON holds exactly."""
        header = model_contents.header_of(self, made={})
        digest = hashlib.sha256(msgspec.json.encode(header))
        for array in model_contents.learned_arrays(self).values():
            digest.update(array.tobytes())
        first_64_bits = int.from_bytes(digest.digest()[:8])
        return first_64_bits >> (64 - 53)

    def learned_keys(self) -> Keys:
        """List the keys of the ids and texts of all pages that it or a base of it learned from."""
        of_parts = [part.learned_keys() for part in self.parts]
        of_corrections = [correction.words.learned_keys() for correction in self.corrections]
        return np.concatenate([self.also_learned, *of_parts, *of_corrections])

    def consulted_keys(self) -> Keys:
        """List the keys of the other pages that its dictionaries were chosen from."""
        return np.concatenate([part.consulted for part in self.parts])

    def seen_keys(self) -> Keys:
        """List the keys of all pages that cannot test it."""
        return np.concatenate([self.learned_keys(), self.consulted_keys()])

    def has_learned(self, urls: Sequence[str]) -> Flags:
        """Flag the URLs that it or a base of it learned from."""
        return are_among(text_keys(urls), self.learned_keys())

    def has_consulted(self, urls: Sequence[str]) -> Flags:
        """Flag the URLs that helped to choose one of its dictionaries, but were not learned."""
        consulted = are_among(text_keys(urls), self.consulted_keys())
        return consulted & ~self.has_learned(urls)

    def classify(self, pages: Iterable[Page], words: int = 10) -> list[Verdict]:
        """Give a verdict for each page, with up to `words` words of evidence."""
        prepared_pages = []
        for page in pages:
            prepared = page.prepared()
            if not self.knows_words_of(prepared.language):  # Counting them all would be wasted.
                prepared = _shortened(prepared)
            prepared_pages.append(prepared)

        urls = [page.url for page in prepared_pages]
        return self.verdicts(urls, count_pages(prepared_pages), words)

    def verdicts(self, urls: Sequence[str], counts: Counts, words: int = 0) -> list[Verdict]:
        """Give a verdict for each counted page, with up to `words` words of evidence."""
        if not words:
            return self.worded(urls, self.judge(counts))

        allowed = self.without_blocked_words(counts)
        scores = self._score(allowed)
        judged = self._judge_scores(counts, scores)

        # The evidence is for relevance or, in a model without it, for the likeliest topic.
        columns = judged.probabilities.argmax(axis=1)
        if RELEVANCE in self.outputs:
            columns[:] = 0
        evidence = deciding_words(self, allowed, scores, columns, words)
        by_meaning = scores.by_meaning[np.arange(len(counts)), columns].round(3).tolist()

        verdicts = []
        for row, verdict in enumerate(self.worded(urls, judged)):
            if not verdict.unclassified:
                meaning = None if math.isnan(by_meaning[row]) else by_meaning[row]
                verdict = replace(verdict, words=evidence[row], meaning=meaning)
            verdicts.append(verdict)
        return verdicts

    def worded(self, urls: Sequence[str], judged: Judgements) -> list[Verdict]:
        """Turn the arrays of judgements into one verdict for each page."""
        topics = self.topics
        knows_relevance = RELEVANCE in self.outputs
        rows = zip(
            urls,
            judged.probabilities[:, 0].tolist(),
            judged.holds.tolist(),
            judged.unclassified,
            strict=True,
        )

        verdicts = []
        for url, probability, holds, reason in rows:
            if reason:
                verdict = Verdict(url, None, None, unclassified=reason)
            elif knows_relevance:
                verdict = Verdict(url, probability, holds[0], tuple(compress(topics, holds[1:])))
            else:
                verdict = Verdict(url, None, None, tuple(compress(topics, holds)))
            verdicts.append(verdict)

        for row, passage in judged.passages.items():
            verdicts[row] = replace(verdicts[row], passage=passage)
        return verdicts

    def without_blocked_words(self, counts: Counts) -> Counts:
        """Return the counts as the model sees them."""
        if self.blocked:
            return self.blocked.taken_from(counts)
        return counts

    def scores(self, counts: Counts) -> Scores:
        """Compute the log-odds, and where they come from."""
        return self._score(self.without_blocked_words(counts))

    def log_odds(self, counts: Counts) -> Floats:
        """Compute the log-odds, pages by outputs."""
        return self.scores(counts).log_odds

    def judge(self, counts: Counts) -> Judgements:
        """Judge counted pages at the model's own thresholds."""
        return self._judge_scores(counts, self.scores(counts))

    def decide(self, counts: Counts, odds: Floats, thresholds: Floats) -> Judgements:
        """Turn the pages' log-odds into judgements. The thresholds may differ from page to page."""
        probabilities = probabilities_of(odds)
        holds = probabilities >= thresholds
        holds &= may_hold(self.outputs, odds, self.single_label)

        reasons = self.cannot_read(counts)
        # "Lärm" is enough to say yes, but "Seite 2" is too little to say no.
        is_short = counts.letters(MIN_LETTERS) < MIN_LETTERS
        nothing_holds = ~holds.any(axis=1)
        for row in np.flatnonzero(is_short & nothing_holds).tolist():
            reasons[row] = reasons[row] or "too little text"

        is_unclassified = [reason is not None for reason in reasons]
        holds[is_unclassified] = False
        return Judgements(probabilities, holds, reasons)

    def cannot_read(self, counts: Counts) -> list[str | None]:
        """Give the reason why each page is beyond the model, or None if it is not."""
        pages = zip(counts.unreadable, counts.sizes(), counts.languages, strict=True)
        reasons: list[str | None] = []
        for unreadable, size, language in pages:
            if unreadable:
                reasons.append(unreadable)
            elif not self._knows(language):
                reasons.append("other language")
            elif not size:
                reasons.append("no text")
            else:
                reasons.append(None)
        return reasons

    def knows_words_of(self, language: str | None) -> bool:
        """Tell whether it knows a language's words. One that could not be told is tried."""
        return not language or not self.languages or language in self.languages

    def evidence(self, counts: Counts, output: str, most: int) -> list[tuple[Evidence, ...]]:
        """Find, for each page, the words that speak most for and against one output."""
        return strongest_words(self, self.without_blocked_words(counts), output, most)

    def _score(self, counts: Counts) -> Scores:
        if self.by_passages:
            return score_with_passages(self, counts)
        return score_texts(self, counts)

    def _judge_scores(self, counts: Counts, scores: Scores) -> Judgements:
        judged = self.decide(counts, scores.log_odds, self.thresholds)
        if not counts.passages:
            return judged

        is_named = (scores.named_passages != NO_PASSAGE) & judged.holds[:, 0]
        passages = {}
        for row in np.flatnonzero(is_named).tolist():
            passages[row] = counts.passages.names[scores.named_passages[row]]
        return replace(judged, passages=passages)

    def _knows(self, language: str | None) -> bool:
        """Tell whether it judges pages in a language."""
        return self.knows_words_of(language) or language in self.languages_by_meaning


def _shortened(page: Page) -> Page:
    """Cut a page to its opening, unless too little text would be left to judge it."""
    if page.unreadable:  # Its headings may decide whether it is judged.
        return page
    start = cut_to_opening(page)
    return start if len(count_words(start.text)) >= MIN_LETTERS else page
