"""The process that puts the encoder into the user's cache, from Hugging Face or from a folder.

It shows its progress on standard error. Standard output has nothing but the message of a failure.
"""

import errno
import hashlib
import logging
import os
import shutil
import sys
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import httpx2
import huggingface_hub
from filelock import FileLock
from huggingface_hub.constants import HF_HUB_ETAG_TIMEOUT
from huggingface_hub.errors import HfHubHTTPError, LocalEntryNotFoundError
from huggingface_hub.utils.tqdm import disable_progress_bars

from pagesieve.plugin.errors import PagesieveError
from pagesieve.plugin.messages import Message
from pagesieve.plugin.text.encoder_files import ENCODER, encoder_folder
from pagesieve.store.tls.certificates import tls_context
from pagesieve.store.vectors.convert import convert

FOLDER_VARIABLE = "PAGESIEVE_ENCODER"
# The SHA-256 of each published file, the smallest first.
CHECKSUMS = {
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
            convert(published, converted)
            converted.rename(target)
        finally:
            shutil.rmtree(scratch, ignore_errors=True)


def _named_folder() -> Path | None:
    """Return the folder of published files that the user has named, if it has the right ones."""
    named = os.environ.get(FOLDER_VARIABLE)
    if not named:
        return None

    folder = Path(named).expanduser()
    for name in CHECKSUMS:
        if not _is_right(folder / name):
            raise PagesieveError(
                "{variable} names a folder whose {path} is missing, unreadable or the wrong file."
                " Put that of {name} at revision {revision} there.",
                variable=FOLDER_VARIABLE,
                path=folder / name,
                name=ENCODER.name,
                revision=ENCODER.revision,
            )
    return folder


def _download(folder: Path, target: Path) -> Path:
    """Download the published files into a folder, and return that."""
    _trust_our_certificates()
    small, *large = CHECKSUMS
    with _reporting_failure():
        # A download tries again for half a minute. This asks once, so no network fails at once.
        url = huggingface_hub.hf_hub_url(ENCODER.name, small, revision=ENCODER.revision)
        huggingface_hub.get_hf_file_metadata(url, token=False, timeout=HF_HUB_ETAG_TIMEOUT)
    with disable_progress_bars():
        _download_file(small, folder)

    print(
        f"Installing the encoder into {target} (once, a download of 223 MB).",
        file=sys.stderr,
        flush=True,
    )
    for name in large:
        _download_file(name, folder)
    return folder


def _trust_our_certificates() -> None:
    """Give the hub a client that is like its own, but for the certificates that it trusts."""
    context = tls_context()
    with _reporting_failure():
        hooks = huggingface_hub.get_session().event_hooks
    huggingface_hub.set_client_factory(
        lambda: httpx2.Client(
            verify=context, event_hooks=hooks, follow_redirects=True, timeout=None
        )
    )


def _download_file(name: str, folder: Path) -> None:
    with _reporting_failure():
        huggingface_hub.hf_hub_download(
            ENCODER.name, name, revision=ENCODER.revision, local_dir=folder, token=False
        )
    if not _is_right(folder / name):
        raise PagesieveError(
            "The encoder's file {file} has arrived with the wrong checksum. Try again, check"
            " HF_ENDPOINT and the proxy, or set {variable} to a folder with its files.",
            file=name,
            variable=FOLDER_VARIABLE,
        )


@contextmanager
def _reporting_failure() -> Iterator[None]:
    """Word the errors of the hub's client, which passes on those of its HTTP library."""
    try:
        yield
    except Exception as error:
        if isinstance(error, OSError) and error.errno == errno.ENOSPC:
            raise
        raise PagesieveError(
            "Could not download the encoder {name} ({cause}). Check the network, HF_ENDPOINT,"
            " HTTPS_PROXY and SSL_CERT_FILE, set {variable} to a folder with its files, or use the"
            " model starter-words.",
            name=ENCODER.name,
            cause=_cause_of(error),
            variable=FOLDER_VARIABLE,
        ) from None


def _cause_of(error: Exception) -> str:
    """Name what went wrong. The error's own text may hold the password of a proxy or mirror."""
    if isinstance(error, HfHubHTTPError):
        return f"HTTP {error.response.status_code}"
    is_wrapper = isinstance(error, LocalEntryNotFoundError) and error.__cause__
    return type(error.__cause__ if is_wrapper else error).__name__


def _is_right(path: Path) -> bool:
    """Tell whether a published file is there, whole, and of this encoder."""
    try:
        with path.open("rb") as file:
            checksum = hashlib.file_digest(file, "sha256").hexdigest()
    except OSError:
        return False
    return checksum == CHECKSUMS[path.name]


def main() -> None:
    """Install the encoder, or report why not."""
    logging.disable(logging.WARNING)
    warnings.simplefilter("ignore")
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
        sys.exit(1)  # The command has had the same Ctrl-C, and reports it.


if __name__ == "__main__":
    main()
