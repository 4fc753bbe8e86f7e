"""The crawl's process: reads a plan from standard input, and writes progress and the result to standard output."""

import os
import pickle
import sys
import threading

from scrapy.crawler import AsyncCrawlerProcess

from pagesieve.indexer.crawl.plan import CrawlPlan
from pagesieve.indexer.crawl.scrapy_settings import scrapy_settings
from pagesieve.indexer.crawl.spider import SiteSpider
from pagesieve.plugin.errors import PagesieveError
from pagesieve.store.workspace import Workspace


def main() -> None:
    plan: CrawlPlan = pickle.load(sys.stdin.buffer)
    threading.Thread(target=_end_with_parent, daemon=True).start()
    channel, sys.stdout = sys.stdout.buffer, sys.stderr

    def tell(message: object) -> None:
        channel.write(pickle.dumps(message))
        channel.flush()

    workspace = Workspace(plan.folder, index=plan.index, solr=plan.solr, progress=tell)
    process = AsyncCrawlerProcess(scrapy_settings(plan, workspace))
    crawler = process.create_crawler(SiteSpider)
    process.crawl(crawler, plan=plan, workspace=workspace)
    process.start(install_signal_handlers=False)
    if isinstance(crawler.spider, SiteSpider):
        result = crawler.spider.result
        if isinstance(result, Exception) and not isinstance(result, PagesieveError):
            raise result
        tell(result)


def _end_with_parent() -> None:
    os.read(sys.stdin.fileno(), 1)
    os._exit(1)


if __name__ == "__main__":
    main()
