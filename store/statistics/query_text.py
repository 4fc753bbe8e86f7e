"""Decides under which text a query is counted, if under any."""

import re
import unicodedata

from pagesieve.plugin.text.words import normalise

MAX_LENGTH = 100
"""A longer query is mostly a pasted text, and too long for a synonym."""

# As in "2026/2027", but not in the middle of a longer number.
_YEARS = re.compile(r"(?<!\d)(?<!\d\W)(?:19|20)\d\d ?[-–/ ] ?(?:19|20)\d\d(?!\W?\d)")
_IDENTIFIER = re.compile(
    r"""
      @ | [(\[]at[)\]]                      # A mail address, or a name in a social network.
    | \d{6}                                 # A customer's number. Postcodes and norms are shorter.
    | \d (?: [\W_]{0,3} \d ){6}             # In groups: a phone number, an IBAN, a date of birth.
    | \d+ \. \d+ \. \d+                     # A short date, or an IP address.
    | : [0-9a-f]* : | ://                   # An IPv6 address, or a link, which may hold a key.
    | (?: [a-z]++ \d++ ){3}                 # The number of an identity card, or a token.
    | (?: straße | strasse | str\.? | weg | platz | allee | gasse ) \ ? \d{1,3} (?!\d)
    """,
    re.VERBOSE,
)


def text_to_keep(query: str) -> str:
    """Fold a query's case and spacing. Return "" if it is too long, or may identify somebody."""
    text = " ".join(normalise(query).lower().split())
    if len(text) > MAX_LENGTH or _may_identify(text):
        return ""
    return text


def _may_identify(text: str) -> bool:
    plain = unicodedata.normalize("NFKC", text)  # There are other signs for @ and for digits.
    return bool(_IDENTIFIER.search(_YEARS.sub("years", plain)))
