import subprocess
import sys

import pagesieve
from pagesieve.store.cache.model_summaries import FORMAT, model_with_id


def test_summary_follows_a_name_that_is_used_again_and_survives_damage(tmp_path):
    workspace = pagesieve.Workspace(tmp_path)
    first = pagesieve.set_threshold(workspace, "starter", 0.7, "mine")
    pagesieve.remove_model(workspace, "mine")
    second = pagesieve.set_threshold(workspace, "starter", 0.8, "mine")
    assert (first.threshold, second.threshold, second.id) == (
        0.7,
        0.8,
        workspace.models.load("mine").id,
    )
    assert [model_with_id(workspace, id) for id in (first.id, second.id)] == [None, "mine"]
    assert pagesieve.get_model(workspace, "mine") == second
    (workspace.home / "cache" / f"mine.model-{FORMAT}.json").write_bytes(b'{"id": "\xff')
    assert pagesieve.get_model(workspace, "mine") == second


def test_models_are_listed_again_without_loading_one(tmp_path):
    workspace = pagesieve.Workspace(tmp_path)
    pagesieve.set_threshold(workspace, "starter", 0.7, "mine")
    pagesieve.list_models(workspace)
    script = (
        "import sys, pagesieve as p;"
        " print(len(p.list_models(p.Workspace())), 'numpy' in sys.modules)"
    )
    assert (
        subprocess.check_output([sys.executable, "-c", script], cwd=tmp_path, text=True)
        == "3 False\n"
    )
