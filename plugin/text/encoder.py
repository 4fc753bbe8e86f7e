"""The sentence encoder: turns a text into a vector that stands for its meaning."""

import os
import threading
from collections.abc import Callable, Sequence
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
        with ThreadPoolExecutor(threads or self.threads) as pool:
            vectors = list(pool.map(self._encode_one, texts))
        return np.array(vectors, np.int8).reshape(len(texts), DIMENSIONS)

    def _encode_one(self, text: str) -> Vectors:
        """Encode a text alone. In a padded batch, its vector would depend on the other texts."""
        # A page that mentions "</s>" means that text, and not the token.
        tokens = self._tokenizer.encode(
            text, truncation=self._truncation, encode_special_tokens=True
        )
        output = self._network.forward_batch([list(tokens.ids)])
        first_token = np.array(output.last_hidden_state)[0, 0]
        rounded: Vectors = np.round(first_token * 127 / np.abs(first_token).max()).astype(np.int8)
        return rounded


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


def _allow_avx512() -> None:
    """Let CTranslate2 use AVX-512 on the processors that it does not slow. It saves a quarter."""
    found = np.show_config(mode="dicts")["SIMD Extensions"].get("found", [])
    if "AVX512_ICL" in found:
        os.environ.setdefault("CT2_FORCE_CPU_ISA", "AVX512")


@cache
def _load(folder: Path, _process: int) -> Encoder:
    """Load it once in each process. A fork lacks its parent's threads, and would wait for them."""
    return Encoder(folder)
