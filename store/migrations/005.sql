-- What the encoder gave for a text. `key` is a hash of both, and `vector` has a byte for each number.
CREATE TABLE vectors (
    key INTEGER PRIMARY KEY,
    vector BLOB NOT NULL
);

-- The vector of each labelled page, as training last saw it. `why` finds the nearest among them.
CREATE TABLE labelled_vectors (
    index_name TEXT NOT NULL,
    page TEXT NOT NULL,
    key INTEGER NOT NULL,
    PRIMARY KEY (index_name, page)
) WITHOUT ROWID;

-- The passage by which a model has found a long document relevant.
CREATE TABLE found_passages (
    index_name TEXT NOT NULL,
    page TEXT NOT NULL,
    model INTEGER NOT NULL,
    title TEXT NOT NULL,
    pdf_page INTEGER,
    PRIMARY KEY (index_name, page)
) WITHOUT ROWID;

-- Two more models are bundled. One whose name the workspace has given away goes by another.
-- `user_version` is still that from before the upgrade, so a new workspace gets no old starter.
WITH
    own (name) AS (SELECT lower(value) FROM json_each(file_stems('models/*.model'))),
    bundled (name) AS (
        SELECT 'starter-words'
        UNION SELECT 'starter-0.2' FROM pragma_user_version WHERE user_version > 0
    )
INSERT INTO state
SELECT 'name of ' || name, CASE
    WHEN name NOT IN own THEN name
    WHEN name || '-bundled' NOT IN own THEN name || '-bundled'
    ELSE name || '-bundled-' || lower(hex(randomblob(4)))
END
FROM bundled;

-- `starter` now means a new model. Whatever meant the old one gets its new name.
CREATE TEMP TABLE old_starter AS
SELECT value AS name FROM state WHERE key = 'name of starter-0.2';

-- The model of an index that has no record of its own.
INSERT OR IGNORE INTO state SELECT 'model', name FROM old_starter;

-- Such an index would follow the default index to the new starter. A re-score of another tool's
-- index has left no record before format 4, but it has left its lock.
INSERT OR IGNORE INTO state
SELECT 'model:' || known.index_name, state.value
FROM state, pragma_user_version, (
    SELECT substr(value, length('rescore-') + 1) AS index_name
    FROM json_each(file_stems('rescore-*.lock'))
    UNION SELECT index_name FROM samples
) AS known
WHERE state.key = 'model' AND user_version < 4;

UPDATE state SET value = (SELECT name FROM old_starter)
WHERE value = 'starter' AND (
    key IN ('model', 'previous model')
    OR key LIKE 'model:%'
    OR key LIKE 'previous model:%'
    OR key LIKE 'coming model:%'
);

UPDATE samples SET content = json_set(content, '$.model', (SELECT name FROM old_starter))
WHERE json_extract(content, '$.model') = 'starter';

-- The page of a dry run has a button that applies its model.
UPDATE jobs SET arguments = json_set(arguments, '$.model', (SELECT name FROM old_starter))
WHERE json_extract(arguments, '$.model') = 'starter';
UPDATE jobs
SET result = CAST(json_set(CAST(result AS TEXT), '$.model', (SELECT name FROM old_starter)) AS BLOB)
WHERE json_valid(CAST(result AS TEXT))
    AND json_extract(CAST(result AS TEXT), '$.model') = 'starter';

DROP TABLE old_starter
