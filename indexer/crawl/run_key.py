"""The key by which an interrupted crawl is found again."""

import hashlib
from collections.abc import Sequence

from pagesieve.store.crawl.sites import Site

VERSION = 1
"""Keys are stored. Any change to the text that is hashed needs a new version."""


def run_key(sites: Sequence[Site]) -> str:
    """Return a key that is equal for crawls of the same sites with the same rules."""
    # The text is spelt like a Python tuple. It is never whole, as each site repeats a long filter.
    digest = hashlib.sha256(b"(")
    for number, site in enumerate(sites):
        if number:
            digest.update(b", ")
        digest.update(_describe(site).encode())
    digest.update(b",)" if len(sites) == 1 else b")")
    return f"{VERSION}:{digest.hexdigest()}"


def _describe(site: Site) -> str:
    """Spell out a site's rules, in words that do not depend on the names of its fields."""
    values = {
        "name": site.name,
        "starts": site.starts,
        "include": site.include,
        "exclude": site.exclude,
        "nutch_rules": site.nutch_rules,
        "ingrid_limits": site.ingrid_limits,
        "ingrid_exclusions": site.ingrid_exclusions,
    }
    listed = ", ".join(f"{key}={value!r}" for key, value in values.items())
    return f"Site({listed})"
