-- Times are milliseconds since 1970. Columns that hold a policy, levels, an entry or a change are JSON.

-- One row. Versions are drawn from one counter, so that none is ever used twice.
CREATE TABLE store_state (
    last_version     BIGINT NOT NULL,
    last_good_policy TEXT   NOT NULL
);
INSERT INTO store_state VALUES (0, '{}');

CREATE TABLE projects (
    id         INTEGER PRIMARY KEY AUTOINCREMENT,
    slug       TEXT   NOT NULL UNIQUE,
    name       TEXT   NOT NULL,
    root       TEXT   NOT NULL,
    origin     TEXT   NOT NULL,
    policy     TEXT   NOT NULL,
    version    BIGINT NOT NULL,
    changed_at BIGINT NOT NULL,
    changed_by TEXT   NOT NULL
);

CREATE TABLE environments (
    id         INTEGER PRIMARY KEY AUTOINCREMENT,
    project_id BIGINT  NOT NULL REFERENCES projects ON DELETE CASCADE,
    position   INTEGER NOT NULL,
    name       TEXT    NOT NULL,
    kind       TEXT    NOT NULL,
    base_url   TEXT    NOT NULL,
    notes      TEXT    NOT NULL,
    level      TEXT    NOT NULL,
    levels     TEXT    NOT NULL,
    version    BIGINT  NOT NULL,
    changed_at BIGINT  NOT NULL,
    changed_by TEXT    NOT NULL
);
CREATE INDEX environments_by_project ON environments (project_id, position);

CREATE TABLE entries (
    environment_id BIGINT  NOT NULL REFERENCES environments ON DELETE CASCADE,
    position       INTEGER NOT NULL,
    kind           TEXT    NOT NULL,
    body           TEXT    NOT NULL,
    changed_at     BIGINT  NOT NULL,
    changed_by     TEXT    NOT NULL,
    PRIMARY KEY (environment_id, position)
);

CREATE TABLE unlocks (
    environment_id BIGINT NOT NULL REFERENCES environments ON DELETE CASCADE,
    capability     TEXT   NOT NULL,
    ends_at        BIGINT NOT NULL,
    granted_by     TEXT   NOT NULL,
    PRIMARY KEY (environment_id, capability)
);

CREATE TABLE proposals (
    id            INTEGER PRIMARY KEY AUTOINCREMENT,
    project       TEXT    NOT NULL REFERENCES projects (slug) ON DELETE CASCADE,
    environment   TEXT    NOT NULL,
    change        TEXT    NOT NULL,
    reason        TEXT    NOT NULL,
    -- What the proposal would have done when it was filed; if that no longer holds, it is stale.
    basis         TEXT    NOT NULL,
    waiting       BOOLEAN NOT NULL,
    status        TEXT    NOT NULL,
    filed_at      BIGINT  NOT NULL,
    filed_by      TEXT    NOT NULL,
    agent_id      BIGINT  NOT NULL,
    agent         TEXT    NOT NULL,
    session       TEXT    NOT NULL,
    subagent      TEXT    NOT NULL,
    decided_at    BIGINT  NOT NULL DEFAULT 0,
    decided_by    TEXT    NOT NULL DEFAULT '',
    note          TEXT    NOT NULL DEFAULT ''
);
CREATE INDEX proposals_by_project ON proposals (project, waiting, id);
CREATE INDEX proposals_waiting ON proposals (waiting, id);

-- Each combination of the values that the journal is filtered by. A filter picks its streams here and
-- reads only the newest rows of each, so that a rare combination is as quick as a common one.
CREATE TABLE journal_streams (
    id          INTEGER PRIMARY KEY,
    project     TEXT NOT NULL,
    environment TEXT NOT NULL,
    type        TEXT NOT NULL,
    verdict     TEXT NOT NULL,
    effect      TEXT NOT NULL,
    UNIQUE (project, environment, type, verdict, effect)
);

-- Projects and environments are named, not referenced: the journal outlives them.
CREATE TABLE journal (
    id          INTEGER PRIMARY KEY AUTOINCREMENT,
    stream      BIGINT NOT NULL,
    at          BIGINT NOT NULL,
    project     TEXT   NOT NULL,
    agent_id    BIGINT NOT NULL,
    agent       TEXT   NOT NULL,
    session     TEXT   NOT NULL,
    subagent    TEXT   NOT NULL,
    tool_use_id TEXT   NOT NULL,
    outcome     TEXT   NOT NULL,
    body        TEXT   NOT NULL
);
-- The slug outlives a purge, and the id says who may see the row. The stream spares a filter the visit to each row.
CREATE INDEX journal_by_slug ON journal (agent, at, id, stream);
CREATE INDEX journal_by_agent ON journal (agent_id, at, id, stream);
CREATE INDEX journal_by_call ON journal (tool_use_id) WHERE outcome = 'not run';

-- Live actions per local day. The agent -1 counts all agents, and with it the project '*' counts all projects.
CREATE TABLE journal_days (
    project  TEXT   NOT NULL,
    agent_id BIGINT NOT NULL,
    day      TEXT   NOT NULL,
    verdict  TEXT   NOT NULL,
    actions  BIGINT NOT NULL,
    PRIMARY KEY (project, agent_id, day, verdict)
);
CREATE INDEX journal_days_of_agents ON journal_days (day) WHERE agent_id >= 0;

-- Batches of the spool that are in the journal already.
CREATE TABLE spool_batches (
    id       TEXT PRIMARY KEY,
    taken_at BIGINT NOT NULL
);
CREATE INDEX spool_batches_by_time ON spool_batches (taken_at);
