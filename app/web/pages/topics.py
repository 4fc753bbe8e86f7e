"""The administrator's tree of topics.

A form may have been open since before its topic was merged. It must not change the survivor.
"""

from fastapi import HTTPException, Response

import pagesieve
from pagesieve.app.actions.labels.topics import add_new_topic
from pagesieve.app.web.access import routes
from pagesieve.app.web.forms import Text
from pagesieve.app.web.languages import LANGUAGES
from pagesieve.app.web.visit import CurrentVisit

router = routes("admin", "/admin/topics")


@router.get("")
def list_topics(visit: CurrentVisit) -> Response:
    totals = pagesieve.overview(visit.workspace).by_topic
    return visit.page("operations/topics.html", totals=totals)


@router.post("")
def add_topic(visit: CurrentVisit, name: Text, parent: Text = "") -> Response:
    topic = add_new_topic(visit.workspace, name, parent or None, visit.language)
    return visit.redirect(f"/admin/topics/{topic.id}", visit._("The topic is saved."))


@router.get("/{id}")
def show_topic(visit: CurrentVisit, id: str) -> Response:
    """Show a topic, or the one that it was merged into."""
    if visit.topics.surviving(id) not in visit.topics.by_id and not visit.topics.is_removed(id):
        raise HTTPException(404)

    topic_id = visit.topics.find(id)
    return visit.page("operations/topic.html", topic=visit.topics.by_id[topic_id])


@router.post("/{id}/names")
def rename_topic(visit: CurrentVisit, id: str, de: Text, en: Text) -> Response:
    """Save the topic's name in every language, or in none if one is refused."""
    with visit.workspace.database.transaction():
        topic_id = visit.workspace.topics().find_unmerged(id)
        for language, name in zip(LANGUAGES, (de, en), strict=True):
            topic = pagesieve.rename_topic(visit.workspace, topic_id, name, language=language)

    notice = visit._(
        "The topic is saved. It is called %(de)s in German, and %(en)s in English.",
        de=topic.name("de"),
        en=topic.name("en"),
    )
    return visit.redirect("/admin/topics", notice)


@router.post("/{id}/parent")
def nest_topic(visit: CurrentVisit, id: str, parent: Text = "") -> Response:
    arguments = {"topic": visit.topics.find_unmerged(id), "parent": parent or None}
    return visit.run_as_job("nest_topic", arguments)


@router.post("/{id}/merge")
def merge_topics(visit: CurrentVisit, id: str, into: Text) -> Response:
    survivor = visit.topics.find(into)
    if visit.topics.find(id) != survivor:  # Otherwise the form was sent twice, which does no harm.
        visit.topics.find_unmerged(id)

    arguments = {"topic": visit.topics.id_before_merges(id), "into": survivor}
    return visit.run_as_job("merge_topics", arguments)


@router.post("/{id}/delete")
def remove_topic(visit: CurrentVisit, id: str) -> Response:
    name = visit.topic_name(visit.topics.find_unmerged(id))
    pagesieve.remove_topic(visit.workspace, id)
    return visit.redirect("/admin/topics", visit._("The topic %(name)s is deleted.", name=name))
