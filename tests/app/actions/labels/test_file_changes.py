"""An import changes what was edited since the download, and names what it cannot change."""

import pytest
from label_sheets import Sheet
from samples import labelled_pages, unlabelled

import pagesieve
from pagesieve.app.actions.labels.label import withdraw_label
from pagesieve.store.labels.labels import Label

PAGES = unlabelled(labelled_pages(36))
URLS = [page["url"] for page in PAGES]
WATER = URLS[::3]
PINNED = URLS[1]
WITHDRAWN = URLS[2]
OTHER = URLS[4]
ONLY_LABEL_COLUMNS = ("download_id", "from_set", "pinned")


@pytest.fixture
def sheet(workspace, fill):
    """A download of a labelled set, two pins and a withdrawn label."""
    fill(PAGES)
    pagesieve.add_set(workspace, "water", urls=["/wasser/"])
    pagesieve.label(workspace, "water", relevant=True, topics=["wasser"])
    pagesieve.label(workspace, PINNED, relevant=False, topics=["boden"])
    pagesieve.label(workspace, OTHER, relevant=True)
    withdraw_label(workspace, WITHDRAWN, "relevant")
    return Sheet.download(workspace)


def own_labels(workspace):
    return workspace.labels().on_pages(URLS)


def upload(workspace, sheet, **options):
    return pagesieve.import_labels(workspace, sheet.save(), **options)


def reasons(result):
    return {row.url: row.reason for row in result.skipped}


@pytest.mark.parametrize("deleted", [(), ("from_set",), ("download_id",), ONLY_LABEL_COLUMNS])
def test_stale_download_changes_only_the_edited_row(workspace, sheet, deleted):
    pagesieve.label(workspace, "water", relevant=False)
    pagesieve.clear_label(workspace, PINNED)
    before = own_labels(workspace)

    result = upload(workspace, sheet.edit(OTHER, topics="abfall").without(*deleted))

    assert [change.url for change in result.changes] == [OTHER]
    assert own_labels(workspace).keys() == before.keys()
    assert own_labels(workspace)[OTHER].topics == ("abfall",)
    assert result.newer + len(reasons(result)) == len(WATER) + 1


def test_unedited_file_stores_nothing_whatever_columns_it_has_lost(workspace, sheet):
    stamp = workspace.labels().stamp()
    for column in ("from_set", "pinned", "download_id", "topics"):
        result = upload(workspace, sheet.without(column))
        assert (result.changed, result.skipped, result.newer) == (0, (), 0)
    assert workspace.labels().stamp() == stamp


def test_file_may_be_sorted_cut_and_saved_by_a_german_spreadsheet(workspace, sheet):
    pagesieve.label(workspace, "water", topics=["boden"])
    before = own_labels(workspace)
    sheet.edit(WATER[0], relevant="NEIN").edit(WATER[1], relevant="WAHR", topics="Wasser")
    sheet.rows = {url: sheet.rows[url] for url in reversed(WATER[:4])}
    sheet.columns.reverse()
    file = sheet.save(";", "cp1252")
    file.write_bytes(file.read_bytes().replace(b"download_id", b"Download ID"))

    result = pagesieve.import_labels(workspace, file)

    assert (result.changed, result.skipped) == (1, ())
    assert own_labels(workspace) == before | {WATER[0]: Label(relevant=False)}


def test_unpinning_and_emptying_give_the_page_back_to_the_model(workspace, sheet, exported):
    upload(workspace, sheet.edit(PINNED, pinned="no", topics="").edit(OTHER, relevant=""))

    assert own_labels(workspace)[PINNED] == Label(relevant=False)
    assert OTHER not in own_labels(workspace)
    verdict = exported()[PINNED]["verdict"]
    assert verdict["relevant"] and "boden" not in verdict["topics"]


def test_withdrawn_label_can_be_given_again(workspace, sheet):
    upload(workspace, sheet.edit(WITHDRAWN, relevant="yes").edit(WATER[0], topics="(withdrawn)"))

    assert own_labels(workspace)[WITHDRAWN] == Label(relevant=True)
    assert own_labels(workspace)[WATER[0]] == Label(withdrawn=("topics",))


def test_row_that_takes_off_or_unpins_what_a_set_says_is_named(workspace, sheet):
    pagesieve.label(workspace, "water", relevant=True, pin=True)
    sheet = Sheet.download(workspace).edit(WATER[0], topics="").edit(WATER[1], pinned="no")

    result = upload(workspace, sheet)

    assert result.changed == 0
    assert reasons(result) == {WATER[0]: "from_set", WATER[1]: "from_set"}


def test_edit_of_a_label_that_has_changed_since_is_a_conflict(workspace, sheet, shell):
    pagesieve.label(workspace, PINNED, topics=["energie"])
    pagesieve.label(workspace, WATER[0], relevant=False)
    sheet.edit(PINNED, topics="abfall", relevant="yes").edit(WATER[0], relevant="no")

    done = shell.run("labels", "import", sheet.save())

    assert done.returncode == 1
    assert "1 edit cannot be made" in done.stderr and "changed since the export" in done.stderr
    assert f"{PINNED}  keeps topics: energie (pinned); the file says topics: abfall" in done.stdout
    assert own_labels(workspace)[PINNED] == Label(True, ("energie",), ("relevant", "topics"))


def test_two_downloads_and_a_repeated_upload_keep_each_others_edits(workspace, sheet):
    second = Sheet.download(workspace, "second.csv")
    assert second.path.read_bytes() == sheet.path.read_bytes()

    sheet.edit(WATER[0], relevant="no").edit(OTHER, relevant="")
    assert upload(workspace, sheet).changed == 2
    assert upload(workspace, second.edit(WATER[1], relevant="no")).changed == 1
    again = upload(workspace, sheet)
    assert (again.changed, again.skipped, again.newer) == (0, (), 1)

    third = Sheet.download(workspace).edit(WATER[0], relevant="yes")
    assert upload(workspace, third).changed == 1


def test_merged_or_removed_topic_in_an_unedited_row_is_no_edit(workspace, sheet):
    pagesieve.label(workspace, URLS[5], topics=["Streuobst"])
    sheet = Sheet.download(workspace)
    pagesieve.clear_label(workspace, URLS[5])
    pagesieve.remove_topic(workspace, "streuobst")
    pagesieve.merge_topics(workspace, "boden", "geologie")

    result = upload(workspace, sheet)

    assert (result.changed, result.skipped, result.new_topics) == (0, (), ())


def test_dry_run_lists_the_changes_and_overwrite_goes_back_to_the_file(workspace, sheet, shell):
    before = own_labels(workspace)
    pagesieve.clear_label(workspace, PINNED)
    pagesieve.label(workspace, OTHER, relevant=False, topics=["abfall"])
    stamp = workspace.labels().stamp()

    said = shell("labels", "import", sheet.path, "--overwrite", "--dry-run")
    assert "2 would change" in said and f"{PINNED}  no label -> irrelevant (pinned)" in said
    assert workspace.labels().stamp() == stamp

    assert shell.json("labels", "import", sheet.path, "--overwrite")[0]["changed"] == 2
    assert own_labels(workspace) == before


def test_hand_made_file_gives_a_label_that_was_once_downloaded(workspace, sheet):
    pagesieve.clear_label(workspace, OTHER)
    sheet.path.write_text(f"url,relevant,topics\n{OTHER},yes,\n{PINNED},yes,\n")

    result = pagesieve.import_labels(workspace, sheet.path)

    assert own_labels(workspace)[OTHER] == Label(relevant=True)
    assert reasons(result) == {PINNED: "pinned"}


def test_file_from_before_download_ids_gives_edits_but_no_old_set_label(workspace, fill):
    fill(PAGES)
    pagesieve.add_set(workspace, "water", urls=["/wasser/"])
    pagesieve.label(workspace, "water", relevant=True, topics=["boden"])
    rows = [f"{url},yes,wasser,no,yes" for url in WATER[1:]]
    file = workspace.folder / "old.csv"
    header = "url,relevant,topics,pinned,from_set"
    file.write_text("\n".join([header, f"{WATER[0]},no,,no,yes", *rows]))

    result = pagesieve.import_labels(workspace, file)

    assert own_labels(workspace) == {WATER[0]: Label(relevant=False)}
    assert reasons(result) == {WATER[0]: "empty"} | dict.fromkeys(WATER[1:], "outdated")


def test_other_index_gets_every_label_even_one_that_it_had_and_lost(
    workspace,
    sheet,
    second_index,
    fill,
):
    fill(PAGES, second_index)
    upload(second_index, sheet)
    Sheet.download(second_index, "second.csv")
    pagesieve.clear_label(second_index, PINNED)

    assert upload(second_index, sheet).changed == 1
    keys = [(url, "") for url in URLS]
    assert second_index.labels().of_pages(keys) == workspace.labels().of_pages(keys)


def test_other_workspace_gets_a_topic_that_is_nearly_one_of_its_own(workspace, sheet, solr_url):
    pagesieve.add_topic(workspace, "Abwasser")
    pagesieve.label(workspace, OTHER, topics=["abwasser"])
    sheet = Sheet.download(workspace)
    fresh = pagesieve.Workspace(
        workspace.folder / "fresh",
        index=workspace.index_name,
        solr=solr_url,
    )

    assert upload(fresh, sheet, dry_run=True).new_topics == ("abwasser",)
    with pytest.raises(pagesieve.PagesieveError, match="Did you mean 'boden'"):
        upload(fresh, sheet.edit(PINNED, topics="bodn"), dry_run=True)


def test_mistyped_topic_refuses_the_file_and_adds_no_topic(workspace, sheet, shell):
    stamp = workspace.labels().stamp()
    sheet.edit(WATER[0], topics="Streuobst")
    slips = {
        "Landwirtschft": "landwirtschaft",
        "Luft, Klima": "luftklima",
        "Streuobts": "streuobst",
    }
    for typed, meant in slips.items():
        line = shell.fails("labels", "import", sheet.edit(WATER[3], topics=typed).save())
        assert "labels.csv line " in line and f"Did you mean {meant!r}" in line
    assert workspace.labels().stamp() == stamp

    assert upload(workspace, sheet.edit(WATER[3], topics="wasser")).new_topics == ("streuobst",)


@pytest.fixture
def with_single_topics(workspace, sheet):
    pagesieve.label(workspace, WATER[0], not_topics=["wasser"], also_topics=["energie"])
    pagesieve.label(workspace, URLS[5], not_topics=["boden"])
    withdraw_label(workspace, URLS[5], "topic:abfall")
    return Sheet.download(workspace)


def test_answers_on_single_topics_survive_a_file(workspace, with_single_topics, second_index, fill):
    fill(PAGES, second_index)
    assert upload(second_index, with_single_topics).skipped == ()
    keys = [(url, "") for url in URLS]
    assert second_index.labels().of_pages(keys) == workspace.labels().of_pages(keys)

    for column in ("not_topics", "withdrawn", "also_topics"):
        result = upload(workspace, with_single_topics.without(column))
        assert (result.changed, result.skipped) == (0, ())


def test_single_topics_are_edited_one_by_one_as_the_result_says(workspace, with_single_topics):
    sheet = with_single_topics.edit(WATER[0], not_topics="")
    sheet.edit(URLS[5], not_topics="", also_topics="Soil", withdrawn="")

    result = upload(workspace, sheet)

    holding = workspace.labels().of_pages([(WATER[0], ""), (URLS[5], "")])
    assert {change.url: change.after for change in result.changes} == holding
    assert holding[WATER[0]].topics == ("energie", "wasser")
    assert holding[URLS[5]] == Label(also_topics=("boden",), pinned=("topic:boden",))


def test_list_of_topics_that_a_single_topic_overrules_is_named(workspace, with_single_topics):
    result = upload(workspace, with_single_topics.edit(WATER[0], topics="abfall", relevant="no"))
    assert reasons(result) == {WATER[0]: "overruled"}
    (change,) = result.changes
    assert (change.after.relevant, change.after.topics) == (False, ("energie",))

    with pytest.raises(pagesieve.PagesieveError, match="Did you mean 'boden'"):
        upload(workspace, with_single_topics.edit(URLS[5], not_topics="Bodn"))
