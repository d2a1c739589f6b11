-- $1 is the time limit in milliseconds, $2 that for a lock, and $3 the URL's search path or ''.
-- A shorter limit that an administrator has set stays. askdb.search_path keeps the path for
-- the catalog's queries, which change it.
SELECT pg_catalog.set_config('standard_conforming_strings', 'on', true),
       pg_catalog.set_config('DateStyle', 'ISO', true),
       pg_catalog.set_config('extra_float_digits', '1', true),
       pg_catalog.set_config('bytea_output', 'hex', true),
       pg_catalog.set_config('client_min_messages', 'error', true),
       -- From SQL_ASCII the server converts nothing, and would fail on a byte that is not UTF-8.
       pg_catalog.set_config('client_encoding', CASE pg_catalog.current_setting('server_encoding')
           WHEN 'SQL_ASCII' THEN 'SQL_ASCII' ELSE 'UTF8' END, true),
       CASE WHEN pg_catalog.current_setting('statement_timeout')::interval
                 NOT BETWEEN '1ms' AND $1::integer::float8 * interval '1ms'
           THEN pg_catalog.set_config('statement_timeout', $1::integer::text, true) END,
       pg_catalog.set_config('lock_timeout', $2, true),
       pg_catalog.set_config('idle_in_transaction_session_timeout', '1min', true),
       -- Stops the statement when askdb is killed. Some systems refuse the setting.
       CASE WHEN pg_catalog.version() LIKE '%linux%' AND
                 pg_catalog.current_setting('client_connection_check_interval', true) IS NOT NULL
           THEN pg_catalog.set_config('client_connection_check_interval', '500ms', true) END,
       pg_catalog.set_config('askdb.search_path', pg_catalog.set_config('search_path',
           COALESCE(NULLIF($3::text, ''), pg_catalog.current_setting('search_path')), true), true)
