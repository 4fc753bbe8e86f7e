import shutil

import pytest
from samples import labelled_pages

import pagesieve


def flip_a_byte(path):
    content = bytearray(path.read_bytes())
    content[len(content) // 2] ^= 1
    path.write_bytes(content)


@pytest.mark.parametrize(
    "harm",
    [
        lambda _: None,
        flip_a_byte,
        lambda path: path.write_bytes(b""),
        lambda path: shutil.rmtree(path.parent),
    ],
    ids=["whole", "damaged", "empty", "deleted"],
)
@pytest.mark.parametrize("ledger", [True, False])
def test_cache_changes_no_model(workspace, second_index, fill, harm, ledger):
    changed = [page | {"text": f"{page['text']} Biber"} for page in labelled_pages(9)]
    fill(labelled_pages())
    pagesieve.train(workspace, "earlier", base="none")
    harm(
        min(
            (workspace.home / "cache").rglob("*.npz"),
            key=lambda path: (path.stem == "ledger") != ledger,
        )
    )
    fill(changed)
    fill(labelled_pages()[9:] + changed, into=second_index)
    pagesieve.train(workspace, "cached", base="none")
    pagesieve.train(second_index, "fresh", base="none")
    ids = [pagesieve.get_model(workspace, name).id for name in ("earlier", "cached", "fresh")]
    assert ids[0] != ids[1] == ids[2]
