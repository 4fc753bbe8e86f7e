-- Former names, by which models, jobs and saved searches still know a topic or a set.

CREATE TABLE removed_topics (id TEXT PRIMARY KEY, names TEXT NOT NULL);

CREATE TABLE former_set_names (
    index_name TEXT NOT NULL,
    name TEXT NOT NULL,
    set_id INTEGER NOT NULL REFERENCES sets ON DELETE CASCADE,
    PRIMARY KEY (index_name, name)
);
