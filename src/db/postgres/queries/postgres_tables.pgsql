-- Whatever FROM can name outside the system's schemas. A partitioned table has its leaves' rows.
WITH RECURSIVE descendants(root, oid) AS (
    SELECT oid, oid FROM pg_class WHERE relkind = 'p'
    UNION ALL
    SELECT d.root, i.inhrelid FROM descendants d JOIN pg_inherits i ON i.inhparent = d.oid
), sums AS (
    SELECT d.root, sum(c.reltuples::float8) AS reltuples
    FROM descendants d JOIN pg_class c ON c.oid = d.oid
    WHERE c.relkind <> 'p' AND c.reltuples >= 0 GROUP BY 1
)
SELECT c.oid, n.nspname, c.relname, c.relkind, c.relispartition, d.description AS comment,
       pn.nspname AS parent_schema, p.relname AS parent,
       CASE WHEN c.relkind = 'v' THEN -1
            ELSE least(coalesce(s.reltuples, c.reltuples), 1e18)::bigint END AS row_estimate,
       c.relkind <> 'S' AND NOT c.relispartition AND c.relnatts > 0
           AND has_schema_privilege(n.oid, 'USAGE')
           AND has_any_column_privilege(c.oid, 'SELECT') AS is_listed
FROM pg_class c
JOIN pg_namespace n ON n.oid = c.relnamespace
LEFT JOIN sums s ON s.root = c.oid
LEFT JOIN pg_description d
    ON d.objoid = c.oid AND d.classoid = 'pg_class'::regclass AND d.objsubid = 0
LEFT JOIN pg_inherits i ON i.inhrelid = c.oid AND i.inhseqno = 1
LEFT JOIN pg_class p ON p.oid = i.inhparent
LEFT JOIN pg_namespace pn ON pn.oid = p.relnamespace
WHERE c.relkind IN ('r', 'p', 'v', 'm', 'f', 'S')
  AND n.nspname !~ '^pg_' AND n.nspname <> 'information_schema'
ORDER BY n.nspname, c.relname
