import random
import time
from dataclasses import replace

import pytest
from council_minutes import ITEMS, TREES, as_docx, as_html, as_pdf, as_text, blocks, page_of_trees

from pagesieve.indexer.extract.formats import read_document
from pagesieve.plugin.page import PAGE_BREAK, Page
from pagesieve.plugin.text.passages import PassageName, opening_of, passages_of

BODY = "Der Rat berät lange über die Vorlage und stimmt ihr am Ende zu. " * 15
SEEDS = range(30)


def random_page(seed):
    chance = random.Random(seed)
    choices = [text for text, _ in blocks()] + ["", " ", "TOP 3", "7.2 Radweg", BODY * 3, "x" * 300]
    lines = chance.choices(choices, k=chance.randrange(60, 200))
    return Page(
        title=lines[0],
        text="\n".join(lines),
        headings="\n".join(chance.sample(lines, chance.randrange(6))),
        emphasis="\n".join(chance.sample(lines, chance.randrange(6))),
        type="pdf",
    )


def with_page_breaks(page, seed):
    chance = random.Random(seed)
    characters = list(page.text)
    for _ in range(20):
        characters.insert(chance.randrange(len(characters)), PAGE_BREAK * chance.choice([1, 1, 90]))
    return replace(page, text="".join(characters))


def titles(*lines, **zones):
    page = Page(text="\n".join(lines), **zones)
    return [passage.name.title for passage in passages_of(page)]


def test_passages_cover_the_text_in_order():
    for seed in SEEDS:
        page = random_page(seed)
        texts = [passage.page.text for passage in passages_of(page)]
        assert all(texts), seed
        assert " ".join(texts).split() == page.text.split(), seed


def test_page_breaks_change_no_cut_no_title_and_no_opening():
    for seed in SEEDS:
        page = random_page(seed)
        marked = with_page_breaks(page, seed)
        plain = [(each.name.title, each.page) for each in passages_of(page)]
        assert [(each.name.title, each.page) for each in passages_of(marked)] == plain, seed
        assert opening_of(marked) == opening_of(page), seed

        numbers = [each.name.pdf_page for each in passages_of(marked)]
        assert numbers == sorted(numbers), seed
        assert numbers[0] >= 1 and numbers[-1] <= marked.text.count(PAGE_BREAK) + 1, seed


@pytest.mark.parametrize("write", [as_pdf, as_docx, as_html, as_text])
@pytest.mark.parametrize("numbering", ["TOP {} ", "{}. ", ""])
def test_item_of_minutes_is_one_passage_named_by_its_heading(write, numbering):
    for style in ("heading", "bold", ""):
        minutes = blocks(numbering, style)
        passages = passages_of(read_document(write(minutes), "minutes").page.prepared())
        (found,) = [each for each in passages if "Eichen" in each.page.text]
        assert "Biotope" in found.page.text and "Schöffen" not in found.page.text, style

        pdf_page = page_of_trees(minutes) if write is as_pdf else None
        assert found.name == PassageName(numbering.format(6) + TREES, pdf_page), style


def test_wrapped_heading_names_its_passage_whole():
    passages = passages_of(read_document(as_pdf(blocks()), "minutes").page)
    assert f"TOP 3 {list(ITEMS)[2]}" in [passage.name.title for passage in passages]


def test_bare_number_takes_its_title_from_the_next_line():
    lines = ["TOP 1", "Kasse", BODY * 2, "Zu Punkt 2 der Tagesordnung:", "Wald", BODY * 2]
    assert titles(*lines) == ["TOP 1 Kasse", "Zu Punkt 2 der Tagesordnung: Wald"]


@pytest.mark.parametrize(
    "lines",
    [
        ["So steht es in der", "12. Sitzung des Rats im Protokoll"],
        ["Punkt 4 wird vertagt"],
        ["7. Mai 2024"],
        ["1. Die Verwaltung wird beauftragt, bis Juni"],
    ],
)
def test_number_in_running_text_is_no_heading(lines):
    text = ["1. Kasse", BODY, "2. Wald", BODY, *lines, BODY, "3. Schule", BODY]
    assert set(titles(*text)) == {"1. Kasse", "2. Wald", "3. Schule"}


def test_lone_heading_does_not_name_the_whole_document():
    text = ["Bericht", BODY * 2, "Der Wald", BODY * 2]
    assert titles(*text, headings="Bericht") == ["Bericht", "Der Wald"]


def test_short_page_has_no_passages():
    assert titles("TOP 1 Kasse", BODY, "TOP 2 Wald", BODY) == []


def test_huge_text_is_cut_quickly_into_a_bounded_number():
    minutes = "\n".join(text for text, _ in blocks()) + f"\n{PAGE_BREAK}"
    page = Page(text=minutes * (5_000_000 // len(minutes)), type="pdf")
    started = time.process_time()
    assert 300 < len(passages_of(page)) <= 401
    assert time.process_time() - started < 5
