-- Counts the changes that machines must hear of.
ALTER TABLE store_state ADD COLUMN revision BIGINT NOT NULL DEFAULT 1;
