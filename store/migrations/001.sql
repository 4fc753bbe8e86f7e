-- Format 1 of the workspace database. Lists and rules are JSON; times are Unix seconds.

CREATE TABLE state (key TEXT PRIMARY KEY, value TEXT NOT NULL);

-- A topic's id never changes. `names` maps a language to a display name.
CREATE TABLE topics (
    id TEXT PRIMARY KEY,
    names TEXT NOT NULL DEFAULT '{}',
    parent TEXT REFERENCES topics,
    merged_into TEXT REFERENCES topics
);

CREATE TABLE sets (
    id INTEGER PRIMARY KEY,
    index_name TEXT NOT NULL,
    name TEXT NOT NULL,
    rule TEXT NOT NULL,
    UNIQUE (index_name, name)
);

-- The members of sets that no URL or site rule describes.
CREATE TABLE set_pages (
    set_id INTEGER NOT NULL REFERENCES sets ON DELETE CASCADE,
    page TEXT NOT NULL,
    PRIMARY KEY (set_id, page)
) WITHOUT ROWID;

-- An aspect is 'relevant' or 'topics'. No row means "not judged"; so does a value of null, which outranks sets.
CREATE TABLE set_labels (
    given INTEGER PRIMARY KEY AUTOINCREMENT,
    set_id INTEGER NOT NULL REFERENCES sets ON DELETE CASCADE,
    aspect TEXT NOT NULL,
    value TEXT NOT NULL,
    pinned INTEGER NOT NULL,
    UNIQUE (set_id, aspect)
);

CREATE TABLE page_labels (
    index_name TEXT NOT NULL,
    page TEXT NOT NULL,
    aspect TEXT NOT NULL,
    value TEXT NOT NULL,
    pinned INTEGER NOT NULL,
    PRIMARY KEY (index_name, page, aspect)
) WITHOUT ROWID;

CREATE TABLE dictionaries (name TEXT PRIMARY KEY, content TEXT NOT NULL);

CREATE TABLE samples (
    index_name TEXT NOT NULL,
    name TEXT NOT NULL,
    content TEXT NOT NULL,
    PRIMARY KEY (index_name, name)
);

CREATE TABLE sites (
    index_name TEXT NOT NULL,
    name TEXT NOT NULL,
    content TEXT NOT NULL,
    PRIMARY KEY (index_name, name)
);

-- What `remove` keeps out: `target` is a page's id or a site, and `digest` that of the page's text.
CREATE TABLE removed (
    index_name TEXT NOT NULL,
    target TEXT NOT NULL,
    digest TEXT NOT NULL,
    PRIMARY KEY (index_name, target)
);

-- What `solr copy` has brought from each source, and the last `run` that met it there.
CREATE TABLE copied (
    index_name TEXT NOT NULL,
    source TEXT NOT NULL,
    page TEXT NOT NULL,
    digest TEXT NOT NULL,
    run TEXT NOT NULL,
    PRIMARY KEY (index_name, page, source)
) WITHOUT ROWID;

-- A run that has not `ended` is resumed by the next crawl of the same `scope`.
CREATE TABLE crawl_runs (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    index_name TEXT NOT NULL,
    scope TEXT NOT NULL,
    started REAL NOT NULL,
    ended REAL
);

-- What the crawler knows of every URL that it has met. store/crawl_table.py explains the columns.
CREATE TABLE crawl_urls (
    index_name TEXT NOT NULL,
    url TEXT NOT NULL,
    origin TEXT NOT NULL,
    run INTEGER NOT NULL,
    waiting INTEGER NOT NULL,
    site TEXT NOT NULL,
    state TEXT NOT NULL,
    reason TEXT NOT NULL,
    detail TEXT NOT NULL,
    is_sitemap INTEGER NOT NULL,
    cost REAL NOT NULL,
    parent_wording TEXT NOT NULL,
    fetched REAL NOT NULL DEFAULT 0,
    was_indexed INTEGER NOT NULL DEFAULT 0,
    etag TEXT NOT NULL DEFAULT '',
    modified TEXT NOT NULL DEFAULT '',
    digest TEXT NOT NULL DEFAULT '',
    wording TEXT NOT NULL DEFAULT '',
    canonical TEXT NOT NULL DEFAULT '',
    verdict TEXT NOT NULL DEFAULT '',
    links BLOB NOT NULL DEFAULT x'',
    UNIQUE (index_name, url)
);
CREATE INDEX crawl_queue ON crawl_urls (run, origin, fetched) WHERE waiting = 1;
CREATE INDEX crawl_digests ON crawl_urls (index_name, digest) WHERE state = 'indexed';

-- Changes that wait for the end of their run. `content` is JSON.
CREATE TABLE crawl_changes (
    run INTEGER NOT NULL REFERENCES crawl_runs ON DELETE CASCADE,
    url TEXT NOT NULL,
    site TEXT NOT NULL,
    leaves TEXT NOT NULL,
    wording TEXT NOT NULL,
    digest TEXT NOT NULL,
    content BLOB NOT NULL,
    UNIQUE (run, url)
);

INSERT INTO topics (id, names) VALUES
    ('abfall', '{"de": "Abfall", "en": "Waste"}'),
    ('altlasten', '{"de": "Altlasten", "en": "Contaminated sites"}'),
    ('bauen', '{"de": "Bauen", "en": "Building"}'),
    ('boden', '{"de": "Boden", "en": "Soil"}'),
    ('chemikalien', '{"de": "Chemikalien", "en": "Chemicals"}'),
    ('energie', '{"de": "Energie", "en": "Energy"}'),
    ('forstwirtschaft', '{"de": "Forstwirtschaft", "en": "Forestry"}'),
    ('gentechnik', '{"de": "Gentechnik", "en": "Genetic engineering"}'),
    ('geologie', '{"de": "Geologie", "en": "Geology"}'),
    ('gesundheit', '{"de": "Gesundheit", "en": "Health"}'),
    ('laermerschuetterung', '{"de": "Lärm und Erschütterungen", "en": "Noise and vibration"}'),
    ('landwirtschaft', '{"de": "Landwirtschaft", "en": "Agriculture"}'),
    ('luftklima', '{"de": "Luft und Klima", "en": "Air and climate"}'),
    ('nachhaltigeentwicklung', '{"de": "Nachhaltige Entwicklung", "en": "Sustainable development"}'),
    ('naturlandschaft', '{"de": "Natur und Landschaft", "en": "Nature and landscape"}'),
    ('strahlung', '{"de": "Strahlung", "en": "Radiation"}'),
    ('tierschutz', '{"de": "Tierschutz", "en": "Animal welfare"}'),
    ('umweltinformation', '{"de": "Umweltinformation", "en": "Environmental information"}'),
    ('umweltwirtschaft', '{"de": "Umweltwirtschaft", "en": "Environmental economics"}'),
    ('verkehr', '{"de": "Verkehr", "en": "Transport"}'),
    ('wasser', '{"de": "Wasser", "en": "Water"}')
