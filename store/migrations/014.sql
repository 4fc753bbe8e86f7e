-- The names that providers once had, by which links and saved searches still know them.
-- Both names are case-folded.
CREATE TABLE former_providers (
    index_name TEXT NOT NULL,
    name TEXT NOT NULL,
    successor TEXT NOT NULL,
    PRIMARY KEY (index_name, name)
);
