"""The workbench on more pages than any batch or sample holds, from more hosts than Solr allows
a query clauses.
"""

import csv
import io
import random
import re

import pytest
from samples import FILLER, WORDS
from web_app import finished, said

import pagesieve
from pagesieve.app.actions.labels.counts import SMALL_INDEX, count_labels
from pagesieve.app.actions.labels.review_queue import review_queue

HOSTS = [f"www.gemeinde-{number}.example" for number in range(1100)]
SECTIONS = {"wasser": 6, "abfall": 1, "rathaus": 3, "neues": 1}
"""How many pages each host has in each."""


def pages():
    chance = random.Random(1)
    for host in HOSTS:
        for section, count in SECTIONS.items():
            for number in range(count):
                subject = chance.choice(list(WORDS)) if section == "neues" else section
                words = chance.choices(WORDS.get(subject, WORDS[""]).split(), k=4)
                words += chance.choices(FILLER, k=5)
                yield {
                    "url": f"https://{host}/{section}/bekanntmachung-der-gemeinde-nummer-{number}"
                    "-zur-oeffentlichen-auslegung.html",
                    "title": words[0],
                    "text": " ".join(["Gemeinde", *words]),
                    "language": "de",
                }


PAGES = list(pages())
URLS = [page["url"] for page in PAGES]


def urls_in(*sections):
    return [url for url in URLS if url.split("/")[3] in sections]


@pytest.fixture
def trainer(workspace, fill, web):
    workspace.models.use("starter-words")
    fill(PAGES)
    assert workspace.index().count() == len(PAGES) > SMALL_INDEX
    return web.client("trainer")


def run_job(workspace, trainer, path, **fields):
    """Send a form that starts a job, and return the job's result."""
    started = trainer.submit(path, **fields)
    assert started.ok, said(started)
    assert finished(trainer, started).ok
    job = pagesieve.list_jobs(workspace)[0]
    assert job.state == "done", job
    return pagesieve.job_result(workspace, job.id)


def test_every_step_covers_every_page(workspace, trainer):
    check_paging(trainer)
    check_sets(workspace, trainer)
    check_labels(workspace, trainer)
    check_spreadsheet(workspace, trainer)
    check_training(workspace, trainer)
    check_review(workspace, trainer)
    check_sample(workspace, trainer)


def check_paging(trainer):
    found = trainer.get("/api/search", params={"offset": 9990}).json()
    assert (found["total"], len(found["hits"])) == (len(PAGES), 10)
    assert trainer.get("/api/search", params={"site": HOSTS[-1]}).json()["total"] == 11

    assert "12,100" in said(trainer.get("/?relevant=false&page=1000"))
    too_deep = trainer.get("/?relevant=false&page=1001")
    assert "only its first 10,000 hits" in said(too_deep)


def check_sets(workspace, trainer):
    assert trainer.get("/training/sets/new").text.count('name="sites"') == len(HOSTS)
    forms = {
        "umwelt": ({"sections": ["/wasser/", "/abfall/"]}, 7700),
        "rathaus": ({"urls": "re:/rat.aus/"}, 3300),
        "words": ({"query": "Gemeinde"}, 12100),
        "sites": ({"sites": HOSTS[:1050]}, 11550),
        "abfall": ({"urls": "/abfall/", "sites": HOSTS[:1050]}, 1050),
        "moore": ({"urls": "/wasser/", "sites": HOSTS[-1]}, 6),
        "list": ({"pages": "\n".join(URLS[:11000])}, 11000),
    }
    for name, (form, _) in forms.items():
        saved = trainer.submit("/training/sets/new", name=name, **form)
        assert f"The set {name} is saved." in said(saved)

    patterns = "\n".join(f"//{host}/" for host in HOSTS[:1050])
    form = {"urls": patterns, "sites": HOSTS[1000:], "preview": "live"}
    assert "550 pages" in said(trainer.submit("/training/sets/new", **form))

    listed = said(saved)
    for name, (_, size) in forms.items():
        assert f"{name} {size:,}" in listed
        assert f"Pages {size:,}" in said(trainer.get("/training/sets/show", params={"name": name}))


def check_labels(workspace, trainer):
    for name, relevant in [("abfall", "no"), ("umwelt", "yes"), ("rathaus", "no")]:
        run_job(workspace, trainer, "/training/labels/set", name=name, relevant=relevant)
    run_job(workspace, trainer, "/training/labels/set", name="moore", new_topics="Moore")

    counts = count_labels(workspace)
    assert counts.pages == len(PAGES)
    assert counts.topics == {"moore": 6}
    assert counts.relevant == pytest.approx(7700, rel=0.05)
    assert counts.irrelevant == pytest.approx(3300, rel=0.05)
    labels_page = said(trainer.get("/training/labels?conflicts=true"))
    assert "estimated from samples" in labels_page
    (conflict,) = pagesieve.label_conflicts(workspace)
    assert (conflict.holds, conflict.pages) == ("umwelt", 1050)
    trainer.submit("/training/labels/clear", name="abfall")


def check_spreadsheet(workspace, trainer):
    def download():
        text = trainer.get("/training/labels/download").content.decode("utf-8-sig")
        return list(csv.DictReader(io.StringIO(text)))

    rows = download()
    assert sorted(row["url"] for row in rows) == sorted(urls_in("wasser", "abfall", "rathaus"))
    assert sum(row["relevant"] == "yes" for row in rows) == 7700

    for row in rows:
        if "/rathaus/" in row["url"]:
            row["topics"] = "gesundheit"
    rows[0]["topics"] = "strahlung"
    edited = io.StringIO()
    writer = csv.DictWriter(edited, rows[0])
    writer.writeheader()
    writer.writerows(rows)

    preview = trainer.submit("/training/labels/upload", files={"file": edited.getvalue()})
    assert "3,301 labels will change." in said(preview)
    form = dict(re.findall(r'name="(key|fingerprint)" value="(.*?)"', preview.text))
    trainer.submit("/training/labels/changes", **form)
    assert [row["topics"] for row in download()] == [row["topics"] for row in rows]
    topics = {"gesundheit": pytest.approx(3300, rel=0.05), "moore": 6, "strahlung": 1}
    assert count_labels(workspace).topics == topics


def check_training(workspace, trainer):
    form = {"name": "gross", "algorithm": "nb", "words_only": "true"}
    trained = run_job(workspace, trainer, "/training/methods", **form)
    assert trained.model.made["pages"] == 11000
    assert all(workspace.models.load("gross").has_learned(urls_in("wasser", "abfall", "rathaus")))

    rescored = run_job(workspace, trainer, "/training/use", model="gross")
    assert rescored.pages == len(PAGES)
    assert pagesieve.overview(workspace).stale == 0
    assert 7700 < rescored.relevant < 7700 + 1100
    assert trainer.get("/api/search?relevant=true").json()["total"] == rescored.relevant


def check_review(workspace, trainer):
    items = run_job(workspace, trainer, "/training/review/start", limit=20)
    unlabelled = [item.url for item in items if item.kind == "unlabelled"]
    assert len(unlabelled) == 20
    assert set(unlabelled) <= set(urls_in("neues"))

    url = review_queue(workspace, "trainer").question.page.url
    assert "Page 2 of" in said(trainer.submit("/training/review/answer", url=url, answer="no"))
    assert workspace.index().get([url])[url].decision.relevant is False


def check_sample(workspace, trainer):
    form = {"name": "probe", "model": "starter-words", "size": 1500}
    report = run_job(workspace, trainer, "/training/samples", **form)
    assert report.pages == len(PAGES)
    assert report.labelled + len(report.unlabelled) == 1500
    assert "of 1500" in said(trainer.get("/training/samples/probe")).replace(",", "")
    assert trainer.get("/training/samples").text.count('value="site:') == len(HOSTS)
