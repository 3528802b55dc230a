CREATE INDEX journal_by_time ON journal (at, id);
CREATE INDEX journal_by_stream ON journal (stream, at, id);

-- The text is in lower case, and rowid is the journal's id, as in SQLite's table of this name.
CREATE EXTENSION IF NOT EXISTS pg_trgm;
CREATE TABLE journal_search (
    rowid BIGINT PRIMARY KEY,
    text  TEXT NOT NULL
);
CREATE INDEX journal_search_by_trigram ON journal_search USING gin (text gin_trgm_ops);
