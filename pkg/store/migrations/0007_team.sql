-- A machine that has joined. It belongs to an account or to a service profile. Only its credential's SHA-256 is kept.
CREATE TABLE machines (
    id         INTEGER PRIMARY KEY AUTOINCREMENT,
    name       TEXT   NOT NULL UNIQUE,
    hash       TEXT   NOT NULL UNIQUE,
    account_id BIGINT REFERENCES accounts ON DELETE CASCADE,
    profile_id BIGINT REFERENCES service_profiles ON DELETE CASCADE,
    joined_at  BIGINT NOT NULL,
    heard_at   BIGINT NOT NULL,
    revoked_at BIGINT NOT NULL DEFAULT 0,
    report     TEXT   NOT NULL
);

-- Batches of machines' events that are in the journal already. The sender is the machine's owner,
-- so that a batch which comes again after the machine has joined anew is still known.
CREATE TABLE machine_batches (
    sender     TEXT   NOT NULL,
    id         TEXT   NOT NULL,
    machine_id BIGINT NOT NULL,
    taken_at   BIGINT NOT NULL,
    PRIMARY KEY (sender, id)
);
CREATE INDEX machine_batches_by_machine ON machine_batches (machine_id, taken_at);

-- A service profile's token serves only to join.
ALTER TABLE tokens ADD COLUMN profile_id BIGINT REFERENCES service_profiles ON DELETE CASCADE;

-- Machine 0 is the store's own. On any other, busy says that a spawned agent is running or is about to.
ALTER TABLE agents ADD COLUMN machine_id BIGINT NOT NULL DEFAULT 0;
ALTER TABLE agents ADD COLUMN busy BOOLEAN NOT NULL DEFAULT FALSE;
CREATE INDEX agents_by_machine ON agents (machine_id) WHERE machine_id <> 0;

-- Named, not referenced: the journal outlives them.
ALTER TABLE journal ADD COLUMN person TEXT NOT NULL DEFAULT '';
ALTER TABLE journal ADD COLUMN machine TEXT NOT NULL DEFAULT '';
CREATE INDEX journal_by_person ON journal (person, at, id, stream) WHERE person <> '';
CREATE INDEX journal_by_machine ON journal (machine, at, id, stream) WHERE machine <> '';

-- What has yet to be posted to a webhook.
CREATE TABLE notices (
    id        INTEGER PRIMARY KEY AUTOINCREMENT,
    body      TEXT   NOT NULL,
    queued_at BIGINT NOT NULL,
    due_at    BIGINT NOT NULL,
    tries     BIGINT NOT NULL DEFAULT 0
);

-- The dashboard's sessions and sign-in links, which a team server's replicas share. The dashboard seals each value.
CREATE TABLE browser_state (
    id         INTEGER PRIMARY KEY AUTOINCREMENT,
    name       TEXT   NOT NULL UNIQUE,
    owner      TEXT   NOT NULL,
    sealed     TEXT   NOT NULL,
    expires_at BIGINT NOT NULL
);
CREATE INDEX browser_state_by_owner ON browser_state (owner, id);
CREATE INDEX browser_state_by_expiry ON browser_state (expires_at);
