-- Ids are never used twice, so whoever takes over a login or a slug inherits nothing.

CREATE TABLE accounts (
    id        INTEGER PRIMARY KEY AUTOINCREMENT,
    login     TEXT   NOT NULL UNIQUE,
    github_id BIGINT NOT NULL DEFAULT 0
);
-- The OS user's account. The migration's caller gives it its login.
INSERT INTO accounts (id, login) VALUES (1, '');

CREATE TABLE account_groups (
    id   INTEGER PRIMARY KEY AUTOINCREMENT,
    name TEXT NOT NULL UNIQUE
);

CREATE TABLE group_members (
    account_id BIGINT NOT NULL REFERENCES accounts ON DELETE CASCADE,
    group_id   BIGINT NOT NULL REFERENCES account_groups ON DELETE CASCADE,
    PRIMARY KEY (account_id, group_id)
);

-- Built-in roles and the built-in steering policy live in pkg/access, not here.
CREATE TABLE roles (
    name        TEXT PRIMARY KEY,
    permissions TEXT NOT NULL
);

CREATE TABLE steering_policies (
    name        TEXT PRIMARY KEY,
    association TEXT NOT NULL,
    github_ids  TEXT NOT NULL
);

CREATE TABLE service_profiles (
    id           INTEGER PRIMARY KEY AUTOINCREMENT,
    name         TEXT NOT NULL UNIQUE,
    secrets      TEXT NOT NULL,
    repositories TEXT NOT NULL
);

-- One of the three holders is set. With no workspace the grant is on the tenant.
CREATE TABLE grants (
    id         INTEGER PRIMARY KEY AUTOINCREMENT,
    role       TEXT NOT NULL,
    account_id BIGINT REFERENCES accounts ON DELETE CASCADE,
    group_id   BIGINT REFERENCES account_groups ON DELETE CASCADE,
    profile_id BIGINT REFERENCES service_profiles ON DELETE CASCADE,
    workspace  TEXT   REFERENCES projects (slug) ON DELETE CASCADE
);
INSERT INTO grants (id, role, account_id) VALUES (1, 'relaybay-admin', 1);

-- A purged agent keeps a row with no slug, so that its live actions stay hidden from the same people.
CREATE TABLE agents (
    id              INTEGER PRIMARY KEY AUTOINCREMENT,
    slug            TEXT UNIQUE,
    kind            TEXT    NOT NULL,
    workspace       TEXT    REFERENCES projects (slug) ON DELETE SET NULL,
    parent_id       BIGINT  NOT NULL,
    top_id          BIGINT  NOT NULL DEFAULT 0,
    -- The ids from the top-level agent down to this one, as in /3/8/.
    lineage         TEXT    NOT NULL DEFAULT '',
    -- Only a top-level agent's counts.
    access          TEXT    NOT NULL,
    owner_id        BIGINT  NOT NULL,
    profile_id      BIGINT  NOT NULL,
    role            TEXT    NOT NULL,
    github_role     TEXT    NOT NULL,
    steering_policy TEXT    NOT NULL,
    pull_request    TEXT    NOT NULL,
    session         TEXT    NOT NULL,
    subagent        TEXT    NOT NULL,
    -- The session that its client was launched with, which is the only one that the client's MCP server knows.
    launch_session  TEXT    NOT NULL,
    client          TEXT    NOT NULL DEFAULT '',
    dir             TEXT    NOT NULL,
    resumable       BOOLEAN NOT NULL,
    ended           BOOLEAN NOT NULL DEFAULT FALSE,
    halt            TEXT    NOT NULL,
    created_at      BIGINT  NOT NULL
);
CREATE INDEX agents_by_tree ON agents (top_id);
CREATE INDEX agents_by_workspace ON agents (workspace, top_id);
CREATE INDEX agents_by_session ON agents (session, subagent);
CREATE INDEX agents_by_launch ON agents (launch_session);
CREATE INDEX agents_by_client ON agents (client);
CREATE INDEX agents_by_pull_request ON agents (pull_request);
-- Sessions that have come and gone are most of the table. These leave them out of publishing and of the usual listing.
CREATE INDEX agents_bound ON agents (id)
    WHERE slug IS NOT NULL AND kind <> 'subagent' AND (kind = 'spawned' OR halt <> '' OR github_role <> '');
CREATE INDEX agents_halted ON agents (id) WHERE slug IS NOT NULL AND kind = 'subagent' AND halt <> '';
CREATE INDEX agents_active ON agents (top_id) WHERE NOT ended AND halt <> 'stopped';

-- Who Selected Access names: an account or a group.
CREATE TABLE agent_people (
    agent_id   BIGINT NOT NULL REFERENCES agents,
    account_id BIGINT REFERENCES accounts ON DELETE CASCADE,
    group_id   BIGINT REFERENCES account_groups ON DELETE CASCADE
);
CREATE INDEX agent_people_by_agent ON agent_people (agent_id);

-- A token belongs to an account or to an agent. Only its SHA-256 is kept, and the ending that tells it from others.
CREATE TABLE tokens (
    hash       TEXT PRIMARY KEY,
    account_id BIGINT REFERENCES accounts ON DELETE CASCADE,
    agent_id   BIGINT REFERENCES agents,
    ending     TEXT   NOT NULL,
    created_at BIGINT NOT NULL
);
CREATE INDEX tokens_by_agent ON tokens (agent_id);
CREATE INDEX tokens_by_account ON tokens (account_id);

CREATE TABLE tasks (
    agent_id BIGINT  NOT NULL REFERENCES agents,
    position INTEGER NOT NULL,
    title    TEXT    NOT NULL,
    status   TEXT    NOT NULL,
    PRIMARY KEY (agent_id, position)
);

-- An opening is a spawned agent's prompt, which only its supervisor delivers.
CREATE TABLE follow_ups (
    id         INTEGER PRIMARY KEY,
    agent_id   BIGINT  NOT NULL REFERENCES agents,
    claim      TEXT    NOT NULL UNIQUE,
    opening    BOOLEAN NOT NULL,
    sender     TEXT    NOT NULL,
    text       TEXT    NOT NULL,
    claimed_at BIGINT  NOT NULL DEFAULT 0
);
CREATE INDEX follow_ups_by_agent ON follow_ups (agent_id, claimed_at);

CREATE TABLE history (
    id       INTEGER PRIMARY KEY AUTOINCREMENT,
    agent_id BIGINT NOT NULL REFERENCES agents,
    at       BIGINT NOT NULL,
    kind     TEXT   NOT NULL,
    author   TEXT   NOT NULL,
    text     TEXT   NOT NULL
);
CREATE INDEX history_by_agent ON history (agent_id, id);

CREATE TABLE approvals (
    id          INTEGER PRIMARY KEY AUTOINCREMENT,
    agent_id    BIGINT NOT NULL REFERENCES agents,
    project     TEXT   NOT NULL,
    environment TEXT   NOT NULL,
    -- The fingerprint of the exact call.
    call        TEXT   NOT NULL,
    claim       TEXT   NOT NULL UNIQUE,
    tool        TEXT   NOT NULL,
    command     TEXT   NOT NULL,
    dir         TEXT   NOT NULL,
    effect      TEXT   NOT NULL,
    reason      TEXT   NOT NULL,
    task        TEXT   NOT NULL,
    status      TEXT   NOT NULL,
    asked_at    BIGINT NOT NULL,
    decided_at  BIGINT NOT NULL DEFAULT 0,
    decided_by  TEXT   NOT NULL DEFAULT '',
    ends_at     BIGINT NOT NULL DEFAULT 0,
    note        TEXT   NOT NULL DEFAULT ''
);
CREATE INDEX approvals_by_status ON approvals (status, asked_at);
CREATE INDEX approvals_by_agent ON approvals (agent_id);

-- GitHub's deliveries that have been acted on, by id and by the digest of the body.
CREATE TABLE deliveries (
    digest TEXT PRIMARY KEY,
    id     TEXT NOT NULL
);
CREATE INDEX deliveries_by_id ON deliveries (id);
