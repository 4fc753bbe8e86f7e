import re
import subprocess
import sys
import zipfile
from pathlib import Path

ROOT = Path(__file__).parents[1]
FOLDERS = ("app", "indexer", "plugin", "solr_config", "store", "training")


def test_wheel_built_from_the_sdist_holds_every_file(tmp_path):
    subprocess.run(
        [sys.executable, "-m", "build", "--no-isolation", "-o", tmp_path, ROOT], check=True
    )
    packed = {
        name
        for name in zipfile.ZipFile(next(tmp_path.glob("*.whl"))).namelist()
        if ".dist-info" not in name
    }
    files = (path for folder in FOLDERS for path in (ROOT / folder).rglob("*") if path.is_file())
    expected = {
        path.relative_to(ROOT).as_posix() for path in files if "__pycache__" not in path.parts
    }
    starter_files = {name.removeprefix("pagesieve/plugin/starter/") for name in packed}
    assert starter_files >= {"starter.model", "starter-words.model", "starter-0.2.model"}
    assert starter_files >= {"written-pages.jsonl", "written-vectors.npy"}
    assert packed == {
        f"pagesieve/{name}" for name in expected | {"__init__.py", "__init__.pyi", "py.typed"}
    }


def test_no_group_is_repeated_possessively():
    """Python before 3.11.5, such as Debian 12's, mismatches (?:a)*+. Write (?>(?:a)*) instead."""
    for folder in FOLDERS:
        for path in (ROOT / folder).rglob("*.py"):
            assert not re.search(r"(?<![\\(])\)[*+?]\+", path.read_text()), path
