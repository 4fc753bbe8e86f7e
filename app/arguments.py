"""Takes the API's arguments as people write them."""

import os
from collections.abc import Iterable
from typing import TypeVar, cast

from pagesieve.store.sites import start_url
from pagesieve.store.urls import host_of, page_id

_Item = TypeVar("_Item")


def listed(values: Iterable[_Item]) -> tuple[_Item, ...]:
    """A lone string or path is a list of one, not a list of its letters."""
    return (cast(_Item, values),) if isinstance(values, str | os.PathLike) else tuple(values)


def site_names(sites: Iterable[str]) -> tuple[str, ...]:
    """A URL stands for its host."""
    return tuple(host_of(page_id(site)) if "://" in site else site for site in listed(sites))


def typed_page(url: str) -> str:
    """The id of a page whose URL may lack its scheme."""
    return page_id(url) if "://" in url else start_url(url)
