"""Actions on the list of topics."""

from collections.abc import Sequence
from dataclasses import dataclass

from pagesieve.app.actions.recorded import recorded
from pagesieve.plugin.errors import PagesieveError
from pagesieve.plugin.messages import Message
from pagesieve.store.labels.label_store import count_labels_with
from pagesieve.store.labels.pending_changes import PendingChanges
from pagesieve.store.labels.topics import Topic, Topics
from pagesieve.store.solr.own_indexes import own_indexes
from pagesieve.store.workspace import Workspace


@dataclass(frozen=True, slots=True)
class TopicChange:
    """A topic as it is after a change, and how the indexes have followed."""

    topic: Topic
    written: dict[str, int]
    """How many pages were rewritten, by index."""
    failed: dict[str, str]
    """Why the other indexes could not follow."""

    @property
    def failure(self) -> Message | None:
        """Say which indexes the change has missed, if any."""
        if not self.failed:
            return None

        # The message is built from its end, with a sentence for each index.
        message = Message("Then run this command again.")
        for index, reason in reversed(self.failed.items()):
            message = Message(
                "{index} still has the old topics: {reason} {rest}",
                index=index,
                reason=reason,
                rest=message,
            )
        return message


def list_topics(workspace: Workspace) -> list[Topic]:
    """List the topics, each followed by its subtopics."""
    return workspace.topics().tree()


def add_topic(
    workspace: Workspace,
    name: str,
    *,
    parent: str | None = None,
    language: str | None = None,
) -> Topic:
    """Add a topic to the list, unless it is there. `language` is that of its name."""
    with workspace.database.transaction():
        topics = workspace.topics()
        parent_id = None if parent is None else topics.find(parent)
        topic_id = topics.find_or_add(name)

        if topics.added:
            topics.nest(topic_id, parent_id)
            if language:
                topics.rename(topic_id, name, language)
        elif parent_id is not None and parent_id != topics.by_id[topic_id].parent:
            raise PagesieveError(
                "The topic {topic!r} exists. To put it under {parent!r}, use `topics nest`.",
                topic=topics.named(topic_id),
                parent=topics.named(parent_id),
            )
    return workspace.topics().by_id[topic_id]


def add_new_topic(workspace: Workspace, name: str, parent: str | None, language: str) -> Topic:
    """Add a topic, but refuse a name that one has, or had before a merge."""
    with workspace.database.transaction():
        refuse_known_name(workspace.topics(), name)
        return add_topic(workspace, name, parent=parent, language=language)


def refuse_known_name(topics: Topics, name: str) -> None:
    """Refuse a name for a new topic if one has it or had it before a merge, and name that one."""
    existing = topics.id_for(name)
    if existing not in topics.by_id:
        return

    former = topics.id_before_merges(name)
    if former != existing:
        raise PagesieveError(
            "The topic {former!r} was merged into {topic!r}, so nothing was added. Use that one.",
            former=topics.named(former),
            topic=topics.named(existing),
        )
    raise PagesieveError(
        "{name!r} exists already, as the topic {topic!r}. Nothing was added.",
        name=name.strip(),
        topic=topics.named(existing),
    )


def rename_topic(
    workspace: Workspace,
    topic: str,
    name: str,
    *,
    language: str | None = None,
) -> Topic:
    """Change a topic's display name in one language, or in all. Its id never changes."""
    with workspace.database.transaction():
        topics = workspace.topics()
        topic_id = topics.find(topic)
        topics.rename(topic_id, name, language)
    return workspace.topics().by_id[topic_id]


@recorded
def merge_topics(workspace: Workspace, topic: str, into: str) -> TopicChange:
    """Make one topic of two, for good.

    The old id then stands for `into` in labels, models and searches.
    """
    indexes = own_indexes(workspace)
    with workspace.database.transaction():
        before = workspace.topics()  # It goes on showing the tree as it was.
        survivor = before.find(into)
        before.merge(topic, survivor)

        affected = before.under(before.find(topic))
        _note_change(workspace, indexes, affected)
    return _update_indexes(workspace, indexes, survivor)


@recorded
def nest_topic(workspace: Workspace, topic: str, parent: str | None) -> TopicChange:
    """Put a topic under a parent, whose pages its own then are too. None puts it at the top."""
    indexes = own_indexes(workspace)
    with workspace.database.transaction():
        topics = workspace.topics()
        topic_id = topics.find(topic)
        parent_id = None if parent is None else topics.find(parent)
        topics.nest(topic_id, parent_id)

        _note_change(workspace, indexes, topics.under(topic_id))
    return _update_indexes(workspace, indexes, topic_id)


def remove_topic(workspace: Workspace, topic: str) -> None:
    """Remove a topic that no subtopic, label or page has, and the model in use does not give."""
    topics = workspace.topics()
    topic_id = topics.find(topic)

    use = _first_use(workspace, topics, topic_id)
    if use is not None:
        raise PagesieveError(
            "The topic {topic!r} is used by {use}, so it stays."
            " `topics merge` joins it to another.",
            topic=topics.named(topic_id),
            use=use,
        )
    topics.remove(topic)


def _first_use(workspace: Workspace, topics: Topics, topic_id: str) -> Message | None:
    """Name something that still uses a topic, if anything does."""
    if subtopics := topics.tree(topic_id):
        return Message("the subtopic {topic!r}", topic=topics.named(subtopics[0].id))

    ids = topics.under(topic_id)
    if count_labels_with(workspace.database, ids):
        return Message("labels")

    indexes = own_indexes(workspace)
    for name in (workspace.index_name, *indexes):
        models = workspace.models.of_index(name)
        if set(ids).intersection(models.load().topics):
            return Message("the model {model!r}", model=models.in_use())

    for name in indexes:
        if _has_pages_with(workspace, name, ids):
            return Message("pages in the index {index!r}", index=name)
    return None


def _has_pages_with(workspace: Workspace, index_name: str, topics: Sequence[str]) -> bool:
    """Tell whether any page of an index holds one of these topics."""
    # Listing or naming topics can do without Solr's client.
    from pagesieve.store.solr.page_queries import with_topics

    batches = with_topics(workspace.index(index_name), topics)
    return any(len(batch) > 0 for batch in batches)


def _note_change(workspace: Workspace, indexes: Sequence[str], topics: Sequence[str]) -> None:
    """Note for each index that the pages of these topics must be rewritten."""
    for name in indexes:
        PendingChanges(workspace.database, name).add("topic", topics)


def _update_indexes(workspace: Workspace, indexes: Sequence[str], topic_id: str) -> TopicChange:
    """Rewrite the pages of the topics that have changed. One index that fails holds up no other."""
    # It loads all of scoring, which listing or naming topics can do without.
    from pagesieve.indexer.rescoring.pending_changes import apply_pending

    written = {}
    failed = {}
    for name in indexes:
        try:
            written[name] = apply_pending(workspace, workspace.index(name))
        except PagesieveError as error:
            failed[name] = str(error)

    topic = workspace.topics().by_id[topic_id]
    return TopicChange(topic, written, failed)
