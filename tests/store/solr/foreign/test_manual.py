"""What the manual promises for an index that another tool built."""

from foreign_cores import documents
from manual import follow

import pagesieve


def test_examples_in_the_manual_run(foreign):
    core = foreign()
    copy = f"{core.name}-copy"
    source = f"{core.server.url}/{core.name}"
    follow(
        "operator.md#use-an-index-that-another-tool-fills",
        core.folder,
        {"http://localhost:8983/solr/nutch --index pages": f"{source} --index {copy}"},
    )
    there, here = (
        pagesieve.overview(pagesieve.Workspace(core.folder, index=name))
        for name in (core.name, copy)
    )
    assert there.relevant == here.relevant > 0


def test_start_of_a_compound_is_found_in_the_title_alone(foreign):
    core = foreign(
        documents(
            [{"url": "https://a.example/", "title": "Hochwasserschutz", "text": "Der Deich hält."}]
        )
    )
    assert pagesieve.search(core.workspace, "Hochwasser").total == 1
