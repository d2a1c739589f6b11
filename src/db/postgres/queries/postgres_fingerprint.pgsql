-- Any change to a catalog's row gives it a new xmin; ANALYZE and VACUUM do not. Temporary tables
-- come and go all the time, so they are left out. A server that is made anew by an edited script
-- has the same xmins, but started later; replicas, which may share one address, are not made so.
WITH temporary AS MATERIALIZED (
    SELECT oid FROM pg_class WHERE oid >= 16384 AND relpersistence = 't'
)
SELECT concat_ws(' ', count(*), sum(xmin::text::bigint), current_user, version(),
                 current_setting('askdb.search_path'), current_setting('TimeZone'),
                 CASE WHEN NOT pg_is_in_recovery() THEN pg_postmaster_start_time() END,
                 (SELECT rolsuper FROM pg_roles WHERE rolname = current_user))
FROM (
    SELECT xmin FROM pg_class WHERE oid >= 16384 AND relpersistence <> 't'
    UNION ALL SELECT xmin FROM pg_attribute
        WHERE attrelid >= 16384 AND attnum > 0 AND attrelid NOT IN (TABLE temporary)
    UNION ALL SELECT xmin FROM pg_attrdef WHERE adrelid NOT IN (TABLE temporary)
    UNION ALL SELECT xmin FROM pg_constraint
        WHERE contype = 'f' AND conrelid NOT IN (TABLE temporary)
    UNION ALL SELECT xmin FROM pg_index
        WHERE indrelid >= 16384 AND indisunique AND indrelid NOT IN (TABLE temporary)
    UNION ALL SELECT xmin FROM pg_type WHERE oid >= 16384 AND typrelid = 0 AND typelem = 0
    UNION ALL SELECT xmin FROM pg_namespace WHERE nspname !~ '^pg_'
    UNION ALL SELECT xmin FROM pg_rewrite WHERE ev_class >= 16384
    UNION ALL SELECT xmin FROM pg_proc WHERE oid >= 16384
    UNION ALL SELECT xmin FROM pg_operator WHERE oid >= 16384
    UNION ALL SELECT xmin FROM pg_aggregate WHERE aggfnoid >= 16384
    UNION ALL SELECT xmin FROM pg_description WHERE objoid >= 16384
    UNION ALL SELECT xmin FROM pg_enum
    UNION ALL SELECT xmin FROM pg_inherits
    UNION ALL SELECT xmin FROM pg_auth_members
) AS versions
