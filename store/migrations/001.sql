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

-- What the crawler knows of every URL that it has met.
CREATE TABLE crawl_urls (
    index_name TEXT NOT NULL,
    url TEXT NOT NULL,
    origin TEXT NOT NULL,
    site TEXT NOT NULL,
    run INTEGER NOT NULL,
    waiting INTEGER NOT NULL,
    state TEXT NOT NULL DEFAULT 'new',
    reason TEXT NOT NULL DEFAULT '',
    digest TEXT NOT NULL DEFAULT '',
    canonical TEXT NOT NULL DEFAULT '',
    UNIQUE (index_name, url)
);
CREATE INDEX crawl_queue ON crawl_urls (index_name, origin, run) WHERE waiting = 1;
CREATE INDEX crawl_digests ON crawl_urls (index_name, site, digest) WHERE state = 'indexed';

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
