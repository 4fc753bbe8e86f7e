"""Topics go by their names, in the reader's language and order, also once they are gone."""

import re

import pytest
from samples import labelled_pages
from web_app import finished, said

import pagesieve
from pagesieve.app.web.topic_notes import with_topic_names
from pagesieve.app.web.translation import translate
from pagesieve.plugin.messages import Message

NOISE = "laermerschuetterung"


@pytest.mark.parametrize("path", ["/admin/topics", "/training/topics"])
def test_adding_a_known_name_names_the_topic_and_changes_nothing(workspace, web, path):
    pagesieve.merge_topics(workspace, "geologie", "boden")
    before = pagesieve.list_topics(workspace)
    client = web.client("admin")

    for typed, expected in {
        "WASSER": "exists already, as the topic “Water”",
        "noise and vibration": "as the topic “Noise and vibration”",
        "geologie": "“Geology” was merged into “Soil”",
        "GEOLOGY": "“Geology” was merged into “Soil”",
    }.items():
        answer = client.submit(path, path, name=typed, parent="abfall")
        assert expected in said(answer)
        assert f'value="{typed}"' in answer.text
    assert pagesieve.list_topics(workspace) == before


def test_known_name_in_a_field_for_a_new_topic_names_the_topic(workspace, fill, web):
    fill(labelled_pages(3))
    pagesieve.merge_topics(workspace, NOISE, "verkehr")
    pagesieve.add_set(workspace, "all")
    client = web.client("trainer")
    label, describe = "/training/labels/set", "/training/describe"

    for typed, expected in {
        "Noise and vibration": "was merged into “Transport”",
        "wasser": "as the topic “Water”",
    }.items():
        for answer in (
            client.submit(label, f"{label}?name=all", name="all", new_topics=typed, seen="{}"),
            client.submit(describe, describe, name="new", sentence="Krach", new_topic=typed),
        ):
            assert expected in said(answer)
            assert f'value="{typed}"' in answer.text
    assert not pagesieve.get_set(workspace, "all").label


def test_merge_is_told_by_names_and_a_stale_form_leaves_the_survivor_alone(workspace, web):
    client, path = web.client("admin"), f"/admin/topics/{NOISE}"
    result = finished(client, client.submit(f"{path}/merge", path, into="gesundheit"))
    assert "Noise and vibration is merged into Health." in said(result)
    assert NOISE not in said(result) + said(client.get("/jobs"))
    model = said(client.get("/training/models/starter"))
    assert "Noise and vibration (merged into Health)" in model

    before = pagesieve.list_topics(workspace)
    for action in ("names", "parent", "merge", "delete"):
        fields = {"de": "Krach", "en": "Din", "parent": "boden", "into": "boden"}
        answer = client.submit(f"{path}/{action}", path, **fields)
        assert "“Noise and vibration” was merged into “Health”" in said(answer)
    assert pagesieve.list_topics(workspace) == before
    assert len(pagesieve.list_jobs(workspace)) == 1


def test_deleted_topic_keeps_its_name(workspace, web):
    topic = pagesieve.add_topic(workspace, "Imkerei & Bienen")
    client, path = web.client("admin"), f"/admin/topics/{topic.id}"

    assert "Imkerei & Bienen is deleted" in said(client.submit(f"{path}/delete", path))
    assert "“Imkerei & Bienen” has been deleted" in said(client.submit(f"{path}/delete", path))
    assert NOISE not in said(client.get("/admin/topics/never"))

    workspace.topics().find_or_add(topic.id)  # As when a model that gives it is put in use.
    assert workspace.topics().by_id[topic.id] == topic


def test_stored_error_names_a_topic_in_each_language(workspace):
    with pytest.raises(pagesieve.PagesieveError, match=rf"'{NOISE}' \(Noise and") as error:
        pagesieve.rename_topic(workspace, "wasser", "Lärm und Erschütterungen")

    stored = Message.from_json(error.value.message.to_json())
    assert "the topic “Noise and vibration”" in translate(stored, "en")
    assert NOISE not in translate(stored, "de")


@pytest.mark.parametrize(
    "note",
    [
        "The figures leave out the topics that it does not know: {}.",
        "The figures leave out the topics that it does not know: {} and 3 more.",
        "No page is labelled as lacking {}, so it is not learned. Use --no-topics.",
    ],
)
def test_notes_list_topics_by_name(note):
    assert with_topic_names(note.format("it, not"), str.upper) == note.format("IT, NOT")


def test_lists_sort_by_the_name_shown_and_tick_boxes_nest(workspace, fill, web):
    fill(labelled_pages(3))
    pagesieve.add_set(workspace, "all")
    pagesieve.add_topic(workspace, "Ökologie")
    pagesieve.add_topic(workspace, "Zisternen", parent="wasser")
    pagesieve.add_topic(workspace, "Ästuare", parent="wasser")
    client = web.client("admin")

    for language, names in {
        "en": ["Agriculture", "Noise", "Ökologie", "Radiation", "Waste", "Water"],
        "de": ["Abfall", "Landwirtschaft", "Lärm", "Ökologie", "Strahlung", "Wasser"],
    }.items():
        in_order = ".*".join([*names, "Ästuare", "Zisternen"])
        for path, part in {
            "/admin/topics?": "tbody",
            "/training/topics?": "tbody",
            "/training/labels/set?name=all&": "form",
        }.items():
            text = client.get(f"{path}lang={language}").text
            shown = "".join(re.findall(f"<{part}.*?</{part}>", text, flags=re.S))
            assert re.search(in_order, shown, flags=re.S), (path, language)

    below_water = shown.partition('value="wasser"')[2].partition("</ul>")[0]
    assert re.findall(r'<ul>|value="\w+"', below_water) == [
        "<ul>",
        'value="aestuare"',
        'value="zisternen"',
    ]
