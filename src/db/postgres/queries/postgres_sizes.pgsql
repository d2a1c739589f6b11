-- The rows of the tables whose "schema.table" is a key of the JSON object $1. Until its first
-- ANALYZE, only the server's count of inserted and deleted rows knows a table's size.
SELECT name, CASE WHEN c.reltuples > 0::real THEN c.reltuples
                  ELSE pg_catalog.pg_stat_get_live_tuples(c.oid)::real END
FROM pg_catalog.pg_class c
JOIN pg_catalog.pg_namespace n ON n.oid = c.relnamespace
JOIN pg_catalog.json_object_keys($1::json) AS name
    ON name = pg_catalog.concat(n.nspname, '.', c.relname)
