-- How each site has fared in each crawl. store/crawl/history.py explains the columns.
CREATE TABLE site_crawls (
    index_name TEXT NOT NULL,
    site TEXT NOT NULL,
    began REAL NOT NULL,
    state TEXT NOT NULL,
    cause TEXT NOT NULL DEFAULT '',
    pages INTEGER NOT NULL,
    relevant INTEGER NOT NULL,
    waiting INTEGER NOT NULL DEFAULT 0,
    answer_seconds REAL NOT NULL DEFAULT 0,
    rules TEXT NOT NULL DEFAULT '',
    is_named INTEGER NOT NULL,
    PRIMARY KEY (index_name, site, began)
) WITHOUT ROWID;

-- Each site that has been crawled starts with what its pages' last visits have found.
-- A member's page makes no site, as no later crawl would renew that site's state.
INSERT INTO site_crawls (index_name, site, began, state, cause, pages, relevant, is_named)
SELECT
    index_name, site, began, state, iif(state = 'ok', '', reason), pages, relevant,
    (index_name, site) IN (SELECT index_name, name FROM sites)
FROM (
    SELECT
        index_name,
        site,
        max(fetched) AS began,
        CASE
            WHEN max(reason LIKE 'held back: %') THEN 'held'
            WHEN min(reason != '') THEN 'failing'
            ELSE 'ok'
        END AS state,
        replace(max(reason), 'held back: ', '') AS reason,
        count(*) AS pages,
        sum(verdict = 'relevant') AS relevant
    FROM crawl_urls
    WHERE state = 'indexed' AND run != 0
        AND (index_name, url) NOT IN (SELECT index_name, page FROM stored_pages)
    GROUP BY index_name, site
);

-- The sites of one host take turns.
DROP INDEX crawl_queue;
CREATE INDEX crawl_queue ON crawl_urls (run, origin, site, fetched) WHERE waiting = 1;
