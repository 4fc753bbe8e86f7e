"""The model-written pages that the starter has learned from, with their labels and vectors."""

from dataclasses import dataclass
from pathlib import Path

import msgspec
import numpy as np

from pagesieve.plugin.text.encoder import Vectors

PAGES = Path(__file__).with_name("written-pages.jsonl")
VECTORS = Path(__file__).with_name("written-vectors.npy")


@dataclass(frozen=True, slots=True)
class WrittenPage:
    """An invented page, as `import` reads it."""

    url: str
    site: str
    title: str
    text: str
    relevant: bool | None
    topics: tuple[str, ...]


def written_pages() -> list[WrittenPage]:
    return msgspec.json.Decoder(WrittenPage).decode_lines(PAGES.read_bytes())


def written_vectors() -> Vectors:
    """Read the vectors of the written pages, in their order."""
    vectors: Vectors = np.load(VECTORS, allow_pickle=False)
    return vectors
