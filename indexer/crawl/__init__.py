"""The Scrapy crawler, which runs in a process of its own."""
