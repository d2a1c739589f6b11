CREATE TABLE askdb_conversations (
    owner TEXT NOT NULL,
    id TEXT NOT NULL,
    title TEXT NOT NULL,
    updated_at TEXT NOT NULL,
    PRIMARY KEY (owner, id)
);
CREATE INDEX askdb_conversations_by_time ON askdb_conversations (owner, updated_at);

-- The answer comes last, so that reading the other columns does not pass through its rows.
CREATE TABLE askdb_turns (
    id {serial},
    owner TEXT NOT NULL,
    conversation TEXT NOT NULL,
    asked_at TEXT NOT NULL,
    database_name TEXT NOT NULL,
    folded_text TEXT NOT NULL,
    memory TEXT,
    answer TEXT NOT NULL
);
CREATE INDEX askdb_turns_by_conversation ON askdb_turns (owner, conversation, id);

CREATE TABLE askdb_readings (
    owner TEXT NOT NULL,
    database_name TEXT NOT NULL,
    metric TEXT NOT NULL,
    reading TEXT NOT NULL,
    PRIMARY KEY (owner, database_name, metric)
);
