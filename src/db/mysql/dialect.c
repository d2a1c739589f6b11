/* dialect.c: how the SQL of MySQL and MariaDB differs from other engines'. */
#include "db/conventions.h"
#include "db/mysql/connection.h"

#define FIRST_MYSQL_WITH_WINDOWS 80000

/* The words that either reserves, in any version. */
static const char KEYWORDS[] =
    "ACCESSIBLE ADD ALL ALTER ANALYZE AND ARRAY AS ASC ASENSITIVE BEFORE BETWEEN BIGINT BINARY "
    "BLOB BOTH BY CALL CASCADE CASE CHANGE CHAR CHARACTER CHECK COLLATE COLUMN CONDITION "
    "CONSTRAINT CONTINUE CONVERT CREATE CROSS CUBE CUME_DIST CURRENT_DATE CURRENT_ROLE "
    "CURRENT_TIME CURRENT_TIMESTAMP CURRENT_USER CURSOR DATABASE DATABASES DAY_HOUR "
    "DAY_MICROSECOND DAY_MINUTE DAY_SECOND DEC DECIMAL DECLARE DEFAULT DELAYED DELETE "
    "DELETE_DOMAIN_ID DENSE_RANK DESC DESCRIBE DETERMINISTIC DISTINCT DISTINCTROW DIV DOUBLE "
    "DO_DOMAIN_IDS DROP DUAL EACH ELSE ELSEIF EMPTY ENCLOSED ESCAPED EXCEPT EXISTS EXIT EXPLAIN "
    "EXTERNAL FALSE FETCH FIRST_VALUE FLOAT FLOAT4 FLOAT8 FOR FORCE FOREIGN FROM FULLTEXT FUNCTION "
    "GENERATED GET GRANT GROUP GROUPING GROUPS HAVING HIGH_PRIORITY HOUR_MICROSECOND HOUR_MINUTE "
    "HOUR_SECOND IF IGNORE IGNORE_DOMAIN_IDS IN INDEX INFILE INNER INOUT INSENSITIVE INSERT INT "
    "INT1 INT2 INT3 INT4 INT8 INTEGER INTERSECT INTERVAL INTO IO_AFTER_GTIDS IO_BEFORE_GTIDS IS "
    "ITERATE JOIN JSON_TABLE KEY KEYS KILL LAG LAST_VALUE LATERAL LEAD LEADING LEAVE LEFT LIBRARY "
    "LIKE LIMIT LINEAR LINES LOAD LOCALTIME LOCALTIMESTAMP LOCK LONG LONGBLOB LONGTEXT LOOP "
    "LOW_PRIORITY MANUAL MASTER_BIND MASTER_DEMOTE_TO_REPLICA MASTER_DEMOTE_TO_SLAVE "
    "MASTER_SSL_VERIFY_SERVER_CERT MATCH MAXVALUE MEDIUMBLOB MEDIUMINT MEDIUMTEXT MEMBER MIDDLEINT "
    "MINUTE_MICROSECOND MINUTE_SECOND MOD MODIFIES NATURAL NOT NO_WRITE_TO_BINLOG NTH_VALUE NTILE "
    "NULL NUMERIC OF OFFSET ON OPTIMIZE OPTIMIZER_COSTS OPTION OPTIONALLY OR ORDER OUT OUTER "
    "OUTFILE OVER PAGE_CHECKSUM PARALLEL PARSE_VCOL_EXPR PARTITION PERCENT_RANK PORTION PRECISION "
    "PRIMARY PROCEDURE PURGE QUALIFY RANGE RANK READ READS READ_WRITE REAL RECURSIVE REFERENCES "
    "REF_SYSTEM_ID REGEXP RELEASE RENAME REPEAT REPLACE REQUIRE RESIGNAL RESTRICT RETURN RETURNING "
    "REVOKE RIGHT RLIKE ROW ROWS ROW_NUMBER SCHEMA SCHEMAS SECOND_MICROSECOND SELECT SENSITIVE "
    "SEPARATOR SET SHOW SIGNAL SMALLINT SPATIAL SPECIFIC SQL SQLEXCEPTION SQLSTATE SQLWARNING "
    "SQL_BIG_RESULT SQL_BUFFER_RESULT SQL_CACHE SQL_CALC_FOUND_ROWS SQL_NO_CACHE SQL_SMALL_RESULT "
    "SSL STARTING STATS_AUTO_RECALC STATS_PERSISTENT STATS_SAMPLE_PAGES STORED STRAIGHT_JOIN "
    "SYSTEM TABLE TABLESAMPLE TERMINATED THEN TINYBLOB TINYINT TINYTEXT TO TRAILING TRIGGER TRUE "
    "UNDO UNION UNIQUE UNLOCK UNSIGNED UPDATE USAGE USE USING UTC_DATE UTC_TIME UTC_TIMESTAMP "
    "VALUES VARBINARY VARCHAR VARCHARACTER VARYING VECTOR VIRTUAL WHEN WHERE WHILE WINDOW WITH "
    "WRITE XOR YEAR_MONTH ZEROFILL";

static const Equivalent EQUIVALENTS[] = {
    {"STRFTIME", TRUE, "DATE_FORMAT(d, format), where %i is the minute"},
    {"TO_CHAR", TRUE, "DATE_FORMAT(d, format)"},
    {"TO_DATE", TRUE, "STR_TO_DATE(text, format)"},
    {"DATE_TRUNC", TRUE, "DATE_FORMAT(d, '%Y-%m-01') or DATE_FORMAT(d, '%Y-01-01')"},
    {"DATE_PART", TRUE, "EXTRACT(unit FROM d)"},
    {"DATEPART", TRUE, "EXTRACT(unit FROM d)"},
    {"DATEADD", TRUE, "d + INTERVAL n DAY"},
    {"JULIANDAY", TRUE, "TO_DAYS({x})"},
    {"GETDATE", TRUE, "NOW()"},
    {"LEN", TRUE, "CHAR_LENGTH({x})"},
    {"IIF", TRUE, "IF({x})"},
    {"RANDOM", TRUE, "RAND()"},
    {"STRING_AGG", TRUE, "GROUP_CONCAT(x SEPARATOR s)"},
    {"ARRAY_AGG", TRUE, "JSON_ARRAYAGG({x})"},
    {"SPLIT_PART", TRUE, "SUBSTRING_INDEX(text, delimiter, n)"},
    {"FILTER", TRUE, "CASE WHEN inside the aggregate"},
    {"ILIKE", FALSE, "LIKE"},
    {"NULLS", FALSE, "ORDER BY x IS NULL, x"},
    {"FULL", FALSE, "a LEFT JOIN and a RIGHT JOIN under UNION"},
    {"TOP", FALSE, "LIMIT at the end"},
    {NULL},
};

/* An underscore and a character set's name would start a string. */
static gboolean
is_keyword(const char *word, size_t length)
{
    return *word == '_' || word_is_one_of(word, length, KEYWORDS);
}

static const Traits TRAITS = {
    .compares_as_numbers = TRUE,
    .takes_bad_dates = TRUE,
    .takes_bare_columns = TRUE,
    .sorts_null_lowest = TRUE,
    .lower = "lower",
    .other_aggregates = "std json_arrayagg json_objectagg st_collect",
};

/* No example holds a value, since a small model would copy it into its filter. */
#define IDIOMS                                                                                     \
    "Quote names with backticks. For dates use YEAR(d), DATE_FORMAT(d, '%Y-%m'), "                 \
    "DATEDIFF(later, earlier) and d - INTERVAL n DAY. Join text with CONCAT(), not ||. "           \
    "There is no FULL JOIN, and a subquery in FROM needs an alias."

#define DIALECT(title, more_idioms)                                                                \
    {                                                                                              \
        .name = (title), .syntax = &MYSQL_SYNTAX, .rules = &MYSQL_RULES, .traits = &TRAITS,        \
        .substring = "SUBSTRING", .is_keyword = is_keyword, .idioms = IDIOMS more_idioms,          \
        .equivalents = EQUIVALENTS,                                                                \
    }

static const Dialect MARIADB_DIALECT = DIALECT("MariaDB", " Read JSON with JSON_VALUE(), not ->>.");
static const Dialect MYSQL_DIALECT =
    DIALECT("MySQL", " Every selected column must be grouped or aggregated.");
static const Dialect OLD_MYSQL_DIALECT =
    DIALECT("MySQL", " This version has no WITH and no window functions.");

const Dialect *
my_dialect(const Connection *handle)
{
    const MyConnection *connection = handle;

    if (connection->is_mariadb)
        return &MARIADB_DIALECT;
    return connection->version >= FIRST_MYSQL_WITH_WINDOWS ? &MYSQL_DIALECT : &OLD_MYSQL_DIALECT;
}
