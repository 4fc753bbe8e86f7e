"""What a search has found."""

from dataclasses import dataclass, field
from datetime import datetime
from typing import Literal

from pagesieve.plugin.text.passages import PassageName

Spans = tuple[tuple[int, int], ...]
"""The start and the end of each match in a text."""


@dataclass(frozen=True, slots=True)
class Hit:
    """A page that a search has found.

    `snippet` is plain text, and `highlights` are the start and end of each match in it. `id` is
    Solr's key. `passage` names the part that makes a long document relevant.
    """

    url: str
    site: str
    title: str
    snippet: str
    highlights: Spans
    relevance: float | None
    relevant: bool | None
    topics: tuple[str, ...]
    date: datetime | None
    title_highlights: Spans = ()
    type: str = ""
    first_seen: datetime | None = None
    id: str = ""
    passage: PassageName | None = None
    match: Literal["words", "meaning"] = "words"
    """It is "words" if the page holds the words in some form, "meaning" if found without."""
    promoted: bool = False
    """An editor has put the page first for this search."""
    language: str = ""
    """An ISO 639 code, or "" where it is not known."""
    site_display_name: str = ""
    """What visitors know the site by: its display name, or else its name."""
    provider: str = ""

    @property
    def source(self) -> str:
        """The site and, unless it has the same name, its provider."""
        if self.provider in ("", self.site_display_name):
            return self.site_display_name
        return f"{self.site_display_name} · {self.provider}"

    @property
    def passage_url(self) -> str:
        """The address that opens a PDF at the page of its passage, or "" if there is no page."""
        if self.passage and self.passage.pdf_page:
            return f"{self.url}#page={self.passage.pdf_page}"
        return ""


@dataclass(frozen=True, slots=True)
class SearchResult:
    """One page of hits.

    `topics`, `providers`, `sites`, `types` and `languages` count all `total` hits, most frequent
    first. `more` is how many further hits there are without `relevant`. `suggestion` is a spelling
    that finds more. `site_display_names` names the sites that are counted.
    """

    total: int
    hits: tuple[Hit, ...]
    topics: dict[str, int]
    sites: dict[str, int]
    types: dict[str, int] = field(default_factory=dict)
    more: int = 0
    suggestion: str | None = None
    languages: dict[str, int] = field(default_factory=dict)
    choices: dict[str, dict[str, int]] = field(default_factory=dict)
    """For each filter with chosen values, the counts as they are without that filter.

    The keys are "topics" (for `any_topics`), "providers", "sites", "types" and "languages".
    """
    providers: dict[str, int] = field(default_factory=dict)
    site_display_names: dict[str, str] = field(default_factory=dict)
