"""Translates errors and other messages for the web, by their id, with gettext.

The catalogue is locale/LANGUAGE/messages.po. English has one too, for those that speak of commands.
"""

import gettext
from datetime import date
from functools import cache
from string import Formatter
from typing import Any

from babel.dates import format_date
from babel.numbers import get_decimal_symbol, get_group_symbol

from pagesieve.app.web.languages import (
    MESSAGES,
    STORED_TEXTS,
    catalogues,
    compile_catalogues,
    locale_of,
)
from pagesieve.plugin.messages import Message, Named

_QUOTES = {"de": "„{}“", "en": "“{}”"}


def translate(message: Message, language: str) -> str:
    """Word a message in a language. One that the catalogue lacks stays English."""
    template = _translations(language).gettext(message.id)
    if not message.arguments:
        return template
    return _LocalFormatter(language).vformat(template, (), message.arguments)


def quoted(text: str, language: str) -> str:
    return _QUOTES.get(language, _QUOTES["en"]).format(text)


def local_number(number: str, language: str) -> str:
    """Give a number that is written like 1,234.5 the language's separators."""
    locale = locale_of(language)
    separators = {ord(","): get_group_symbol(locale), ord("."): get_decimal_symbol(locale)}
    return number.translate(separators)


@cache
def _translations(language: str) -> gettext.NullTranslations:
    """Include the stored texts, as a reason for leaving a page out may be quoted in an error."""
    parts = catalogues(language)
    return compile_catalogues(language, [parts[STORED_TEXTS], parts[MESSAGES]])


class _LocalFormatter(Formatter):
    """Fills in arguments with the language's quotation marks, numbers and days."""

    def __init__(self, language: str) -> None:
        self._language = language

    def convert_field(self, value: Any, conversion: str | None) -> Any:
        if isinstance(value, Message):
            return translate(value, self._language)
        if isinstance(value, Named):
            value = value.name(self._language)
        if isinstance(value, str) and conversion == "r":
            return quoted(value, self._language)
        return super().convert_field(value, conversion)

    def format_field(self, value: Any, format_spec: str) -> str:
        if type(value) is date:  # A datetime is a date too, and would lose its time.
            return format_date(value, locale=locale_of(self._language))

        text = format(value, format_spec)
        return local_number(text, self._language) if isinstance(value, int | float) else text
