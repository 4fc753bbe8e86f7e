"""What the encoder adds to a model: a second opinion, other languages, and long documents."""

import json
import random
import zipfile
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from pagesieve import Model, Page, PagesieveError
from pagesieve.plugin.starter import STARTER, STARTER_WORDS
from pagesieve.plugin.starter.written_pages import written_pages, written_vectors
from pagesieve.plugin.text.blacklist import BlockedWords
from pagesieve.plugin.text.counts import count_pages, join_counts
from pagesieve.plugin.text.encoder import encode, unit_length

TAXES = Page(text="Die Steuererklärung geben Sie beim Finanzamt ab. Die Frist endet im Juli.")
MOOR = (
    "Wiedervernässung des Moors",
    "Das Hochmoor wird renaturiert. Der Rat stellt Geld bereit, um die Gräben zu schließen, damit"
    " Torfmoose, Amphibien und seltene Vögel zurückkehren. Das Naturschutzgebiet speichert dann"
    " wieder Kohlendioxid und dient dem Klimaschutz und der Artenvielfalt.",
)
HARMLESS = [
    page
    for page in written_pages()
    if page.relevant is False and "town-services" in page.url and len(page.text) > 380
]


@pytest.fixture(scope="module")
def starter():
    return Model.load()


def minutes(items):
    headings = [f"TOP {number}: {title}" for number, (title, _) in enumerate(items, 1)]
    lines = [f"{heading}\n{text}" for heading, (_, text) in zip(headings, items, strict=True)]
    return Page(title="Niederschrift", text="\n".join(lines), language="de")


def harmless_items(seed):
    return [(page.title, page.text) for page in random.Random(seed).sample(HARMLESS, 10)]


def test_page_that_words_settle_is_not_encoded(starter):
    encoded = []

    def recording(texts):
        encoded.extend(texts)
        return encode(texts)

    starter.with_vectors(recording).classify([TAXES, Page(title=MOOR[0], text=MOOR[1])])
    assert [text.split("\n")[0] for text in encoded] == [MOOR[0]]


def test_vector_does_not_depend_on_the_other_texts():
    texts = [MOOR[1], "Lärm", "Ein Satz mit </s> und <mask> darin."]
    assert (encode(texts) == np.vstack([encode([text]) for text in texts])).all()


def test_bundled_vectors_are_those_of_the_written_pages():
    pages = written_pages()
    assert len(pages) == len(written_vectors())
    counts = count_pages(Page(title=page.title, text=page.text).prepared() for page in pages[::300])
    cosines = (unit_length(encode(counts.openings)) * unit_length(written_vectors()[::300])).sum(1)
    assert cosines.min() > 0.995  # Processors round differently.


def test_words_starter_is_the_starter_without_meaning(starter):
    words = Model.load(STARTER_WORDS)
    assert words.id == starter.words_alone().id
    assert starter.uses_meaning and not words.uses_meaning


@pytest.mark.parametrize(
    ("language", "about_waste", "about_passports"),
    [
        (
            "en",
            "Separate your waste: paper, glass and plastic are recycled, so less is dumped.",
            "To apply for a passport, bring a photograph and your birth certificate to the office.",
        ),
        (
            "fr",
            "Triez vos déchets : le papier, le verre et le plastique sont recyclés par la commune.",
            "Pour demander un passeport, apportez une photo et votre acte de naissance au guichet.",
        ),
        (
            "it",
            "Raccolta differenziata dei rifiuti: il riciclaggio della plastica tutela l’ambiente.",
            "Per richiedere il passaporto, portate una fotografia e il certificato di nascita.",
        ),
    ],
)
def test_other_languages_are_judged_by_meaning(starter, language, about_waste, about_passports):
    pages = [Page(text=text, language=language) for text in (about_waste, about_passports)]
    waste, passports = starter.classify(pages)
    assert (waste.relevant, waste.words, passports.relevant) == (True, (), False)
    assert "abfall" in waste.topics
    assert Model.load(STARTER_WORDS).classify(pages)[0].unclassified == "other language"


def test_dutch_page_stays_unclassified(starter):
    page = Page(text="Het water in de rivier is schoon, en de vissen zijn terug.", language="nl")
    assert starter.classify([page])[0].unclassified == "other language"


def test_blocked_word_does_not_reach_the_encoder(starter):
    model = replace(starter, blocked=BlockedWords.of(["musterau"], "german"))
    pages = [Page(text=f"{name} schützt das Moor.", language="de") for name in ("Musterau", "")]
    named, unnamed = model.log_odds(count_pages(pages))
    assert named == pytest.approx(unnamed)


def test_model_for_another_encoder_is_refused(tmp_path):
    with zipfile.ZipFile(STARTER) as archive, zipfile.ZipFile(tmp_path / "m.model", "w") as other:
        content = json.loads(archive.read("model.json"))
        content["model"]["encoder"]["revision"] = "0123"
        other.writestr("model.json", json.dumps(content))
    with pytest.raises(PagesieveError, match=r"needs the encoder .* at revision 0123"):
        Model.load(tmp_path / "m.model")


@pytest.mark.parametrize("path", [STARTER, STARTER_WORDS], ids=["meaning", "words"])
def test_one_item_among_ten_makes_minutes_relevant_and_is_named(path):
    items = harmless_items(seed=1)
    items[6] = MOOR
    (verdict,) = Model.load(path).classify([minutes(items)])
    assert verdict.relevant and "naturlandschaft" in verdict.topics
    assert verdict.passage.title == f"TOP 7: {MOOR[0]}"
    assert verdict.words[0].word in f"{MOOR[0]} {MOOR[1]}".lower()


def test_ten_harmless_items_do_not_add_up_to_a_yes(starter):
    verdicts = starter.classify(minutes(harmless_items(seed)) for seed in range(10))
    assert [(verdict.relevant, verdict.passage) for verdict in verdicts] == [(False, None)] * 10


@given(st.lists(st.integers(0, 3), max_size=5), st.randoms())
def test_passages_stay_with_their_page_however_counts_are_cut_and_joined(kinds, chance):
    choices = [TAXES, Page(), minutes(harmless_items(1)), minutes(harmless_items(2) * 2)]
    pages = [choices[kind] for kind in [2, *kinds]]
    rows = chance.choices(range(len(pages)), k=3)

    def described(counts):
        passages = counts.passages
        return passages and (passages.names, passages.counts.openings, passages.pages().tolist())

    joined = join_counts([count_pages([page]) for page in pages]).take(np.array(rows))
    assert described(joined) == described(count_pages(pages[row] for row in rows))
