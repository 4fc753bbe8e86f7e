"""What the fork server of forked_crawls.py holds, and what each of its children runs."""

import os
import sys
from importlib import import_module

from pagesieve.indexer.crawl import process
from pagesieve.indexer.extract import reader_pool
from pagesieve.plugin.starter import STARTER
from pagesieve.plugin.text.language import detect_language
from pagesieve.store.models import _load
from pagesieve.store.solr.search.german.lexicon import lexicon

for name in ("scrapy_settings", "spider", "pipeline", "downloader", "download_handler"):
    import_module(f"pagesieve.indexer.crawl.{name}")
import_module("scrapy.crawler")
_load(STARTER)
lexicon()
detect_language("Das lädt die Tabellen der Sprachen.")

reader_pool.MAX_WORKERS = 1  # To start a second reader costs more than all the reading.


def crawl(stdin, stdout, log, environment):
    os.setsid()
    os.environ.clear()
    os.environ.update(environment)

    os.dup2(stdin.fileno(), sys.stdin.fileno())
    os.dup2(stdout.fileno(), sys.stdout.fileno())
    with log.open("wb") as log_file:
        os.dup2(log_file.fileno(), sys.stderr.fileno())
    process.main()
