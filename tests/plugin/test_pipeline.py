import asyncio
import json
import subprocess
import sys
import threading
from pathlib import Path

import pytest
import scrapy

from pagesieve import Model, PagesieveError
from pagesieve.app.demo.site import serve_town
from pagesieve.plugin.pipeline import ClassifyPipeline
from pagesieve.plugin.text.encoder import encode

EXAMPLE = Path(__file__).parents[2] / "examples" / "town_spider.py"


def run_example(folder, url, *settings):
    command = [sys.executable, "-m", "scrapy", "runspider", EXAMPLE, "-a", f"url={url}"]
    for setting in ("TELNETCONSOLE_ENABLED=0", "REMOTE_CONTROL_ENABLED=0", *settings):
        command += ["-s", setting]
    return subprocess.run([*command, "-o", "out.jsonl"], cwd=folder, capture_output=True, text=True)


@pytest.mark.parametrize("model", ["starter", "starter-words"])
def test_example_spider_keeps_relevant_pages_without_a_workspace(tmp_path, model, lose_encoder):
    settings = []
    if model == "starter-words":
        lose_encoder()
        settings.append("PAGESIEVE_MODEL=starter-words")
        settings.append("TWISTED_REACTOR=twisted.internet.selectreactor.SelectReactor")
        settings.append("FORCE_CRAWLER_PROCESS=1")
    with serve_town() as town:
        assert run_example(tmp_path, town, *settings).returncode == 0

    lines = (tmp_path / "out.jsonl").read_text().splitlines()
    items = {item["url"]: item for item in map(json.loads, lines)}
    assert "luftklima" in items[f"{town}umwelt/klimaschutz.html"]["topics"]
    assert f"{town}familie/elterngeld.html" not in items
    assert [path.name for path in tmp_path.iterdir()] == ["out.jsonl"]


def test_spider_does_not_start_without_the_encoder(tmp_path, website, lose_encoder):
    lose_encoder()
    done = run_example(tmp_path, website.url)
    assert done.returncode and "Could not download the encoder" in done.stderr
    assert website.visits == []


def test_other_work_goes_on_while_an_item_is_encoded():
    encoding = threading.Event()
    other_work_is_done = threading.Event()

    def slow_vectors(texts):
        encoding.set()
        assert other_work_is_done.wait(30)
        return encode(texts)

    async def run():
        pipeline = ClassifyPipeline(Model.load().with_vectors(slow_vectors), {"passage": "part"})
        item = {"text": "The river is polluted, and the wetlands need protection", "language": "en"}
        first = asyncio.create_task(pipeline.process_item(item))
        await asyncio.to_thread(encoding.wait)
        second = asyncio.create_task(pipeline.process_item(dict(item)))
        await asyncio.sleep(0)
        other_work_is_done.set()
        return await first, await second

    first, second = asyncio.run(run())
    assert first == second and first["relevant"] and first["part"] is None


def process(item, **options):
    async def run():
        return await ClassifyPipeline(Model.load(), **options).process_item(item)

    return asyncio.run(run())


def test_item_without_text_passes_untouched():
    assert process({"price": 3}, drop_irrelevant=True) == {"price": 3}


def test_item_class_that_lacks_a_verdict_field_is_named():
    class Article(scrapy.Item):
        text = scrapy.Field()

    with pytest.raises(PagesieveError, match="Article has no field 'relevance'"):
        process(Article(text="Luft"))


@pytest.mark.parametrize("language", ["de-DE", "DE", ["de_CH"], "Deutsch"])
def test_language_may_be_spelt_as_pages_do(language):
    text = "Das Hochwasser hat die Flussaue überschwemmt, und die Kläranlage steht unter Wasser."
    assert process({"text": text, "language": language})["relevant"]
