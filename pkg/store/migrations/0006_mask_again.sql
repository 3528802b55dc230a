-- Set while the file may still hold the bytes of what was masked or pruned.
ALTER TABLE store_state ADD COLUMN holds_old_bytes BOOLEAN NOT NULL DEFAULT FALSE;
UPDATE store_state SET holds_old_bytes = EXISTS (SELECT 1 FROM journal) OR EXISTS (SELECT 1 FROM agents);
