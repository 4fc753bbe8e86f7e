"""The process that fetches a program's packages from conda-forge.

It reports its progress, and any error, in JSON Lines on standard output.
"""

import asyncio
import json
import os
import pickle
import re
import shutil
import sys
import time
from pathlib import Path

import rattler
from filelock import FileLock
from rattler.exceptions import GatewayError, InstallerError, InvalidChannelError, SolverError
from rattler.install import InstallerReporter
from rattler.networking import Client, RetryMiddleware

from pagesieve.store.parent_process import end_with_parent
from pagesieve.store.programs.program import CHANNEL_VARIABLE, Failure, Fault, Program
from pagesieve.store.tls.certificates import trusted_bundle

# A firewall that drops packets, or a connection that dies silently, would else hang the command.
PATIENCE_SECONDS = 180
_BYTES_A_REPORT = 500_000
_RETRIES = 2
# A mirror's URL may hold a password, or a token after /t/.
_SECRET_IN_URL = re.compile(r"(?<=://)[^/\s]*@|(?<=/t/)[^/\s]+/")


class ByteCounter(InstallerReporter):
    """Adds up the progress of downloads that run side by side."""

    def __init__(self, records: list[rattler.RepoDataRecord]) -> None:
        self._total = sum(record.size or 0 for record in records)
        self._done: dict[int, int] = {}
        self._reported = 0
        self.last_progress = time.monotonic()
        _report(done=0, total=self._total)

    # What these two return, rattler passes to the later callbacks to say which download is meant.

    def on_populate_cache_start(self, operation: int, package_name: str) -> int:
        return operation

    def on_download_start(self, cache_entry: int) -> int:
        return cache_entry

    def on_download_progress(self, download_idx: int, progress: int, total: int | None) -> None:
        self.last_progress = time.monotonic()
        self._done[download_idx] = progress
        done = sum(self._done.values())
        if abs(done - self._reported) > _BYTES_A_REPORT:
            self._reported = done
            _report(done=done, total=self._total)


def download(program: Program, channel: str) -> None:
    """Install what is missing, unless another command did so while this one waited its turn."""
    program.cache.mkdir(parents=True, exist_ok=True)
    with FileLock(program.cache / "install.lock"):
        if program.is_complete:
            return

        scratch = program.cache / "partial"
        shutil.rmtree(scratch, ignore_errors=True)
        try:
            _trust_our_certificates(scratch)
            asyncio.run(_fetch(program, channel, scratch))
            program.move_into_place(scratch / "prefix")
        finally:
            shutil.rmtree(scratch, ignore_errors=True)


def _trust_our_certificates(scratch: Path) -> None:
    """Name all of them in one file, as rattler lets SSL_CERT_FILE replace the system's.

    On macOS, rattler asks only the keychain.
    """
    scratch.mkdir()
    bundle = scratch / "certificates.pem"
    bundle.write_bytes(trusted_bundle())
    os.environ["SSL_CERT_FILE"] = str(bundle)


async def _fetch(program: Program, channel: str, scratch: Path) -> None:
    """Download and unpack the packages that the cache lacks, into `scratch`."""
    client = Client([RetryMiddleware(_RETRIES)])
    solving = rattler.solve(
        [channel],
        program.specs,
        gateway=rattler.Gateway(cache_dir=scratch / "repodata", client=client),
        virtual_packages=rattler.VirtualPackage.detect(),
    )
    records = await asyncio.wait_for(solving, PATIENCE_SECONDS)
    missing = [record for record in records if not program.has_package(record.name.normalized)]

    counter = ByteCounter(missing)  # type: ignore[abstract]  # The callbacks left out do nothing.
    installing = rattler.install(
        missing,
        scratch / "prefix",
        alternative_target_prefix=program.prefix,
        cache_dir=scratch / "packages",
        client=client,
        execute_link_scripts=False,
        show_progress=False,
        reporter=counter,
    )
    await _wait_while_progressing(asyncio.create_task(installing), counter)


async def _wait_while_progressing(task: asyncio.Task[None], counter: ByteCounter) -> None:
    """Wait for the task, but raise TimeoutError once no byte has come for too long."""
    while not task.done():
        await asyncio.wait([task], timeout=1)
        silent_seconds = time.monotonic() - counter.last_progress
        if silent_seconds > PATIENCE_SECONDS and not task.done():
            raise TimeoutError
    task.result()


def _channel() -> str:
    """Return the channel to download from: conda-forge, or the user's mirror of it."""
    mirror = os.environ.get(CHANNEL_VARIABLE)
    if not mirror:
        return "conda-forge"
    if "://" in mirror:
        return mirror
    # rattler would take a bare folder name for the name of a public channel.
    return Path(mirror).expanduser().resolve().as_uri()


def _describe(error: Exception, channel: str) -> Failure:
    """Say what went wrong, without any password or token of the channel."""
    if isinstance(error, SolverError):
        fault = Fault.NO_PACKAGE
    elif isinstance(error, GatewayError | InvalidChannelError | TimeoutError):
        fault = Fault.UNREACHABLE
    elif isinstance(error, InstallerError):
        fault = Fault.BAD_DOWNLOAD
    else:
        fault = Fault.BAD_CACHE
    return Failure(fault, _SECRET_IN_URL.sub("", channel), _SECRET_IN_URL.sub("", _cause(error)))


def _cause(error: Exception) -> str:
    """Return the innermost cause. rattler lists causes, a line each, and the last says most."""
    text = str(error).strip() or type(error).__name__
    last_line = text.splitlines()[-1].strip()
    return re.sub(r"^(Caused by|\d+): ", "", last_line).rstrip(".")


def _report(**fields: object) -> None:
    """Send the command one line of JSON, unbuffered."""
    line = json.dumps(fields) + "\n"
    os.write(sys.stdout.fileno(), line.encode())


def main() -> None:
    """Download the program that the command sends, pickled, on standard input."""
    program = pickle.load(sys.stdin.buffer)
    end_with_parent()  # That frees the lock for the next command.
    channel = _channel()
    try:
        download(program, channel)
    except Exception as error:
        failure = _describe(error, channel)
        _report(fault=failure.fault, channel=failure.channel, cause=failure.cause)

    # Skips the interpreter's shutdown, which rattler's threads can crash.
    os._exit(0)


if __name__ == "__main__":
    main()
