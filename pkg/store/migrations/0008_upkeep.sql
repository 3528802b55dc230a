-- In a backup, policy.toml as it was written, with its comments. A store in use reads the file itself.
ALTER TABLE store_state ADD COLUMN policy_text TEXT NOT NULL DEFAULT '';

-- How long an unlock was granted for, in milliseconds, which says when it began. The default is the longest.
ALTER TABLE unlocks ADD COLUMN span BIGINT NOT NULL DEFAULT 86400000;

-- Agents that ended before agents_pruned_to have been pruned, or found worth keeping.
ALTER TABLE store_state ADD COLUMN agents_pruned_to BIGINT NOT NULL DEFAULT 0;
ALTER TABLE agents ADD COLUMN ended_at BIGINT NOT NULL DEFAULT 0;
UPDATE agents SET ended_at = created_at WHERE ended;
CREATE INDEX agents_by_end ON agents (ended_at) WHERE ended;
CREATE INDEX proposals_by_agent ON proposals (agent_id);
