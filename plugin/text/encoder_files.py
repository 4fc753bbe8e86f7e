"""Which sentence encoder pagesieve uses, and where its files are."""

import subprocess
import sys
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


def encoder_folder() -> Path:
    """Name the encoder's folder in the user's cache. It appears whole or not at all."""
    return user_cache() / f"encoder-{ENCODER.revision[:12]}"


def installed_encoder() -> Path:
    """Return the encoder's folder, and have it filled if this is its first use.

    That is left to a process of its own: it takes the network, and for a moment 1.3 GB of memory.
    """
    folder = encoder_folder()
    if folder.is_dir():
        return folder

    # -P keeps the workspace's files from shadowing modules.
    command = [sys.executable, "-P", "-m", "pagesieve.store.vectors.fetch"]
    fetched = subprocess.run(command, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE)
    if folder.is_dir():
        return folder
    if fetched.stdout:
        raise PagesieveError(Message.from_json(fetched.stdout))
    raise PagesieveError("The download of the encoder was cut short. Run the command again.")
