import pytest
from manual import follow
from samples import labelled_pages

import pagesieve
from pagesieve import PagesieveError
from pagesieve.app.actions.editing import synonyms
from pagesieve.app.web.server_workspace import ServedWorkspace
from pagesieve.store.solr.search.request import SynonymRule


@pytest.fixture
def folder(tmp_path):
    """A workspace that needs no Solr."""
    return pagesieve.Workspace(tmp_path)


def rules(workspace):
    return [rule.rule for rule in pagesieve.list_synonyms(workspace)]


def test_rule_is_the_same_in_any_order_and_letter_case(folder):
    pagesieve.add_synonyms(folder, "Müll; Abfall")
    pagesieve.add_synonyms(folder, "Müll=>Abfall")
    assert pagesieve.add_synonyms(folder, "abfall, MÜLL").known == 1
    assert rules(folder) == ["Müll, Abfall", "Müll => Abfall"]

    pagesieve.remove_synonyms(folder, "abfall, müll")
    assert rules(folder) == ["Müll => Abfall"]


def test_nothing_is_removed_if_one_rule_is_unknown(folder):
    pagesieve.add_synonyms(folder, "Müll, Abfall")
    with pytest.raises(PagesieveError, match="no rule 'Luft, Atem'"):
        pagesieve.remove_synonyms(folder, [1, "Luft, Atem"])
    assert rules(folder) == ["Müll, Abfall"]


def test_import_adds_unless_told_to_replace(folder, shell):
    pagesieve.add_synonyms(folder, "Müll, Abfall")
    pagesieve.add_synonyms(folder, "Luft, Atem")
    (folder.folder / "s.txt").write_text("Abfall, Müll\nRad => Fahrrad\nrad => fahrrad\n")

    assert shell("synonyms", "import", "s.txt").startswith(
        "Added 1 rule. Known already: 1.\nKept 1 rule that the file lacks."
    )
    assert "Removed rule 2: Luft, Atem" in shell("synonyms", "import", "s.txt", "--replace")
    shell("synonyms", "remove", "1")
    assert shell.json("synonyms", "list") == [
        {"number": 3, "rule": "Rad => Fahrrad", "typed": ["Rad"], "found": ["Fahrrad"]}
    ]


@pytest.mark.parametrize(
    ("text", "cause"),
    [("a, b\nc\n", "line 2"), ("# a, b\n", "has no rules"), ("a, b\nc, d\ne, f", "up to 2 rules")],
)
def test_refused_file_changes_nothing(folder, monkeypatch, text, cause):
    monkeypatch.setattr(synonyms, "MAX_RULES", 2)
    pagesieve.add_synonyms(folder, "Müll, Abfall")
    (folder.folder / "s.txt").write_text(text)
    with pytest.raises(PagesieveError, match=cause):
        pagesieve.import_synonyms(folder, folder.folder / "s.txt", replace=True)
    assert rules(folder) == ["Müll, Abfall"]


def test_server_keeps_the_rules_until_another_process_changes_them(folder):
    served = ServedWorkspace(folder)
    assert served.synonyms.rules() == ()

    pagesieve.add_synonyms(folder, "Rad => Fahrrad")
    kept = served.synonyms.rules()
    assert kept == (SynonymRule(("Rad",), ("Fahrrad",)),)
    assert served.synonyms.rules() is kept

    pagesieve.remove_synonyms(folder, [1])
    assert served.synonyms.rules() == ()


def test_searching_and_listing_create_no_workspace(workspace, fill, tmp_path_factory):
    fill(labelled_pages(3))
    elsewhere = pagesieve.Workspace(
        tmp_path_factory.mktemp("empty"), index=workspace.index_name, solr=workspace.named_solr
    )
    assert pagesieve.search(elsewhere, "Stadt").hits
    assert pagesieve.list_synonyms(elsewhere) == pagesieve.list_promotions(elsewhere) == []
    assert not elsewhere.database.path.exists()


def test_manuals_examples_run(workspace, fill, capsys):
    names = ("wertstoffhof", "abfallkalender")
    fill([{"url": f"https://www.example.org/abfall/{name}.html", "text": name} for name in names])
    follow("operator.md#edit-the-search", workspace.folder)
    assert rules(workspace) == ["Müll, Abfall", "Gelber Sack => Verpackungsmüll"]
    assert "1. https://www.example.org/abfall/abfallkalender.html" in capsys.readouterr().out
