"""Making a first model from a sentence."""

from fastapi import Response

from pagesieve.app.actions.labels.counts import count_labels
from pagesieve.app.actions.labels.topics import refuse_known_name
from pagesieve.app.actions.models.describe import MAX_DESCRIPTION, checked_description
from pagesieve.app.web.access import routes
from pagesieve.app.web.forms import Text, as_name
from pagesieve.app.web.pages.guided.models import suggest_name
from pagesieve.app.web.visit import CurrentVisit
from pagesieve.plugin.errors import PagesieveError

router = routes("trainer", "/training/describe")


@router.get("")
def describe_form(visit: CurrentVisit, topic: str = "") -> Response:
    return visit.page(
        "guided/describe.html",
        name=suggest_name(visit),
        topic=topic,
        counts=count_labels(visit.workspace),
        longest=MAX_DESCRIPTION,
    )


@router.post("")
def describe(
    visit: CurrentVisit,
    name: Text,
    sentence: Text = "",
    topic: Text = "",
    new_topic: Text = "",
) -> Response:
    """Train from a sentence on what is relevant, on a `topic`, or on a `new_topic`.

    What can be checked is checked before the job, so that a refused form keeps the sentence.
    """
    name = as_name(name) or name
    visit.workspace.models.check_free(name)
    if not sentence.strip():
        raise PagesieveError(visit._("Say in a sentence what the pages are about."))
    sentence = checked_description(sentence)

    new_topic = new_topic.strip()
    if topic and new_topic:
        raise PagesieveError(visit._("Either choose a topic or name a new one."))
    if topic:
        topic = visit.topics.find(topic)
    if new_topic:
        refuse_known_name(visit.topics, new_topic)
        visit.topics.refuse_near_miss(new_topic)

    arguments = {"name": name, "describe": sentence, "topic": topic or new_topic or None}
    return visit.run_as_job("train", arguments)
