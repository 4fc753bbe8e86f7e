"""A blocked word counts nowhere: not in a re-score, and not in the pages that stand in for no."""

import pytest
from samples import labelled_pages

import pagesieve
from pagesieve import Page
from pagesieve.plugin.starter.written_pages import written_pages

DOGS = [f"Der Hund {name} trägt Leine und Marke, sagt der Hundehalter." for name in "ABCDEFGHIJKL"]


def test_rescore_encodes_the_text_without_its_blocked_words(workspace, fill, exported):
    fill(labelled_pages(30))
    pagesieve.block_words(workspace, ["Sachsen"])
    pagesieve.train(workspace, "own")
    pages = [
        {"url": f"https://b.example/{number}", "title": f"{page.title} Sachsen", "text": page.text}
        for number, page in enumerate(written_pages()[::70])
    ]
    fill(pages)

    pagesieve.rescore(workspace, model="own")

    in_index = [exported()[page["url"]]["verdict"]["relevance"] for page in pages]
    model = workspace.models.load("own")
    alone = model.classify(Page(title=page["title"], text=page["text"]) for page in pages)
    assert in_index == pytest.approx([verdict.relevance for verdict in alone], abs=0.01)


def test_unlabelled_pages_teach_nothing_about_a_blocked_word(workspace, fill):
    texts = [*DOGS, *(page.text[:300] for page in written_pages()[::40])]
    fill(
        {"url": f"https://a.example/{number}", "title": "Sachsen", "text": text, "language": "de"}
        for number, text in enumerate(texts)
    )
    pagesieve.add_topic(workspace, "hunde")
    pagesieve.add_set(workspace, "dogs", pages=[f"https://a.example/{n}" for n in range(len(DOGS))])
    pagesieve.label(workspace, "dogs", also_topics=["hunde"])
    pagesieve.block_words(workspace, ["Sachsen"])

    pagesieve.train(workspace, "own", base="none", words_only=True)

    page = Page(title="Sachsenhausen", text=DOGS[0], language="de")
    (verdict,) = workspace.models.load("own").classify([page])
    weights = {word.word.lower(): word.weight for word in verdict.words}
    assert verdict.topics == ("hunde",) and weights.get("sachsenhausen", 0) > -0.5
