"""Teaching a new topic or subject in the workbench: by ticks, or from a sentence."""

from samples import labelled_pages, unlabelled
from web_app import assert_accessible, finished, press, said

import pagesieve
from pagesieve.store.labels.labels import Label

SENTENCE = "Standesamt, Personalausweis, Wahlschein und Steuererklärung"


def test_trainer_names_ticks_trains_and_reviews_a_topic(workspace, fill, web, browse):
    fill(unlabelled(labelled_pages(45)))
    pagesieve.add_set(workspace, "office", urls=["/rathaus/"], sites=["a.example", "b.example"])

    page = browse(web, "trainer", "/training/topics")
    page.get_by_label("Name of a new topic").fill("Bürgerdienste")
    press(page, "Add the topic", then="Does not know it yet")
    page.goto("training/labels/set?name=office")
    page.get_by_text("Give topics too").click()
    page.get_by_label("Bürgerdienste").check()
    press(page, "Save the label", then="is labelled")
    assert pagesieve.get_set(workspace, "office").label == Label(also_topics=("buergerdienste",))

    page.goto("training/train")
    page.get_by_label("Name of the new model").fill("own")
    press(page, "Train the model", then="New topics")
    press(page, "Review Bürgerdienste", then="Is this page about Bürgerdienste?")

    shifts = pagesieve.rescore(workspace, model="own", dry_run=True).by_topic
    assert list(shifts) == ["buergerdienste"]
    assert 10 <= shifts["buergerdienste"].gained <= 15


def test_topic_of_near_copies_is_learned_and_said_to_be_untested(workspace, fill, web):
    pages = unlabelled(labelled_pages(24))
    text = "Die Imker pflegen Bienenvölker und ernten Honig. Wildbienen brauchen Blühwiesen."
    for number in range(5):
        url = f"https://a.example/bienen/{number}"
        pages.append(pages[0] | {"url": url, "title": "Imker", "text": text})
    fill(pages)
    pagesieve.add_set(workspace, "bees", urls=["/bienen/"])
    pagesieve.label(workspace, "bees", also_topics=["Imkerei & Bienen"])
    client = web.client("trainer")

    def result_of_training(name, language):
        pagesieve.train(workspace, name)
        return said(client.get(f"/jobs/{pagesieve.list_jobs(workspace)[0].id}?lang={language}"))

    alone = result_of_training("alone", "de")
    assert "nicht testen ließen: Imkerei & Bienen. Ihre eingeordneten Seiten sind" in alone
    assert "Gelernt, aber nicht getestet" in alone
    assert "0 von" not in alone
    shifts = pagesieve.rescore(workspace, model="alone", dry_run=True).by_topic
    assert shifts["imkerei-bienen"].gained == 5

    pagesieve.add_set(workspace, "water", urls=["/wasser/"])
    pagesieve.label(workspace, "water", relevant=True, also_topics=["wasser"])
    beside_others = result_of_training("more", "en")
    assert "Finds 8 of 8 relevant pages." in beside_others
    assert "the topic that you gave it in 8 of 8 cases" in beside_others


def test_set_form_adds_a_topic_and_denies_the_others_only_when_told(workspace, fill, web):
    fill(unlabelled(labelled_pages(3)))
    pagesieve.add_set(workspace, "all")
    client, path = web.client("trainer"), "/training/labels/set"

    typo = client.submit(path, f"{path}?name=all", name="all", new_topics="Landwirtschft")
    assert "Did you mean" in said(typo)
    client.submit(path, name="all", topics=["boden"], new_topics="Sport", no_other_topics="true")
    assert pagesieve.get_set(workspace, "all").label == Label(topics=("boden", "sport"))


def test_review_and_training_build_on_a_description_that_is_not_in_use(
    workspace, fill, web, browse
):
    fill(unlabelled(labelled_pages(45)))
    page = browse(web, "trainer", "/training/describe")
    assert_accessible(page)
    page.get_by_label("What are the pages about?").fill(SENTENCE)
    page.get_by_label("Name of the new model").fill("office")
    press(page, "Make the model", then="no figures yet")
    press(page, "Next: review", then="Page 1 of")
    assert pagesieve.list_jobs(workspace)[0].arguments["base"] == "office"
    press(page, "Yes, relevant", then="Page 2 of")

    page.goto("training/train")
    page.get_by_label("Name of the new model").fill("better")
    press(page, "Train the model", then="The model is trained")
    assert pagesieve.get_model(workspace, "better").made["base"] == "office"

    client = web.client("trainer")
    assert f"{SENTENCE} Judges by Words and meaning" in said(client.get("/training/models/office"))
    finished(client, client.submit("/training/use", model="better"))
    assert SENTENCE not in said(client.get("/training/train"))


def test_refused_description_keeps_its_sentence(web):
    path = "/training/describe"
    fields = {"name": "new", "sentence": SENTENCE, "topic": "", "new_topic": "Landwirtschft"}
    refused = web.client("trainer").submit(path, path, **fields)
    assert refused.status_code == 400
    assert f"{SENTENCE}</textarea>" in refused.text


def test_job_of_the_api_describes_a_topic(workspace, web):
    arguments = {"name": "new", "describe": SENTENCE, "topic": "Bürgerdienste"}
    job = web.api("trainer").post("/api/jobs", json={"action": "train", "arguments": arguments})
    client = web.client("trainer")
    result = finished(client, client.get(f"/jobs/{job.json()['id']}"))
    assert "Bürgerdienste" in said(result)
    assert "In all else it judges like starter." in said(result)
    assert "buergerdienste" in pagesieve.get_model(workspace, "new").topics


def test_labels_of_one_kind_correct_the_base_by_words_alone(workspace, fill, web):
    pages = unlabelled(labelled_pages(18))
    fill(page | {"relevant": False} if "/abfall/" in page["url"] else page for page in pages)
    client = web.client("trainer")
    fields = {"name": "own", "algorithm": "svm", "base": "starter", "words_only": "true"}
    model_page = said(finished(client, client.submit("/training/methods", **fields)))
    assert "Judges by Words alone" in model_page
    assert "Your labels correct starter-words on pages that are like them" in model_page


def test_sentence_that_is_too_long_stays_in_its_form(web):
    path = "/training/describe"
    refused = web.client("trainer").submit(path, path, name="new", sentence="Sport " * 200)
    assert "up to 600 characters" in said(refused) and "Sport Sport" in refused.text
    assert pagesieve.list_jobs(web.workspace) == []
