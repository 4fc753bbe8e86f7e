"""The plugin's item pipeline, as the crawl uses it."""

from typing import Any, Self

from itemadapter import ItemAdapter
from scrapy.crawler import Crawler

from pagesieve.plugin.page import Page
from pagesieve.plugin.pipeline import ClassifyPipeline
from pagesieve.plugin.verdict import Verdict


class CrawlPipeline(ClassifyPipeline):
    """Takes an item's whole "page", and gives it the whole "verdict".

    It judges with the spider's model, which uses and keeps the workspace's vectors.
    """

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        spider: Any = crawler.spider
        return cls(spider.model)

    def read_page(self, adapter: ItemAdapter) -> Page:
        page: Page = adapter["page"]
        return page

    def write_verdict(self, adapter: ItemAdapter, verdict: Verdict) -> None:
        adapter["verdict"] = verdict
