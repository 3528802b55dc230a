-- Marks the calls that would have shown an agent a live secret. They are few, and have an index of their own.
ALTER TABLE journal ADD COLUMN reveals BOOLEAN NOT NULL DEFAULT FALSE;
CREATE INDEX journal_revealing ON journal (at, id) WHERE reveals;
