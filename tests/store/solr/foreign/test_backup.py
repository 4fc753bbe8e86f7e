import pytest

import pagesieve


def test_backup_says_that_the_index_is_not_ours_and_its_copy_does_not_write_there(
    foreign, shell, tmp_path_factory
):
    core = foreign()
    pagesieve.set_up_solr(core.workspace)
    pagesieve.rescore(core.workspace)
    restored = pagesieve.Workspace(tmp_path_factory.mktemp("restored"))

    said = shell("backup", restored.folder / "backup")
    summary = pagesieve.restore_backup(restored, restored.folder / "backup")

    assert f"Another tool built the index {core.name}, so its pages are not in the backup" in said
    assert (summary.indexes, summary.foreign_indexes) == ({}, [core.name])
    with pytest.raises(pagesieve.PagesieveError, match="solr take-over"):
        pagesieve.rescore(restored)
    pagesieve.take_over(restored)
    assert pagesieve.rescore(restored).not_ours == 0
