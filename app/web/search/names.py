"""What a search and the values of its filters are called, in the visitor's language."""

from collections.abc import Iterable

from babel.dates import format_date

from pagesieve.app.web.languages import locale_of
from pagesieve.app.web.search.params import SearchParams
from pagesieve.app.web.visit import Visit


def search_name(visit: Visit, params: SearchParams) -> str:
    """Make a short name for a search, such as "Hochwasser · Wasser · PDF"."""
    parts = [params.q]
    parts += sorted_topic_names(visit, params.topics)
    parts.append(_either(visit, sorted_topic_names(visit, params.any_topics)))
    parts += [provider_name(visit, provider) for provider in params.providers]
    parts += [visit.workspace.site_directory().display_name(site) for site in params.sites]
    parts += [type_name(visit, type) for type in params.types]
    parts += [language_name(visit, code) for code in params.languages]
    parts.append(period_name(visit, params))
    name = " · ".join(part for part in parts if part)

    if params.relevant:
        return name or visit._("All relevant pages")
    if name:
        return visit._("%(search)s (all pages)", search=name)
    return visit._("All pages")


def period_name(visit: Visit, params: SearchParams) -> str:
    """Put a search's first and last day into words. Without either, the text is empty."""
    locale = locale_of(visit.language)
    first = format_date(params.first_day, locale=locale) if params.first_day else ""
    last = format_date(params.last_day, locale=locale) if params.last_day else ""

    if first and last:
        return f"{first} – {last}"
    if first:
        return visit._("from %(day)s", day=first)
    if last:
        return visit._("until %(day)s", day=last)
    return ""


def sorted_topic_names(visit: Visit, topics: Iterable[str]) -> list[str]:
    """Name topics, in the order of the alphabet."""
    ids = visit.topics.sorted_by_name(topics, visit.language)
    return [visit.topic_name(id) for id in ids]


def provider_name(visit: Visit, provider: str) -> str:
    """Name a provider as it is called and spelt now."""
    return visit.workspace.site_directory().provider_named(provider)


def type_name(visit: Visit, type: str) -> str:
    """Name a type of document for visitors."""
    if type == "html":
        return visit._("Web page")
    if type == "text":
        return visit._("Text file")
    if type in ("doc", "docx", "odt", "rtf"):
        return visit._("Text document (%(format)s)", format=type.upper())
    if type in ("csv", "ods", "xls", "xlsx"):
        return visit._("Spreadsheet (%(format)s)", format=type.upper())
    if type in ("odp", "ppt", "pptx"):
        return visit._("Presentation (%(format)s)", format=type.upper())
    return type.upper()


def language_name(visit: Visit, code: str) -> str:
    """Name a language in the visitor's own. An unknown one goes by its code."""
    return str(locale_of(visit.language).languages.get(code, code))


def _either(visit: Visit, names: list[str]) -> str:
    """Join names as in "Water, Air or Noise"."""
    if len(names) < 2:
        return "".join(names)
    return visit._("%(one)s or %(other)s", one=", ".join(names[:-1]), other=names[-1])
