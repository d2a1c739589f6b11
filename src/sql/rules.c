#include "sql/rules.h"

#include "sql/respellings.h"

#define FILES "touches the server's files"
#define NETWORK "reaches other servers"
#define WAITS "only waits"
#define LOCKS "takes or inspects a lock"
#define SESSIONS "touches other sessions"
#define SEQUENCES "touches a sequence"
#define SETTINGS "changes the session or the server"
#define UNSEEN "runs code or reads tables that the guard cannot see"

#define ROW_LOCK "a statement that locks rows"

const Rules SQLITE_RULES = {
    .has_authorizer = TRUE,
    .respellings = SQLITE_RESPELLINGS,
    .secret_tables =
        (const SecretTables[]){{"main", "sqlite_stat3 sqlite_stat4", "sample"}, {NULL}},
    .takes_strings_as_names = TRUE,
    .takes_table_after_in = TRUE,
    .key_aliases = "rowid oid _rowid_",
    .star_words = "match",
};

/* These serve function bodies, which have no tree. */
static const Phrase POSTGRES_PHRASES[] = {
    {"FOR UPDATE", ROW_LOCK},
    {"FOR NO KEY", ROW_LOCK},
    {"FOR SHARE", ROW_LOCK},
    {"FOR KEY", ROW_LOCK},
    {"INSERT INTO", "INSERT", TRUE},
    {"MERGE INTO", "MERGE", TRUE},
    {"DELETE FROM", "DELETE", TRUE},
    {"UPDATE ?", "UPDATE", TRUE},
    {"U & ?", "a name with Unicode escapes here"},
    {NULL},
};

/* Any other built-in function that the catalog calls volatile is refused too. */
static const UnsafeFunctions POSTGRES_FUNCTIONS[] = {
    {"pg_read_* pg_ls_* pg_stat_file pg_file_* pg_logdir_ls lo_* loread lowrite", FILES},
    {"dblink* postgres_fdw_* http http_*", NETWORK},
    {"pg_sleep*", WAITS},
    {"pg_advisory_* pg_try_advisory_*", LOCKS},
    {"pg_cancel_backend pg_terminate_backend pg_notify pg_stat_get_activity "
     "pg_stat_get_backend_activity pg_stat_get_wal_receiver",
     SESSIONS},
    {"nextval setval currval lastval", SEQUENCES},
    {"set_config setseed txid_current pg_current_xact_id pg_reload_conf", SETTINGS},
    {"query_to_xml* table_to_xml* schema_to_xml* database_to_xml* cursor_to_xml* ts_stat "
     "crosstab* connectby xpath_table get_raw_page bt_page_items pg_mcv_list_items",
     UNSEEN, TRUE},
    {NULL},
};

static const SecretTables POSTGRES_SECRETS[] = {
    {"pg_catalog",
     "pg_authid pg_shadow pg_user_mapping pg_user_mappings pg_subscription pg_statistic "
     "pg_statistic_ext_data pg_hba_file_rules pg_ident_file_mappings pg_file_settings"},
    {"information_schema", "user_mapping_options _pg_user_mappings"},
    {"pg_catalog", "pg_stats pg_stats_ext pg_stats_ext_exprs",
     "most_common_vals histogram_bounds most_common_elems range_bounds_histogram",
     "schemaname tablename attname inherited null_frac avg_width n_distinct most_common_freqs "
     "correlation most_common_elem_freqs elem_count_histogram statistics_name attnames kinds "
     "dependencies expr"},
    {"pg_catalog", "pg_stat_activity", "query",
     "datid datname pid leader_pid usesysid usename application_name client_addr client_hostname "
     "client_port backend_start xact_start query_start state_change wait_event_type wait_event "
     "state backend_xid backend_xmin query_id backend_type"},
    {NULL},
};

const Rules POSTGRES_RULES = {
    .has_own_tree = TRUE,
    .phrases = POSTGRES_PHRASES,
    .unsafe_functions = POSTGRES_FUNCTIONS,
    .harmless_functions =
        "random random_normal gen_random_uuid uuidv4 uuidv7 array_sample array_shuffle "
        "clock_timestamp timeofday bernoulli system current_query pg_relation_size "
        "pg_total_relation_size pg_table_size pg_indexes_size pg_database_size pg_tablespace_size "
        "pg_partition_tree pg_partition_ancestors pg_is_in_recovery pg_last_wal_* "
        "pg_last_xact_replay_timestamp pg_current_wal_* pg_blocking_pids pg_jit_available",
    .secret_tables = POSTGRES_SECRETS,
    .private_schemas = "pg_toast",
    .names_keep_case = TRUE,
    .has_row_values = TRUE,
    .has_ordered_with = TRUE,
};

static const Phrase MYSQL_PHRASES[] = {
    {"FOR UPDATE", ROW_LOCK},
    {"FOR SHARE", ROW_LOCK},
    {"LOCK IN", ROW_LOCK},
    {"INSERT !(", "INSERT", TRUE},
    {"REPLACE !(", "REPLACE", TRUE},
    {"UPDATE", "UPDATE", TRUE},
    {"DELETE", "DELETE", TRUE},
    {"INTO OUTFILE", "a statement that writes a file"},
    {"INTO DUMPFILE", "a statement that writes a file"},
    {"INTO @", "a statement that sets a variable"},
    {"INTO", "SELECT INTO", FALSE, TRUE},
    {": =", "a statement that sets a variable", FALSE, TRUE},
    {"@ ? : =", "a statement that sets a variable"},
    {"NEXT VALUE FOR", "a statement that touches a sequence"},
    {"PREVIOUS VALUE FOR", "a statement that touches a sequence"},
    {"PROCEDURE", "a statement that calls a procedure"},
    {NULL},
};

static const UnsafeFunctions MYSQL_FUNCTIONS[] = {
    {"load_file binlog_gtid_pos audit_log_*", FILES},
    {"spider_* group_replication_* asynchronous_connection_*", NETWORK},
    {"sleep benchmark master_pos_wait source_pos_wait master_gtid_wait wsrep_sync_wait* "
     "wait_for_executed_gtid_set wait_until_sql_thread_after_gtids",
     WAITS},
    {"get_lock release_lock release_all_locks is_free_lock is_used_lock service_get_* "
     "service_release_locks",
     LOCKS},
    {"nextval setval lastval", SEQUENCES},
    {"last_insert_id version_tokens_* keyring_* sys_set", SETTINGS},
    {"sys_exec sys_eval sys_get", UNSEEN},
    {NULL},
};

static const SecretTables MYSQL_SECRETS[] = {
    {"information_schema", "processlist", "info info_binary"},
    {"information_schema", "innodb_trx", "trx_query"},
    {"information_schema", "innodb_locks", "lock_data"},
    {"information_schema", "column_statistics", "histogram"},
    {"information_schema", "innodb_ft_index_table innodb_ft_index_cache query_cache_info"},
    {NULL},
};

const Rules MYSQL_RULES = {
    .respellings = MYSQL_RESPELLINGS,
    .shown_things =
        "TABLES TABLE DATABASES DATABASE SCHEMAS SCHEMA COLUMNS FIELDS INDEX INDEXES "
        "KEYS VIEW TRIGGERS EVENTS VARIABLES STATUS COLLATION CHARSET CHARACTER ENGINES",
    .phrases = MYSQL_PHRASES,
    .unsafe_functions = MYSQL_FUNCTIONS,
    .secret_tables = MYSQL_SECRETS,
    .private_schemas = "mysql performance_schema sys",
    .public_tables = "mysql.time_zone* mysql.innodb_table_stats sys.format_*",
    .runs_comments = TRUE,
    .has_ordered_with = TRUE,
    .plans_quote_values = TRUE,
    .key_aliases = "_rowid",
};

/* ClickHouse reserves no word, so a column may be called update, settings or format. */
static const Phrase CLICKHOUSE_PHRASES[] = {
    {"INSERT INTO", "INSERT", TRUE},
    {"INTO OUTFILE", "a statement that writes a file"},
    {"SETTINGS ? =", "a statement that changes settings"},
    {"SETTINGS ? . ?", "a statement that changes settings"},
    {"PARALLEL WITH", "more than one statement"},
    {"FORMAT DESC"},
    {"FORMAT ASC"},
    {"FORMAT END"},
    {"FORMAT ? $", "a statement that chooses its own FORMAT"},
    {NULL},
};

static const UnsafeFunctions CLICKHOUSE_FUNCTIONS[] = {
    {"file filecluster catboost* modelevaluate", FILES},
    {"url urlcluster remote remotesecure cluster clusterallreplicas s3* gcs oss cosn hdfs* "
     "azureblobstorage* iceberg* deltalake* hudi* mysql postgresql mongodb redis sqlite jdbc odbc "
     "hive hascolumnintable aigenerate aiembed aiclassify aiextract aitranslate",
     NETWORK},
    {"sleep sleepeachrow", WAITS},
    {"generateserialid", SEQUENCES},
    {"executable input merge mergetree* dictionary loop getclienthttpheader addressto* "
     "globalin* globalnotin* globalnullin* globalnotnullin* notin* nullin* notnullin* "
     "inignoreset",
     UNSEEN},
    {NULL},
};

static const SecretTables CLICKHOUSE_SECRETS[] = {
    {"system", "tables databases", "create_table_query engine_full"},
    {NULL},
};

const Rules CLICKHOUSE_RULES = {
    .shown_things = "TABLES DATABASES COLUMNS FIELDS INDEX INDEXES DICTIONARIES FUNCTIONS",
    .phrases = CLICKHOUSE_PHRASES,
    .unsafe_functions = CLICKHOUSE_FUNCTIONS,
    .table_functions = "numbers numbers_mt zeros zeros_mt generate_series generateseries "
                       "generaterandom values view null format",
    .lookup_functions = "dictget* dicthas dictisin joinget*",
    .secret_tables = CLICKHOUSE_SECRETS,
    .private_schemas = "system",
    .public_tables = "system.one system.numbers* system.zeros* system.tables system.columns "
                     "system.databases system.functions system.parts system.settings "
                     "system.time_zones system.data_type_families system.table_engines "
                     "system.formats system.metrics system.events system.asynchronous_metrics "
                     "system.data_skipping_indices",
    .has_versioned_lexer = TRUE,
    .names_keep_case = TRUE,
    .takes_table_after_in = TRUE,
    .takes_table_in_brackets = TRUE,
    .star_words = "columns",
    .call_words = "APPLY",
};
