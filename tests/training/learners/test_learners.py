import numpy as np
import pytest
from samples import WORDS, labelled_pages

import pagesieve
from pagesieve import Model, Page
from pagesieve.training.learners import LEARNERS, vector_fit
from pagesieve.training.method import DEFAULT_KERNEL, KERNELS, REPRESENTATIONS

METHODS = [
    *({"algorithm": algorithm} for algorithm in LEARNERS),
    *({"algorithm": "nb", "representation": representation} for representation in REPRESENTATIONS),
    *(
        {"algorithm": "kernel-svm", "kernel": kernel, "dictionary": "best"}
        for kernel in KERNELS
        if kernel != DEFAULT_KERNEL
    ),
    {"algorithm": "svm", "representation": "tfidf"},
]
BOTH = Page(text="Hochwasser Grundwasser Abwasser Kläranlage Deponie Recycling Biotonne Abfall")


@pytest.mark.parametrize("method", METHODS, ids=lambda method: "-".join(method.values()))
def test_learner_works_from_training_to_rescoring(workspace, second_index, fill, exported, method):
    fill(labelled_pages(150))
    unseen = labelled_pages(30, seed=2, sites=["unseen.example"])
    fill(unseen, into=second_index)
    pagesieve.build_dictionary(workspace, "best", size=20)
    for name in ("one", "two"):
        pagesieve.train(workspace, name, base="none", **method)
    assert workspace.models.path("one").read_bytes() == workspace.models.path("two").read_bytes()
    made = pagesieve.get_model(workspace, "one").made
    assert method.items() <= made.items() and pagesieve.get_model(workspace).name == "starter"
    quality = pagesieve.evaluate(second_index, "one").quality
    assert quality.relevance.f1 > 0.9 and quality.topics.f1 > 0.9

    model = Model.load(pagesieve.export_model(workspace, "one", workspace.folder))
    pages = [Page(text=WORDS["wasser"]), Page(), Page(text="Xylophon Quiz Zyklus", language="de")]
    water, empty, unknown = model.classify(pages)
    assert water.relevant and water.topics == ("wasser",) and water.words[0].weight > 0
    assert empty.unclassified == "no text" and (unknown.relevant, unknown.topics) == (False, ())

    pagesieve.rescore(second_index, model="one")
    for url, line in exported(second_index).items():
        (alone,) = model.classify([Page(url, line["title"], line["text"], language="de")])
        assert (alone.relevance, list(alone.topics)) == (
            line["verdict"]["relevance"],
            line["verdict"]["topics"],
        )


@pytest.mark.parametrize("algorithm", LEARNERS)
def test_learner_copes_with_few_pages_one_class_and_a_base(workspace, fill, algorithm):
    fill(labelled_pages(3))
    assert pagesieve.train(workspace, "few", algorithm=algorithm, base="none").model.topics == (
        "abfall",
        "wasser",
    )
    assert len(pagesieve.train(workspace, "more", algorithm=algorithm).model.topics) == 21
    pagesieve.add_set(workspace, "water", urls=["/wasser/"])
    with pytest.raises(pagesieve.PagesieveError, match="learning takes two classes"):
        pagesieve.train(workspace, "one", algorithm=algorithm, sets=["water"], base="none")


@pytest.mark.parametrize("algorithm", LEARNERS)
def test_single_label_gives_one_topic_or_rejects(workspace, fill, algorithm):
    fill(page | {"relevant": None} for page in labelled_pages(150))
    plain = {"representation": "frequency"} if algorithm == "nb" else {}
    pagesieve.train(
        workspace, "single", algorithm=algorithm, base="none", single_label=True, **plain
    )
    pages = [BOTH, *(Page(text=words) for words in WORDS.values())]
    both, *others = (verdict.topics for verdict in workspace.models.load("single").classify(pages))
    assert len(both) <= 1 and others == [("wasser",), ("abfall",), ()]


def test_stored_vectors_and_trees_work_in_a_crawl(workspace, fill, website, exported):
    fill(labelled_pages())
    for algorithm in ("knn", "tree"):
        website.pages[f"/{algorithm}/"] = (
            f"<title>Hochwasser</title><p>{WORDS['wasser']} {algorithm}</p>"
        )
        pagesieve.train(workspace, algorithm, algorithm=algorithm, base="none")
        pagesieve.crawl(workspace, [url := f"{website.url}/{algorithm}/"], delay=0, model=algorithm)
        assert exported()[url]["verdict"]["topics"] == ["wasser"]


@pytest.mark.parametrize(
    "method", [{}, {"base": "none"}, {"algorithm": "knn", "base": "none"}], ids=str
)
def test_blocked_word_is_no_evidence_in_any_inflection(workspace, fill, method):
    fill(labelled_pages())
    pagesieve.block_words(workspace, ["Kläranlage"])
    pagesieve.train(workspace, "bound", **method)
    pagesieve.unblock_words(workspace, ["Kläranlage"])
    pages = [
        Page(text=f"Theater und Rente {more}", language="de")
        for more in ("", "Kläranlage Kläranlagen")
    ]
    without, with_them = workspace.models.load("bound").classify(pages)
    assert without == with_them


def test_tree_reads_as_rules(workspace, shell, fill):
    fill(
        {
            "url": f"https://a.example/{n}",
            "text": f"{first} {second} {'x' * (n + 2)}",
            "language": "de",
        }
        | {"relevant": (first, second) == ("Flüsse", "Schutz")}
        for n, (first, second) in enumerate(
            [("Flüsse", "Schutz"), ("Flüsse", "Fähre"), ("Daten", "Schutz")] * 12
        )
    )
    pagesieve.train(workspace, "tree", algorithm="tree", base="none")
    (rule,) = pagesieve.get_rules(workspace, "tree")
    assert (rule.topic, rule.pages, rule.positive, len(rule.conditions)) == (None, 12, 12, 2)
    assert shell("models", "rules", "tree").startswith("relevant if ")
    assert "has no rules" in shell.fails("models", "rules", "starter")


def test_slow_learner_says_so_before_it_starts(workspace, fill, monkeypatch):
    fill(page | {"topics": None} for page in labelled_pages(3100))
    monkeypatch.setattr(vector_fit, "PATIENCE", 0)
    with pytest.raises(
        pagesieve.PagesieveError, match=r"knn would take about .* on these 3,100 pages"
    ):
        pagesieve.train(workspace, "slow", algorithm="knn", base="none")
    assert (
        pagesieve.train(
            workspace, "few", algorithm="knn", base="none", max_pages=500
        ).validation.pages
        == 500
    )
    assert (
        pagesieve.train(workspace, "slow", algorithm="knn", base="none", slow=True).validation.pages
        == 3100
    )


def test_model_knows_the_pages_that_only_shaped_its_dictionary(workspace, fill):
    fill(pages := labelled_pages())
    pagesieve.build_dictionary(workspace, "all")
    pagesieve.add_set(workspace, "most", not_sites=["c.example"])
    trained = pagesieve.train(workspace, "model", sets=["most"], dictionary="all", base="none")
    consulted = workspace.models.load("model").has_consulted([page["url"] for page in pages])
    assert np.array_equal(consulted, ["c.example" in page["url"] for page in pages])
    assert "The dictionary was chosen from 42 of these pages" in " ".join(trained.validation.notes)


def test_topics_alone_make_a_model_without_relevance(workspace, fill):
    fill(page | {"relevant": None} for page in labelled_pages())
    pagesieve.train(workspace, "topics", base="none")
    (verdict,) = workspace.models.load("topics").classify(
        [Page(text="Hochwasser Abwasser Grundwasser")]
    )
    assert (verdict.relevant, verdict.topics, verdict.unclassified) == (None, ("wasser",), None)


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
