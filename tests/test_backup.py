"""`backup` and `restore`. SolrCloud's turn is in test_other_solrs.py."""

import json
import os
import re
import resource
import shutil
import signal
import subprocess
import sys

import pytest
from backups import back_up_during_a_crawl, check_restored, stored
from conftest import Shell, delete_index
from manual import examples
from samples import labelled_pages, unlabelled
from upgrades import FIELDS_OF_SCHEMA_1, incomplete
from upgrades import stored as stored_fields
from websites import articles, html, moved, prose, tagged

import pagesieve
from pagesieve import PagesieveError, Workspace
from pagesieve.store.backup.manifest import checksum
from pagesieve.store.jobs import Jobs
from pagesieve.store.labels.review_steps import ReviewSteps, RoundState
from pagesieve.store.solr.term_vectors import read_term_vectors

PAGES = labelled_pages(12)
URLS = [page["url"] for page in PAGES]


@pytest.fixture
def empty(tmp_path_factory):
    """The workspace to restore into."""
    workspace = Workspace(tmp_path_factory.mktemp("restored"))
    yield workspace
    workspace.local_solr.stop()


@pytest.fixture
def folder(tmp_path_factory):
    """A name for the backup."""
    return tmp_path_factory.mktemp("backups") / "monday"


def lose_index(*workspaces):
    for workspace in workspaces:
        delete_index(workspace.server(), workspace.index_name)


def add_settings(workspace, lines):
    with (workspace.folder / "pagesieve.toml").open("a") as settings:
        settings.write(lines)
    return Workspace(workspace.folder)


def at_step(workspace, actions):
    """The same workspace, which calls each function when it first reports that step."""

    def follow_progress(progress):
        actions.pop(progress.step, lambda: None)()

    return Workspace(workspace.folder, progress=follow_progress)


def kill_at(step, call, workspace, folder):
    """Run `backup` or `restore_backup` in a process that dies once the step has got somewhere."""
    program = (
        "import os, sys, pagesieve\n"
        f"die = lambda progress: progress.step == {step!r} and progress.done and os.kill(0, 9)\n"
        f"pagesieve.{call}(pagesieve.Workspace(sys.argv[1], progress=die), sys.argv[2])"
    )
    command = [sys.executable, "-c", program, workspace.folder, folder]
    assert subprocess.run(command, start_new_session=True).returncode == -signal.SIGKILL


def test_backup_during_a_crawl_goes_to_the_local_solr_and_back(
    workspace, website, start_web, empty, solr_url, tmp_path_factory
):
    before = back_up_during_a_crawl(start_web(), website, empty.folder / "backup")
    original = stored(workspace)

    Shell(empty.folder)("restore", "backup", "--local")
    local = Workspace(empty.folder)
    assert local.server().local
    check_restored(local, website, before)
    assert stored(workspace) == original

    pagesieve.backup(local, empty.folder / "second")
    lose_index(workspace)
    outside = tmp_path_factory.mktemp("outside")
    Shell(outside)("restore", empty.folder / "second", "--solr", solr_url)
    assert not Workspace(outside).server().local
    assert stored(Workspace(outside)) == stored(local)


def test_every_field_file_and_index_comes_back(workspace, second_index, fill, folder, empty):
    (workspace.folder / "images").mkdir()
    (workspace.folder / "images" / "logo.svg").write_text("<svg/>")
    workspace = add_settings(workspace, '# Ours.\n[web]\nlogo = "images/logo.svg"\n')
    fill([page | {"description": "Über Flüsse", "date": "2020-02-03"} for page in PAGES])
    fill(PAGES[:3], into=second_index)
    pagesieve.encode(workspace)
    for name in ("older", "newer"):
        pagesieve.train(workspace, name, base="none", algorithm="nb")

    def contents(workspace):
        words = read_term_vectors(workspace.index(), URLS)
        return (
            stored(workspace),
            stored(Workspace(workspace.folder, index=second_index.index_name)),
            {vectors.id: vectors.zones for vectors in words},
            pagesieve.search(workspace, "Hochwasser Gewässer").hits,
            workspace.database.query("SELECT * FROM vectors"),
            workspace.models.newest_first(),
            (workspace.folder / "images" / "logo.svg").read_text(),
            (workspace.folder / "pagesieve.toml").read_text(),
        )

    before = contents(workspace)
    saved = pagesieve.backup(workspace, folder)
    lose_index(workspace, second_index)

    assert pagesieve.restore_backup(empty, folder) == saved
    assert saved.indexes == {workspace.index_name: 12, second_index.index_name: 3}
    assert contents(empty) == before and all(before)
    assert len(before[0][URLS[0]]["vector"]) == 384
    assert empty.database.query("PRAGMA journal_mode") == [("wal",)]
    for path in (folder, *folder.rglob("*"), empty.home, empty.database.path):
        assert path.stat().st_mode & 0o777 == (0o700 if path.is_dir() else 0o600)


@pytest.mark.parametrize("step", ["Copying the database", "Verifying the copy"])
def test_changes_just_before_or_after_the_database_is_read_lose_nothing(
    workspace, website, folder, empty, step
):
    def url(number):
        return f"{website.url}/artikel/{number}"

    def crawl(workspace):
        pagesieve.crawl(workspace, [website.url], delay=0, max_seconds=120)

    website.pages = {path: tagged(page) for path, page in articles(12).items()}
    crawl(workspace)
    for number in (1, 5):
        pagesieve.label(workspace, url(number), topics=["boden"], pin=True)
    first_seen = stored(workspace)[url(1)]["first_seen"]

    def change_everything():
        website.pages["/artikel/0"] = website.pages["/artikel/1"]
        website.pages["/artikel/1"] = moved("/artikel/0")
        website.pages["/artikel/2"] = tagged(html("Neu", prose("new"), "/kurz"))
        website.pages["/kurz"] = html("Kurz", prose("short-lived"))
        del website.pages["/artikel/3"]
        crawl(workspace)
        pagesieve.label(workspace, url(4), topics=["strahlung"], pin=True)
        pagesieve.clear_label(workspace, url(5))
        pagesieve.remove(workspace, url(6))

    pagesieve.backup(at_step(workspace, {step: change_everything}), folder)
    lose_index(workspace)
    pagesieve.restore_backup(empty, folder)

    restored = stored(empty)
    pinned = {page for page, document in restored.items() if document["pinned"]}
    is_before = step == "Copying the database"
    assert pinned == ({url(0), url(4)} if is_before else {url(1), url(5)})
    assert len({url(0), url(1)} & restored.keys()) == 1 and url(6) not in restored

    del website.pages["/kurz"]
    website.pages["/artikel/2"] = tagged(html("Neuer", prose("newer")))
    crawl(empty)

    crawled = stored(empty)
    assert crawled.keys() == {f"{website.url}/", *map(url, (0, 2, 4, 5, 7, 8, 9, 10, 11, 12))}
    assert crawled[url(2)]["title"] == "Neuer"
    assert (crawled[url(0)]["topics"], crawled[url(0)]["first_seen"]) == (["boden"], first_seen)


def test_manuals_commands_say_what_they_have_saved_and_restored(
    workspace, fill, folder, empty, shell
):
    fill(PAGES)
    back_up, restore = (
        line.replace("/backups/monday", str(folder)).split()[1:]
        for line in examples("operator.md#back-up-and-restore", "sh")
    )
    pages = f"  {workspace.index_name}: 12 pages\n"

    assert shell(*back_up) == f"Backed up the workspace to {folder}\n{pages}"
    lose_index(workspace)
    assert Shell(empty.folder)(*restore).endswith(pages)


def test_page_that_solr_has_not_committed_is_backed_up(workspace, fill, folder):
    fill(PAGES[:1])
    workspace.index().store_documents([{"id": "https://a.example/late", "title": "Spät"}])
    assert pagesieve.backup(workspace, folder).indexes == {workspace.index_name: 2}


def test_job_that_ran_is_not_the_copys_to_wait_for_or_cancel(workspace, folder, empty):
    jobs = Jobs(workspace.database, workspace.index_name)
    job = jobs.add("rescore", {}, user="", origin="python", started=0)
    jobs.set_process(job, os.getpid())

    pagesieve.backup(workspace, folder)
    pagesieve.restore_backup(empty, folder)

    assert pagesieve.get_job(empty, job).state == "failed"
    assert pagesieve.get_job(workspace, job).state == "running"


def test_index_of_schema_1_comes_back_with_the_newest(
    workspace, schema_1_index, fill, folder, empty
):
    fill(unlabelled(PAGES))
    before = stored_fields(workspace, FIELDS_OF_SCHEMA_1)
    pagesieve.backup(workspace, folder)
    lose_index(workspace)

    pagesieve.restore_backup(empty, folder)

    assert stored_fields(empty, FIELDS_OF_SCHEMA_1) == before
    assert not empty.index().is_outdated and not incomplete(empty)
    assert pagesieve.search(empty, "Hochwasser").total


def test_restore_leaves_the_originals_live_index_alone(workspace, fill, folder, empty):
    fill(PAGES)
    pagesieve.backup(workspace, folder)
    before = stored(workspace)

    with pytest.raises(PagesieveError, match="has pages, and a restore overwrites nothing"):
        pagesieve.restore_backup(empty, folder)
    assert not list(empty.folder.iterdir())

    assert pagesieve.restore_backup(empty, folder, workspace_only=True).indexes == {}
    assert stored(workspace) == before
    assert pagesieve.remove(empty, URLS[0]).pages == 1


def test_new_name_replaces_the_old_one_everywhere(workspace, second_index, fill, folder, empty):
    old = workspace.index_name
    new = f"{old}-new"
    fill(PAGES)
    fill(PAGES[:3], into=second_index)
    pagesieve.add_set(workspace, "all")
    pagesieve.train(workspace, "mine", base="none", algorithm="nb", sets=[f"{old}:all"])
    pagesieve.use_model(workspace, "mine")
    steps = ReviewSteps(workspace.database, old, "anna", round=1)
    steps.save([])
    steps.save_state(RoundState(ended=True))
    for sql in (
        "INSERT INTO search_months VALUES (?, '2027-01', 1, 0, 0, 0, 1)",
        "INSERT INTO site_crawls VALUES (?, 'town', 1, 'ok', '', 12, 8, 0, 0, '', 1)",
    ):
        workspace.database.execute(sql, old)
    pagesieve.backup(workspace, folder)
    lose_index(second_index)

    with pytest.raises(PagesieveError, match="knows another index"):
        pagesieve.restore_backup(Workspace(empty.folder, index=second_index.index_name), folder)
    settings = empty.folder / "pagesieve.toml"
    settings.write_text(f'solr = "{workspace.named_solr}"\nindex = "{new}"\n')
    kill_at("Restoring pages", "restore_backup", empty, folder)
    summary = pagesieve.restore_backup(Workspace(empty.folder), folder)

    restored = Workspace(empty.folder)
    assert summary.indexes == {new: 12, second_index.index_name: 3}
    assert restored.index_name == new and stored(restored) == stored(workspace)

    def rows(workspace, table):
        found = workspace.database.query(f"SELECT * FROM {table}")
        return {repr(row) for row in found if "workspace id" not in row and "stamp" not in str(row)}

    for (table,) in workspace.database.query("SELECT name FROM sqlite_schema WHERE type = 'table'"):
        if table not in ("jobs", "pending_changes", "sqlite_sequence"):
            renamed = {re.sub(f"{old}(?!-)", new, row) for row in rows(workspace, table)}
            assert rows(restored, table) == renamed

    model, original = pagesieve.get_model(restored), pagesieve.get_model(workspace)
    assert model.made == original.made | {"index": new, "sets": [f"{new}:all"]}
    assert model.id == original.id
    assert pagesieve.remove(restored, URLS[0]).pages == 1 and URLS[0] in stored(workspace)


def test_only_index_gets_the_new_name_though_it_is_not_the_default(
    workspace, second_index, fill, folder, empty
):
    fill(PAGES[:3], into=second_index)
    pagesieve.backup(second_index, folder)
    new = f"{workspace.index_name}-new"
    assert pagesieve.restore_backup(Workspace(empty.folder, index=new), folder).indexes == {new: 3}


def test_theme_comes_back_without_what_its_links_lead_out_to(workspace, folder, empty):
    theme = workspace.folder / "theme"
    (theme / "static").mkdir(parents=True)
    for name in ("static/own.css", "static/.hidden", "notes.txt"):
        (theme / name).write_text(name)
    links = {
        "alias.css": "own.css",
        "loop": ".",
        "notes": "../notes.txt",
        "out": workspace.database.path,
    }
    for name, target in links.items():
        (theme / "static" / name).symlink_to(target)
    workspace = add_settings(workspace, '[web]\ntheme = "theme"\n')
    pagesieve.add_user(workspace, "anna")

    lacking = pagesieve.backup(workspace, folder).outside_files
    pagesieve.restore_backup(empty, folder)

    assert lacking == ["theme/static/loop", "theme/static/notes", "theme/static/out"]
    static = sorted(path.name for path in (empty.folder / "theme/static").iterdir())
    assert static == [".hidden", "alias.css", "own.css"]
    assert (empty.folder / "theme/static/alias.css").read_text() == "static/own.css"
    assert (empty.folder / "theme/notes.txt").exists()


def test_logo_with_an_absolute_path_moves_with_the_workspace(workspace, folder, empty):
    logo = workspace.folder / "images" / "logo.svg"
    logo.parent.mkdir()
    logo.write_text("<svg/>")
    pagesieve.backup(add_settings(workspace, f'[web]\nlogo = "{logo}"\n'), folder)
    logo.unlink()

    pagesieve.restore_backup(empty, folder)

    assert (empty.folder / empty.settings.web.logo).read_text() == "<svg/>"


def test_empty_theme_comes_back(workspace, folder, empty):
    (workspace.folder / "theme").mkdir()
    pagesieve.backup(add_settings(workspace, '[web]\ntheme = "theme"\n'), folder)
    pagesieve.restore_backup(empty, folder)
    assert (empty.folder / "theme").is_dir()


def test_other_workspaces_keep_their_pages_and_the_original_is_shut_out(
    workspace, fill, folder, empty, tmp_path_factory
):
    other = Workspace(
        tmp_path_factory.mktemp("other"), index=workspace.index_name, solr=workspace.named_solr
    )
    fill(PAGES[:3])
    fill(PAGES[3:6], into=other)
    pagesieve.backup(workspace, folder)
    lose_index(workspace)
    pagesieve.restore_backup(empty, folder)

    for stranger, url in ((workspace, URLS[0]), (empty, URLS[3])):
        with pytest.raises(PagesieveError, match="belongs to the workspace"):
            pagesieve.remove(stranger, url)
    assert pagesieve.remove(empty, URLS[0]).pages == pagesieve.remove(other, URLS[3]).pages == 1


def test_restore_overwrites_no_workspace_and_no_file(workspace, folder, empty):
    pagesieve.backup(workspace, folder)
    with pytest.raises(PagesieveError, match="is a workspace already"):
        pagesieve.restore_backup(workspace, folder)
    with pytest.raises(PagesieveError, match="cannot be restored into itself"):
        pagesieve.restore_backup(Workspace(folder), folder)
    with pytest.raises(PagesieveError, match="exclude each other"):
        pagesieve.restore_backup(
            Workspace(empty.folder, solr=workspace.named_solr), folder, local=True
        )

    settings = empty.folder / "pagesieve.toml"
    mine = 'index = "mine"\nsole_writer = true'
    settings.write_text(mine)
    with pytest.raises(PagesieveError, match=r"pagesieve\.toml exists"):
        pagesieve.restore_backup(empty, folder)
    assert list(empty.folder.iterdir()) == [settings] and settings.read_text() == mine


def test_damaged_or_newer_backup_is_refused_before_anything_changes(workspace, fill, folder, empty):
    fill(PAGES)
    whole = folder.with_name("whole")
    pagesieve.backup(workspace, whole)
    lose_index(workspace)

    def is_refused(message):
        with pytest.raises(PagesieveError, match=message):
            pagesieve.restore_backup(empty, folder)
        shutil.rmtree(folder)
        shutil.copytree(whole, folder)
        has_index = workspace.server().schema_name(workspace.index_name)
        return not has_index and not list(empty.folder.iterdir())

    def change_manifest(**changes):
        path = folder / "manifest.json"
        path.write_text(json.dumps(manifest | changes))
        (folder / "manifest.sha256").write_text(f"{checksum(path)}  manifest.json\n")

    shutil.copytree(whole, folder)
    for file in [path for path in folder.rglob("*") if path.is_file()]:
        content = file.read_bytes()
        for damaged in (content[:-1], content[:40] + bytes([content[40] ^ 1]) + content[41:]):
            file.write_bytes(damaged)
            assert is_refused("is damaged")
        file.unlink()
        assert is_refused("is damaged|is no backup")

    manifest = json.loads((whole / "manifest.json").read_text())
    for newer in ({"format": 2, "files": "unheard of"}, {"database_format": 1000}):
        change_manifest(**newer)
        assert is_refused("A newer pagesieve")

    settings = manifest["files"]["workspace/pagesieve.toml"]
    outside = whole / "workspace" / "pagesieve.toml"
    for name in ("workspace/../../whole/workspace/pagesieve.toml", str(outside), "workspace/link"):
        (folder / "workspace" / "link").symlink_to(outside)
        change_manifest(files=manifest["files"] | {name: settings})
        assert is_refused("is damaged")


def test_killed_backup_is_absent_and_killed_restore_can_be_run_again(
    workspace, fill, folder, empty
):
    fill(PAGES)
    before = stored(workspace)
    kill_at("Verifying the copy", "backup", workspace, folder)
    assert not folder.exists()

    pagesieve.backup(workspace, folder)
    assert list(folder.parent.iterdir()) == [folder]

    lose_index(workspace)
    kill_at("Restoring pages", "restore_backup", empty, folder)
    for action in (pagesieve.rescore, pagesieve.list_users, lambda w: pagesieve.search(w, "Amt")):
        with pytest.raises(PagesieveError, match="only partly restored"):
            action(Workspace(empty.folder))

    pagesieve.restore_backup(Workspace(empty.folder), folder)
    assert stored(Workspace(empty.folder)) == before
    with pytest.raises(PagesieveError, match="is a workspace already"):
        pagesieve.restore_backup(Workspace(empty.folder), folder)


def test_backup_that_runs_out_of_space_leaves_nothing(workspace, fill, folder, shell):
    fill(PAGES)
    done = subprocess.run(
        [shell.program, "backup", folder],
        cwd=workspace.folder,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (100_000, 100_000)),
        capture_output=True,
        text=True,
    )
    (line,) = done.stderr.splitlines()
    assert done.returncode == 1 and "free space" in line
    assert not list(folder.parent.iterdir())


def test_backup_overwrites_nothing_and_leaves_out_no_index_in_silence(
    workspace, fill, folder, empty
):
    fill(PAGES[:1])
    folder.mkdir()
    pagesieve.backup(workspace, folder)
    for taken in (folder, folder / "manifest.json"):
        with pytest.raises(PagesieveError, match="overwrites nothing"):
            pagesieve.backup(workspace, taken)

    with pytest.raises(PagesieveError, match="is no workspace"):
        pagesieve.backup(empty, folder.with_name("tuesday"))
    lose_index(workspace)
    with pytest.raises(PagesieveError, match="lacks the index"):
        pagesieve.backup(workspace, folder.with_name("tuesday"))
    assert list(folder.parent.iterdir()) == [folder]


@pytest.mark.parametrize(
    "line", ['solr = "{}" # Old.', "  'solr'='{}'\r", 'solr = """\n{}"""', '\ufeffsolr = "{}"']
)
def test_settings_name_the_new_solr_and_keep_all_else(workspace, folder, empty, line):
    rest = '# Ours.\nsolr_memory = "2g"\n[web]\nlogo = "../logo.png"\n'
    (workspace.folder / "pagesieve.toml").write_text(f"{line.format(workspace.named_solr)}\n{rest}")

    assert pagesieve.backup(Workspace(workspace.folder), folder).outside_files == ["../logo.png"]
    pagesieve.restore_backup(empty, folder, local=True)

    assert (empty.folder / "pagesieve.toml").read_text() == f'solr = ""\n{rest}'
