from samples import labelled_pages

import pagesieve
from pagesieve.indexer.rescore import RescoreSummary, rescore_pages


def contrary_model(workspace, fill):
    """Trained on turned-round labels, so that it changes every decision."""
    fill([page | {"relevant": not page["relevant"], "topics": None} for page in labelled_pages()])
    pagesieve.train(workspace, "contrary", base="none")


def test_rescore_changes_verdicts_alone_and_going_back_restores_them(workspace, fill, exported):
    contrary_model(workspace, fill)
    before = exported()
    summary = pagesieve.rescore(workspace, model="contrary")
    after = exported()
    assert (summary.pages, summary.gained, summary.lost) == (60, 20, 40)
    assert all(line["verdict"]["relevant"] == line["relevant"] for line in after.values())
    assert [line | {"verdict": 0} for line in after.values()] == [line | {"verdict": 0} for line in before.values()]
    assert pagesieve.get_model(workspace).name == "contrary"
    assert pagesieve.rescore(workspace).written == 0
    pagesieve.rescore(workspace, model="starter")
    assert exported() == before


def test_dry_run_writes_nothing(workspace, fill, exported):
    contrary_model(workspace, fill)
    before = exported()
    assert pagesieve.rescore(workspace, model="contrary", dry_run=True).written == 60
    assert exported() == before and pagesieve.get_model(workspace).name == "starter"


def test_set_limits_the_rescore(workspace, fill):
    contrary_model(workspace, fill)
    pagesieve.add_set(workspace, "a", sites=["a.example"], not_urls=["/rathaus/"])
    assert pagesieve.rescore(workspace, model="contrary", set="a").written == 14


def test_pages_deleted_or_rewritten_meanwhile_keep_the_newer_state(workspace, fill, exported):
    contrary_model(workspace, fill)
    index, model = workspace.index(), workspace.models.load("contrary")
    (read_before,) = index.pages()
    gone, rewritten = [held.page.url for held in read_before if "/wasser/" in held.page.url][:2]
    index.delete([gone])
    fill([{"url": rewritten, "text": "Personalausweis Standesamt Elterngeld"}])
    assert rescore_pages(workspace, index, model, [read_before], RescoreSummary("contrary")).pages == 59
    after = exported()
    assert gone not in after and after[rewritten]["verdict"]["relevant"] is True
