"""A plain Scrapy spider with pagesieve's pipeline switched on.

scrapy runspider town_spider.py -a url=https://www.example.org/ -o pages.jsonl
"""

from collections.abc import AsyncIterator, Iterator
from typing import Any

import scrapy
from scrapy.http import Response, TextResponse
from scrapy.linkextractors import LinkExtractor


class TownSpider(scrapy.Spider):
    name = "town"
    url: str
    custom_settings = {  # noqa: RUF012
        "ITEM_PIPELINES": {"pagesieve.plugin.pipeline.ClassifyPipeline": 300},
        "PAGESIEVE_FIELDS": {"text": "body"},
        "PAGESIEVE_DROP_IRRELEVANT": True,
        "ROBOTSTXT_OBEY": True,
    }

    async def start(self) -> AsyncIterator[scrapy.Request]:
        yield scrapy.Request(self.url)

    def parse(self, response: Response) -> Iterator[Any]:
        if isinstance(response, TextResponse):
            title, body = response.css("h1::text").get(), response.css("main p ::text").getall()
            yield {"url": response.url, "title": title, "body": body}
            links = LinkExtractor().extract_links(response)
            yield from response.follow_all(link for link in links if link.url.startswith(self.url))
