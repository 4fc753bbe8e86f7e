"""The user's cache, which holds what all workspaces share: Solr, the encoder, language tables."""

import os
from pathlib import Path

import platformdirs


def user_cache() -> Path:
    """Return the folder that PAGESIEVE_CACHE names, or else the system's usual one."""
    folder = os.environ.get("PAGESIEVE_CACHE") or platformdirs.user_cache_dir("pagesieve")
    return Path(folder).expanduser().resolve()
