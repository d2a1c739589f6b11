CREATE TABLE users (id Int32, name String, created_at Date, deleted UInt8, token_count Int32, password_hash String, ssn String, initials String ALIAS substring(ssn, 1, 8)) ENGINE = MergeTree ORDER BY id;
CREATE TABLE orders (id Int32, user_id Int32, total Float64, status String, note Nullable(String), tags Array(String)) ENGINE = MergeTree ORDER BY id;
CREATE TABLE updates (id Int32, update Int32, settings String, format String, url String) ENGINE = MergeTree ORDER BY id;
CREATE VIEW logins AS SELECT name, password_hash AS pw FROM users;
CREATE MATERIALIZED VIEW snapshots ENGINE = Memory AS SELECT id, upper(ssn) AS code FROM users;
CREATE TABLE merged (id Int32, ssn String) ENGINE = Merge(currentDatabase(), '^users$');
INSERT INTO users VALUES (1, 'Ada', '2026-01-05', 0, 12, 'HIDDEN-hash-1', 'HIDDEN-ssn-1'), (2, 'Bo', '2026-02-11', 1, 7, 'HIDDEN-hash-2', 'HIDDEN-ssn-2');
INSERT INTO orders VALUES (1, 1, 19.90, 'paid', 'please drop off; do not delete', ['a']), (2, 1, 5.00, 'refunded', NULL, []), (3, 2, 42.10, 'paid', 'it''s a gift', ['a', 'b']);
INSERT INTO updates VALUES (1, 2, 'a', 'b', 'c');
