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
) WITHOUT ROWID
