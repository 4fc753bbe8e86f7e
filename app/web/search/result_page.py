"""What a page of search results shows and links to.

It is worked out here so that the templates stay plain and quick.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from functools import cached_property, partial
from html import escape
from typing import Any, NamedTuple
from urllib.parse import quote, urlencode

from babel.numbers import get_group_symbol
from markupsafe import Markup

from pagesieve.app.actions.index.public_addresses import readable
from pagesieve.app.web.search.facets import Facet, facets
from pagesieve.app.web.search.names import (
    language_name,
    period_name,
    search_name,
    sorted_topic_names,
    type_name,
)
from pagesieve.app.web.search.params import SearchParams
from pagesieve.app.web.search.passage_text import passage_text
from pagesieve.app.web.search_counting import SAME_SEARCH
from pagesieve.app.web.visit import Visit
from pagesieve.plugin.text.passages import PassageName
from pagesieve.store.alphabet import alphabetical
from pagesieve.store.solr.index import Index
from pagesieve.store.solr.search.result import Hit, SearchResult, Spans
from pagesieve.store.solr.search.search import MAX_DEPTH

HITS_PER_PAGE = 10
_PAGE_LINKS = 5
"""How many pages of hits are linked by their numbers."""


class Checkbox(NamedTuple):
    """A value that can be added to a filter or dropped from it, with its own number of hits."""

    name: str
    value: str
    checked: bool
    formatted_hits: str


class Choice(NamedTuple):
    """A link that changes the search, perhaps with the number of hits that it leads to."""

    name: str
    link: str
    hits: int = 0
    formatted_hits: str = ""


@dataclass
class ResultPage:
    """A search and its result, as the templates under portal/ read them."""

    visit: Visit
    params: SearchParams
    result: SearchResult
    index: Index | None
    """None before the first crawl."""

    @cached_property
    def name(self) -> str:
        """The search in a few words."""
        return search_name(self.visit, self.params)

    @property
    def has_verdicts(self) -> bool:
        """Whether the index has fields for verdicts, which another tool's may lack."""
        return self.index is not None and self.index.holds_decisions

    @property
    def has_dates(self) -> bool:
        """Whether the index has a field for a page's date."""
        return self.index is not None and "date" in self.index.names

    # Links to this search and to similar ones

    @cached_property
    def query_string(self) -> str:
        """The search without its page, as it is saved or subscribed to."""
        return replace(self.params, page=1).query_string()

    def link(self, page: int = 1, **changes: Any) -> str:
        """Link to a page of this search, with some of its filters or its order changed.

        It names the first page too, or the statistics would take the link for a new search.
        """
        return f"{self.link_to_new_search(**changes)}&page={page}"

    def link_to_new_search(self, **changes: Any) -> str:
        """Link to a search that differs from this one in its words or its topic."""
        query = self.query_string
        if changes:
            query = replace(self.params, page=1, **changes).query_string()
        if not query:
            query = "q="  # Without any parameter, the address would be that of the start page.
        return f"{self._portal_url}?{query}"

    @property
    def here(self) -> str:
        """This page's path and query, in a form that does not count as a new search."""
        if "page" in self.visit.request.query_params:
            return self.visit.here
        return f"{self.visit.here}&{urlencode([SAME_SEARCH])}"

    def link_without_filters(self) -> str:
        return self.link(
            strict=False,
            topics=(),
            any_topics=(),
            providers=(),
            sites=(),
            types=(),
            languages=(),
            first_day=None,
            last_day=None,
            since=None,
        )

    def link_to_all_values(self, facet: Facet) -> str:
        return self.visit.url(f"/filter/{facet.parameter}?{self.query_string}")

    def hidden_beside(self, facet: Facet) -> list[tuple[str, str]]:
        """List the parameters that the form with a facet's checkboxes must pass on."""
        is_written_as_topic = facet.parameter == "any_topic" and not self.params.topics
        visible = [facet.parameter, "topic"] if is_written_as_topic else [facet.parameter]
        return [*self.params.hidden_fields(*visible), facet.mark]

    @property
    def last_page(self) -> int:
        reachable_hits = min(self.result.total, MAX_DEPTH)
        return math.ceil(reachable_hits / HITS_PER_PAGE)

    def page_numbers(self) -> range:
        """Return the numbers of the pages around this one."""
        centred_start = self.params.page - _PAGE_LINKS // 2
        latest_start = self.last_page - _PAGE_LINKS + 1
        first = max(1, min(centred_start, latest_start))
        last = min(first + _PAGE_LINKS - 1, self.last_page)
        return range(first, last + 1)

    # Filters

    @cached_property
    def active_filters(self) -> list[Choice]:
        """The filters of this search, each with the link that removes it."""
        filters = [
            *self._removals("topics", self.visit.topic_name),
            *self._removals("any_topics", self.visit.topic_name),
            *self._removals("providers", str),
            *self._removals("sites", self.visit.workspace.site_directory().display_name),
            *self._removals("types", self.type_name),
            *self._removals("languages", partial(language_name, self.visit)),
        ]

        period = period_name(self.visit, self.params)
        if period:
            link = self.link(first_day=None, last_day=None)
            filters.append(Choice(period, link))

        if self.params.since:
            name = self.visit._("Only newly added pages")
            filters.append(Choice(name, self.link(since=None)))

        if self.params.strict:
            name = self.visit._("Only pages with all the words")
            filters.append(Choice(name, self.link(strict=False)))
        return filters

    @cached_property
    def facets(self) -> list[Facet]:
        return facets(self.visit, self.params, self.result)

    def links(self, facet: Facet, values: list[str]) -> list[Choice]:
        """Offer values of a facet in which none is chosen yet."""
        # The links differ only in their ends, so the rest is written once.
        link_start = f"{self.link_to_new_search()}&{urlencode([facet.mark])}&{facet.parameter}="

        choices = []
        for value in values:
            link = link_start + quote(value)
            choices.append(self._counted_choice(facet.name_of(value), link, facet.counts[value]))
        return choices

    def checkboxes(self, facet: Facet, values: list[str]) -> list[Checkbox]:
        """Offer to add or drop values of a facet in which some are chosen."""
        boxes = []
        for value in values:
            hits = self._formatted(facet.counts.get(value, 0))
            boxes.append(Checkbox(facet.name_of(value), value, value in facet.chosen, hits))
        return boxes

    def periods(self) -> list[Choice]:
        """List the ready-made choices for a page's date."""
        return [
            Choice(self.visit._("Last 30 days"), self._link_to_last(days=30)),
            Choice(self.visit._("Last 12 months"), self._link_to_last(days=365)),
        ]

    def topic_tree(self) -> list[tuple[Choice, list[Choice]]]:
        """List the main topics that have pages, by name, each with its subtopics that have some."""
        known = self.visit.topics.by_id  # Another workspace on this index may have more.
        counts = {id: hits for id, hits in self.result.topics.items() if id in known}
        choices: dict[str, Choice] = {}
        for id, name in self.visit.topic_names:
            if id in counts:
                link = self.link_to_new_search(topics=(id,))
                choices[id] = self._counted_choice(name, link, counts[id])

        topics = self.visit.topics
        tree = []
        for id, choice in choices.items():
            if topics.by_id[id].parent in counts:
                continue  # It is listed below its parent.
            below = {topic.id for topic in topics.tree(id)}
            subtopics = [choices[other] for other in choices if other in below]
            tree.append((choice, subtopics))
        return tree

    # One hit

    def type_name(self, type: str) -> str:
        return type_name(self.visit, type)

    def topic_names(self, hit: Hit) -> list[str]:
        return sorted_topic_names(self.visit, hit.topics)

    def passage_text(self, passage: PassageName) -> str:
        return passage_text(self.visit, passage)

    def link_about(self, hit: Hit, path: str) -> str:
        """Link to one of our pages about the hit, "/why" or "/page"."""
        prefix = self.visit.workspace.settings.web.prefix
        url = quote(hit.url, safe=":/")
        link = f"{prefix}{path}?url={url}"
        if path == "/why" and hit.id != hit.url:  # Another tool's index has keys of its own.
            link += f"&id={quote(hit.id)}"
        return link

    @staticmethod
    def address(hit: Hit) -> str:
        return readable(hit.url)

    @staticmethod
    def highlighted(text: str, spans: Spans) -> Markup:
        """Escape the text, and put <mark> around each of the spans."""
        html = ""
        position = 0
        for start, end in spans:
            before = escape(text[position:start])
            match = escape(text[start:end])
            html += f"{before}<mark>{match}</mark>"
            position = end
        return Markup(html + escape(text[position:]))

    @cached_property
    def _portal_url(self) -> str:
        return self.visit.url("/")

    @cached_property
    def _thousands_separator(self) -> str:
        return get_group_symbol(self.visit.language)

    def _link_to_last(self, days: int) -> str:
        today = datetime.now(self.visit.workspace.settings.web.zone).date()
        first_day = today - timedelta(days=days)
        return self.link(first_day=first_day, last_day=None)

    def _removals(self, field: str, name_of: Callable[[str], str]) -> list[Choice]:
        """Offer to take each value out of one field of the parameters."""
        values = getattr(self.params, field)
        choices = []
        for value in values:
            others = tuple(other for other in values if other != value)
            changes: dict[str, Any] = {field: others}
            choices.append(Choice(name_of(value), self.link(**changes)))
        return sorted(choices, key=lambda choice: alphabetical(choice.name))

    def _counted_choice(self, name: str, link: str, hits: int) -> Choice:
        return Choice(name, link, hits, self._formatted(hits))

    def _formatted(self, hits: int) -> str:
        # The templates' filter `number` is too slow for dozens of counts on every search.
        return f"{hits:,}".replace(",", self._thousands_separator)
