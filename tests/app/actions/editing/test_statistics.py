"""The statistics by topic, and as CSV."""

import pytest

import pagesieve
from pagesieve.store.statistics.counts import CountedSearch, SearchCounts

MONTH = "2999-01"


@pytest.fixture
def workspace(tmp_path):
    """Needs no Solr."""
    return pagesieve.Workspace(tmp_path)


def count(workspace, *searches):
    SearchCounts(workspace.database, workspace.index_name).add(dict.fromkeys(searches, 1))


def topics(workspace, language=""):
    statistics = pagesieve.get_statistics(workspace, language=language)
    return [(topic.name, topic.searches, topic.chosen) for topic in statistics.topics]


def test_search_counts_once_for_a_topic_with_its_subtopics_and_merged_ones(workspace):
    known = workspace.topics()
    bees, honey, animals = map(known.find_or_add, ["Bienen", "Honig", "Tiere"])
    known.rename(animals, "Animals", "en")
    known.nest(bees, animals)
    count(
        workspace,
        CountedSearch(MONTH, "hits", "imker", (bees, honey)),
        CountedSearch(MONTH, None, topics=(honey,), topics_were_chosen=True),
        CountedSearch(MONTH, "hits", "fremd", ("of-another-workspace",)),
    )
    assert topics(workspace) == [("Honig", 2, 1), ("Bienen", 1, 0), ("Tiere", 1, 0)]

    workspace.topics().merge(honey, bees)
    assert topics(workspace, "en") == [("Animals", 2, 1), ("Bienen", 2, 1)]


def test_removed_topic_stays_under_its_name(workspace):
    bees = workspace.topics().find_or_add("Imkerei & Bienen")
    count(workspace, CountedSearch(MONTH, "hits", "honig", (bees,)))
    workspace.topics().remove(bees)

    [topic] = pagesieve.get_statistics(workspace).topics
    assert (topic.name, topic.searches, topic.removed) == ("Imkerei & Bienen", 1, True)


def test_csv_has_every_month_and_no_formula(workspace):
    count(
        workspace,
        CountedSearch(MONTH, "no_hits", "=1+1"),
        CountedSearch(MONTH, "filtered_out", "lärm"),
        CountedSearch("2999-02", "only_similar", "couch"),
    )
    file = workspace.folder / "out.csv"

    def exported(**options):
        pagesieve.export_statistics(workspace, file, separator=",", **options)
        return file.read_text("utf-8-sig").splitlines()

    assert exported(table="no-hits") == [
        "month,query,searches,no_hits,only_similar,filtered_out",
        "2999-02,couch,1,0,1,0",
        "2999-01,'=1+1,1,1,0,0",
    ]
    assert exported(month=MONTH)[1:] == ["2999-01,'=1+1,1,1,0,0", "2999-01,lärm,1,0,0,1"]
    assert exported(table="months")[1:] == ["2999-02,1,0,1,0", "2999-01,2,1,0,1"]


@pytest.mark.parametrize(
    ("options", "cause"), [({"month": "2027-13"}, "is no month"), ({"table": "x"}, "no table 'x'")]
)
def test_bad_month_or_table_is_refused_and_writes_nothing(workspace, options, cause):
    file = workspace.folder / "out.csv"
    with pytest.raises(pagesieve.PagesieveError, match=cause):
        pagesieve.export_statistics(workspace, file, **options)
    assert not file.exists()
