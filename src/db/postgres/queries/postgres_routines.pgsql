-- What the guard must judge: all that was created after initdb, and the volatile built-ins.
-- As in postgres_definitions.pgsql, a parsed body cannot be printed while its tables are locked.
WITH locked AS MATERIALIZED (
    SELECT objid FROM pg_depend
    WHERE classid = 'pg_proc'::regclass AND refclassid = 'pg_class'::regclass AND refobjid = ANY (
        ARRAY(SELECT relation FROM pg_locks WHERE mode = 'AccessExclusiveLock'))
), callers(namespace, name, functions) AS (
    SELECT p.pronamespace, p.proname,
           ARRAY[aggtransfn, aggfinalfn, aggcombinefn, aggserialfn, aggdeserialfn, aggmtransfn,
                 aggminvtransfn, aggmfinalfn]::oid[]
    FROM pg_aggregate a JOIN pg_proc p ON p.oid = a.aggfnoid WHERE p.oid >= 16384
    UNION ALL
    SELECT oprnamespace, oprname, ARRAY[oprcode]::oid[] FROM pg_operator
    WHERE oid >= 16384 AND oprcode <> 0
), routines(namespace, name, body, is_procedural, is_stable, is_built_in, is_locked) AS (
    SELECT p.pronamespace, p.proname,
           CASE WHEN l.lanname = 'plpgsql' THEN pg_get_functiondef(p.oid)
                WHEN l.lanname <> 'sql' THEN NULL
                WHEN p.prosrc <> '' THEN p.prosrc
                WHEN k.is_locked THEN NULL
                ELSE regexp_replace(regexp_replace({sql_body}, '^BEGIN ATOMIC(.*)END$', '\1'),
                                    '(^|;)\s*RETURN\M', '\1 SELECT', 'g') END,
           l.lanname = 'plpgsql', p.provolatile <> 'v' AND NOT k.is_locked, false, k.is_locked
    FROM pg_proc p JOIN pg_language l ON l.oid = p.prolang,
    LATERAL (SELECT p.oid IN (TABLE locked)) k(is_locked)
    WHERE p.oid >= 16384 AND p.prokind <> 'a'
    UNION ALL
    -- A call also runs the defaults of the arguments that it leaves out.
    SELECT pronamespace, proname, 'SELECT ' || pg_get_expr(proargdefaults, 0), false, false, false,
           false
    FROM pg_proc WHERE oid >= 16384 AND proargdefaults::text ~ 'funcid '
    UNION ALL
    SELECT namespace, name,
           (SELECT 'SELECT ' || string_agg(format('%s.%I(NULL)', pronamespace::regnamespace, proname),
                                           ', ')
            FROM pg_proc WHERE oid = ANY (functions)), false, false, false, false
    FROM callers
    UNION ALL
    SELECT DISTINCT pronamespace, proname, NULL, false, false, true, false
    FROM pg_proc WHERE oid < 16384 AND provolatile = 'v'
)
SELECT n.nspname, r.* FROM routines r JOIN pg_namespace n ON n.oid = r.namespace
WHERE n.nspname !~ '^pg_temp_'
