BEGIN TRANSACTION;
CREATE TABLE askdb_conversations (
    owner TEXT NOT NULL,
    id TEXT NOT NULL,
    title TEXT NOT NULL,
    updated_at TEXT NOT NULL,
    PRIMARY KEY (owner, id)
);
INSERT INTO "askdb_conversations" VALUES('','kept','What are the best sellers?','2026-12-26T08:12:35.612778Z');
CREATE TABLE askdb_format (version INTEGER NOT NULL);
INSERT INTO "askdb_format" VALUES(1);
INSERT INTO "askdb_format" VALUES(2);
CREATE TABLE askdb_readings (
    owner TEXT NOT NULL,
    database_name TEXT NOT NULL,
    metric TEXT NOT NULL,
    reading TEXT NOT NULL,
    PRIMARY KEY (owner, database_name, metric)
);
INSERT INTO "askdb_readings" VALUES('','demo','best_sellers','By units sold (按销量)');
CREATE TABLE askdb_state (
    name TEXT PRIMARY KEY,
    group_name TEXT,
    value TEXT NOT NULL,
    expires_at BIGINT NOT NULL
);
INSERT INTO "askdb_state" VALUES('tokens 20813 ',NULL,'220',1798329600613203);
CREATE TABLE askdb_turns (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    owner TEXT NOT NULL,
    conversation TEXT NOT NULL,
    asked_at TEXT NOT NULL,
    database_name TEXT NOT NULL,
    folded_text TEXT NOT NULL,
    memory TEXT,
    answer TEXT NOT NULL
);
INSERT INTO "askdb_turns" VALUES(1,'','kept','2026-12-26T07:08:12.569797Z','demo','what are the best sellers?
"best sellers" has more than one meaning here. which do you want?','{"rules":"7ea99002d7882ecf41c1d44cedece018d2ca3eec164c547d7f9424e5e6f3f598","question":"What are the best sellers?","status":"clarify","text":"\"best sellers\" has more than one meaning here. Which do you want?","sql":[],"meanings":{},"options":["By units sold (按销量)","By value sold (按金额)"],"asked_metric":"best_sellers","is_follow_up":false}','{"status":"clarify","conversation":"kept","question":"What are the best sellers?","answer":"\"best sellers\" has more than one meaning here. Which do you want?","queries":[],"clarification":{"question":"\"best sellers\" has more than one meaning here. Which do you want?","options":["By units sold (按销量)","By value sold (按金额)"]},"chart":null,"metrics":["best_sellers"],"assumptions":[],"suggestions":[],"verified":false,"warnings":[],"error":null,"usage":{"model_calls":0,"input_tokens":0,"output_tokens":0,"cached_tokens":0}}');
INSERT INTO "askdb_turns" VALUES(2,'','kept','2026-12-26T07:08:12.645434Z','demo','1
some were cancelled.
select count(*) as n from orders where status = ''cancelled''','{"rules":"7ea99002d7882ecf41c1d44cedece018d2ca3eec164c547d7f9424e5e6f3f598","question":"What are the best sellers?","status":"answered","text":"Some were cancelled.","sql":["SELECT count(*) AS n FROM orders WHERE status = ''cancelled''"],"digest":"The result is:\nn\n196","meanings":{"best_sellers":["By units sold (按销量)"]},"options":[],"is_follow_up":false}','{"status":"answered","conversation":"kept","question":"1","answer":"Some were cancelled.","queries":[{"sql":"SELECT count(*) AS n FROM orders WHERE status = ''cancelled''","columns":[{"name":"n","type":"INTEGER"}],"rows":[[196]],"truncated":false,"duration_ms":0.376,"warnings":[]}],"clarification":null,"chart":null,"metrics":["best_sellers"],"assumptions":["\"best sellers\" is read as: By units sold (按销量)."],"suggestions":[],"verified":false,"warnings":[],"error":null,"usage":{"model_calls":2,"input_tokens":200,"output_tokens":20,"cached_tokens":80}}');
INSERT INTO "askdb_turns" VALUES(3,'','kept','2026-12-26T07:08:12.667622Z','demo','how many orders were cancelled?
some were cancelled.
select count(*) as n from orders where status = ''cancelled''','{"rules":"7ea99002d7882ecf41c1d44cedece018d2ca3eec164c547d7f9424e5e6f3f598","question":"How many orders were cancelled?","status":"answered","text":"Some were cancelled.","sql":["SELECT count(*) AS n FROM orders WHERE status = ''cancelled''"],"digest":"The result is:\nn\n196","meanings":{},"options":[],"is_follow_up":false}','{"status":"answered","conversation":"kept","question":"How many orders were cancelled?","answer":"Some were cancelled.","queries":[{"sql":"SELECT count(*) AS n FROM orders WHERE status = ''cancelled''","columns":[{"name":"n","type":"INTEGER"}],"rows":[[196]],"truncated":false,"duration_ms":0.341,"warnings":[]}],"clarification":null,"chart":null,"metrics":[],"assumptions":[],"suggestions":[],"verified":false,"warnings":[],"error":null,"usage":{"model_calls":2,"input_tokens":200,"output_tokens":20,"cached_tokens":80}}');
INSERT INTO "askdb_turns" VALUES(4,'','kept','2026-12-26T08:12:35.612778Z','demo','how many orders were cancelled?
some were cancelled.
select count(*) as n from orders where status = ''cancelled''','{"rules":"7ea99002d7882ecf41c1d44cedece018d2ca3eec164c547d7f9424e5e6f3f598","question":"How many orders were cancelled?","status":"answered","text":"Some were cancelled.","sql":["SELECT count(*) AS n FROM orders WHERE status = ''cancelled''"],"digest":"The result is:\nn\n196","meanings":{},"options":[],"is_follow_up":false,"at":1798272755612756}','{"status":"answered","conversation":"kept","question":"How many orders were cancelled?","answer":"Some were cancelled.","queries":[{"sql":"SELECT count(*) AS n FROM orders WHERE status = ''cancelled''","columns":[{"name":"n","type":"INTEGER"}],"rows":[[196]],"truncated":false,"duration_ms":0.31,"warnings":[]}],"clarification":null,"chart":null,"report":"fact","statistics":[],"figures":[],"metrics":[],"assumptions":[],"suggestions":[],"verified":false,"warnings":[],"error":null,"usage":{"model_calls":2,"input_tokens":200,"output_tokens":20,"cached_tokens":80}}');
CREATE INDEX askdb_conversations_by_time ON askdb_conversations (owner, updated_at);
CREATE INDEX askdb_turns_by_conversation ON askdb_turns (owner, conversation, id);
CREATE INDEX askdb_state_by_group ON askdb_state (group_name);
CREATE INDEX askdb_state_by_expiry ON askdb_state (expires_at);
DELETE FROM "sqlite_sequence";
INSERT INTO "sqlite_sequence" VALUES('askdb_turns',4);
COMMIT;
