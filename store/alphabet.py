"""The order in which lists of names are shown."""

import re
import unicodedata


def alphabetical(name: str) -> str:
    """Return a key that sorts by letters and digits alone, with ä beside a."""
    decomposed = unicodedata.normalize("NFD", name.casefold())
    return re.sub(r"\W", "", decomposed)
