import ast
import pickle
import re
import time
from string import Formatter

import pytest
from error_ids import first_arguments, message_ids, source_literals
from hypothesis import given
from hypothesis import strategies as st

import pagesieve
from pagesieve.app.actions.jobs import job_error
from pagesieve.app.web.languages import LANGUAGES, MESSAGES, STORED_TEXTS, catalogues
from pagesieve.app.web.stored_texts import translate_stored
from pagesieve.app.web.translation import translate
from pagesieve.plugin.errors import NotFound, PagesieveError
from pagesieve.plugin.messages import Message
from pagesieve.store.names import unknown

COMMAND_TALK = re.compile(r"`|(?<!\w)--[a-z]")
ONLY_IN_A_TERMINAL = ("app/cli/", "app/web/server.py", "app/actions/backup.py", "store/backup/")

# Where no id is made, but a message, or an id from elsewhere, is handed on.
HANDED_ON = {
    ("app/actions/index/check_page.py", "refusal"),
    ("app/actions/job_run.py", "storable(message.id)"),
    ("app/cli/command.py", "failure"),
    ("app/web/file_transfer.py", "message"),
    ("app/web/file_transfer.py", "message.id.replace(path, name)"),
    ("app/web/pages/api/service.py", "error.message"),
    ("indexer/crawl/rendering.py", "failure"),
    ("plugin/errors.py", "message"),
    ("plugin/text/encoder_files.py", "Message.from_json(fetched.stdout)"),
    ("store/names.py", "message"),
    ("store/programs/install.py", "program.explain(failure)"),
    ("store/solr/session.py", "message"),
    ("store/solr/updates.py", "error.message"),
}
# Where the id is a reason that is stored as plain English, and so belongs into stored.po.
STORED_REASONS = {
    ("app/actions/models/compare.py", "str(predictions.unclassified[0])"),
    ("app/actions/models/evaluate.py", "str(predictions.unclassified[0])"),
    ("indexer/crawl/downloader.py", "cause"),
    ("indexer/crawl/politeness.py", "self._closed_because"),
    ("indexer/http/client.py", "cause"),
    ("indexer/render/browser.py", "self._cannot_start_because"),
}

TOO_SLOW = Message(
    "{method} would take about {duration} on these {pages:,} pages."
    " Learn from fewer with --max-pages, use a smaller --dictionary, or add --slow to wait.",
    method="knn",
    duration=Message("{hours:,.0f} hours", hours=5.2),
    pages=44551,
)


def entries(language, part):
    return {entry.id: entry.string for entry in catalogues(language)[part] if entry.id}


def fields(template):
    """Return each field with its format and its conversion."""
    return {tuple(field) for _, *field in Formatter().parse(template) if field[0] is not None}


def test_every_message_has_german():
    german = entries("de", MESSAGES)
    assert {id: place for id, place in message_ids().items() if not german.get(id)} == {}


def test_id_in_a_constant_is_found():
    assert {"too large", "sitemap too large", "certificate not trusted"} <= message_ids().keys()


def test_no_id_is_put_together():
    not_literal = set()
    for place, id in first_arguments():
        source = ast.unparse(id)
        is_text_of_a_page = source.startswith("visit._(")  # See test_languages.py.
        if not isinstance(id, ast.Constant) and not is_text_of_a_page:
            not_literal.add((place.partition(":")[0], source))
    assert not_literal == HANDED_ON | STORED_REASONS


@pytest.mark.parametrize("language", LANGUAGES)
def test_every_message_in_the_catalogue_is_still_in_the_code(language):
    assert entries(language, MESSAGES).keys() - message_ids().keys() == set()


@pytest.mark.parametrize("language", LANGUAGES)
def test_every_stored_text_in_the_catalogue_is_still_in_the_code(language):
    code = "\n".join(source_literals())
    for text in entries(language, STORED_TEXTS):
        assert text not in message_ids()
        for piece in re.split(r"\{\d\}|: ", text):
            assert piece.strip(" .") in code, text


@pytest.mark.parametrize("part", [MESSAGES, STORED_TEXTS])
@pytest.mark.parametrize("language", LANGUAGES)
def test_translation_is_not_empty_and_has_only_fields_of_its_id(language, part):
    for id, translation in entries(language, part).items():
        assert translation.strip(), id
        assert fields(translation) <= fields(id), id


@pytest.mark.parametrize("language", LANGUAGES)
def test_no_message_on_the_web_speaks_of_commands(language):
    wordings = entries(language, MESSAGES)
    for id, place in message_ids().items():
        if not place.startswith(ONLY_IN_A_TERMINAL):
            assert not COMMAND_TALK.search(wordings.get(id, id)), place


def test_message_is_translated_with_its_values_and_loses_its_commands():
    message = Message(
        "The dictionary {name!r} has no term {word!r}. `dictionary show` lists them.",
        name="best",
        word="x{0}",
    )
    for language, expected in [
        ("de", "Das Wörterbuch „best“ enthält „x{0}“ nicht."),
        ("en", "The dictionary “best” has no term “x{0}”."),
    ]:
        assert translate(message, language) == expected
        assert translate_stored(str(message), language) == expected


def test_numbers_are_written_as_in_the_language():
    assert "44.551 Seiten etwa 5 Stunden brauchen." in translate(TOO_SLOW, "de")
    assert "44.551 Seiten etwa 5 Stunden brauchen." in translate_stored(str(TOO_SLOW), "de")
    assert "about 5 hours on these 44,551 pages." in translate(TOO_SLOW, "en")


def test_messages_inside_a_message_are_translated():
    error = unknown("set", "neu", ["alt"], Message("`sets add` makes one."))
    assert translate(error.message, "de") == (
        "Die Auswahl „neu“ gibt es nicht. Zur Wahl stehen: alt. Legen Sie die Auswahl zuerst an."
    )
    assert translate(error.message, "en") == (
        "There is no set “neu”. Choose from: alt. Make the set first."
    )


@pytest.mark.parametrize(
    ("cause", "german"), [("too large", "zu groß"), ("timed out", "Zeit überschritten")]
)
def test_error_inside_a_message_is_translated(cause, german):
    message = Message("The page cannot be read: {cause}.", cause=PagesieveError(cause))
    assert translate(message, "de") == f"Die Seite lässt sich nicht lesen: {german}."


@pytest.mark.parametrize(
    "reason",
    [
        "the server keeps failing",
        "the server asked to come back later",
        "robots.txt asks for more than 60 s between requests",
        "answer cannot be unpacked",
    ],
)
def test_why_a_site_could_not_be_read_has_german(reason):
    assert translate_stored(reason, "de") != reason


@given(st.text("ab {}0%'.", max_size=40), st.sampled_from(list(LANGUAGES)))
def test_any_value_stays_text(value, language):
    message = Message("The sample {name!r} exists. Choose another name.", name=value)
    assert value in translate(message, language)
    assert value.strip(" '").partition(".")[0] in translate_stored(str(message), language)


@pytest.mark.parametrize(
    ("text", "german"),
    [
        ("held back: answered 404", "zurückgehalten: Antwort 404"),
        ("Training, which takes about 12 minutes", "Training, Dauer etwa 12 Minuten"),
        ("Updating salt and pepper", "salt and pepper wird aktualisiert"),
        (
            "There is no model 'neu'. Choose from: alt.",
            "Das Modell „neu“ gibt es nicht. Zur Wahl stehen: alt.",
        ),
    ],
)
def test_stored_text_is_recognised_by_its_template(text, german):
    assert translate_stored(text, "de") == german


def test_message_survives_json():
    assert Message.from_json(TOO_SLOW.to_json()) == TOO_SLOW


def test_message_and_error_survive_pickling():
    assert pickle.loads(pickle.dumps(TOO_SLOW)) == TOO_SLOW

    error = pickle.loads(pickle.dumps(NotFound(TOO_SLOW)))
    assert type(error) is NotFound
    assert error.message == TOO_SLOW
    assert str(error) == str(TOO_SLOW)


def test_page_of_a_failed_job_is_german_by_id(web):
    # Cut into sentences at this name's full stop, the English text would match no template.
    job = pagesieve.start_job(web.workspace, "rescore", {"model": "Nr. 7", "dry_run": True})
    deadline = time.monotonic() + 90
    while pagesieve.get_job(web.workspace, job.id).state == "running":
        assert time.monotonic() < deadline
        time.sleep(0.05)

    assert job_error(web.workspace, job.id).id == "{problem} Choose from: {choices}."

    page = web.client("admin").get(f"/jobs/{job.id}?lang=de").text
    assert "Das Modell „Nr. 7“ gibt es nicht. Zur Wahl stehen: starter, starter-words." in page
