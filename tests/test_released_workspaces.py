"""Workspaces that released versions have made open whole.

Each is made here by that version's code.
"""

import resource

import pytest
from releases import RELEASES, Release
from samples import FILLER, WORDS, labelled_pages, write_lines
from upgrades import stored
from websites import articles, moved

import pagesieve
from pagesieve.store.local_solr.process import find

LISTINGS = ["export", "sets list", "sites list", "topics list", "dictionary list"]


def holds(new, old):
    """Tell whether the new JSON has all that the old one had."""
    if isinstance(old, dict):
        return isinstance(new, dict) and all(
            key in new and holds(new[key], old[key]) for key in old
        )
    if isinstance(old, list):
        return isinstance(new, list) and len(new) == len(old) and all(map(holds, new, old))
    return new == old


def make_workspace(release, folder, website):
    website.pages = articles(8)
    write_lines(folder / "pages.jsonl", labelled_pages(36))
    release.run(
        f"sites add stadt {website.url}",
        "crawl --delay 0",
        "import pages.jsonl",
        "topics add Moore",
        "sets add a --site a.example",
        "label a --irrelevant --pin",
        f"label {website.url}/artikel/1 --relevant --topic moore",
        f"remove {website.url}/artikel/2",
        "remove c.example",
        "dictionary build words",
        "train own --base none",
        "rescore --model own",
        "sample draw check --size 20",
    )
    return release.run(*LISTINGS)


def check_workspace(shell, website, before):
    for listing, old in zip(LISTINGS, before, strict=True):
        assert holds(shell.json(*listing.split()), old), listing
    (sample,) = shell.json("sample", "report", "check")
    assert sample["model"] == "own"
    assert not [page for page in sample["unlabelled"] if ".example/" in page["url"]], "were learned"
    (rescored,) = shell.json("rescore")
    assert (rescored["model"], rescored["written"]) == ("own", 0)

    # Its pins and removals go on holding, and follow their pages.
    website.pages |= {f"/{number}": website.pages[f"/artikel/{number}"] for number in (1, 2)}
    website.pages |= {f"/artikel/{number}": moved(f"/{number}") for number in (1, 2)}
    shell("crawl", "--delay", "0")
    shell("import", "pages.jsonl")
    after = {page["url"]: page for page in shell.json("export")}
    assert len(after) == len(before[0])
    assert after[f"{website.url}/1"]["verdict"]["topics"] == ["moore"]


@pytest.mark.parametrize("version", ["database 1", "database 2"])
def test_workspace_of_an_early_release_opens_whole(
    workspace, shell, website, tmp_path_factory, version
):
    release = Release(RELEASES[version], tmp_path_factory.mktemp("release") / "code", shell.folder)
    check_workspace(shell, website, make_workspace(release, shell.folder, website))


UNUSUAL_PAGES = [
    {"url": "https://d.example/short", "title": "Lärm"},
    {"url": "https://d.example/too-short", "title": "Seite 2"},
    {
        "url": "https://d.example/english",
        "text": "The city collects the waste every week, and protects the rivers from pollution.",
    },
    {
        "url": "https://d.example/long",
        "title": "Niederschrift",
        "text": "\n".join(
            f"TOP {number}\n" + " ".join([WORDS["" if number != 7 else "wasser"], *FILLER] * 15)
            for number in range(1, 11)
        ),
    },
]
OWN_MODELS = {"on-starter": "", "alone": "--base none", "bayes": "--algorithm nb"}


def verdicts_in_index(workspace):
    return {page["url"]: page["verdict"] for page in pagesieve.export_pages(workspace)}


@pytest.mark.parametrize("version", ["database 1", "database 3"])
def test_models_of_a_release_keep_their_ids_and_verdicts(
    workspace, shell, tmp_path_factory, version
):
    release = Release(RELEASES[version], tmp_path_factory.mktemp("release") / "code", shell.folder)
    write_lines(shell.folder / "pages.jsonl", labelled_pages(36) + UNUSUAL_PAGES)
    training = [f"train {name} {options}" for name, options in OWN_MODELS.items()]
    release.run("import pages.jsonl", *training)
    names = ["starter", *OWN_MODELS]
    listed, *classified = release.run(
        "models list", *(f"classify pages.jsonl --model {name}" for name in names)
    )
    ids = {model["name"]: model["id"] for model in listed}

    for name, before in zip(names, classified, strict=True):
        present_name = "starter-0.2" if name == "starter" else name
        assert pagesieve.get_model(workspace, present_name).id == ids[name]
        assert holds(shell.json("classify", "pages.jsonl", "--model", present_name), before), name
        assert pagesieve.rescore(workspace, model=present_name).pages == len(before)
        in_index = verdicts_in_index(workspace)
        for verdict in before:
            assert verdict.items() >= in_index[verdict["url"]].items(), name


def test_starter_of_a_release_stays_in_use_until_it_is_replaced(
    workspace, shell, fill, website, tmp_path_factory
):
    code = tmp_path_factory.mktemp("release") / "code"
    release = Release(RELEASES["database 3"], code, shell.folder)
    website.pages = articles(3)
    write_lines(shell.folder / "pages.jsonl", labelled_pages(36) + UNUSUAL_PAGES)
    release.run(
        f"sites add stadt {website.url}",
        "crawl --delay 0",
        "import pages.jsonl",
        "train own",
        "sample draw check --size 20",
    )
    before = verdicts_in_index(workspace)
    (status,) = pagesieve.sites_status(workspace)
    assert (status.state, status.trend[0].pages, status.pages) == ("ok", 4, 4)

    def without_encoder(line):
        return shell.json(*line.split(), env={"PAGESIEVE_ENCODER": str(code / "missing")})

    url = "https://d.example/long"
    assert without_encoder(f"why {url}")[0]["model"] == "starter-0.2"
    assert without_encoder("sample report check")[0]["model"] == "starter-0.2"
    without_encoder(f"label {url} --relevant")
    without_encoder(f"label {url} --clear")
    website.pages["/artikel/1"] += "<!-- The page has not changed in its text. -->"
    without_encoder("crawl --delay 0")
    (dry_run,) = without_encoder("rescore --dry-run")
    assert (dry_run["model"], dry_run["written"]) == ("starter-0.2", 0)
    assert verdicts_in_index(workspace) == before
    assert "rescore --model starter --dry-run" in shell("overview")

    pagesieve.rescore(workspace, model="starter")
    assert verdicts_in_index(workspace) != before
    assert not pagesieve.overview(workspace).has_old_starter
    pagesieve.rescore(workspace, model="starter-0.2")
    assert verdicts_in_index(workspace) == before

    assert pagesieve.get_model(workspace, "own").made["base"] == "starter-0.2"
    fill(labelled_pages(18, seed=2, sites=["e.example"]))
    assert without_encoder("evaluate own --learning-curve")[0]["learning_curve"]


JOBS = """
import pagesieve, time
workspace = pagesieve.Workspace()
pagesieve.add_user(workspace, "admin", role="admin", password="a long enough password")
for action, arguments in {
    "train": {"name": "second"},
    "evaluate": {"model": "starter"},
    "review": {},
    "rescore": {"dry_run": True},
}.items():
    job = pagesieve.start_job(workspace, action, arguments, user="admin")
    while (job := pagesieve.get_job(workspace, job.id)).state == "running":
        time.sleep(0.1)
    assert job.state == "done", job
"""


def test_workspace_with_a_running_local_solr_accounts_and_jobs_opens_whole(
    shell, website, start_web, tmp_path_factory
):
    release = Release(
        RELEASES["database 3"], tmp_path_factory.mktemp("release") / "code", shell.folder
    )
    (shell.folder / "pagesieve.toml").write_text("")  # It names no Solr.
    try:
        before = make_workspace(release, shell.folder, website)
        release.python(JOBS)
        check_workspace(shell, website, before)

        assert shell.json("solr", "status")[0]["password"]
        assert list(shell.json("solr", "start", "--index", "new")[0]["outdated"]) == ["pages"]
        web = start_web(workspace=pagesieve.Workspace(shell.folder))
        client = web.client("admin")
        assert sum(job.origin == "web" for job in pagesieve.list_jobs(web.workspace)) == 4
        jobs = [f"/jobs/{job.id}" for job in pagesieve.list_jobs(web.workspace)]
        for path in (*jobs, "/training/models", "/training/review", "/operations/missing"):
            assert client.get(path).status_code == 200, path
    finally:
        shell("solr", "stop")


def test_index_of_a_release_is_upgraded_whole_although_the_disk_fills_up(
    shell, website, tmp_path_factory
):
    release = Release(
        RELEASES["database 3"], tmp_path_factory.mktemp("release") / "code", shell.folder
    )
    workspace = pagesieve.Workspace(shell.folder)
    try:
        before = make_workspace(release, shell.folder, website)
        documents = stored(workspace)
        assert workspace.index().schema_version == 1
        assert sum(document["pinned"] for document in documents.values()) == 13

        def fill_disk(progress):
            if progress.step == "Copying pages":
                solr = find(workspace.local_solr.home).process
                solr.rlimit(resource.RLIMIT_FSIZE, (2000, 2000))

        with pytest.raises(pagesieve.PagesieveError, match="Check the free space"):
            pagesieve.upgrade_index(pagesieve.Workspace(shell.folder, progress=fill_disk))
        assert stored(workspace) == documents

        shell("solr", "stop")
        assert "now has schema 2" in shell("solr", "upgrade")
        shell("solr", "stop")
        assert workspace.index().schema_version == 2
        assert stored(workspace) == documents
        assert pagesieve.solr_status(workspace).indexes == {"pages": len(documents)}
        assert not (workspace.local_solr.home / "indexes" / "pages").exists()
        check_workspace(shell, website, before)
    finally:
        shell("solr", "stop")
