"""The web application on a Solr that somebody else runs, with TLS and a password."""

import secrets
from urllib.parse import quote

import pytest
from integration.link_walk import walk
from samples import labelled_pages
from solr_servers import ODD_USER
from web_app import finished, said
from websites import html

import pagesieve

SECRET = "geheim"
"""A part of the password that no kind of escaping changes."""


@pytest.fixture
def workspace(tmp_path, secure_solr):
    """Its settings name the Solr, but no user."""
    settings = (
        f'solr = "{secure_solr.url}"\n'
        f'solr_ca = "{secure_solr.ca_file}"\n'
        f'index = "web-{secrets.token_hex(6)}"\n'
        "[crawl]\n"
        "delay = 0\n"
    )
    (tmp_path / "pagesieve.toml").write_text(settings)
    return pagesieve.Workspace(tmp_path)


def with_login(workspace, password):
    login = f"{quote(ODD_USER.user)}:{quote(password, safe='')}"
    return pagesieve.Workspace(
        workspace.folder, solr=workspace.named_solr.replace("//", f"//{login}@")
    )


def assert_password_is_nowhere(workspace, client, log):
    assert SECRET in ODD_USER.password
    answers = [*walk(client), client.get("/api/jobs"), client.get("/api/health")]
    for job in pagesieve.list_jobs(workspace):
        answers += [client.get(f"/jobs/{job.id}"), client.get(f"/api/jobs/{job.id}")]

    places = {answer.url: answer.content + str(answer.headers).encode() for answer in answers}
    places |= {file: file.read_bytes() for file in workspace.folder.rglob("*") if file.is_file()}
    places["log"] = log.encode()
    assert workspace.home / "jobs.log" in places

    for secret in (SECRET, ODD_USER.header().removeprefix("Basic ")[:16]):
        assert [place for place, content in places.items() if secret.encode() in content] == []


def test_crawl_label_train_and_rescore_with_the_password_in_the_url(
    workspace, start_web, website, caplog
):
    for number, page in enumerate(labelled_pages(18)):
        section = "umwelt" if page["relevant"] else "rathaus"
        website.pages[f"/{section}/{number}"] = html(page["title"], page["text"])
    website.pages["/"] = html("Start", "", *website.pages)

    workspace = with_login(workspace, ODD_USER.password)
    workspace.index(create=True)
    web = start_web(f'private_hosts = ["127.0.0.1:{website.port}"]', workspace)
    admin = web.client("admin")

    def run(path, **fields):
        finished(admin, admin.submit(path, **fields))
        job = pagesieve.list_jobs(workspace)[0]
        assert job.state == "done", job

    def visitors_find():
        hits = web.client().get("/api/search?relevant=true&limit=100").json()["hits"]
        return {hit["url"].split("/")[3] for hit in hits} - {""}

    admin.submit("/operations/sites", name="stadt", starts=f"{website.url}/")
    run("/operations/sites/crawl", names="stadt")
    assert web.client().get("/api/search").json()["total"] == 19
    assert f"{website.url}/umwelt/" in web.client().get("/?q=Hochwasser").text
    assert visitors_find() == {"umwelt"}

    for section, relevant in [("rathaus", "yes"), ("umwelt", "no")]:
        admin.submit("/training/sets/new", name=section, urls=f"/{section}/")
        assert admin.submit("/training/labels/set", name=section, relevant=relevant).ok
    run("/training/methods", name="rathaus", algorithm="svm", words_only="true")
    run("/training/use", model="rathaus")
    assert visitors_find() == {"rathaus"}

    assert_password_is_nowhere(workspace, admin, caplog.text)


def test_wrong_password_in_the_environment_is_named_but_not_shown(
    workspace, start_web, monkeypatch, caplog
):
    monkeypatch.setenv("PAGESIEVE_SOLR_USER", ODD_USER.user)
    monkeypatch.setenv("PAGESIEVE_SOLR_PASSWORD", ODD_USER.password)
    workspace.index(create=True)
    assert start_web().client().get("/?q=Wasser").status_code == 200

    monkeypatch.setenv("PAGESIEVE_SOLR_PASSWORD", f"{ODD_USER.password}!")
    web = start_web()
    refused = web.client().get("/?q=Wasser")
    assert refused.status_code == 503
    assert "solr" not in said(refused).lower()
    assert "password" in caplog.text

    admin = web.client("admin")
    failed = finished(admin, admin.submit("/training/use", model="starter"))
    assert "password" in said(failed)
    assert_password_is_nowhere(workspace, admin, caplog.text)
