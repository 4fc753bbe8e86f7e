"""One search as the portal's addresses spell it."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from datetime import UTC, date, datetime
from typing import Self, TypeVar
from urllib.parse import parse_qs, urlencode

from pagesieve.app.actions.arguments import language_codes
from pagesieve.app.actions.index.public_addresses import without_paths
from pagesieve.app.actions.index.search import run_search, suggest
from pagesieve.plugin.errors import NotFound, PagesieveError
from pagesieve.store.solr.index import Index
from pagesieve.store.solr.search.request import Search
from pagesieve.store.solr.search.result import SearchResult
from pagesieve.store.solr.search.search import SORTS
from pagesieve.store.solr.session import waiting_at_most
from pagesieve.store.workspace import Workspace

PATIENCE = 5
"""The seconds for which a visitor waits for Solr."""

# These two bound the filters that anybody can put into one search.
MAX_VALUES = 24
_MAX_VALUE_LENGTH = 255

_MAX_QUOTED = 40
"""The most characters of a bad value that an error repeats."""

_Value = TypeVar("_Value")


class TooManyValues(PagesieveError):
    """More values of one filter are chosen than a search takes."""


@dataclass(frozen=True, slots=True)
class SearchParams:
    """The words, filters, order and page of a search."""

    q: str = ""
    relevant: bool = True
    topics: tuple[str, ...] = ()
    sites: tuple[str, ...] = ()
    types: tuple[str, ...] = ()
    first_day: date | None = None
    """With `last_day`, it bounds a page's own date."""
    last_day: date | None = None
    since: datetime | None = None
    """Asks for pages that were first indexed after this moment."""
    sort: str = "best"
    page: int = 1
    any_topics: tuple[str, ...] = ()
    """A hit has one of these, and all of `topics`."""
    languages: tuple[str, ...] = ()
    strict: bool = False
    """Asks for only the pages that hold all the words."""
    providers: tuple[str, ...] = ()

    @classmethod
    def parse(cls, query_string: str) -> Self:
        """Read a search from a query string. Empty and unknown parameters are ignored."""
        query = _QueryString(query_string)
        return cls(
            q=query.last("q", _parse_words, default=""),
            relevant=query.last("relevant", _parse_yes_or_no, default=True),
            topics=query.all("topic"),
            providers=query.all("provider"),
            sites=query.all("site"),
            types=query.all("type"),
            first_day=query.last("from", _parse_day, default=None),
            last_day=query.last("to", _parse_day, default=None),
            since=query.last("since", _parse_moment, default=None),
            sort=query.last("sort", _parse_sort, default="best"),
            page=query.last("page", _parse_page, default=1),
            any_topics=query.all("any_topic"),
            languages=tuple(sorted(set(language_codes(query.all("language"))))),
            strict=query.last("strict", _parse_yes_or_no, default=False),
        )

    def with_lone_topic_as_choice(self) -> Self:
        """Return the same search with a lone topic in `any_topics`, where others can join it."""
        if len(self.topics) == 1 and not self.any_topics:
            return replace(self, topics=(), any_topics=self.topics)
        return self

    def parameters(self) -> list[tuple[str, str]]:
        """List the parameters that differ from the defaults, in a fixed order."""
        parameters = []
        if self.q:
            parameters.append(("q", self.q))
        if self.strict:
            parameters.append(("strict", "true"))
        if not self.relevant:
            parameters.append(("relevant", "false"))

        filters = {
            "topic": self.topics,
            "any_topic": self.any_topics,
            "provider": self.providers,
            "site": self.sites,
            "type": self.types,
            "language": self.languages,
        }
        if len(self.any_topics) == 1 and not self.topics:
            # Both mean the same, and a feed or a saved search is known by its address.
            filters["topic"] = filters.pop("any_topic")
        for name, values in filters.items():
            parameters += [(name, value) for value in sorted(values) if value]

        if self.first_day:
            parameters.append(("from", str(self.first_day)))
        if self.last_day:
            parameters.append(("to", str(self.last_day)))
        if self.since:
            moment = self.since.astimezone(UTC).isoformat()
            parameters.append(("since", moment.replace("+00:00", "Z")))

        if self.sort != "best":
            parameters.append(("sort", self.sort))
        if self.page > 1:
            parameters.append(("page", str(self.page)))
        return parameters

    def query_string(self) -> str:
        return urlencode(self.parameters(), safe=":")

    def hidden_fields(self, *visible: str) -> list[tuple[str, str]]:
        """List the parameters that a form must pass on when it changes only the `visible` ones."""
        left_out = {"page", *visible}
        return [(name, value) for name, value in self.parameters() if name not in left_out]

    def for_portal(self, workspace: Workspace) -> Self:
        """Search all pages of an index that has no fields for verdicts, as none is relevant."""
        index = existing_index(workspace)
        if index and not index.holds_decisions:
            return replace(self, relevant=False)
        return self

    @waiting_at_most(PATIENCE)
    def run(
        self,
        workspace: Workspace,
        limit: int = 10,
        offset: int | None = None,
        until: datetime | None = None,
        all_sites: bool = False,
    ) -> SearchResult:
        """Search, and return the hits as anybody may see them. `offset` overrides `page`."""
        if not existing_index(workspace):
            return SearchResult(0, (), {}, {})
        if offset is None:
            offset = (self.page - 1) * limit

        request = replace(self._request(offset, limit, until), all_sites=all_sites)
        result = run_search(workspace, request)
        return without_paths(workspace, result)

    @waiting_at_most(PATIENCE)
    def suggestions(self, workspace: Workspace) -> list[str]:
        """Complete the last word, from the pages that the filters allow."""
        if not existing_index(workspace):
            return []
        return suggest(workspace, self._request())

    def _request(self, offset: int = 0, limit: int = 0, until: datetime | None = None) -> Search:
        return Search(
            words=self.q,
            strict=self.strict,
            relevant=self.relevant,
            topics=self.topics,
            any_topics=self.any_topics,
            providers=self.providers,
            sites=self.sites,
            types=self.types,
            languages=self.languages,
            first_day=self.first_day,
            last_day=self.last_day,
            since=self.since,
            until=until,
            sort=self.sort,
            offset=offset,
            limit=limit,
        )


@waiting_at_most(PATIENCE)
def existing_index(workspace: Workspace) -> Index | None:
    """Open the index, or return None before the first crawl.

    Visitors then find nothing, and don't learn the names of other indexes from the error.
    """
    try:
        return workspace.index()
    except NotFound:
        return None


class _QueryString:
    """Reads and checks the parameters of a query string."""

    def __init__(self, text: str) -> None:
        self._values = parse_qs(text.removeprefix("?"))

    def all(self, name: str) -> tuple[str, ...]:
        """Return the different values of a parameter that may be repeated, sorted."""
        values = {value.strip() for value in self._values.get(name, ())}
        values.discard("")

        if len(values) > MAX_VALUES:
            raise TooManyValues(
                "One filter takes up to {limit} values, and {count} are chosen. Choose fewer.",
                limit=MAX_VALUES,
                count=len(values),
            )
        if any(len(value) > _MAX_VALUE_LENGTH for value in values):
            raise PagesieveError("A value of the search's {name!r} is too long.", name=name)
        return tuple(sorted(values))

    def last(self, name: str, parse: Callable[[str], _Value], default: _Value) -> _Value:
        """Parse a parameter that has one value. If it is repeated, the last one counts."""
        if name not in self._values:
            return default

        text = self._values[name][-1]
        try:
            return parse(text.strip())
        except (ValueError, OverflowError):
            raise PagesieveError(
                "The search's {name!r} cannot be {value!r}.",
                name=name,
                value=text[:_MAX_QUOTED],
            ) from None


def _parse_words(text: str) -> str:
    return " ".join(text.split())


def _parse_yes_or_no(text: str) -> bool:
    word = text.lower()
    if word in ("true", "1", "yes", "on"):
        return True
    if word in ("false", "0", "no", "off"):
        return False
    raise ValueError(text)


def _parse_day(text: str) -> date:
    """Read a day as in 2024-12-31 or 31.12.2024."""
    try:
        if "." in text:
            return datetime.strptime(text, "%d.%m.%Y").date()
        return date.fromisoformat(text)
    except ValueError:
        raise PagesieveError(
            "{text!r} is no day. Write it like 2024-12-31 or 31.12.2024.", text=text[:_MAX_QUOTED]
        ) from None


def _parse_moment(text: str) -> datetime:
    """Read an ISO 8601 time. One without a time zone is taken as UTC."""
    moment = datetime.fromisoformat(text)
    if moment.tzinfo:
        return moment.astimezone(UTC)
    return moment.replace(tzinfo=UTC)


def _parse_sort(text: str) -> str:
    if text not in SORTS:
        raise ValueError(text)
    return text


def _parse_page(text: str) -> int:
    return max(1, int(text))
