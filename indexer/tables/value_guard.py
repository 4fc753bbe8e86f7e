"""Keeps a spreadsheet from turning a text into a number or a date, by a quote in front of it.

Without it, 007 comes back as 7, and 1.10 as the first of October.
"""

import re

_MONTH = r"(?:jan|feb|m[aä]r|mrz|apr|ma[iy]|ju[nl]|aug|sep|o[ck]t|nov|de[cz])[a-z]{0,6}"
# Digits and signs, with only the letters that 1e5, 2027-01-02T10:00, 9am and Mai-24 have.
_NUMBER_OR_DATE = rf"(?!/)(?=.*\d)(?>(?:[\W\d]++|{_MONTH}|[ap]m|[et])+)"
_VALUE = re.compile(rf"{_NUMBER_OR_DATE}|'*(?:true|false|wahr|falsch)", re.IGNORECASE)


def add_value_guard(text: str) -> str:
    """Put a quote before a text that looks like a number, a date or a truth value."""
    return f"'{text}" if _VALUE.fullmatch(text) else text


def remove_value_guard(cell: str) -> str:
    """Undo `add_value_guard`."""
    text = cell.removeprefix("'")
    return text if _VALUE.fullmatch(text) else cell
