"""Labels that say yes or no to single topics, and nothing about the others."""

import pytest
from samples import WORDS, labelled_pages, unlabelled

import pagesieve
from pagesieve.app.actions.labels.counts import count_labels
from pagesieve.store.labels.labels import Label
from pagesieve.training.data.examples import UNJUDGED, labelled_examples

URL = "https://a.example/beides"
BOTH = {"url": URL, "title": "Abfall im Gewässer", "text": f"{WORDS['wasser']} {WORDS['abfall']}"}


def topics_of(workspace):
    return set(pagesieve.why(workspace, URL).topics)


def targets(workspace, *outputs):
    examples = labelled_examples(workspace)
    return examples.targets(outputs)[examples.urls.index(URL)].tolist()


def test_no_to_one_topic_leaves_the_others_to_the_model_and_unjudged(workspace, fill, shell):
    fill([BOTH])
    guessed = topics_of(workspace)
    assert {"wasser", "abfall"} <= guessed
    shell("label", URL, "--not-topic", "wasser", "--also-topic", "boden")
    pagesieve.rescore(workspace)
    assert topics_of(workspace) == guessed - {"wasser"} | {"boden"}
    assert targets(workspace, "", "wasser", "boden", "abfall") == [UNJUDGED, 0, 1, UNJUDGED]
    assert "also: boden; not: wasser (pinned)" in shell("why", URL)


def test_later_answer_replaces_what_it_contradicts(workspace, fill):
    fill([BOTH])
    pagesieve.add_topic(workspace, "moore", parent="wasser")
    pagesieve.label(workspace, URL, also_topics=["moore"])
    pagesieve.label(workspace, URL, not_topics=["wasser"])
    assert not {"moore", "wasser"} & topics_of(workspace)
    assert targets(workspace, "moore", "wasser") == [0, 0]
    pagesieve.label(workspace, URL, also_topics=["moore"])
    assert targets(workspace, "moore", "wasser") == [1, 1]
    pagesieve.label(workspace, URL, topics=["boden"])
    assert pagesieve.why(workspace, URL).label == Label(None, ("boden",), ("topics",))


def test_contradiction_is_refused_and_adds_no_topic(workspace, fill, shell):
    fill([BOTH])
    options = ["--also-topic", "Streuobst", "--also-topic", "wasser", "--not-topic", "wasser"]
    assert "both yes and no" in shell.fails("label", URL, *options)
    assert workspace.labels().labelled_pages() == []
    assert "streuobst" not in workspace.topics().by_id


def test_answer_follows_its_topic_through_nesting_and_merging(workspace, fill):
    fill([BOTH])
    pagesieve.add_topic(workspace, "gewaesser")
    pagesieve.label(workspace, URL, not_topics=["wasser"], also_topics=["geologie"])
    pagesieve.nest_topic(workspace, "geologie", "gentechnik")
    pagesieve.merge_topics(workspace, "wasser", "gewaesser")
    assert {"abfall", "geologie", "gentechnik"} <= topics_of(workspace)
    assert not {"wasser", "gewaesser"} & topics_of(workspace)
    with pytest.raises(pagesieve.PagesieveError, match="used by labels"):
        pagesieve.remove_topic(workspace, "gewaesser")
    pagesieve.label(workspace, URL, also_topics=["gewaesser"])
    assert pagesieve.why(workspace, URL).label.not_topics == ()


@pytest.mark.parametrize(("action", "target"), [("confirm", 1), ("move", 0), ("remove", UNJUDGED)])
def test_settling_one_topic_leaves_the_others_following_their_set(workspace, fill, action, target):
    fill([BOTH])
    pagesieve.add_set(workspace, "all")
    pagesieve.label(workspace, "all", topics=["wasser", "gentechnik"])
    pagesieve.settle(workspace, URL, action, topic="wasser")
    assert "abfall" in topics_of(workspace) and "gentechnik" not in topics_of(workspace)
    pagesieve.label(workspace, "all", topics=["wasser", "boden"])
    assert targets(workspace, "wasser", "boden", "gentechnik") == [target, 1, 0]


def test_export_and_import_keep_single_topics(workspace, second_index, fill, exported):
    fill([BOTH | {"relevant": True, "topics": ["abfall", "boden"]}])
    pagesieve.label(workspace, URL, not_topics=["wasser"], also_topics=["energie"])
    pagesieve.settle(workspace, URL, "remove", topic="boden")
    fill(exported().values(), second_index)
    assert pagesieve.why(second_index, URL) == pagesieve.why(workspace, URL)


@pytest.mark.parametrize("algorithm", ["svm", "centroid", "knn"])
def test_page_is_no_example_for_a_topic_that_it_is_not_judged_for(workspace, fill, algorithm):
    """Most pages about waste are only said not to be about water, and the other way round."""
    pages = labelled_pages(120)
    for page in pages[24:]:
        other = "abfall" if page.pop("topics") == ["wasser"] else "wasser"
        page["not_topics"] = [other]
    fill(pages)
    trained = pagesieve.train(workspace, "new", base="none", algorithm=algorithm)
    assert trained.validation.new.topics.f1 > 0.9
    pagesieve.rescore(workspace, model="new")
    assert pagesieve.search(workspace, topics=["abfall"]).total == 40


def test_single_topics_alone_teach_a_model_and_a_dictionary(workspace, fill):
    pages = unlabelled(labelled_pages(60))
    for number, page in enumerate(pages):
        topic = "wasser" if number < 30 else "abfall"
        page["also_topics" if topic in page["url"] else "not_topics"] = [topic]
    fill(pages)
    assert count_labels(workspace).with_topics == 60
    pagesieve.train(workspace, "new", base="none")
    assert workspace.models.load("new").topics == ("abfall", "wasser")
    pagesieve.build_dictionary(workspace, "best", size=3)
    assert len(pagesieve.get_dictionary(workspace, "best").terms) >= 6
    asked = [x.url for x in pagesieve.review(workspace, topic="wasser") if x.kind == "unlabelled"]
    assert asked and set(asked) <= {page["url"] for page in pages[30:]}


def test_topic_given_to_a_set_leaves_the_others_to_the_model_and_unjudged(workspace, fill):
    fill([BOTH])
    guessed = topics_of(workspace)
    pagesieve.add_set(workspace, "all")
    pagesieve.label(workspace, "all", also_topics=["Sport"], pin=True)
    assert topics_of(workspace) == guessed | {"sport"}
    assert targets(workspace, "sport", "wasser") == [1, UNJUDGED]

    pagesieve.label(workspace, "all", topics=["wasser"])
    assert topics_of(workspace) == guessed
    assert targets(workspace, "sport", "wasser") == [0, 1]


def test_no_on_a_page_beats_a_subtopic_of_its_set(workspace, fill):
    fill([BOTH])
    pagesieve.add_set(workspace, "all")
    pagesieve.add_topic(workspace, "Moore", parent="boden")
    pagesieve.label(workspace, URL, not_topics=["boden"])
    assert pagesieve.label(workspace, "all", also_topics=["moore"]).outranked == 1
    assert targets(workspace, "moore", "boden") == [0, 0]
    with pytest.raises(pagesieve.PagesieveError, match="used by labels"):
        pagesieve.remove_topic(workspace, "moore")


@pytest.mark.parametrize(("pin", "holds"), [(False, "ticked"), (True, "none")])
def test_topic_of_a_set_conflicts_with_a_set_of_no_topics(workspace, fill, pin, holds):
    fill([BOTH])
    pagesieve.add_set(workspace, "ticked")
    pagesieve.add_set(workspace, "none")
    pagesieve.label(workspace, "ticked", also_topics=["boden"])
    (conflict,) = pagesieve.label(workspace, "none", topics=[], pin=pin).conflicts
    assert conflict.holds == holds
    assert targets(workspace, "boden") == [holds == "ticked"]
