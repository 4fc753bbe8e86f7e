"""Whatever an update would lose or double is named beforehand."""

import pytest
from foreign_cores import PLAIN, VERSION_FIELD, documents

import pagesieve
from pagesieve import PagesieveError

PAGE = documents()[0]
UNSTORED = '<field name="extra" type="text" stored="false" multiValued="true"/>'
ROOT = '<field name="_root_" type="string" stored="false"/>'
CHAIN = """<updateRequestProcessorChain name="own" default="true">
  <processor class="solr.TimestampUpdateProcessorFactory"><str name="fieldName">seen</str></processor>
  <processor class="solr.RunUpdateProcessorFactory"/></updateRequestProcessorChain>"""


def copy(source, target="extra"):
    return f'<copyField source="{source}" dest="{target}"/>'


HAZARDS = {
    "'tag_x' is indexed but not stored": ('<dynamicField name="*_x" type="text" stored="false"/>', {"tag_x": "a"}),
    "'extra' is stored and a copyField target": ('<field name="extra" type="text"/>' + copy("title"), {}),
    "'extra' is copied from 'raw'": (
        UNSTORED + '<field name="raw" type="text" stored="false" indexed="false"/>' + copy("raw"),
        {"raw": "a"},
    ),
    "'extra' is not stored and holds more": (
        UNSTORED + '<field name="other" type="text"/>' + copy("other"),
        {"extra": "a"},
    ),
    "docValues of the field 'kind'": (
        '<field name="kind" type="string" stored="false" docValues="true" useDocValuesAsStored="false"/>',
        {"kind": "leaflet"},
    ),
    "would mix verdicts into 'extra'": (UNSTORED + copy("*"), {}),
    "nested documents": (ROOT, {"_childDocuments_": [{"id": "child"}]}),
}


def assert_refused(core, cause):
    before = core.find()
    for action in (pagesieve.set_up_solr, pagesieve.rescore):
        with pytest.raises(PagesieveError, match=f"{cause}.*solr copy"):
            action(core.workspace)
    assert cause in " ".join(pagesieve.check_solr(core.workspace).blocked)
    assert core.find() == before


@pytest.mark.parametrize("cause", HAZARDS)
def test_a_field_that_would_suffer_is_named(foreign, cause):
    fields, content = HAZARDS[cause]
    assert_refused(foreign([PAGE | content], PLAIN + fields), cause)


def test_an_index_without_versions_is_refused(foreign):
    core = foreign([PAGE], PLAIN.replace(VERSION_FIELD, ""), log="")
    assert_refused(core, "'_version_'")
    assert "no update log" in " ".join(pagesieve.check_solr(core.workspace).blocked)
    assert pagesieve.why(core.workspace, PAGE["url"]).indexed


def test_an_update_chain_that_alters_fields_is_refused(foreign):
    dated = '<field name="seen" type="string"/>'
    assert_refused(foreign([PAGE], PLAIN + dated, config=CHAIN), "TimestampUpdateProcessorFactory")


def test_an_unstored_field_matters_once_it_has_content_and_until_it_is_indexed_again(foreign):
    doc_values = '<field name="kind" type="string" stored="false" docValues="true"/>'
    core = foreign([PAGE | {"kind": "leaflet"}], PLAIN + UNSTORED + ROOT + doc_values)
    pagesieve.set_up_solr(core.workspace)
    assert pagesieve.rescore(core.workspace).written == 1
    assert core.find("kind:leaflet")

    core.send([PAGE | {"extra": "a"}])
    assert_refused(core, "'extra' is indexed but not stored")
    index = core.workspace.index()
    with pytest.raises(PagesieveError, match="'extra'"):
        index.change((held, held.decision) for held in index.fetch([PAGE["id"]]))

    stored = {"replace-field": {"name": "extra", "type": "text", "multiValued": True}}
    core.server.session.json("POST", f"{core.name}/schema", json=stored)
    assert_refused(core, "'extra' was indexed before it was declared stored")
