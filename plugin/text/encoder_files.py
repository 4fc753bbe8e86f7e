"""Which sentence encoder pagesieve uses, and where its files are."""

import os
import subprocess
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import msgspec

from pagesieve.plugin.errors import PagesieveError
from pagesieve.plugin.messages import Message
from pagesieve.plugin.user_cache import user_cache


class EncoderName(msgspec.Struct, frozen=True):
    """Identifies an encoder. A model works only with the one that it was trained with."""

    name: str
    """Its name on Hugging Face."""
    revision: str
    checksum: str
    """The SHA-256 of its weights."""


ENCODER = EncoderName(
    name="ibm-granite/granite-embedding-107m-multilingual",
    revision="d6cffd338414d6a1c1f5decfad5fec62eebc90d5",
    checksum="ae6f20cc5dc433041118c900b652d87532e1335dade78c37765f0b94d1161283",
)
# A file with fewer bytes was cut short, as by a copy that failed.
_LEAST_SIZES = {
    "config.json": 1,
    "model.bin": 100_000_000,
    "tokenizer.json": 9_000_000,
    "vocabulary.json": 3_000_000,
}
# The hub's client reads these as it is imported. Its telemetry would report on the user's
# environment, and Xet has a TLS of its own, which does not trust the user's certificates.
_HUB_SETTINGS = {"HF_HUB_DISABLE_TELEMETRY": "1", "HF_HUB_DISABLE_XET": "1"}
_NO_FETCHING = threading.Event()


def encoder_folder() -> Path:
    """Name the encoder's folder in the user's cache. It appears whole or not at all."""
    return user_cache() / f"encoder-{ENCODER.revision[:12]}"


def is_installed() -> bool:
    """Tell whether the encoder's folder has all its files. They are not read."""
    folder = encoder_folder()
    try:
        return all((folder / name).stat().st_size >= size for name, size in _LEAST_SIZES.items())
    except OSError:
        return False


def installed_encoder() -> Path:
    """Return the encoder's folder, and have it filled if this is its first use."""
    folder = encoder_folder()
    if not folder.is_dir():
        _fetch()
    if not is_installed():
        raise damaged_encoder(folder)
    return folder


def damaged_encoder(folder: Path) -> PagesieveError:
    return PagesieveError(
        "The encoder in {folder} is damaged. Delete that folder, and it is fetched again.",
        folder=folder,
    )


@contextmanager
def without_fetching() -> Iterator[None]:
    """Make a missing encoder an error in this process, whose callers cannot wait for a download."""
    _NO_FETCHING.set()
    try:
        yield
    finally:
        _NO_FETCHING.clear()


def _fetch() -> None:
    """Fill the folder in a process of its own: that takes the network, and 1.3 GB of memory."""
    if _NO_FETCHING.is_set():
        raise PagesieveError(
            "This model needs the encoder, which is not installed yet."
            " An operator gets it by encoding the index."
        )

    # -P keeps the workspace's files from shadowing modules.
    command = [sys.executable, "-P", "-m", "pagesieve.store.vectors.fetch"]
    fetched = subprocess.run(
        command, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, env=os.environ | _HUB_SETTINGS
    )
    if fetched.stdout:
        raise PagesieveError(Message.from_json(fetched.stdout))
    if fetched.returncode:
        raise PagesieveError(
            "Installing the encoder was cut short, perhaps for lack of memory: it takes 1.3 GB."
            " Run the command again."
        )
