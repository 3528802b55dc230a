-- Which coding agent's client an event or an agent belongs to. The column agents.client holds its process id.
ALTER TABLE journal ADD COLUMN client TEXT NOT NULL DEFAULT '';
ALTER TABLE agents ADD COLUMN client_name TEXT NOT NULL DEFAULT 'claude';

-- The name by which the hook has told a person to approve a request, before the request had an id.
ALTER TABLE approvals ADD COLUMN code TEXT NOT NULL DEFAULT '';
CREATE INDEX approvals_by_code ON approvals (code);
