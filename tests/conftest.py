import gc
import json
import os
import secrets
import signal
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings
from releases import create_with_schema_1
from samples import write_lines
from websites import Website

import pagesieve
from pagesieve.app.demo.site import serve_town
from pagesieve.store.solr.server import successor_name

# The tests run side by side, so idle threads of NumPy and scikit-learn would only take their time.
os.environ.update(OPENBLAS_NUM_THREADS="1", OMP_NUM_THREADS="1")
# The tests start hundreds of commands, and each would compile the whole package anew.
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
# A worker holds millions of objects, which each full collection would walk.
gc.set_threshold(100_000)
# A shell's background job ignores Ctrl-C, and so would the commands that the tests interrupt.
signal.signal(signal.SIGINT, signal.default_int_handler)

pytest_plugins = ["solr_servers", "solr_cloud", "web_app", "encoders", "forked_crawls"]

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


def pytest_make_parametrize_id(val, argname):
    """Keep bytes out of the tests' names: archives hold the time, and all workers must agree."""
    return argname if isinstance(val, bytes) else None


@pytest.fixture(autouse=True)
def _no_solr_from_outside(monkeypatch):
    for name in ("PAGESIEVE_SOLR", "PAGESIEVE_SOLR_USER", "PAGESIEVE_SOLR_PASSWORD"):
        monkeypatch.delenv(name, raising=False)


@pytest.fixture
def workspace(tmp_path, solr_url):
    """An empty workspace whose settings name the test Solr and an index of its own."""
    index = f"test-{secrets.token_hex(6)}"
    (tmp_path / "pagesieve.toml").write_text(f'solr = "{solr_url}"\nindex = "{index}"\n')
    workspace = pagesieve.Workspace(tmp_path)
    server = workspace.server()
    yield workspace
    for name in server.indexes():
        if name.startswith(index):
            delete_index(server, name)


def delete_index(server, name):
    """Delete an index, and what an upgrade has made of it."""
    is_cloud = server.about().is_cloud
    if is_cloud:
        for alias, collections in server.aliases().items():
            if {name, successor_name(name)} & set(collections):
                server.admin("admin/collections", action="DELETEALIAS", name=alias)
        existing = server.admin("admin/collections", action="LIST")["collections"]
    else:
        existing = server.admin("admin/cores", indexInfo="false")["status"]

    for found in {name, successor_name(name)} & set(existing):
        if is_cloud:
            server.admin("admin/collections", action="DELETE", name=found)
        else:
            server.admin("admin/cores", action="UNLOAD", core=found, deleteInstanceDir="true")


@pytest.fixture
def schema_1_index(workspace):
    """Gives the workspace an empty index of schema 1, and returns it."""
    create_with_schema_1(workspace.server(), workspace.index_name)
    return workspace.index()


@pytest.fixture
def second_index(workspace):
    return pagesieve.Workspace(workspace.folder, index=f"{workspace.index_name}-second")


@pytest.fixture
def fill(workspace):
    """Imports pages, given as dicts."""

    def fill(pages, into=workspace):
        return pagesieve.import_pages(into, [write_lines(workspace.folder / "pages.jsonl", pages)])

    return fill


@pytest.fixture
def exported(workspace):
    """The index's pages by URL."""
    return lambda source=workspace: {line["url"]: line for line in pagesieve.export_pages(source)}


@pytest.fixture
def websites():
    started = []

    def start(**options):
        started.append(Website(**options))
        return started[-1]

    yield start
    for website in started:
        website.close()


@pytest.fixture
def manuals_site(workspace):
    """Serves the demo's town, which stands in for the website in the manual's examples."""
    with (workspace.folder / "pagesieve.toml").open("a") as settings:
        settings.write("[crawl]\ndelay = 0\n")  # For the examples, which open the workspace anew.
    with serve_town() as url:
        yield url


@pytest.fixture
def website(websites):
    return websites()


class Shell:
    """Runs the installed command in a folder."""

    program = str(Path(sys.executable).with_name("pagesieve"))

    def __init__(self, folder):
        self.folder = folder

    def run(self, *arguments, input=None, env=None):
        command, env = [self.program, *map(str, arguments)], os.environ | (env or {})
        return subprocess.run(
            command, cwd=self.folder, input=input, env=env, capture_output=True, text=True
        )

    def __call__(self, *arguments, **options):
        done = self.run(*arguments, **options)
        assert done.returncode == 0, done.stderr
        return done.stdout

    def json(self, *arguments, **options):
        return [
            json.loads(line) for line in self(*arguments, "--json", **options).split("\n") if line
        ]

    def fails_in_part(self, *arguments, **options):
        """The output of a command that does its work, and exits with 1."""
        done = self.run(*arguments, **options)
        assert done.returncode == 1 and done.stdout, done
        return done.stdout

    def fails(self, *arguments, **options):
        """The one line that a failing command printed."""
        done = self.run(*arguments, **options)
        assert done.returncode in (1, 2), done
        (line,) = done.stderr.splitlines()
        return line

    def start(self, *arguments):
        command = [self.program, *map(str, arguments)]
        return subprocess.Popen(
            command, cwd=self.folder, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True
        )


@pytest.fixture
def shell(tmp_path):
    return Shell(tmp_path)


@pytest.fixture(scope="session")
def shared_data():
    folder = Path(__file__).parents[2] / "shared" / "data"
    if not folder.is_dir():
        pytest.skip("The real data, which is not part of the project, is not in ../shared/data.")
    return folder
