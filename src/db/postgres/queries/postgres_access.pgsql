-- The gravest way in which the account, or a role that it can become, could change something.
-- Temporary tables, which any account may make, do not count.
WITH roles AS (
    SELECT * FROM pg_roles WHERE pg_has_role(session_user, oid, 'MEMBER')
), rights(rank, description) AS (
    SELECT CASE WHEN rolname = session_user THEN 0 ELSE 1 END,
           CASE WHEN rolname = session_user THEN 'is a superuser'
                ELSE format('can become the superuser "%s"', rolname) END
    FROM roles WHERE rolsuper
    UNION ALL
    SELECT 2, format('is a member of %s', rolname) FROM roles
    WHERE rolname IN ('pg_write_all_data', 'pg_write_server_files', 'pg_execute_server_program')
    UNION ALL
    SELECT 3, format(CASE WHEN c.relowner = r.oid THEN 'owns "%s.%s"'
                          ELSE 'can change the rows of "%s.%s"' END, n.nspname, c.relname)
    FROM roles r, pg_class c JOIN pg_namespace n ON n.oid = c.relnamespace
    WHERE NOT EXISTS (SELECT FROM roles WHERE rolsuper)
      AND c.oid >= 16384 AND c.relkind IN ('r', 'p', 'v', 'm', 'f') AND c.relpersistence <> 't'
      AND (c.relowner = r.oid OR has_table_privilege(r.oid, c.oid, 'DELETE, TRUNCATE')
           OR has_any_column_privilege(r.oid, c.oid, 'INSERT, UPDATE'))
    UNION ALL
    SELECT 4, format('can create tables in schema "%s"', n.nspname) FROM roles r, pg_namespace n
    WHERE n.nspname !~ '^pg_' AND has_schema_privilege(r.oid, n.oid, 'CREATE')
    UNION ALL
    SELECT 5, 'can create schemas' FROM roles
    WHERE has_database_privilege(oid, current_database(), 'CREATE')
    UNION ALL
    SELECT 6, CASE WHEN rolcreaterole THEN 'can create roles' ELSE 'can create databases' END
    FROM roles WHERE rolcreaterole OR rolcreatedb
)
SELECT session_user, current_database(),
       (SELECT description FROM rights ORDER BY rank, description LIMIT 1),
       has_schema_privilege('public', to_regnamespace('public'), 'CREATE')
