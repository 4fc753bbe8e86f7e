"""Lets readers and writers go on when an upgrade puts a new index in the place of theirs."""

from collections.abc import Callable
from typing import TYPE_CHECKING, TypeVar

from pagesieve.store.solr.fields import SCHEMA, SCHEMA_VERSION
from pagesieve.store.solr.session import SolrError
from pagesieve.store.solr.upgrade.note import wait_for_switch

if TYPE_CHECKING:
    from pagesieve.store.solr.index import Index

_Result = TypeVar("_Result")


def follow_upgrade(index: "Index") -> bool:
    """Take on the new schema after an upgrade, and tell whether the index has it now."""
    if index.is_outdated and index.server.schema_name(index.name) == SCHEMA:
        index.set_schema(SCHEMA_VERSION)
    return not index.is_outdated


def read_across_upgrade(index: "Index", read: Callable[[], _Result]) -> _Result:
    """Call a function that queries the index, and again if it failed on the new schema."""
    was_outdated = index.is_outdated
    try:
        return read()
    except SolrError as error:
        if not (was_outdated and error.status and follow_upgrade(index)):
            raise
    return read()


def write_across_upgrade(index: "Index", write: Callable[[], _Result]) -> _Result:
    """Call a function that writes, and again if it may have written to a replaced index."""
    if not index.is_outdated or _is_replaced(index):
        return write()

    try:
        result = write()
    except SolrError as error:
        if not (error.status and _is_replaced(index)):
            raise
    else:
        if not _is_replaced(index):
            return result
    return write()


def _is_replaced(index: "Index") -> bool:
    wait_for_switch(index.server, index.name)
    return follow_upgrade(index)
