import pytest
from samples import labelled_pages

import pagesieve
from pagesieve.training.learners import LEARNERS


@pytest.mark.parametrize("algorithm", LEARNERS)
def test_learner_keeps_the_contract(workspace, second_index, fill, algorithm):
    fill(labelled_pages())
    fill(labelled_pages(30, seed=2, sites=["unseen.example"]), into=second_index)
    for name in ("one", "two"):
        pagesieve.train(workspace, name, algorithm=algorithm, base="none")
    assert pagesieve.get_model(workspace, "one").id == pagesieve.get_model(workspace, "two").id
    assert pagesieve.get_model(workspace).name == "starter"
    quality = pagesieve.evaluate(second_index, "one").quality
    assert quality.relevance.f1 > 0.9 and quality.topics.f1 > 0.9
    both, empty = workspace.models.load("one").classify(
        [
            pagesieve.Page(text="Hochwasser Grundwasser Abwasser Kläranlage Deponie Recycling Biotonne Abfall"),
            pagesieve.Page(),
        ]
    )
    assert both.relevant and both.topics and empty.unclassified == "no text"


def test_evaluation_leaves_out_the_pages_that_a_model_learned_from(workspace, fill):
    fill(labelled_pages())
    pagesieve.add_set(workspace, "most", not_sites=["c.example"])
    pagesieve.train(workspace, "model", sets=["most"], base="none")
    result = pagesieve.evaluate(workspace, "model")
    assert (result.pages, result.learned) == (18, 42)
    with pytest.raises(pagesieve.PagesieveError, match="has learned from all 42"):
        pagesieve.evaluate(workspace, "model", sets=["most"])


def test_evaluation_ignores_pinned_decisions(workspace, fill):
    fill(page | {"relevant": not page["relevant"], "pinned": True} for page in labelled_pages())
    assert pagesieve.evaluate(workspace, "starter").quality.relevance.f1 < 0.2


def test_topics_alone_make_a_model_without_relevance(workspace, fill):
    fill(page | {"relevant": None} for page in labelled_pages())
    pagesieve.train(workspace, "topics", base="none")
    (verdict,) = workspace.models.load("topics").classify([pagesieve.Page(text="Hochwasser Abwasser Grundwasser")])
    assert (verdict.relevant, verdict.topics, verdict.unclassified) == (None, ("wasser",), None)
