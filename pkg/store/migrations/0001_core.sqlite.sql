-- SQLite ends every index with the row's id by itself.
CREATE INDEX journal_by_time ON journal (at);
CREATE INDEX journal_by_stream ON journal (stream, at);

CREATE VIRTUAL TABLE journal_search USING fts5 (text, content = '', contentless_delete = 1, tokenize = 'trigram');
CREATE VIRTUAL TABLE journal_pieces USING fts5vocab (journal_search, instance);
