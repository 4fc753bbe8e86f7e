"""What the schema of an index that another tool built declares."""

import re
from dataclasses import dataclass
from typing import Any, Self

from pagesieve.store.solr.server import SolrServer


@dataclass(frozen=True, slots=True)
class Field:
    """`name` is a pattern for a dynamic field."""

    name: str
    type: str
    kind: str
    """The class of its type, such as StrField."""
    indexed: bool
    stored: bool
    doc_values: bool
    doc_values_as_stored: bool
    """Only then does a partial update carry docValues over."""

    @property
    def retrievable(self) -> bool:
        return self.stored or self.doc_values

    @property
    def searchable(self) -> bool:
        return self.indexed or self.doc_values


@dataclass(frozen=True, slots=True)
class Schema:
    key: str
    fields: dict[str, Field]
    dynamic: tuple[Field, ...]
    """Longest pattern first, as Solr tries them."""
    copies: tuple[tuple[str, str], ...]
    """Source and target of each copyField. Either may be a pattern."""
    types: frozenset[str]

    @classmethod
    def read(cls, server: SolrServer, index: str) -> Self:
        whole = server.admin(f"{index}/schema")["schema"]
        kinds = {entry["name"]: entry["class"].rpartition(".")[2] for entry in whole["fieldTypes"]}

        def declared(listing: str) -> list[Field]:
            entries: list[Any] = server.admin(f"{index}/schema/{listing.lower()}", showDefaults="true")[listing]
            flags = "indexed", "stored", "docValues", "useDocValuesAsStored"
            return [Field(x["name"], x["type"], kinds[x["type"]], *(bool(x.get(f)) for f in flags)) for x in entries]

        return cls(
            whole.get("uniqueKey", ""),
            {field.name: field for field in declared("fields")},
            tuple(sorted(declared("dynamicFields"), key=lambda field: -len(field.name))),
            tuple((copy["source"], copy["dest"]) for copy in whole.get("copyFields", ())),
            frozenset(kinds),
        )

    def find(self, name: str) -> Field | None:
        return self.fields.get(name) or next((field for field in self.dynamic if matches(field.name, name)), None)

    def matching(self, pattern: str) -> list[Field]:
        """Every declaration that a name of this pattern may fall under."""
        if "*" not in pattern:
            return [field] if (field := self.find(pattern)) else []
        declared = [field for field in (*self.fields.values(), *self.dynamic) if matches(pattern, field.name)]
        return declared + [field for field in self.dynamic if matches(field.name, pattern)][:1]

    def sources_of(self, name: str) -> list[str]:
        return [source for source, target in self.copies if matches(target, name)]


def matches(pattern: str, name: str) -> bool:
    return bool(re.fullmatch(re.escape(pattern).replace(r"\*", ".*"), name))
