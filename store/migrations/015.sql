-- By this a crawl knows an unchanged page whose server never answers 304.
ALTER TABLE crawl_urls ADD COLUMN answer_digest TEXT NOT NULL DEFAULT '';
