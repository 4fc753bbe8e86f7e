"""Stores the labels of pages and sets, one row for each aspect, and reads them back."""

import json
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import lru_cache
from itertools import chain

from pagesieve.store.database import Database
from pagesieve.store.labels.labels import ASPECTS, NO_LABEL, Label, aspect_of, topic_of
from pagesieve.store.labels.precedence import (
    Claim,
    PageClaim,
    Strength,
    label_from,
    labels_from,
    strongest_claims,
)
from pagesieve.store.labels.sets import PageKey, PageSet, Sets
from pagesieve.store.labels.topics import Topics


class Labels:
    """The labels of one index. Merged topics read back as the surviving ones."""

    def __init__(self, database: Database, index: str) -> None:
        self._database = database
        self._index = index
        self._sets = Sets(database)

    def stamp(self) -> str:
        """Return a text that differs after any change to labels, sets or topics."""
        return self._database.recall("labels_stamp")

    def label_pages(self, labels: Iterable[tuple[str, Label]]) -> None:
        """Store labels on pages. Unjudged aspects stay, and only a pin replaces a pin."""
        topics = Topics(self._database)
        with self._database.transaction():
            for page, label in labels:
                for aspect, value, pinned in _rows(label):
                    if aspect != "relevant":
                        self._clear_outdated(page, aspect, _decode(value), pinned, topics)
                    self._database.execute(
                        "INSERT INTO page_labels VALUES (?, ?, ?, ?, ?)"
                        " ON CONFLICT (index_name, page, aspect)"
                        " DO UPDATE SET value = excluded.value, pinned = excluded.pinned"
                        " WHERE excluded.pinned >= pinned",
                        self._index,
                        page,
                        aspect,
                        value,
                        pinned,
                    )

    def replace_on_page(self, page: str, label: Label) -> None:
        """Make this the page's own label, even where it says less or is weaker."""
        with self._database.transaction():
            self.clear_page(page)
            self.label_pages([(page, label)])

    def withdraw(self, page: str, aspect: str) -> None:
        """Leave the page unjudged in this aspect, whatever its sets and later imports say."""
        withdrawal = Label(withdrawn=(aspect,))
        self.label_pages([(page, withdrawal)])

    def clear_page(self, page: str) -> None:
        """Delete a page's own label. Those of its sets still hold."""
        sql = "DELETE FROM page_labels WHERE index_name = ? AND page = ?"
        self._database.execute(sql, self._index, page)

    def label_set(self, page_set: PageSet, label: Label, replace: bool = False) -> None:
        """Store a label on a set. Unjudged aspects stay, unless `replace` is set."""
        rows = [(page_set.id, *row) for row in _rows(label)]
        with self._database.transaction():
            if replace:
                self.clear_set(page_set)
            elif label.topics is not None:  # A list of all topics replaces the single ones.
                sql = "DELETE FROM set_labels WHERE set_id = ? AND aspect != 'relevant'"
                self._database.execute(sql, page_set.id)
            self._database.execute_many(
                "INSERT OR REPLACE INTO set_labels (set_id, aspect, value, pinned)"
                " VALUES (?, ?, ?, ?)",
                rows,
            )

    def clear_set(self, page_set: PageSet) -> None:
        """Delete a set's label."""
        self._database.execute("DELETE FROM set_labels WHERE set_id = ?", page_set.id)

    def of_set(self, page_set: PageSet) -> Label:
        """Return a set's label."""
        sql = "SELECT aspect, value, pinned FROM set_labels WHERE set_id = ?"
        claims = {}
        for aspect, value, pinned in self._database.query(sql, page_set.id):
            claims[aspect] = _claim(value, pinned, on_page=False)
        return label_from(claims, Topics(self._database))

    def labelled_sets(self, aspect: str | None = None) -> list[tuple[PageSet, Label]]:
        """List the sets judged in this aspect, or in any, weakest first: by pin, then by age."""
        sets = self._sets_by_id()
        sql = (
            "SELECT set_id FROM set_labels WHERE aspect = coalesce(?, aspect)"
            " GROUP BY set_id ORDER BY max(pinned), max(given)"
        )

        labelled = []
        for (set_id,) in self._database.query(sql, aspect):
            if page_set := sets.get(set_id):
                labelled.append((page_set, self.of_set(page_set)))
        return labelled

    def labelled_pages(self) -> list[str]:
        """List the pages that have a label of their own, indexed or not."""
        sql = "SELECT DISTINCT page FROM page_labels WHERE index_name = ? ORDER BY page"
        rows = self._database.query(sql, self._index)
        return [page for (page,) in rows]

    def rarely_labelled_pages(self, most: int) -> list[str]:
        """List the pages whose own label has an answer that at `most` so many pages have."""
        rows = self._database.query(
            "SELECT DISTINCT page FROM page_labels WHERE index_name = ? AND (aspect, value) IN ("
            " SELECT aspect, value FROM page_labels WHERE index_name = ?"
            " GROUP BY aspect, value HAVING count(*) <= ?)",
            self._index,
            self._index,
            most,
        )
        return [page for (page,) in rows]

    def of_page(self, page: PageKey, pinned_only: bool = False) -> Label:
        """Return the label that holds for one page, or NO_LABEL."""
        url, _site = page
        return self.of_pages([page], pinned_only).get(url, NO_LABEL)

    def of_pages(self, pages: Sequence[PageKey], pinned_only: bool = False) -> dict[str, Label]:
        """Return the label that holds for each page, by the rules in `precedence`."""
        ids = [page for page, _site in pages]
        set_claims = self._set_claims(pages, pinned_only)
        page_claims = self._page_claims(ids, pinned_only)
        return self._resolve(chain(set_claims, page_claims))

    def would_hold(self, pages: Sequence[PageKey], own: Mapping[str, Label]) -> dict[str, Label]:
        """Return the label that would hold for each page if its own label were that in `own`."""
        set_claims = self._set_claims(pages, pinned_only=False)
        return self._resolve(chain(set_claims, _claims_of(own)))

    def on_pages(self, pages: Sequence[str]) -> dict[str, Label]:
        """Return the pages' own labels, without those of their sets."""
        return self._resolve(self._page_claims(pages, pinned_only=False))

    def _clear_outdated(
        self,
        page: str,
        aspect: str,
        answer: object,
        pinned: bool,
        topics: Topics,
    ) -> None:
        """Delete the page's answers on single topics that a new answer replaces."""
        topic = topic_of(aspect)
        no_stronger = self._database.query(
            "SELECT aspect, value FROM page_labels"
            " WHERE index_name = ? AND page = ? AND pinned <= ?",
            self._index,
            page,
            pinned,
        )
        for old_aspect, old_value in no_stronger:
            old_topic = topic_of(old_aspect)
            if not old_topic:
                continue
            if _replaces(topic, answer, old_topic, _decode(old_value), topics):
                sql = "DELETE FROM page_labels WHERE index_name = ? AND page = ? AND aspect = ?"
                self._database.execute(sql, self._index, page, old_aspect)

    def _sets_by_id(self) -> dict[int, PageSet]:
        return {page_set.id: page_set for page_set in self._sets.of_index(self._index)}

    def _set_claims(self, pages: Sequence[PageKey], pinned_only: bool) -> Iterator[PageClaim]:
        """Yield what the labels of sets say about these pages, oldest first."""
        rows = self._database.query(
            "SELECT set_id, aspect, value, pinned FROM set_labels JOIN sets ON id = set_id"
            " WHERE index_name = ? AND pinned >= ? ORDER BY given",
            self._index,
            pinned_only,
        )
        if not rows:
            return

        sets = self._sets_by_id()
        labelled = {set_id for set_id, *_ in rows}
        members = {set_id: self._sets.members(sets[set_id], pages) for set_id in labelled}
        for set_id, aspect, value, pinned in rows:
            claim = _claim(value, pinned, on_page=False)
            for page in members[set_id]:
                yield page, aspect, claim

    def _page_claims(self, pages: Sequence[str], pinned_only: bool) -> Iterator[PageClaim]:
        """Yield what the own labels of these pages say."""
        rows = self._database.query(
            "SELECT page, aspect, value, pinned FROM page_labels"
            " WHERE index_name = ? AND pinned >= ? AND page IN (SELECT value FROM json_each(?))",
            self._index,
            pinned_only,
            json.dumps(pages),
        )
        for page, aspect, value, pinned in rows:
            yield page, aspect, _claim(value, pinned, on_page=True)

    def _resolve(self, claims: Iterable[PageClaim]) -> dict[str, Label]:
        """Turn all claims on some pages into one label a page."""
        by_page = strongest_claims(claims)
        if not by_page:
            return {}  # This saves reading the topics.
        return labels_from(by_page, Topics(self._database))


def count_labels_with(database: Database, topics: Sequence[str]) -> int:
    """Count the labels, in all indexes, that name one of these topics."""
    [(in_lists,)] = database.query(
        "SELECT count(*) FROM (SELECT value AS given FROM page_labels WHERE aspect = 'topics'"
        " UNION ALL SELECT value FROM set_labels WHERE aspect = 'topics')"
        " WHERE EXISTS"
        " (SELECT 1 FROM json_each(given) WHERE value IN (SELECT value FROM json_each(?)))",
        json.dumps(topics),
    )

    aspects = [aspect_of(topic) for topic in topics]
    [(judged_alone,)] = database.query(
        "SELECT count(*)"
        " FROM (SELECT aspect FROM page_labels UNION ALL SELECT aspect FROM set_labels)"
        " WHERE aspect IN (SELECT value FROM json_each(?))",
        json.dumps(aspects),
    )
    return int(in_lists + judged_alone)


def _replaces(
    topic: str | None,
    answer: object,
    old_topic: str,
    old_answer: object,
    topics: Topics,
) -> bool:
    """Tell whether an answer on a topic, or on all topics, replaces an older one on a topic."""
    if topic is None:
        return True
    if topics.surviving(topic) == topics.surviving(old_topic):
        return True

    # A yes to a subtopic and a no to its parent cannot both stand.
    if answer is True and old_answer is False:
        return topics.surviving(old_topic) in topics.with_parents([topic])
    if answer is False and old_answer is True:
        return topics.surviving(topic) in topics.with_parents([old_topic])
    return False


def _rows(label: Label) -> Iterator[tuple[str, str, bool]]:
    """Yield aspect, value and pin. A list of topics comes before the answers that amend it."""
    # A withdrawal is stored as a pinned null, so that it beats what the page's sets say.
    answers = label.answers() | dict.fromkeys(label.withdrawn)
    for aspect in sorted(answers, key=lambda aspect: aspect not in ASPECTS):
        pinned = aspect in label.pinned or aspect in label.withdrawn
        yield aspect, json.dumps(answers[aspect]), pinned


def _claims_of(own: Mapping[str, Label]) -> Iterator[PageClaim]:
    """Yield the claims that these labels would make if they were stored on their pages."""
    for page, label in own.items():
        for aspect, value, pinned in _rows(label):
            yield page, aspect, _claim(value, pinned, on_page=True)


@lru_cache(4096)  # Most pages share their label with others.
def _claim(stored: str, pinned: int, on_page: bool) -> Claim:
    strength = Strength(bool(pinned), on_page)
    return Claim(strength, _decode(stored))


@lru_cache(4096)
def _decode(stored: str) -> object:
    """Read a stored answer. A list becomes a tuple, so that it can be hashed."""
    value = json.loads(stored)
    if isinstance(value, list):
        return tuple(value)
    return value
