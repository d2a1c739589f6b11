CREATE TABLE askdb_state (
    name TEXT PRIMARY KEY,
    group_name TEXT,
    value TEXT NOT NULL,
    expires_at BIGINT NOT NULL
);
CREATE INDEX askdb_state_by_group ON askdb_state (group_name);
CREATE INDEX askdb_state_by_expiry ON askdb_state (expires_at);
