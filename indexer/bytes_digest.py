"""The digest by which a file is known again, whatever its text."""

import hashlib


def bytes_digest(body: bytes) -> str:
    return hashlib.blake2b(body, digest_size=12).hexdigest()
