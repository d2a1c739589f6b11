-- A row for each column of each primary (p), unique (u) and foreign (f) key.
SELECT i.indrelid AS relid, CASE WHEN i.indisprimary THEN 'p' ELSE 'u' END AS kind,
       i.indexrelid AS key, k.place, k.place = 1 AS is_first, a.attname,
       NULL AS target_schema, NULL AS target, NULL AS target_column
FROM pg_index i
CROSS JOIN unnest(i.indkey) WITH ORDINALITY AS k(attnum, place)
JOIN pg_attribute a ON a.attrelid = i.indrelid AND a.attnum = k.attnum
WHERE i.indrelid >= 16384 AND i.indisunique AND i.indisvalid AND i.indpred IS NULL
  AND i.indexprs IS NULL AND k.place <= i.indnkeyatts
UNION ALL
SELECT c.conrelid, 'f', c.oid, k.place, k.place = 1, a.attname, n.nspname, t.relname, ta.attname
FROM pg_constraint c
CROSS JOIN unnest(c.conkey, c.confkey) WITH ORDINALITY AS k(attnum, target, place)
JOIN pg_attribute a ON a.attrelid = c.conrelid AND a.attnum = k.attnum
JOIN pg_attribute ta ON ta.attrelid = c.confrelid AND ta.attnum = k.target
JOIN pg_class t ON t.oid = c.confrelid
JOIN pg_namespace n ON n.oid = t.relnamespace
WHERE c.contype = 'f' AND c.conparentid = 0
ORDER BY 1, 2, 3, 4
