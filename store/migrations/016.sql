-- The pages that are made from scans. What OCR has read is kept only while a row here names it.
-- `digest` is that of the PDF's bytes, as in the crawl's `file_digest`. `page_digest` is what the
-- index held for the page after that run, and '' until then.
CREATE TABLE scan_sources (
    index_name TEXT NOT NULL,
    url TEXT NOT NULL,
    digest TEXT NOT NULL,
    page_digest TEXT NOT NULL,
    PRIMARY KEY (index_name, url)
);

-- What was read before has another kind of digest, and no known page.
DROP TABLE scanned_pages;
DROP TABLE scan_texts;

-- `lines` is compressed JSON, and an empty list for a page with no text.
CREATE TABLE scanned_pages (
    digest TEXT NOT NULL,
    page INTEGER NOT NULL,
    lines BLOB NOT NULL,
    PRIMARY KEY (digest, page)
);

-- The whole text of a scan, as a version of the extractor made it of all its pages.
CREATE TABLE scan_texts (
    digest TEXT PRIMARY KEY,
    extractor_version INTEGER NOT NULL,
    text BLOB NOT NULL
);
