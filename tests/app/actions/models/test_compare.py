import shlex

import pytest
from samples import labelled_pages

import pagesieve
from pagesieve import Method, PagesieveError
from pagesieve.plugin.model_record import ModelRecord


def test_compare_ranks_every_learner_with_every_dictionary_on_one_split(workspace, fill):
    fill(labelled_pages(90))
    result = pagesieve.compare(
        workspace, learners=["svm", Method("nb")], methods=["none", "chi2"], size=5
    )
    assert {row.name for row in result.rows} == {
        "svm, every word",
        "svm, chi2",
        "nb, every word",
        "nb, chi2",
    }
    split = pagesieve.split_set(workspace)
    assert (result.training_pages, result.pages, result.ranked_by) == (
        split.train.pages,
        split.test.pages,
        "relevance",
    )
    assert {row.quality.relevance.judged for row in result.rows} == {result.pages}
    f1 = [row.score.f1 for row in result.rows]
    assert f1 == sorted(f1, reverse=True) and f1[0] > 0.9
    assert workspace.models.names() == ["starter", "starter-words"]
    assert not workspace.dictionaries.names()


def test_no_dictionary_is_tested_on_the_pages_that_chose_it(workspace, fill):
    fill(labelled_pages(45))
    pagesieve.build_dictionary(workspace, "everything", size=5)
    result = pagesieve.compare(
        workspace, learners=["nb"], methods=["chi2"], dictionaries=["everything"]
    )
    assert {row.dictionary: row.consulted for row in result.rows} == {
        None: 0,
        "everything": result.pages,
    }
    assert result.rows[1].score is None

    fill(labelled_pages(45, seed=2))
    later = pagesieve.compare(workspace, methods=["chi2"], dictionaries=["everything"])
    assert later.left_out > 0
    assert {row.score.judged for row in later.rows} == {later.pages}


def test_test_sets_may_lie_in_another_index_and_never_overlap_the_training_pages(
    workspace, second_index, fill
):
    pages = labelled_pages(30)
    fill(pages)
    fill(
        [*pages[:3], pages[3] | {"url": "https://mirror.example/"}, *labelled_pages(9, seed=2)],
        second_index,
    )
    pagesieve.add_set(second_index, "held")
    result = pagesieve.compare(
        workspace, test_sets=["held"], learners=["nb"], methods=["none"], rank="macro"
    )
    assert (result.training_pages, result.pages, result.left_out, result.split) == (27, 12, 1, None)
    assert result.rows[0].score == result.rows[0].quality.macro


def test_a_cell_that_fails_is_a_row_with_its_reason(workspace, second_index, fill):
    fill(labelled_pages(30))
    foreign = [
        {
            "url": f"https://x.example/{n}",
            "text": "Ukulele " if n % 2 else "Xylophon ",
            "relevant": n % 2 == 0,
        }
        for n in range(8)
    ]
    fill(foreign, second_index)
    pagesieve.build_dictionary(second_index, "music")
    good, bad = pagesieve.compare(
        workspace, learners=["nb"], dictionaries=["music"], methods=["none"]
    ).rows
    assert (
        good.within_chance and bad.quality is None and "any term of the dictionary" in bad.failure
    )
    with pytest.raises(PagesieveError, match="Nothing could be compared"):
        pagesieve.compare(workspace, learners=["nb"], dictionaries=["music"])


def test_stored_models_meet_on_the_pages_that_none_of_them_learned(workspace, second_index, fill):
    pages = labelled_pages(90)
    fill(pages)
    fill(
        [page | {"relevant": not page["relevant"]} for page in pages if "b.example" in page["url"]],
        second_index,
    )
    pagesieve.add_set(workspace, "a", sites=["a.example"])
    pagesieve.train(workspace, "right", sets=["a"], base="none")
    pagesieve.train(second_index, "upside-down", base="none")
    result = pagesieve.compare(workspace, models=["upside-down", "right"])
    assert (result.pages, result.left_out, result.commands) == (
        30,
        60,
        ("pagesieve models use right",),
    )
    assert [(row.model, row.within_chance) for row in result.rows] == [
        ("right", True),
        ("upside-down", False),
    ]


def test_the_printed_commands_make_the_winner(workspace, fill, shell):
    fill(labelled_pages(45))
    printed = shell(
        "compare", "--neighbours", 3, "--method", "odds-ratio", "--size", 7, "--single-label"
    )
    for line in printed.partition("To make the best:\n")[2].splitlines():
        shell(*shlex.split(line)[1:])
    made = pagesieve.get_model(workspace, "best").made
    method = Method.of(ModelRecord.from_dict(made))
    assert method == Method("knn", neighbours=3, single_label=True, words_only=True)
    assert made["base"] == "none"
    assert pagesieve.get_dictionary(workspace, made["dictionary"]).method == "odds-ratio"


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"learners": ["forest"]}, "no algorithm 'forest'"),
        ({"methods": ["luck"]}, "no method 'luck'"),
        ({"stemmer": "axe"}, "no stemmer 'axe'"),
        ({"rank": "speed"}, "no ranking 'speed'"),
        ({"models": ["lost"]}, "no model 'lost'"),
        ({"test_sets": ["held"], "by": "site"}, "do not apply"),
    ],
)
def test_bad_choices_are_refused_before_any_page_is_read(workspace, options, message):
    with pytest.raises(PagesieveError, match=message):
        pagesieve.compare(workspace, **options)
