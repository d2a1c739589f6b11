-- The queries of views and the expressions of generated columns. Printing one waits for a lock on
-- its tables, so during a migration the view has none, and the column is taken to use every other.
WITH locked AS MATERIALIZED (
    SELECT relation FROM pg_locks WHERE mode = 'AccessExclusiveLock' AND relation IS NOT NULL
)
SELECT r.ev_class AS relid, NULL AS attname, l.is_locked,
       CASE WHEN NOT l.is_locked THEN rtrim(pg_get_viewdef(r.ev_class), ';') END AS text
FROM pg_rewrite r,
LATERAL (SELECT r.ev_class IN (TABLE locked) OR r.oid IN (
    SELECT objid FROM pg_depend WHERE classid = 'pg_rewrite'::regclass
    AND refclassid = 'pg_class'::regclass AND refobjid = ANY (ARRAY(TABLE locked)))) l(is_locked)
WHERE r.ev_class >= 16384 AND r.ev_type = '1'
UNION ALL
SELECT a.attrelid, a.attname, l.is_locked,
       CASE WHEN NOT l.is_locked THEN pg_get_expr(d.adbin, d.adrelid) ELSE (
           SELECT format('ROW(%s)', string_agg(quote_ident(attname), ', ')) FROM pg_attribute
           WHERE attrelid = a.attrelid AND attnum > 0 AND NOT attisdropped AND attgenerated = '')
       END
FROM pg_attrdef d
JOIN pg_attribute a ON a.attrelid = d.adrelid AND a.attnum = d.adnum,
LATERAL (SELECT d.adrelid IN (TABLE locked)) l(is_locked)
WHERE a.attgenerated <> ''
