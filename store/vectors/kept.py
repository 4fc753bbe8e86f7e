"""The vectors that a workspace keeps, so that no text is encoded twice.

They are no cache: processors round differently, and a page's verdict comes from the kept vector.
"""

import hashlib
import json
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from pagesieve.plugin.text.encoder import DIMENSIONS, Vectors, VectorSource, encode
from pagesieve.plugin.text.encoder_files import ENCODER
from pagesieve.store.batches import in_batches
from pagesieve.store.database import Database
from pagesieve.store.progress import Progress

# So many are encoded between two writes, which bounds the work that a kill wastes.
_TEXTS_A_WRITE = 500


def vector_key(text: str) -> int:
    """Hash the encoder and a text into a number that SQLite holds."""
    digest = hashlib.blake2b(text.encode(), digest_size=8, key=ENCODER.revision.encode())
    return int.from_bytes(digest.digest(), signed=True)


@dataclass(frozen=True, slots=True)
class KeptVectors:
    """A `VectorSource` that encodes only what the workspace has no vector for."""

    database: Database
    progress: Callable[[Progress], None]
    keep_new: bool = True
    """False leaves the workspace as it is."""
    encode: VectorSource = encode

    def __call__(self, texts: Sequence[str]) -> Vectors:
        keys = [vector_key(text) for text in texts]
        found = self._read(keys)
        missing = {key: text for key, text in zip(keys, texts, strict=True) if key not in found}
        found |= self._encode(missing)

        joined = b"".join(found[key] for key in keys)
        return np.frombuffer(joined, np.int8).reshape(len(texts), DIMENSIONS)

    def _read(self, keys: Sequence[int]) -> dict[int, bytes]:
        if not self.database.path.exists():  # Asking must not turn a folder into a workspace.
            return {}
        sql = "SELECT key, vector FROM vectors WHERE key IN (SELECT value FROM json_each(?))"
        return dict(self.database.query(sql, json.dumps(keys)))

    def _encode(self, texts: dict[int, str]) -> dict[int, bytes]:
        """Encode and keep texts. Both they and the result go by key."""
        encoded: dict[int, bytes] = {}
        for keys in in_batches(list(texts), _TEXTS_A_WRITE):
            if len(texts) > _TEXTS_A_WRITE:
                self.progress(Progress("Encoding", len(encoded), len(texts)))

            vectors = self.encode([texts[key] for key in keys])
            rows = [(key, vector.tobytes()) for key, vector in zip(keys, vectors, strict=True)]
            if self.keep_new:
                self.database.execute_many("INSERT OR IGNORE INTO vectors VALUES (?, ?)", rows)
            encoded.update(rows)
        return encoded
