"""The topics as a trainer sees them. Renaming, merging and removing are the administrator's."""

from fastapi import Response

import pagesieve
from pagesieve.app.actions.labels.counts import count_labels
from pagesieve.app.actions.labels.topics import add_new_topic
from pagesieve.app.web.access import routes
from pagesieve.app.web.forms import Text
from pagesieve.app.web.visit import CurrentVisit

router = routes("trainer", "/training/topics")


@router.get("")
def list_topics(visit: CurrentVisit) -> Response:
    in_use = pagesieve.get_model(visit.workspace)
    return visit.page(
        "guided/topics.html",
        counts=count_labels(visit.workspace),
        known=visit.topics.with_parents(in_use.topics),
    )


@router.post("")
def add_topic(visit: CurrentVisit, name: Text, parent: Text = "") -> Response:
    topic = add_new_topic(visit.workspace, name, parent or None, visit.language)
    notice = visit._(
        "The topic %(name)s is on the list. Now tick it on a set, or describe it in a sentence.",
        name=topic.name(visit.language),
    )
    return visit.redirect("/training/topics", notice)
