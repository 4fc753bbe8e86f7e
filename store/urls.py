"""Turns a URL into a page's id, and matches ids against users' patterns."""

import re
from collections.abc import Iterable
from functools import cache, lru_cache
from string import ascii_letters, digits
from urllib.parse import quote

import ada_url

from pagesieve.plugin.errors import PagesieveError

MAX_LENGTH = 4000
"""The most characters that a page's id may have."""
# Bounds the resolved links that are remembered.
_REMEMBERED_LINKS = 1 << 15

# The characters that never need a percent escape (RFC 3986, section 2.3).
_UNRESERVED = frozenset(ascii_letters + digits + "-._~")
# A percent escape, a lone %, or a character that browsers leave bare although it needs an escape.
_ESCAPE = re.compile(r"%([0-9A-Fa-f]{2})?|[\[\]|^`{}\\]")
# The scheme and the host, without any user and password between them.
_ORIGIN = re.compile(r"(https?|ftp|file)://(?:[^/@]*@)?([^/]*)")
_PATH_SESSION = re.compile(r";(?:jsessionid|phpsessid|sid)=[^/?;]*", re.IGNORECASE)
# The parameters that track a visit, and do not choose a page.
# A "session" may also be a council's, so under such a name only a random token is dropped:
# 16 or more letters and digits in a row, which no number or date of a meeting has.
_VISIT_PARAMETER = re.compile(
    r"(?:utm_\w+|[mp][tk]m?_(?:campaign|kwd|source|medium)|fbclid|gclid|cftoken|cfid"
    r"|(?:php|j|asp)sess(?:ion)?_?id\w*)="
    r"|(?:sid|sess(?:ion)?(?:_?id\w*)?)=.*[a-z\d]{16}",
    re.IGNORECASE,
)


class SlowPattern(PagesieveError):
    """A regular expression needed more than a second for one URL."""


class BadUrl(PagesieveError):
    """A text cannot be a page's id."""


def page_id(url: str, base: str = "") -> str:
    """Return the one spelling of a URL, which is a page's id.

    It is resolved as a browser does it, less fragment, password, session id and tracking.
    """
    try:
        absolute = ada_url.join_url(base, url) if base else ada_url.normalize_url(url)
    except ValueError:
        absolute = ""
    origin = _ORIGIN.match(absolute)
    if not origin:
        raise BadUrl(
            "{url!r} is not a web address. Write it like https://www.example.org/path.",
            url=url[:200],
        )

    path_and_query = absolute[origin.end() :].partition("#")[0]
    path_and_query = _ESCAPE.sub(_normalise_escape, path_and_query)
    path, _, query = path_and_query.partition("?")
    if ";" in path:
        path = _PATH_SESSION.sub("", path)
    if query:
        kept = [part for part in query.split("&") if part and not _VISIT_PARAMETER.match(part)]
        query = "&".join(kept)

    scheme, host = origin.groups()
    page = f"{scheme}://{host}{path}"
    if query:
        page = f"{page}?{query}"
    if len(page) > MAX_LENGTH:
        raise BadUrl(
            "The address {url}… is longer than {limit:,} characters.",
            url=url[:60],
            limit=MAX_LENGTH,
        )
    return page


def web_address(link: str, base: str) -> str:
    """Resolve a link to what a browser would request, or to "" if that is no web page.

    Unlike an id, it keeps session id and tracking.
    """
    if not _link_id(link, base):
        return ""
    address = ada_url.URL(link, base)
    return f"{address.origin}{address.pathname}{address.search}"


def link_ids(links: Iterable[str], base: str) -> tuple[str, ...]:
    """Resolve a page's links, and return the distinct ids of those that lead to web pages."""
    origin = origin_of(base) if base.startswith("http") else base
    ids: dict[str, None] = {}  # A set that keeps its order.
    for link in links:
        # A link from the root means the same on every page of a site, so most are resolved once.
        if link.startswith(("/", "http://", "https://")):
            page = _link_id(link, origin)
        else:
            page = _link_id(link, base)
        if page:
            ids[page] = None
    return tuple(ids)


@lru_cache(_REMEMBERED_LINKS)
def _link_id(link: str, base: str) -> str:
    """Return the id of the web page that a link leads to, or ""."""
    try:
        page = page_id(link, base)
    except BadUrl:
        return ""
    return page if page.startswith("http") else ""


def _normalise_escape(match: re.Match[str]) -> str:
    """Escape what must be, unescape what need not be, and write the rest in upper case."""
    hex_digits = match[1]
    if not hex_digits:
        return quote(match[0])
    character = chr(int(hex_digits, 16))
    if character in _UNRESERVED:
        return character
    return match[0].upper()


def origin_of(page: str) -> str:
    """Return the scheme, host and port of an id."""
    host_start = page.index("//") + 2
    path_start = page.index("/", host_start)
    return page[:path_start]


def server_of(page: str) -> str:
    """Return the host and port of an id."""
    return origin_of(page).partition("//")[2]


def host_of(page: str) -> str:
    """Return the host of an id, without its port."""
    return re.sub(r":\d+$", "", server_of(page))


def domain_suffix(page: str) -> str:
    """Return ".example.org" for an id on example.org or www.example.org."""
    return "." + host_of(page).removeprefix("www.")


class _TimedRegex:
    """A user's regular expression. It gives up if it backtracks for ever, which `re` cannot do."""

    def __init__(self, pattern: str) -> None:
        import regex

        self._pattern = pattern
        expression = pattern.removeprefix("re:")
        try:
            re.compile(expression)  # Only the syntax of `re` is accepted.
            self._compiled = regex.compile(expression)
        except (re.error, regex.error, OverflowError, RecursionError) as error:
            raise PagesieveError(
                "The pattern {pattern!r} is no valid regular expression: {cause}.",
                pattern=pattern[:200],
                cause=error,
            ) from None

    def search(self, page: str) -> object:
        try:
            return self._compiled.search(page, timeout=1)
        except TimeoutError:
            raise SlowPattern(
                "The pattern {pattern!r} takes too long on {url}. Use a simpler one.",
                pattern=self._pattern,
                url=page,
            ) from None


@cache
def url_pattern(pattern: str) -> re.Pattern[str] | _TimedRegex:
    """Compile a user's pattern, whose `search` then tells whether an id matches.

    A pattern is text that the id contains, in any letter case: `*` is anything, `^` the start and
    `$` the end. One that begins with `re:` is a regular expression.
    """
    if pattern.startswith("re:"):
        return _TimedRegex(pattern)
    return re.compile(_wildcard_expression(pattern), re.IGNORECASE)


def wildcard_text(pattern: str) -> str:
    """Spell a pattern as it is in an id, without anchors. With no `^`, it starts with `*`."""
    text = pattern.removeprefix("^").removesuffix("$")
    text = quote(text, safe="!$%&'()*+,/:;=?@")
    if not pattern.startswith("^"):
        text = f"*{text}"
    return text


def _wildcard_expression(pattern: str) -> str:
    """Translate a pattern with `*`, `^` and `$` into a regular expression."""
    text = wildcard_text(pattern)
    first, *later = [re.escape(piece) for piece in text.split("*")]

    expression = f"^{first}"
    if later:
        *middle, last = later
        for piece in middle:
            # Each piece takes its first match and never gives it back, which keeps matching linear.
            expression += f"(?>.*?{piece})"
        expression += f".*{last}"
    if pattern.endswith("$"):
        expression += "$"
    return expression
