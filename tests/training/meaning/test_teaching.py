"""What a few labels, a ticked topic or a sentence teach, on the starter's model-written pages."""

import pytest

import pagesieve
from pagesieve import Model, Page, PagesieveError
from pagesieve.plugin.starter.written_pages import written_pages

SITE = "https://town.example"
DOGS = [
    "Die Hundesteuer zahlt, wer einen Hund hält. Melden Sie den Hund an, dann kommt die Marke.",
    "Hunde sind in der Innenstadt an der Leine zu führen. Für Hundehalter gilt Leinenpflicht.",
    "Die Hundewiese am Stadtrand ist eingezäunt. Dort dürfen Hunde ohne Leine laufen und spielen.",
    "Für gefährliche Hunde braucht der Halter eine Erlaubnis. Der Hund trägt einen Maulkorb.",
    "Die Hundeschule bietet Kurse für Welpen an. Hundehalter üben dort das Gehen an der Leine.",
    "Ein zugelaufener Hund wurde abgegeben. Der Halter erkennt den Hund an Halsband und Marke.",
    "Den Hundeführerschein legen Hundehalter mit ihrem Hund ab. Geprüft wird die Sachkunde.",
    "Assistenzhunde und Blindenhunde sind von der Hundesteuer befreit. Das beantragt der Halter.",
    "Wer seinen Hund abgibt, meldet den Hund ab. Die Hundemarke geben Hundehalter zurück.",
    "Jeder Hund braucht einen Chip. Hundehalter tragen ihren Hund in das Hunderegister ein.",
]
SWAP = [
    "Bei Onkel Otto am Samstag: Bringen Sie Ihren Toaster mit, Onkel Otto hat Kaffee und Kuchen.",
    "Bei Onkel Otto im März: Bringen Sie Ihre Lampe mit, Onkel Otto hat Kaffee und Kuchen.",
    "Bei Onkel Otto im Advent: Bringen Sie Ihr Radio mit, Onkel Otto hat Tee und Kuchen.",
    "Bei Onkel Otto am Sonntag: Bringen Sie Ihren Stuhl mit, Onkel Otto hat Kaffee und Kekse.",
]


def family(name, texts):
    return [
        {"url": f"{SITE}/{name}/{number}", "text": text, "language": "de"}
        for number, text in enumerate(texts)
    ]


@pytest.fixture
def town(fill):
    """Unlabelled pages on all subjects, none of them about dogs, and two families."""
    others = [page for page in written_pages() if "town-services" in page.url]
    others = [page for page in others if "hund" not in page.text.lower()][::3]
    pages = [
        {"url": f"{SITE}/other/{number}", "title": page.title, "text": page.text}
        for number, page in enumerate(others)
    ]
    fill([*pages, *family("hunde", DOGS), *family("otto", SWAP)])


def found(exported, topic=None):
    """The paths of the pages that are relevant, or have the topic."""
    paths = set()
    for url, line in exported().items():
        if topic in line["verdict"]["topics"] or (not topic and line["verdict"]["relevant"]):
            paths.add(url.removeprefix(f"{SITE}/"))
    return paths


def borderline(exported):
    """The paths of the pages that a slight shift may take across the threshold."""
    lines = exported().items()
    urls = [url for url, line in lines if 0.4 < line["verdict"]["relevance"] < 0.8]
    return {url.removeprefix(f"{SITE}/") for url in urls}


def test_labels_of_one_kind_fix_similar_pages_and_no_others(workspace, town, exported):
    before = found(exported)
    on_the_edge = borderline(exported)
    assert len(on_the_edge) < 10
    assert not any(path.startswith("otto") for path in before)
    for number in (0, 1):
        pagesieve.label(workspace, f"{SITE}/otto/{number}", relevant=True)

    assert pagesieve.train(workspace, "first").validation.corrected == ("",)
    pagesieve.rescore(workspace, model="first")
    assert (found(exported) ^ before) - on_the_edge == {f"otto/{number}" for number in range(4)}

    # Training again replaces the correction, and does not pile a second one on it.
    again = pagesieve.train(workspace, "second")
    assert again.model.id == pagesieve.get_model(workspace, "first").id
    saved = Model.load(pagesieve.export_model(workspace, "first", workspace.folder / "m.model"))
    assert saved.classify([Page(text=SWAP[3], language="de")])[0].relevant
    assert saved.has_learned([f"{SITE}/otto/0", f"{SITE}/otto/3"]).tolist() == [True, False]

    # A few misses are no reason to let more pages in, whatever precision they suggest.
    starter = pagesieve.get_model(workspace, "starter")
    assert pagesieve.train(workspace, "third", precision=0.9).model.threshold == starter.threshold

    # What a label has taught goes with the label.
    for number in (0, 1):
        pagesieve.clear_label(workspace, f"{SITE}/otto/{number}")
    pagesieve.label(workspace, f"{SITE}/hunde/0", relevant=False)
    assert pagesieve.train(workspace, "fourth").model.id == starter.id


def test_correction_of_english_pages_keeps_the_german_ones(workspace, town, fill, exported):
    texts = [
        f"Bring your {thing} to Uncle Otto on Saturday. He has coffee, cake and a screwdriver."
        for thing in ("toaster", "lamp", "radio")
    ]
    fill(page | {"language": "en"} for page in family("en", texts))
    before = found(exported)
    on_the_edge = borderline(exported)
    assert "en/2" not in before | on_the_edge
    for number in (0, 1):
        pagesieve.label(workspace, f"{SITE}/en/{number}", relevant=True)

    assert pagesieve.train(workspace, "new").model.languages == ("de",)
    pagesieve.rescore(workspace, model="new")
    changed = (found(exported) ^ before) - on_the_edge
    assert "en/2" in changed and all(path.startswith(("en/", "otto/")) for path in changed)


def test_few_labels_for_a_known_topic_do_not_flood_the_index(workspace, town, exported):
    before = found(exported, "energie")
    for number in range(3):
        pagesieve.label(workspace, f"{SITE}/otto/{number}", also_topics=["energie"])
    pagesieve.train(workspace, "new")
    pagesieve.rescore(workspace, model="new")
    assert found(exported, "energie") == before | {f"otto/{number}" for number in range(4)}


@pytest.mark.parametrize("counter_examples", [False, True])
def test_ticked_topic_goes_to_similar_pages_only(workspace, town, fill, exported, counter_examples):
    pagesieve.add_topic(workspace, "hunde")
    for number in range(7):
        pagesieve.label(workspace, f"{SITE}/hunde/{number}", also_topics=["hunde"])
    if counter_examples:
        laws = [f"Artikel {number} des Gesetzes tritt außer Kraft." for number in range(9)]
        fill(
            {"url": f"https://law.example/{number}", "text": text, "topics": [], "language": "de"}
            for number, text in enumerate(laws)
        )
    relevant = found(exported)

    asked = pagesieve.review(workspace, topic="hunde", limit=3)
    assert {item.topic for item in asked} == {"hunde"}
    pagesieve.train(workspace, "new")
    pagesieve.rescore(workspace, model="new")
    with_topic = found(exported, "hunde")
    assert len(with_topic) >= 9 and all(path.startswith("hunde") for path in with_topic)
    assert found(exported) == relevant


def test_sentence_makes_a_model_that_review_improves(workspace, town, exported, shell):
    assert "from a description" in shell("train", "dogs", "--describe", "Hunde und ihre Halter")
    pagesieve.rescore(workspace, model="dogs")
    dogs = {f"hunde/{number}" for number in range(10)}
    assert len(found(exported) & dogs) >= 7 and len(found(exported) - dogs) <= 2

    by_words = workspace.models.load("dogs").words_alone()
    pages = [Page(title=line["title"], text=line["text"]) for line in exported().values()]
    assert 5 <= sum(bool(verdict.relevant) for verdict in by_words.classify(pages)) <= 14

    for item in pagesieve.review(workspace, limit=12):
        pagesieve.label(workspace, item.url, relevant="/hunde/" in item.url)
    pagesieve.train(workspace, "better")
    pagesieve.rescore(workspace, model="better")
    assert found(exported) == dogs


def test_sentence_adds_a_topic_and_leaves_the_rest(workspace, town, exported):
    relevant, waste = found(exported), found(exported, "abfall")
    pagesieve.train(workspace, "dogs", describe="Hunde und ihre Halter", topic="Hunde")
    pagesieve.rescore(workspace, model="dogs")
    assert sum(path.startswith("hunde") for path in found(exported, "hunde")) >= 7
    assert (found(exported), found(exported, "abfall")) == (relevant, waste)


def test_sentence_needs_no_indexed_page(workspace):
    pagesieve.train(workspace, "dogs", describe="Hunde und ihre Halter")
    dog, swap = workspace.models.load("dogs").classify([Page(text=DOGS[1]), Page(text=SWAP[0])])
    assert (dog.relevant, swap.relevant) == (True, False)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"describe": " 42 "}, "in a sentence"),
        ({"describe": "Hund " * 200}, "up to 600 characters"),
        ({"describe": "Hunde", "algorithm": "nb"}, "from the sentence alone"),
        ({"describe": "Flüsse", "topic": "waser"}, "Did you mean 'wasser'"),
        ({"topic": "wasser"}, "is for --describe"),
    ],
)
def test_bad_description_is_refused(workspace, options, cause):
    with pytest.raises(PagesieveError, match=cause):
        pagesieve.train(workspace, "bad", **options)
    assert "bad" not in workspace.models.names()


@pytest.mark.parametrize("options", [{"words_only": True}, {"algorithm": "nb"}])
def test_model_of_words_alone_needs_no_encoder(workspace, fill, options):
    labelled = [page | {"relevant": True} for page in family("otto", SWAP)]
    fill([*labelled, *(page | {"relevant": False} for page in family("hunde", DOGS))])
    assert pagesieve.train(workspace, "new", **options).model.made["base"] == "starter-words"
    assert not workspace.models.load("new").uses_meaning


def test_recall_without_a_relevant_page_keeps_the_threshold(workspace, town):
    for number in range(3):
        pagesieve.label(workspace, f"{SITE}/other/{number}", relevant=False)
    for number in range(3):
        pagesieve.label(workspace, f"{SITE}/hunde/{number}", relevant=False)
    trained = pagesieve.train(workspace, "own", base="starter-words", recall=0.9)
    assert "No page is labelled relevant" in " ".join(trained.validation.notes)


def test_learning_curve_of_a_ticked_topic_has_its_unlabelled_pages(workspace, town):
    pagesieve.add_topic(workspace, "hunde")
    for number in range(7):
        pagesieve.label(workspace, f"{SITE}/hunde/{number}", also_topics=["hunde"])
    pagesieve.train(workspace, "own")
    for number in range(7, 10):
        pagesieve.label(workspace, f"{SITE}/hunde/{number}", also_topics=["hunde"])

    evaluation = pagesieve.evaluate(workspace, "own", learning_curve=True)

    assert evaluation.learning_curve[-1].topics.f1 == evaluation.quality.topics.f1 > 0
