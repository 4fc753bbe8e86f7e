"""Counts the words of pages and encodes texts, a slice at a time, here or on a cluster.

Neither writes anything, so a slice may run anywhere, and twice.
"""

import os
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import (
    FIRST_COMPLETED,
    BrokenExecutor,
    CancelledError,
    Executor,
    Future,
    wait,
)
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from typing import TYPE_CHECKING, TypeVar

from pagesieve.plugin.errors import PagesieveError
from pagesieve.plugin.page import Page
from pagesieve.plugin.text.counts import Counts, count_pages
from pagesieve.plugin.text.encoder import Vectors, load_encoder
from pagesieve.plugin.text.encoder_files import installed_encoder
from pagesieve.store.batches import in_batches, in_slices
from pagesieve.store.solr.credentials import SolrCredentials
from pagesieve.store.solr.index import Index
from pagesieve.store.solr.session import SolrError
from pagesieve.store.vectors.kept import Encoded, Encoding, encode_here

if TYPE_CHECKING:
    from distributed import Client

_Result = TypeVar("_Result")

SLICE = 5000
"""The pages that a worker counts in one go."""
# Bounds the text that a worker holds at a time.
_PAGES_A_REQUEST = 250
# A Dask worker encodes so many texts in one go, in half a second. With so small a slice, even the
# vectors that one batch of a re-score lacks are work for dozens.
_TEXTS_A_SLICE = 32
# The slices of texts that are under way for each worker, so that none waits while Solr is read.
_TEXT_SLICES_A_WORKER = 4
_MAX_LOCAL_WORKERS = 8
# A local worker ends itself after so long without work.
_IDLE_SECONDS = 20
# How long Dask's scheduler may take to answer, and then to have a worker.
_SCHEDULER_SECONDS = 10
_FIRST_WORKER_SECONDS = 60


@dataclass(frozen=True, slots=True)
class CountedSlice:
    """The pages of a slice that still exist, with the versions that were counted."""

    ids: list[str]
    versions: list[int]
    counts: Counts


@dataclass(frozen=True, slots=True)
class Workers:
    """Whatever counts slices, `count` of them at a time, and encodes texts."""

    count: int
    submit: Callable[[Index, list[str]], Future[CountedSlice]]
    encode: Encoding = encode_here
    require_encoder: Callable[[], object] = installed_encoder
    """Has the encoder fetched wherever `encode` needs it."""


@contextmanager
def workers(cluster: str | None) -> Iterator[Workers]:
    """Give the workers of the Dask scheduler at this address, else local processes."""
    with ExitStack() as stack:
        if cluster:
            dask = _Cluster(_connect(cluster, stack))
            yield Workers(dask.threads, dask.submit, dask.encode, dask.require_encoder)
        else:
            pool = _LocalPool(stack)
            yield Workers(pool.size, pool.submit)


def count_slice(index: Index, ids: list[str]) -> CountedSlice:
    """Fetch the text of pages from Solr, and count their words."""
    found_ids = []
    versions = []

    def pages() -> Iterator[Page]:
        for batch in in_batches(ids, _PAGES_A_REQUEST):
            for indexed in index.fetch(batch, text=True):
                found_ids.append(indexed.id)
                versions.append(indexed.version)
                yield indexed.page

    counts = count_pages(pages())
    return CountedSlice(found_ids, versions, counts)


def result_of(running: Future[_Result]) -> _Result:
    """Wait for a slice, and say in plain words if the workers were lost.

    A local pool breaks when a worker dies. Dask gives up after a few deaths, or on losing its
    scheduler.
    """
    try:
        return running.result()
    except Exception as error:
        # By its module, since Dask may not be installed.
        is_from_dask = type(error).__module__.startswith("distributed.")
        if is_from_dask or isinstance(error, BrokenExecutor | CancelledError):
            raise PagesieveError(
                "The workers were lost, perhaps for lack of memory. The same command does the rest."
            ) from None
        raise


class _LocalPool:
    """Processes on this machine, which start only once there is half a slice to count."""

    def __init__(self, stack: ExitStack) -> None:
        self.size = min(os.cpu_count() or 1, _MAX_LOCAL_WORKERS)
        self._stack = stack
        self._executor: Executor | None = None

    def submit(self, index: Index, ids: list[str]) -> Future[CountedSlice]:
        if self._executor is None:
            if len(ids) < SLICE // 2:
                done = Future[CountedSlice]()
                done.set_result(count_slice(index, ids))
                return done
            self._executor = self._start()
        return self._executor.submit(_count_in_pool, index, ids, index.server.credentials)

    def _start(self) -> Executor:
        # Unlike the standard pool, it does not run the caller's script again, and idle workers end.
        from loky import ProcessPoolExecutor

        pool = ProcessPoolExecutor(
            self.size, timeout=_IDLE_SECONDS, env={"OPENBLAS_NUM_THREADS": "1"}
        )
        self._stack.callback(pool.shutdown, kill_workers=True)
        executor: Executor = pool
        return executor


def _count_in_pool(
    index: Index, ids: list[str], credentials: SolrCredentials | None
) -> CountedSlice:
    """Count a slice in a local process, which gets the password through a pipe of its own."""
    index.server.session.auth = credentials
    return count_slice(index, ids)


def _connect(address: str, stack: ExitStack) -> "Client":
    """Connect to a Dask scheduler, until the stack closes."""
    try:
        from distributed import Client
    except ImportError:
        raise PagesieveError(
            "--cluster needs Dask. Install pagesieve with its extra: pip install '.[cluster]'."
        ) from None

    try:
        client = Client(address, timeout=_SCHEDULER_SECONDS, set_as_default=False)
        stack.enter_context(client)
        client.wait_for_workers(1, timeout=_FIRST_WORKER_SECONDS)
    except (OSError, ValueError, TypeError):
        raise PagesieveError(
            "No Dask scheduler with a worker answers at {address}. Write it like tcp://host:8786.",
            address=address,
        ) from None
    return client


class _Cluster:
    """The workers of a Dask scheduler."""

    def __init__(self, client: "Client") -> None:
        self._client = client
        self._executor: Executor = client.get_executor(pure=False)
        self.threads: int = sum(client.nthreads().values())

    def submit(self, index: Index, ids: list[str]) -> Future[CountedSlice]:
        return self._executor.submit(_count_on_cluster, index, ids)

    def require_encoder(self) -> None:
        """Have every worker load the encoder. One that joins later does so with its first slice."""
        loading = []
        for address in self._client.nthreads():
            # Without leave to run elsewhere, the task would wait for ever if that worker died.
            executor = self._client.get_executor(
                pure=False, workers=[address], allow_other_workers=True
            )
            loading.append(executor.submit(_encode_on_cluster, []))
        for future in loading:
            result_of(future)

    def encode(self, texts: Iterable[str]) -> Iterator[Encoded]:
        """Yield each slice as soon as it is done, so that a slow worker holds up no other."""
        running: dict[Future[Vectors], list[str]] = {}

        def finished() -> Iterator[Encoded]:
            done, _ = wait(running, return_when=FIRST_COMPLETED)
            for future in done:
                yield running.pop(future), result_of(future)

        for some_texts in in_slices(texts, _TEXTS_A_SLICE):
            running[self._executor.submit(_encode_on_cluster, some_texts)] = some_texts
            if len(running) >= _TEXT_SLICES_A_WORKER * self.threads:
                yield from finished()
        while running:
            yield from finished()


def _encode_on_cluster(texts: list[str]) -> Vectors:
    """Encode texts on a Dask worker, which gives each task one core."""
    try:
        return load_encoder().encode(texts, threads=1)
    except PagesieveError as error:
        raise PagesieveError("A Dask worker cannot encode. {cause}", cause=error) from None


def _count_on_cluster(index: Index, ids: list[str]) -> CountedSlice:
    """Count a slice on a Dask worker, which is never sent the password and must have its own."""
    try:
        return count_slice(index, ids)
    except SolrError as error:
        if error.status != 401:
            raise
        raise PagesieveError(
            "The Dask workers lack the right user name and password for Solr at {url}."
            " Start each with PAGESIEVE_SOLR_USER and PAGESIEVE_SOLR_PASSWORD set,"
            " and run the command again.",
            url=index.server.url,
        ) from None
