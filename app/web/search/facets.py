"""The lists beside the hits, from which visitors choose topics, providers, sites and so on."""

from collections.abc import Callable
from dataclasses import dataclass

from pagesieve.app.web.search.names import language_name, type_name
from pagesieve.app.web.search.params import MAX_VALUES, SearchParams
from pagesieve.app.web.search_counting import SAME_SEARCH, TOPIC_CHOSEN
from pagesieve.app.web.visit import Visit
from pagesieve.store.alphabet import alphabetical
from pagesieve.store.solr.search.result import SearchResult


@dataclass(frozen=True, slots=True)
class Facet:
    """One list. A value's count is the number of hits if it were the only one chosen."""

    heading: str
    parameter: str
    """The name under which its values stand in an address."""
    counts: dict[str, int]
    chosen: tuple[str, ...]
    name_of: Callable[[str], str]
    is_alphabetical: bool = False
    mark: tuple[str, str] = SAME_SEARCH
    """The parameter that tells the statistics what is new about a choice."""

    def values(self) -> list[str]:
        """List the chosen values and the most frequent others: as many as one search takes."""
        values = self._by_frequency()[:MAX_VALUES]
        return self._by_name(values) if self.is_alphabetical else values

    def all_values(self) -> list[str]:
        """List every value, in the order of the names."""
        return self._by_name(self._by_frequency())

    @property
    def has_more_values(self) -> bool:
        """Whether `values` leaves some out."""
        return len(self._by_frequency()) > MAX_VALUES

    def _by_frequency(self) -> list[str]:
        others = [value for value in self.counts if value not in self.chosen]
        return [*self.chosen, *others]

    def _by_name(self, values: list[str]) -> list[str]:
        return sorted(values, key=lambda value: alphabetical(self.name_of(value)))


def facets(visit: Visit, params: SearchParams, result: SearchResult) -> list[Facet]:
    """List the facets that have something to choose."""
    topic_counts = result.choices.get("topics", result.topics)
    # An index may also have topics that only another workspace knows.
    offered_topics = visit.topics.by_id.keys() - set(params.topics)
    topics = Facet(
        heading=visit._("Topic"),
        parameter="any_topic",
        counts={id: hits for id, hits in topic_counts.items() if id in offered_topics},
        chosen=params.any_topics,
        name_of=visit.topic_name,
        is_alphabetical=True,
        mark=TOPIC_CHOSEN,
    )
    providers = Facet(
        heading=visit._("Provider"),
        parameter="provider",
        counts=result.choices.get("providers", result.providers),
        chosen=params.providers,
        name_of=str,
    )
    sites = Facet(
        heading=visit._("Site"),
        parameter="site",
        counts=result.choices.get("sites", result.sites),
        chosen=params.sites,
        name_of=visit.workspace.site_directory().display_name,
    )
    types = Facet(
        heading=visit._("Document type"),
        parameter="type",
        counts=result.choices.get("types", result.types),
        chosen=params.types,
        name_of=lambda type: type_name(visit, type),
    )
    languages = Facet(
        heading=visit._("Language of the page"),
        parameter="language",
        counts=result.choices.get("languages", result.languages),
        chosen=params.languages,
        name_of=lambda code: language_name(visit, code),
    )

    offered = [facet for facet in (topics, providers, sites, types) if facet.counts or facet.chosen]
    if len(languages.values()) > 1:
        offered.append(languages)
    return offered
