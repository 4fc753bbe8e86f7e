"""The template environment of each language."""

from collections.abc import Iterable, Mapping
from datetime import date, datetime, tzinfo
from functools import cache, partial
from pathlib import Path

import msgspec
from babel import Locale
from babel.dates import format_date
from babel.numbers import format_decimal, format_percent
from jinja2 import (
    BaseLoader,
    ChoiceLoader,
    Environment,
    FileSystemLoader,
    FunctionLoader,
    PrefixLoader,
    StrictUndefined,
)

from pagesieve.app.report import plots
from pagesieve.app.web.evidence_marks import mark_evidence
from pagesieve.app.web.languages import LANGUAGES, locale_of, translations
from pagesieve.app.web.portal_name import portal_name, short_name
from pagesieve.app.web.stacked_table import labelled_rows
from pagesieve.app.web.stored_texts import translate_stored
from pagesieve.app.web.theme.theme import Theme
from pagesieve.app.web.topic_notes import with_topic_names
from pagesieve.app.web.topic_outline import topic_outline
from pagesieve.app.web.translation import translate
from pagesieve.plugin.messages import Message
from pagesieve.training.choices import Choice
from pagesieve.training.dictionary.methods import METHODS
from pagesieve.training.learners import LEARNERS
from pagesieve.training.method import KERNELS, REPRESENTATIONS

HERE = Path(__file__).parent
OUR_TEMPLATES = "default"
"""The folder under which a theme finds our templates, also those that it replaces."""


@cache
def templates(language: str, zone: tzinfo, theme: Theme) -> Environment:
    """Set Jinja up to write texts, numbers and dates in this language and time zone."""
    environment = Environment(
        loader=_loader(theme),
        autoescape=True,
        undefined=StrictUndefined,
        extensions=["jinja2.ext.i18n"],
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    environment.policies["ext.i18n.trimmed"] = True
    environment.install_gettext_translations(  # type: ignore[attr-defined]
        translations(language),
        newstyle=True,
    )

    locale = locale_of(language)
    environment.filters |= {
        "number": partial(format_decimal, locale=locale),
        "decimal": partial(_format_with_places, locale=locale),
        "percent": partial(format_percent, locale=locale),
        "date": partial(_format_day, locale=locale, zone=zone),
        "time": partial(_format_time, locale=locale, zone=zone),
        "translated": partial(_translate_any, language=language),
        "with_topic_names": with_topic_names,
        "outline": partial(topic_outline, language=language),
        "marked": mark_evidence,
        "labelled_rows": labelled_rows,
        "short_name": short_name,
        "as_json": _as_json,
        "without_hints": _without_hints,
        "as_options": _as_options,
    }
    environment.globals |= {
        "asset": theme.asset,
        "name_of_portal": portal_name,
        "languages": LANGUAGES,
        "plots": plots,
        "registry": {
            "learners": _as_described_options(LEARNERS, language),
            "methods": _as_described_options(METHODS, language),
            "representations": _as_described_options(REPRESENTATIONS, language),
            "kernels": _as_described_options(KERNELS, language),
        },
        "number": environment.filters["number"],
    }
    return environment


def _loader(theme: Theme) -> BaseLoader:
    """Look for a template in the theme, and then among ours."""
    sources = dict(theme.templates)

    def load_from_theme(name: str) -> tuple[str, str, None] | None:
        """Return the source with its file, which errors then name."""
        if name not in sources or not theme.folder:
            return None
        return sources[name], str(theme.folder / "templates" / name), None

    ours = FileSystemLoader(HERE / "templates")
    prefixed = PrefixLoader({OUR_TEMPLATES: ours})
    return ChoiceLoader([FunctionLoader(load_from_theme), ours, prefixed])


def _format_with_places(value: float, places: int = 2, *, locale: Locale) -> str:
    """Write a number with a fixed number of decimal places."""
    pattern = "0." + "0" * places
    return format_decimal(value, pattern, locale=locale)


def _format_day(day: date, *, locale: Locale, zone: tzinfo) -> str:
    """Write a day, or the one that a moment falls on."""
    if isinstance(day, datetime):
        day = day.astimezone(zone)
    return format_date(day, format="long", locale=locale)


def _format_time(moment: datetime, *, locale: Locale, zone: tzinfo) -> str:
    """Write the day and the time of day."""
    local = moment.astimezone(zone)
    day = format_date(local, locale=locale)
    return f"{day}, {local:%H:%M}"


def _translate_any(text: Message | str, *, language: str) -> str:
    if isinstance(text, Message):
        return translate(text, language)
    return translate_stored(text, language)


def _as_described_options(
    choices: Mapping[str, Choice], language: str
) -> list[tuple[str, str, str]]:
    """Turn a registry into the options of a form's field: name, title and description."""
    return [
        (name, translate(choice.title, language), translate(choice.description, language))
        for name, choice in choices.items()
    ]


def _as_json(value: object) -> str:
    return msgspec.json.encode(value).decode()


def _as_options(values: Iterable[object]) -> list[tuple[object, object]]:
    """Turn values into the options of a form's field, each with itself as its text."""
    return [(value, value) for value in values]


def _without_hints(options: Iterable[tuple[str, str, str]]) -> list[tuple[str, str]]:
    return [(value, text) for value, text, _ in options]
