"""The workspace's list of topics.

Topics form a tree, and a page in a subtopic is in its parents too. A topic that is merged into
another keeps its row, so that its id still stands for the surviving topic in labels and models.
Of a removed topic only the names are kept.
"""

import json
import re
import unicodedata
from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from pagesieve.plugin.errors import NotFound, PagesieveError
from pagesieve.plugin.messages import Named
from pagesieve.plugin.text.words import normalise
from pagesieve.store.alphabet import alphabetical
from pagesieve.store.database import Database
from pagesieve.store.labels.topic_typos import probably_meant
from pagesieve.store.names import unknown

_LONGEST_ID = 100
_UMLAUTS_SPELT_OUT = str.maketrans({"ä": "ae", "ö": "oe", "ü": "ue"})
_JOINING_WORDS = ("und", "and")
_SHORTEST_WORD = 4  # Passes over the "und" in "Luft und Klima".
_ANY_LANGUAGE = ""
"""The key of a display name that is not in one particular language."""


@dataclass(frozen=True, slots=True)
class Topic:
    """A topic. Its id never changes."""

    id: str
    names: Mapping[str, str]
    """The display names, by language code."""
    parent: str | None = None
    merged: tuple[str, ...] = ()
    """The ids of the topics that were merged into it."""

    def name(self, language: str) -> str:
        """Return the display name in this language, or else its first name, or else its id."""
        return Named(self.id, self.names).name(language)


def topic_id(name: str) -> str:
    """Make an id of a typed name: lower case, with umlauts spelt out and hyphens for spaces."""
    plain = normalise(name).casefold().translate(_UMLAUTS_SPELT_OUT)
    words = re.findall(r"\w+", plain)
    joined = "-".join(words)
    if not 0 < len(joined) <= _LONGEST_ID:
        raise PagesieveError(
            "{name!r} is no name for a topic. Use 1 to {longest} letters or digits.",
            name=name[:_LONGEST_ID],
            longest=_LONGEST_ID,
        )
    return joined


def merged_topics(database: Database) -> dict[str, str]:
    """Return the surviving id for each id that was merged away."""
    sql = "SELECT id, merged_into FROM topics WHERE merged_into IS NOT NULL ORDER BY id"
    return dict(database.query(sql))


def topics_stamp(database: Database) -> object:
    """Return a value that compares as equal for as long as no topic changes."""
    return database.query("SELECT * FROM topics")


class Topics:
    """The list of topics as it was when this object was made, plus what it has added since.

    To see the effect of `rename`, `nest`, `merge` or `remove`, make a new one.
    """

    def __init__(self, database: Database) -> None:
        self.by_id: dict[str, Topic] = {}
        """The topics that have not been merged away."""
        self.added: list[str] = []
        """The ids of the topics that this object has added."""

        self._database = database
        self._by_name: dict[str, str] = {}
        self._names_of_merged: dict[str, Mapping[str, str]] = {}

        # Merged topics come first, so that a surviving topic wins a name that both have.
        sql = "SELECT id, names, parent FROM topics ORDER BY merged_into IS NULL, id"
        rows = database.query(sql)
        self._merged_into = merged_topics(database)

        for topic, encoded_names, parent in rows:
            names = json.loads(encoded_names)
            for name in names.values():
                self._by_name[topic_id(name)] = topic

            if topic in self._merged_into:
                self._names_of_merged[topic] = names
            else:
                merged = [old for old, new in self._merged_into.items() if new == topic]
                self.by_id[topic] = Topic(topic, names, parent, tuple(merged))

    # Names for people

    def named(self, topic: str) -> Named:
        """Return an id with its own names, even if its topic has been merged or removed."""
        if topic in self.by_id:
            return Named(topic, self.by_id[topic].names)
        if topic in self._names_of_merged:
            return Named(topic, self._names_of_merged[topic])
        return Named(topic, self._names_of_removed(topic) or {})

    def is_removed(self, topic: str) -> bool:
        """Tell whether this id was a topic's, and stands for none now."""
        if self.surviving(topic) in self.by_id:
            return False
        return self._names_of_removed(topic) is not None

    def sorted_by_name(self, topics: Iterable[str], language: str) -> list[str]:
        """Sort ids by their names in a language."""
        return sorted(topics, key=lambda topic: alphabetical(self.named(topic).name(language)))

    # Finding a topic by its name

    def id_for(self, name: str) -> str:
        """Return the id that this name stands for or, if it is new, would get."""
        return self.surviving(self.id_before_merges(name))

    def find(self, name: str) -> str:
        """Return the id of the topic with this id or name, or of the one it was merged into."""
        topic = self.id_for(name)
        if topic in self.by_id:
            return topic
        if self.is_removed(topic):
            raise NotFound("The topic {topic!r} has been deleted.", topic=self.named(topic))
        raise unknown("topic", name, self.by_id)

    def find_unmerged(self, name: str) -> str:
        """Find a topic, but refuse the name of one that was merged away."""
        topic = self.find(name)
        former = self.id_before_merges(name)
        if topic != former:
            raise PagesieveError(
                "The topic {name!r} was merged into {topic!r}. If you mean that one, name it.",
                name=self.named(former),
                topic=self.named(topic),
            )
        return topic

    def id_before_merges(self, name: str) -> str:
        """Read a name as an id, or else as an id spelt loosely, or else as a display name."""
        if self.surviving(name) in self.by_id:
            return name

        as_id = topic_id(name)
        if self.surviving(as_id) in self.by_id:
            return as_id
        return self._by_name.get(as_id, as_id)

    def find_or_add(self, name: str) -> str:
        """Return the id of the topic with this name. Add the topic if there is none."""
        topic = self.id_for(name)
        if topic in self.by_id:
            return topic

        if name.strip() == topic:  # A model may bring a removed topic back, by its id.
            names = self._names_of_removed(topic) or {}
        else:
            names = {_ANY_LANGUAGE: name.strip()}

        sql = "INSERT OR IGNORE INTO topics (id, names) VALUES (?, ?)"
        self._database.execute(sql, topic, json.dumps(names))
        self.by_id[topic] = Topic(topic, names)
        self.added.append(topic)
        return topic

    def find_unless_new(self, name: str) -> str:
        """Find or add a topic, but take a name that is nearly a known one for a typing error."""
        self.refuse_near_miss(name)
        return self.find_or_add(name)

    def refuse_near_miss(self, name: str, also: Iterable[str] = ()) -> None:
        """Refuse a new name that is nearly that of a topic, or nearly one of the ids in `also`."""
        typed = self.id_for(name)
        if typed in self.by_id:
            return
        typed = unicodedata.normalize("NFKC", typed)  # "CO₂" is as good as "CO2".

        topic_by_spelling = {topic: topic for topic in also}
        topic_by_spelling.update(self._spellings())
        spelling = probably_meant(typed, topic_by_spelling)
        if spelling is not None:
            raise PagesieveError(
                "There is no topic {name!r}."
                " Did you mean {meant!r}? If not, add it first with `topics add`.",
                name=name,
                meant=self.named(topic_by_spelling[spelling]),
            )

        words = [word for word in typed.split("-") if word not in _JOINING_WORDS]
        if len(words) > 1 and all(word in self.by_id for word in words):
            raise PagesieveError(
                "There is no topic {name!r}. Put a comma between topics.",
                name=name,
            )

    # Walking the tree

    def surviving(self, topic: str) -> str:
        """Return the id of the topic that this one was merged into, or else its own."""
        return self._merged_into.get(topic, topic)

    def with_parents(self, topics: Iterable[str]) -> tuple[str, ...]:
        """Return the topics and all above them, sorted. Merged ids become the surviving ones."""
        found: set[str] = set()
        for start in topics:
            topic: str | None = self.surviving(start)
            while topic and topic not in found:
                found.add(topic)
                if topic not in self.by_id:
                    break
                topic = self.by_id[topic].parent
        return tuple(sorted(found))

    def most_specific(self, topics: Iterable[str]) -> tuple[str, ...]:
        """Leave out the parents of others among them. Merged ids become the surviving ones."""
        given = dict.fromkeys(map(self.surviving, topics))

        parents = set()
        for topic in given:
            for above in self.with_parents([topic]):
                if above != topic:
                    parents.add(above)
        return tuple(topic for topic in given if topic not in parents)

    def under(self, topic: str) -> list[str]:
        """List every id that stands for this topic or one of its subtopics."""
        every_id = [*self.by_id, *self._merged_into]
        return [other for other in every_id if topic in self.with_parents([other])]

    def tree(self, parent: str | None = None) -> list[Topic]:
        """List the topics below a parent, or all of them, each followed by its subtopics."""
        listed = []
        for topic in self.by_id.values():
            if topic.parent == parent:
                listed.append(topic)
                listed.extend(self.tree(topic.id))
        return listed

    # Changing the list

    def rename(self, topic: str, name: str, language: str | None) -> None:
        """Set a topic's display name in one language or, without a language, in all."""
        name = " ".join(normalise(name).split())
        code = _language_code(language)

        other = self.id_for(name)
        if other != topic and other in self.by_id:
            raise PagesieveError(
                "{name!r} already names the topic {other!r}."
                " Choose another, or use `topics merge`.",
                name=name,
                other=self.named(other),
            )

        names = {}
        if code != _ANY_LANGUAGE:
            names = dict(self.by_id[topic].names)
            if names.get(_ANY_LANGUAGE) == name:  # Its language is known now.
                del names[_ANY_LANGUAGE]
        names[code] = name

        sql = "UPDATE topics SET names = ? WHERE id = ?"
        self._database.execute(sql, json.dumps(names), topic)

    def nest(self, topic: str, parent: str | None) -> None:
        """Put a topic under a parent or, without a parent, at the top."""
        if parent and topic in self.with_parents([parent]):
            raise PagesieveError(
                "{topic!r} cannot go under {parent!r}, which is itself or one of its subtopics.",
                topic=self.named(topic),
                parent=self.named(parent),
            )
        self._database.execute("UPDATE topics SET parent = ? WHERE id = ?", parent, topic)

    def merge(self, name: str, into: str) -> None:
        """Merge a topic into another. Its subtopics move along. Doing it again changes nothing."""
        if self.id_before_merges(name) in self.by_id[into].merged:
            return

        topic = self.find_unmerged(name)
        if topic == into:
            raise PagesieveError(
                "The topic {topic!r} cannot be merged into itself. Name two different topics.",
                topic=self.named(into),
            )

        # A subtopic that takes in one of its parents moves up to that parent's place.
        if topic in self.with_parents([into]):
            self.nest(into, self.by_id[topic].parent)

        self._database.execute("UPDATE topics SET parent = ? WHERE parent = ?", into, topic)
        self._database.execute(
            "UPDATE topics SET merged_into = ?, parent = NULL WHERE ? IN (id, merged_into)",
            into,
            topic,
        )

    def remove(self, name: str) -> None:
        """Delete a topic, and those that were merged into it."""
        topic = self.find_unmerged(name)
        with self._database.transaction():
            self._database.execute(
                "INSERT OR REPLACE INTO removed_topics"
                " SELECT id, names FROM topics WHERE ? IN (id, merged_into)",
                topic,
            )
            self._database.execute("DELETE FROM topics WHERE ? IN (id, merged_into)", topic)

    def _names_of_removed(self, topic: str) -> dict[str, str] | None:
        rows = self._database.query("SELECT names FROM removed_topics WHERE id = ?", topic)
        return json.loads(rows[0][0]) if rows else None

    def _spellings(self) -> dict[str, str]:
        """Map every id, name and word of a name to its topic's id."""
        spellings: dict[str, str] = {}
        for name, topic in self._by_name.items():
            for word in name.split("-"):
                if len(word) >= _SHORTEST_WORD:
                    spellings.setdefault(word, topic)

        spellings.update(self._by_name)
        for topic in [*self.by_id, *self._merged_into]:
            spellings[topic] = topic

        return {spelling: self.surviving(topic) for spelling, topic in spellings.items()}


def _language_code(language: str | None) -> str:
    """Check a typed language code, and put it in lower case."""
    if not language:
        return _ANY_LANGUAGE

    code = language.lower()
    if not re.fullmatch("[a-z]{2,3}", code):
        raise PagesieveError(
            "{code!r} is no language code. Write it like de or en.",
            code=code[:20],
        )
    return code
