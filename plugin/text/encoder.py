"""The sentence encoder: turns a text into a vector that stands for its meaning."""

import math
import os
import threading
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from pagesieve.plugin.text.counts import Floats
from pagesieve.plugin.text.encoder_files import damaged_encoder, installed_encoder

DIMENSIONS = 384
Vectors = NDArray[np.int8]
"""Texts by DIMENSIONS. Only a vector's direction counts, so its largest number is ±127."""
VectorSource = Callable[[Sequence[str]], Vectors]
"""Gives the vectors of texts: by encoding them, or from where they were kept."""

# Time grows with the tokens. On town pages, 96 made a third more errors of ranking than 128.
_MAX_TOKENS = 128
_MAX_THREADS = 8
_BATCH_SIZE = 4
"""It saves a tenth against single texts. Larger batches outgrow the processor's cache."""
_LOADING = threading.Lock()


class Encoder:
    """The encoder in a folder, loaded. Threads may share it."""

    def __init__(self, folder: Path) -> None:
        _allow_avx512()
        # Imported late, so that a model of words alone starts without them.
        import ctranslate2
        from tokenizers import Tokenizer, Truncation

        self.threads = min(os.cpu_count() or 1, _MAX_THREADS)
        self._truncation = Truncation(_MAX_TOKENS)
        try:
            self._tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json")).compile()
            self._network = ctranslate2.Encoder(
                str(folder), inter_threads=self.threads, intra_threads=1
            )
        except Exception:  # Neither library has an exception class of its own.
            raise damaged_encoder(folder) from None

    def encode(self, texts: Sequence[str], threads: int | None = None) -> Vectors:
        """Encode texts, by default on all cores."""
        threads = threads or self.threads
        tokens = [self._tokens(text) for text in texts]
        batch_size = min(_BATCH_SIZE, math.ceil(len(texts) / threads))
        batches = list(_of_equal_length(tokens, batch_size))

        vectors = np.empty((len(texts), DIMENSIONS), np.int8)

        def encode_batch(rows: list[int]) -> None:
            output = self._network.forward_batch([tokens[row] for row in rows])
            first_tokens = np.array(output.last_hidden_state)[:, 0]
            largest = np.abs(first_tokens).max(axis=1, keepdims=True)
            vectors[rows] = np.round(first_tokens * 127 / largest)

        if len(batches) == 1:  # A search is not worth a thread.
            encode_batch(batches[0])
        else:
            with ThreadPoolExecutor(threads) as pool:
                list(pool.map(encode_batch, batches))
        return vectors

    def _tokens(self, text: str) -> list[int]:
        # A page that mentions "</s>" means that text, and not the token.
        encoding = self._tokenizer.encode(
            text, truncation=self._truncation, encode_special_tokens=True
        )
        return list(encoding.ids)


def load_encoder() -> Encoder:
    """Return this process's encoder. It is fetched on first use, and loaded once."""
    with _LOADING:
        return _load(installed_encoder(), os.getpid())


def encode(texts: Sequence[str]) -> Vectors:
    """Encode texts, and keep nothing."""
    return load_encoder().encode(texts)


def unit_length(vectors: Vectors) -> Floats:
    """Scale each vector to the length 1, so that the product of two is their cosine."""
    floats = vectors.astype(np.float64)
    scaled: Floats = floats / np.linalg.norm(floats, axis=1, keepdims=True)
    return scaled


def _of_equal_length(tokens: Sequence[list[int]], batch_size: int) -> Iterator[list[int]]:
    """Group texts that need no padding, which would make a vector depend on the other texts."""
    by_length = defaultdict(list)
    for row, of_text in enumerate(tokens):
        by_length[len(of_text)].append(row)

    for rows in by_length.values():
        for start in range(0, len(rows), batch_size):
            yield rows[start : start + batch_size]


def _allow_avx512() -> None:
    """Let CTranslate2 use AVX-512 on the processors that it does not slow. It saves a quarter."""
    found = np.show_config(mode="dicts")["SIMD Extensions"].get("found", [])
    if "AVX512_ICL" in found:
        os.environ.setdefault("CT2_FORCE_CPU_ISA", "AVX512")


@cache
def _load(folder: Path, _process: int) -> Encoder:
    """Load it once in each process. A fork lacks its parent's threads, and would wait for them."""
    return Encoder(folder)
