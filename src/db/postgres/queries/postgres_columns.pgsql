-- Runs on the user's search path, which decides how tables and types must be named. So its
-- functions are qualified, and its operators take exactly their types. Numbers from 16384 up
-- are for what was created after initdb. A row without attname is about the table itself.
SELECT a.attrelid AS relid, a.attnum, a.attname,
       pg_catalog.format_type(a.atttypid, a.atttypmod) AS type, d.description AS comment,
       t.typcategory = 'S' AS is_text,
       c.relkind IN ('r', 'p') AND a.attgenerated = ''
           AND pg_catalog.has_column_privilege(c.oid, a.attnum, 'SELECT') AS is_stored,
       NULL AS is_visible
FROM pg_catalog.pg_class c
JOIN pg_catalog.pg_attribute a ON a.attrelid = c.oid
JOIN pg_catalog.pg_type t ON t.oid = a.atttypid
LEFT JOIN pg_catalog.pg_description d ON d.objoid = c.oid AND d.objsubid = a.attnum
    AND d.classoid = 'pg_catalog.pg_class'::pg_catalog.regclass::pg_catalog.oid
WHERE c.oid >= '16384' AND a.attrelid >= '16384' AND c.relkind IN ('r', 'p', 'v', 'm', 'f', 'S')
  AND a.attnum > 0 AND NOT a.attisdropped
UNION ALL
SELECT oid, NULL, NULL, NULL, NULL, NULL, NULL, pg_catalog.pg_table_is_visible(oid)
FROM pg_catalog.pg_class
WHERE oid >= '16384' AND relkind IN ('r', 'p', 'v', 'm', 'f', 'S')
ORDER BY 1, 2
