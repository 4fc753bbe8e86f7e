-- What visitors search for. `month` is like 2027-01, and nothing tells a finer time: without
-- rowids, not even the order of the rows does.

-- All searches with words, also those whose text is not kept.
CREATE TABLE search_months (
    index_name TEXT NOT NULL,
    month TEXT NOT NULL,
    searches INTEGER NOT NULL,
    no_hits INTEGER NOT NULL,
    only_similar INTEGER NOT NULL,
    filtered_out INTEGER NOT NULL,
    -- 0 once no file holds the month's rare queries any more.
    has_rare_queries INTEGER NOT NULL DEFAULT 1,
    PRIMARY KEY (index_name, month)
) WITHOUT ROWID;

CREATE TABLE search_queries (
    index_name TEXT NOT NULL,
    month TEXT NOT NULL,
    query TEXT NOT NULL,
    searches INTEGER NOT NULL,
    no_hits INTEGER NOT NULL,
    only_similar INTEGER NOT NULL,
    filtered_out INTEGER NOT NULL,
    PRIMARY KEY (index_name, month, query)
) WITHOUT ROWID;

-- `topics` is a JSON array of all the ids of one search. So that search still counts once after two
-- of them are merged.
CREATE TABLE search_topics (
    index_name TEXT NOT NULL,
    month TEXT NOT NULL,
    topics TEXT NOT NULL,
    searches INTEGER NOT NULL,
    chosen INTEGER NOT NULL,
    PRIMARY KEY (index_name, month, topics)
) WITHOUT ROWID;
