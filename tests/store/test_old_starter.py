"""Workspaces from before the starter used meaning keep the starter that they had."""

import json
import shutil
import sqlite3
from contextlib import closing
from dataclasses import replace
from importlib.resources import files

import pytest
from samples import labelled_pages

import pagesieve
from pagesieve import PagesieveError, Workspace
from pagesieve.plugin.model import Model
from pagesieve.plugin.model_record import ModelRecord
from pagesieve.plugin.starter import OLD_STARTER, OLD_STARTER_ID, STARTER_WORDS
from pagesieve.store.jobs import Jobs


def old_workspace(folder, version, state=None, sql=""):
    """Write a database of an earlier format, and open its workspace."""
    (folder / ".pagesieve" / "models").mkdir(parents=True)
    path = folder / ".pagesieve" / "workspace.db"
    with closing(sqlite3.connect(path, isolation_level=None)) as database:
        for number in range(1, version + 1):
            script = files("pagesieve.store") / "migrations" / f"{number:03}.sql"
            database.executescript(script.read_text("utf-8"))
        database.executemany("INSERT INTO state VALUES (?, ?)", (state or {}).items())
        database.executescript(f"{sql}; PRAGMA user_version = {version}")
    return Workspace(folder)


def test_new_workspace_has_only_the_new_starters(tmp_path):
    workspace = Workspace(tmp_path)
    workspace.topics()  # It makes the database.
    assert workspace.models.names() == ["starter", "starter-words"]
    assert workspace.models.in_use() == "starter"


@pytest.mark.parametrize("version", [1, 2, 3, 4])
def test_every_index_keeps_the_old_starter_by_default(tmp_path, version):
    models = old_workspace(tmp_path, version).models
    assert models.names() == ["starter", "starter-0.2", "starter-words"]
    assert models.in_use() == models.of_index("other").in_use() == "starter-0.2"
    assert models.load().id == OLD_STARTER_ID


def test_old_starter_stays_the_previous_and_the_coming_model(tmp_path):
    state = {
        "model:a": "own",
        "previous model:a": "starter",
        "coming model:a": "starter",
        "model:b": "starter",
        "index:starter": "starter",
    }
    workspace = old_workspace(tmp_path, 4, state)
    models = workspace.models.of_index("a")
    assert (models.in_use(), models.previous()) == ("own", "starter-0.2")
    assert models.coming() == models.of_index("b").in_use() == "starter-0.2"
    assert workspace.database.recall("index:starter") == "starter"


def test_stored_dry_run_still_means_the_old_starter(tmp_path):
    named = '{"model": "starter"}'
    sql = (
        "INSERT INTO jobs (index_name, action, arguments, user, then_page, started, state, result)"
        f" VALUES ('a', 'rescore', '{named}', '', '', 0, 'done', CAST('{named}' AS BLOB))"
    )
    jobs = Jobs(old_workspace(tmp_path, 3, sql=sql).database, "a")
    assert jobs.find(1).arguments == json.loads(jobs.result(1)) == {"model": "starter-0.2"}


@pytest.mark.parametrize("name", ["starter-0.2", "starter-words"])
def test_own_model_keeps_a_name_that_a_bundled_one_would_have(tmp_path, name):
    state = {"index:pages": "pages", "model": name, "previous model": "starter"}
    workspace = old_workspace(tmp_path, 3, state)
    own_file = workspace.home / "models" / f"{name}.model"
    shutil.copy(OLD_STARTER, own_file)

    models = workspace.models.of_index("pages")
    assert models.path() == own_file
    assert models.path(models.previous()) == OLD_STARTER
    assert models.path(models.words_starter()) == STARTER_WORDS
    assert f"{name}-bundled" in models.names()

    models.use("starter")
    models.remove(name)
    with pytest.raises(PagesieveError, match="is bundled"):
        models.remove(f"{name}-bundled")


def test_words_only_training_builds_on_the_bundled_starter_despite_a_namesake(workspace, fill):
    old_workspace(workspace.folder, 3)
    shutil.copy(OLD_STARTER, workspace.home / "models" / "starter-words.model")
    fill(labelled_pages(9))
    trained = pagesieve.train(workspace, "new", base="starter", words_only=True)
    assert trained.model.made["base"] == "starter-words-bundled"


def test_records_name_the_starter_that_they_meant(tmp_path):
    workspace = old_workspace(tmp_path, 3)
    old_starter = Model.load(OLD_STARTER)
    old_copy = replace(old_starter, made=ModelRecord(threshold_of="starter"))
    workspace.models.save("old-copy", old_copy)
    pagesieve.set_threshold(workspace, "starter", 0.7, "new-copy")

    assert pagesieve.get_model(workspace, "old-copy").made["threshold_of"] == "starter-0.2"
    assert pagesieve.get_model(workspace, "new-copy").made["threshold_of"] == "starter"
