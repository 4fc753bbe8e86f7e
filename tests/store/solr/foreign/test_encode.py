import pagesieve


def test_encode_needs_no_setup_and_serves_a_later_rescore(foreign, encoded_texts):
    core = foreign()
    before = core.find()
    assert pagesieve.encode(core.workspace).encoded == 18
    assert core.find() == before

    pagesieve.set_up_solr(core.workspace)
    pagesieve.rescore(core.workspace)
    assert len(encoded_texts) == 18
