import numpy as np
import pytest
from samples import WORDS, labelled_pages

import pagesieve
from pagesieve.plugin.words import split_words
from pagesieve.training.term_scores import METHODS, Table

# A term on 30 of 40 pages in the class and on 10 of 60 outside it, then one on every page.
TABLE = Table(np.array([30.0, 40.0]), np.array([10.0, 60.0]), 40, 60)


@pytest.mark.parametrize(
    ("method", "expected"),
    [
        ("frequency", [0.75, 1]),
        ("chi2", [100 * (30 * 50 - 10 * 10) ** 2 / (40 * 60 * 40 * 60), 0]),
        ("mutual-information", [0.97095 - 0.4 * 0.81128 - 0.6 * 0.65002, 0]),
    ],
)
def test_formula_gives_the_worked_example(method, expected):
    assert METHODS[method](TABLE) == pytest.approx(expected, abs=1e-4)


@pytest.mark.parametrize("method", METHODS)
def test_each_class_gets_its_own_terms(workspace, fill, method):
    fill(
        page | {"text": f"{page['title']} und die Abfälle" * (page["topics"] == ["abfall"])}
        for page in labelled_pages()
    )
    terms = pagesieve.build_dictionary(workspace, "words", method=method, size=3).terms
    assert {term.marks for term in terms} == {"relevant", "irrelevant", "abfall", "wasser"}
    assert {term.spelling for term in terms if term.marks == "irrelevant"} < set(split_words(WORDS[""]))
    best = next(term for term in terms if term.marks == "abfall")
    assert (best.term, best.pages, best.sites) == ("abfall", 20, 3)
    assert not {"und", "die"} & {term.spelling for term in terms}
    assert pagesieve.get_dictionary(workspace, "words").terms == terms


def test_learner_sees_only_the_dictionary(workspace, fill):
    fill(labelled_pages())
    terms = pagesieve.build_dictionary(workspace, "few", size=1).terms
    pagesieve.train(workspace, "narrow", dictionary="few", base="none")
    (verdict,) = workspace.models.load("narrow").classify([pagesieve.Page(text=" ".join(WORDS.values()))], words=99)
    assert verdict.words and {word.word for word in verdict.words} <= {term.spelling for term in terms}
