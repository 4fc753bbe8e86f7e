-- The lines of each imported regex-urlfilter.txt, as a JSON array. All sites of an import share
-- them. A site that was stored before has its own copy in its content, until it is stored again.
CREATE TABLE nutch_filters (
    digest TEXT PRIMARY KEY,
    rules TEXT NOT NULL
);
ALTER TABLE sites ADD COLUMN nutch_filter TEXT NOT NULL DEFAULT '';
