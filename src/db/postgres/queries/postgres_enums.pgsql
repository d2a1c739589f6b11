-- The labels of each column whose type is an enum, or a domain over one.
WITH RECURSIVE types(oid, enum) AS (
    SELECT oid, oid FROM pg_type WHERE typtype = 'e'
    UNION ALL
    SELECT d.oid, t.enum FROM types t JOIN pg_type d ON d.typbasetype = t.oid
)
SELECT a.attrelid AS relid, a.attname, e.enumlabel
FROM types t
JOIN pg_attribute a ON a.atttypid = t.oid
JOIN pg_enum e ON e.enumtypid = t.enum
WHERE a.attrelid >= 16384 AND NOT a.attisdropped
ORDER BY a.attrelid, a.attnum, e.enumsortorder
