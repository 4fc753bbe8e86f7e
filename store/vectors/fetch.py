"""The process that puts the encoder into the user's cache, from Hugging Face or from a folder.

It shows its progress on standard error. Standard output has nothing but the message of a failure.
"""

import hashlib
import logging
import os
import shutil
import sys
from pathlib import Path

import huggingface_hub
from filelock import FileLock
from huggingface_hub.utils.tqdm import disable_progress_bars

from pagesieve.plugin.errors import PagesieveError
from pagesieve.plugin.messages import Message
from pagesieve.plugin.text.encoder_files import ENCODER, encoder_folder
from pagesieve.store.vectors.convert import convert

FOLDER_VARIABLE = "PAGESIEVE_ENCODER"
# The SHA-256 of each published file.
_CHECKSUMS = {
    "config.json": "aa3b6a5d1d6efeacdb844fb8ba773556463af2195003ad5e70a6f014d11be9cf",
    "tokenizer.json": "7fc9e475f2ac473f070052d92b0c46ec2b91d9cd672935feb6fd837a65d33f78",
    "model.safetensors": ENCODER.checksum,
}


def install(target: Path) -> None:
    """Fill the folder, unless another command did so while this one waited its turn."""
    target.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(target.with_suffix(".lock")):
        if target.is_dir():
            return

        scratch = target.with_suffix(".partial")
        shutil.rmtree(scratch, ignore_errors=True)
        converted = scratch / "converted"
        converted.mkdir(parents=True)
        try:
            published = _named_folder() or _download(scratch / "published", target)
            _check(published)
            convert(published, converted)
            converted.rename(target)
        finally:
            shutil.rmtree(scratch, ignore_errors=True)


def _named_folder() -> Path | None:
    named = os.environ.get(FOLDER_VARIABLE)
    return Path(named).expanduser() if named else None


def _download(folder: Path, target: Path) -> Path:
    """Download the published files into a folder, and return that."""
    first, *large = _CHECKSUMS
    _download_file(first, folder)  # It shows whether the hub answers at all.
    print(
        f"Installing the encoder into {target} (once, a download of 223 MB).",
        file=sys.stderr,
        flush=True,
    )
    for name in large:
        _download_file(name, folder)
    return folder


def _download_file(name: str, folder: Path) -> None:
    try:
        huggingface_hub.hf_hub_download(
            ENCODER.name, name, revision=ENCODER.revision, local_dir=folder, token=False
        )
    except Exception as error:  # The hub's client passes on those of its HTTP library.
        raise PagesieveError(
            "Could not download the encoder {name} ({cause}). Check the network, HTTPS_PROXY and"
            " SSL_CERT_FILE, set {variable} to a folder with its files, or use the model"
            " starter-words.",
            name=ENCODER.name,
            # The error's own text may hold the password of a proxy or mirror.
            cause=type(error.__cause__ or error).__name__,
            variable=FOLDER_VARIABLE,
        ) from None


def _check(published: Path) -> None:
    """Refuse files that are missing, damaged, or of another encoder."""
    for name, checksum in _CHECKSUMS.items():
        path = published / name
        if not path.is_file() or _checksum_of(path) != checksum:
            raise PagesieveError(
                "{path} is missing, or is not that of {name} at revision {revision}."
                " Fetch it again.",
                path=path,
                name=ENCODER.name,
                revision=ENCODER.revision,
            )


def _checksum_of(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def main() -> None:
    """Install the encoder, or report why not."""
    logging.disable(logging.WARNING)
    if not sys.stderr.isatty():
        disable_progress_bars()

    target = encoder_folder()
    try:
        install(target)
    except PagesieveError as error:
        sys.stdout.buffer.write(error.message.to_json())
    except OSError as error:
        failure = Message(
            "Could not install the encoder in {cache} ({cause})."
            " Set PAGESIEVE_CACHE to a writable folder with 1 GB free.",
            cache=target.parent,
            cause=error.strerror,
        )
        sys.stdout.buffer.write(failure.to_json())
    except KeyboardInterrupt:
        pass  # The command has had the same Ctrl-C, and reports it.


if __name__ == "__main__":
    main()
