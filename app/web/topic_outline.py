"""The tree of topics as tables and tick boxes show it."""

from dataclasses import dataclass, field

from pagesieve.store.labels.topics import Topics


@dataclass(frozen=True, slots=True)
class Branch:
    """A topic by its name in one language, above its subtopics."""

    id: str
    name: str
    subtopics: list["Branch"] = field(default_factory=list)


def topic_outline(topics: Topics, language: str) -> list[Branch]:
    """List the main topics with their subtopics, each level sorted by name."""
    branches = {}
    for topic in topics.sorted_by_name(topics.by_id, language):
        branches[topic] = Branch(topic, topics.by_id[topic].name(language))

    main_topics = []
    for topic, branch in branches.items():
        if parent := topics.by_id[topic].parent:
            branches[parent].subtopics.append(branch)
        else:
            main_topics.append(branch)
    return main_topics
