"""What the crawler knows of one URL: a row of the crawl table."""

from dataclasses import dataclass, replace
from typing import NamedTuple, Self

# The states of a URL.
NEW = "new"
INDEXED = "indexed"
UNREACHABLE = "unreachable"
LEFT_OUT = "left out"
NOT_FOLLOWED = "not followed"

# The reasons for being left out on which the crawl acts.
DUPLICATE = "duplicate"
REDIRECT = "redirect"
NOT_FOUND = "says that it does not exist (soft 404)"
GONE = ("answered 404", "answered 410", NOT_FOUND)


@dataclass(frozen=True, slots=True)
class CrawlRow:
    """What the crawler knows of one URL."""

    url: str
    site: str
    state: str = NEW
    reason: str = ""
    """Why the URL is not indexed or, if it is, why it could not be brought up to date."""
    detail: str = ""
    """The other URL that the reason is about: a redirect's target, or the page that linked."""
    is_sitemap: bool = False
    cost: float = 0
    """How deep in a trap the links to it have led."""
    parent_wording: str = ""
    """The `wording` of the page that linked to it."""
    fetched: float = 0
    was_indexed: bool = False
    """Whether Solr had the page before its last visit."""
    etag: str = ""
    modified: str = ""
    answer_digest: str = ""
    """That of the last answer's bytes. It is a validator like the two above, but our own."""
    digest: str = ""
    wording: str = ""
    """Equal for pages whose words differ only in numbers and dates."""
    canonical: str = ""
    verdict: str = ""
    """Either "relevant", the reason for being unclassified, or empty."""
    links: bytes = b""
    """Packed, and kept only for a page that has a validator."""
    file_digest: str = ""
    """That of the bytes of a file with too little text to tell it from others."""
    confirmed: float = 0
    """The end of the last run that found the page at this URL, and indexed it."""
    extractor_version: int = 0
    """That of the readers which last read it."""
    schema_version: int = 0
    """That of the index at the time. An older schema may have had no field for what was read."""
    robots_header: str = ""
    """Those of noindex and nofollow that its last answer had in X-Robots-Tag."""

    title: str = ""
    text_digest: str = ""
    """Equal for pages that differ only in their title or a visitor counter."""
    markup_digest: str = ""
    """Equal for pages whose HTML is the same after <title>."""
    is_retitled: bool = False
    """Whether it is a duplicate of the page in `detail` by `text_digest` alone."""
    untitled_digest: str = ""
    """For a file with no title of its own, the digest before it was given one."""
    file_name: str = ""
    """The title that Content-Disposition gives such a file."""

    text_since: float = 0
    """When a crawl first saw this text here."""
    has_own_date: bool = False
    given_date: str = ""
    """The date that it has from elsewhere. Like those below, it is in ISO 8601."""
    header_date: str = ""
    """Last-Modified, unless that was the time of the request."""

    # What others say about it: see `Hint`. Saving a row leaves these as they are.
    link_text: str = ""
    feed_date: str = ""
    sitemap_date: str = ""

    @property
    def own_digest(self) -> str:
        """The digest of what the document itself says, which is the same at every address."""
        return self.untitled_digest or self.digest

    def without_validators(self) -> Self:
        """Forget what the last answer is known by, so that the next one is read in full."""
        return replace(self, etag="", modified="", answer_digest="")


class Hint(NamedTuple):
    """What a link, a feed or a sitemap says about a URL."""

    url: str
    link_text: str = ""
    feed_date: str = ""
    sitemap_date: str = ""
