"""The optional settings file, pagesieve.toml."""

import re
from contextlib import suppress
from pathlib import Path
from typing import Annotated, Literal
from urllib.parse import quote
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

import msgspec

from pagesieve.plugin.errors import PagesieveError
from pagesieve.plugin.messages import Message

FILE_NAME = "pagesieve.toml"

# A web address, a path on the portal's own host, or nothing.
_Link = Annotated[str, msgspec.Meta(pattern=r"^(https?://\S+|/\S*|)$")]
# A web address with a plain path and no query, or nothing.
_PortalUrl = Annotated[str, msgspec.Meta(pattern=r"^(https?://[^/\s?#]+(/[\w.~-]+)*/?|)$")]
# A scheme, a host and perhaps a port. The URL parser checks the last two.
_ORIGIN = re.compile(r"https?://[^/\\\s?#@*,;]+/?", re.IGNORECASE)
_MEMORY = re.compile(r"(?P<number>[0-9]{1,7}(?:[.,][0-9]{1,2})?) *(?P<unit>[mg])(?:i?b)?")


class CrawlSettings(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """The section [crawl]."""

    delay: Annotated[float, msgspec.Meta(ge=0, le=1e9)] = 1.0
    """Seconds between two requests to one host."""
    contact: str = ""
    """A URL or mail address, sent in the user agent so that webmasters can reach the operator."""
    ocr_minutes: Annotated[float, msgspec.Meta(ge=0, le=1e9)] = 30.0
    """How long one crawl, import or classify may spend on reading scans. 0 switches OCR off."""


class FieldsSettings(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """The section [fields]."""

    id: str = ""
    """In another tool's index: the field that Solr knows a page by. Empty for its uniqueKey."""
    url: str = "url"
    """In another tool's index: the stored field with a page's URL."""
    title: str = "title"
    """In another tool's index: the stored field with a page's title. Empty if there is none."""
    text: str = "content"
    """In another tool's index: the stored field with a page's text."""


class WebSettings(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """The section [web]."""

    name: str = ""
    """The portal's name. Empty for "Umweltportal" and "Environmental portal"."""
    logo: str = ""
    """An image file, shown beside the name."""
    legal: _Link = ""
    """The URL of the legal notice."""
    privacy: _Link = ""
    """The URL of the privacy statement."""
    accessibility: _Link = ""
    """The URL of the accessibility statement."""
    language: Literal["de", "en"] = "de"
    """The portal's language for visitors whose browser asks for neither German nor English."""
    time_zone: str = "Europe/Berlin"
    """The zone in which days are shown and filtered, by the command and the API too."""
    public: bool = True
    """False lets only those search who have signed in."""
    public_metrics: bool = False
    """True opens /metrics to anybody. Else it takes an operator's token."""
    url: _PortalUrl = ""
    """The address under which a reverse proxy offers the portal, with any path prefix."""
    private_hosts: tuple[str, ...] = ()
    """Private hosts that submitted URLs may reach: HOST for ports 80 and 443, or HOST:PORT."""
    statistics: bool = True
    """False stops counting what visitors search for."""
    rare_query_days: Annotated[int, msgspec.Meta(ge=0, le=3650)] = 30
    """So many days after the end of a month, its rare queries are erased from the statistics."""
    allowed_origins: tuple[str, ...] = ()
    """The websites whose scripts may call the search API, such as https://www.example.org."""
    theme: str = ""
    """A folder in the workspace, whose `templates/` and `static/` override the portal's own."""

    @property
    def origins(self) -> list[str]:
        """The `allowed_origins`, as browsers spell them."""
        return [_origin(text) for text in self.allowed_origins]

    @property
    def prefix(self) -> str:
        """The path of `url` as browsers send it, without a closing slash."""
        path = re.sub(r"^https?://[^/]+", "", self.url)
        return quote(path.rstrip("/"))

    @property
    def zone(self) -> ZoneInfo:
        """The zone that `time_zone` names."""
        return _zone(self.time_zone)


class Settings(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """The whole file. The docstrings of all settings go into docs/reference.md."""

    solr: str = ""
    """The URL of a Solr server, ending in /solr. Empty for the local one."""
    solr_ca: str = ""
    """A PEM file with the certificate authority of that server, if the system does not trust it."""
    solr_memory: str = "1g"
    """The Java heap of the local Solr."""
    sole_writer: bool = False
    """Says that no other workspace writes to the indexes, for a Solr that cannot record owners."""
    index: str = "pages"
    """The index that commands use without --index."""
    crawl: CrawlSettings = CrawlSettings()
    fields: FieldsSettings = FieldsSettings()
    web: WebSettings = WebSettings()

    def __post_init__(self) -> None:
        if not self.solr:
            java_memory(self.solr_memory)  # Refuses a bad amount.
        _zone(self.web.time_zone)  # Refuses a bad name.
        for origin in self.web.allowed_origins:
            _origin(origin)  # Refuses a bad one.
        _check_theme_path(self.web.theme)


def _origin(text: str) -> str:
    """Write an origin as browsers send it: in small letters, without a slash or a usual port."""
    import ada_url

    if _ORIGIN.fullmatch(text):
        with suppress(ValueError):
            return ada_url.URL(text).origin
    raise PagesieveError(
        "{origin!r} in allowed_origins is not an origin."
        " Write it like https://www.example.org, with no path and no *.",
        origin=text[:80],
    )


def _check_theme_path(text: str) -> None:
    """Refuse a theme that a copy of the workspace would lack."""
    path = Path(text)
    if text and (path.is_absolute() or ".." in path.parts or not path.parts):
        raise PagesieveError(
            "The theme {path!r} must be a folder inside the workspace. Write it like theme.",
            path=text[:80],
        )


def _zone(name: str) -> ZoneInfo:
    try:
        return ZoneInfo(name)
    except (ZoneInfoNotFoundError, ValueError, OSError):
        raise PagesieveError(
            "{name!r} is not a time zone. Write time_zone like Europe/Berlin or UTC.",
            name=name[:80],
        ) from None


def java_memory(amount: str) -> str:
    """Write an amount such as "2 GB" or "1,5g" as Java takes it."""
    megabytes = 0
    match = _MEMORY.fullmatch(amount.strip().lower())
    if match:
        number = float(match["number"].replace(",", "."))
        factor = 1024 if match["unit"] == "g" else 1
        megabytes = int(number * factor)

    if not megabytes:
        raise PagesieveError(
            "{amount!r} is not an amount of memory for Solr. Write solr_memory as 512m or 4g.",
            amount=amount[:80],
        )
    return f"{megabytes}m"


def read_settings(folder: Path) -> Settings:
    """Read a workspace's settings. Without a file, all have their defaults."""
    path = folder / FILE_NAME
    if not path.exists():
        return Settings()
    try:
        text = path.read_text(encoding="utf-8-sig")
        return msgspec.toml.decode(text, type=Settings, strict=False)
    except UnicodeDecodeError:
        raise PagesieveError(
            "{path} is not UTF-8 text, as TOML must be. Save it as UTF-8.", path=path
        ) from None
    except (msgspec.MsgspecError, ValueError, RecursionError) as error:
        raise _unreadable(path, error) from None


def _unreadable(path: Path, error: Exception) -> PagesieveError:
    """Build the error for a bad file. If a setting is in the wrong section, say where it goes."""
    text = str(error).replace("`$.", "`")  # msgspec calls the whole file $.
    cause = _reworded(text)

    def is_misplaced(settings: type[msgspec.Struct]) -> bool:
        return any(f"unknown field `{name}`" in text for name in settings.__struct_fields__)

    if is_misplaced(Settings):
        return PagesieveError(
            "{path} cannot be read: {cause}. Put it above all headings.", path=path, cause=cause
        )
    for section, settings in (("crawl", CrawlSettings), ("web", WebSettings)):
        if is_misplaced(settings):
            return PagesieveError(
                "{path} cannot be read: {cause}. Put it under [{section}].",
                path=path,
                cause=cause,
                section=section,
            )
    return PagesieveError("{path} cannot be read: {cause}.", path=path, cause=cause)


def _reworded(text: str) -> str | Message:
    """Put the commonest of msgspec's errors into the user's words."""
    unknown_field = re.fullmatch(r"Object contains unknown field (.*)", text, re.DOTALL)
    if unknown_field:
        return Message("there is no setting {setting}", setting=unknown_field[1])

    repeated = re.fullmatch(r"Cannot declare \('(\w+)',\) twice .*", text)
    if repeated:
        return Message(
            "the heading [{section}] is there twice, so put its settings under one",
            section=repeated[1],
        )

    bad_url = re.fullmatch(r"Expected `str` matching regex .* - at (.*)", text)
    if bad_url:
        return Message(
            "a URL like https://www.example.org/ is needed at {setting}", setting=bad_url[1]
        )
    return text
