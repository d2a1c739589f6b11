CREATE TABLE askdb_state (
    name TEXT PRIMARY KEY,
    group_name TEXT,
    value TEXT NOT NULL,
    expires_at BIGINT NOT NULL
);
CREATE INDEX askdb_state_by_group ON askdb_state (group_name);
CREATE INDEX askdb_state_by_expiry ON askdb_state (expires_at);

-- An address can change, or be given to someone else, so a provider's own id is kept too.
CREATE TABLE askdb_identities (
    issuer TEXT NOT NULL,
    subject TEXT NOT NULL,
    owner TEXT NOT NULL,
    PRIMARY KEY (issuer, subject),
    UNIQUE (issuer, owner)
);
