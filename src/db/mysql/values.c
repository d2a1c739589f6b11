/* values.c: MySQL's columns and values, which arrive as the text that its client prints. */
#include "db/conventions.h"
#include "db/mysql/connection.h"

#define BINARY_CHARSET 63

typedef struct {
    const char *name;
    AskdbValueType value;
    const char *binary_name; /* of the same type without a character set */
} Type;

static const Type TYPES[] = {
    [MYSQL_TYPE_TINY] = {"TINYINT", ASKDB_VALUE_INTEGER},
    [MYSQL_TYPE_SHORT] = {"SMALLINT", ASKDB_VALUE_INTEGER},
    [MYSQL_TYPE_INT24] = {"MEDIUMINT", ASKDB_VALUE_INTEGER},
    [MYSQL_TYPE_LONG] = {"INT", ASKDB_VALUE_INTEGER},
    [MYSQL_TYPE_LONGLONG] = {"BIGINT", ASKDB_VALUE_INTEGER},
    [MYSQL_TYPE_YEAR] = {"YEAR", ASKDB_VALUE_INTEGER},
    [MYSQL_TYPE_BIT] = {"BIT", ASKDB_VALUE_INTEGER},
    [MYSQL_TYPE_DECIMAL] = {"DECIMAL", ASKDB_VALUE_DECIMAL},
    [MYSQL_TYPE_NEWDECIMAL] = {"DECIMAL", ASKDB_VALUE_DECIMAL},
    [MYSQL_TYPE_FLOAT] = {"FLOAT", ASKDB_VALUE_REAL},
    [MYSQL_TYPE_DOUBLE] = {"DOUBLE", ASKDB_VALUE_REAL},
    [MYSQL_TYPE_NULL] = {"", ASKDB_VALUE_TEXT},
    [MYSQL_TYPE_DATE] = {"DATE", ASKDB_VALUE_TEXT},
    [MYSQL_TYPE_NEWDATE] = {"DATE", ASKDB_VALUE_TEXT},
    [MYSQL_TYPE_TIME] = {"TIME", ASKDB_VALUE_TEXT},
    [MYSQL_TYPE_DATETIME] = {"DATETIME", ASKDB_VALUE_TEXT},
    [MYSQL_TYPE_TIMESTAMP] = {"TIMESTAMP", ASKDB_VALUE_TEXT},
    [MYSQL_TYPE_JSON] = {"JSON", ASKDB_VALUE_TEXT},
    [MYSQL_TYPE_ENUM] = {"ENUM", ASKDB_VALUE_TEXT},
    [MYSQL_TYPE_SET] = {"SET", ASKDB_VALUE_TEXT},
    [MYSQL_TYPE_STRING] = {"CHAR", ASKDB_VALUE_TEXT, "BINARY"},
    [MYSQL_TYPE_VARCHAR] = {"VARCHAR", ASKDB_VALUE_TEXT, "VARBINARY"},
    [MYSQL_TYPE_VAR_STRING] = {"VARCHAR", ASKDB_VALUE_TEXT, "VARBINARY"},
    [MYSQL_TYPE_GEOMETRY] = {"GEOMETRY", ASKDB_VALUE_BLOB},
};

static Type
type_of(const MYSQL_FIELD *field)
{
    const gboolean is_known = field->type < G_N_ELEMENTS(TYPES) && TYPES[field->type].name != NULL;
    const Type type = is_known ? TYPES[field->type] : (Type){"TEXT", ASKDB_VALUE_TEXT, "BLOB"};

    if (field->flags & (ENUM_FLAG | SET_FLAG))
        return TYPES[field->flags & ENUM_FLAG ? MYSQL_TYPE_ENUM : MYSQL_TYPE_SET];
    if (field->charsetnr == BINARY_CHARSET && type.binary_name != NULL)
        return (Type){type.binary_name, ASKDB_VALUE_BLOB};
    return type;
}

void
my_add_column(AskdbQuery *result, const MYSQL_FIELD *field)
{
    const Type type = type_of(field);
    const gboolean is_unsigned =
        (field->flags & UNSIGNED_FLAG) && g_str_has_suffix(type.name, "INT");
    MARIADB_CONST_STRING own = {0};
    g_autofree char *name = NULL;

    /* MariaDB sends JSON, UUID and INET6 as text, with their names beside it. */
    if (mariadb_field_attr(&own, field, MARIADB_FIELD_ATTR_DATA_TYPE_NAME) != 0 || own.length == 0)
        mariadb_field_attr(&own, field, MARIADB_FIELD_ATTR_FORMAT_NAME);
    name = own.length > 0 ? g_ascii_strup(own.str, (gssize)own.length)
                          : g_strconcat(type.name, is_unsigned ? " UNSIGNED" : "", NULL);
    result_add_column(result, field->name, name);
}

static void
add_bits(AskdbQuery *result, const char *bytes, size_t length)
{
    g_autofree char *digits = NULL;
    guint64 number = 0;

    for (size_t i = 0; i < length; i++)
        number = number << CHAR_BIT | (guchar)bytes[i];
    digits = g_strdup_printf("%" G_GUINT64_FORMAT, number);
    result_add_text(result, ASKDB_VALUE_INTEGER, digits, strlen(digits));
}

gboolean
my_add_row(AskdbQuery *result, MYSQL_RES *rows, MYSQL_ROW row, const QueryLimits *limits)
{
    const MYSQL_FIELD *fields = mysql_fetch_fields(rows);
    const unsigned long *lengths = mysql_fetch_lengths(rows);
    const unsigned count = mysql_num_fields(rows);
    size_t bytes = 0;

    for (unsigned i = 0; i < count; i++)
        bytes += lengths[i] * (type_of(&fields[i]).value == ASKDB_VALUE_BLOB ? 2 : 1);
    if (!result_admit_row(result, bytes, limits))
        return FALSE;
    for (unsigned i = 0; i < count; i++) {
        const AskdbValueType type = row[i] ? type_of(&fields[i]).value : ASKDB_VALUE_NULL;

        if (type == ASKDB_VALUE_BLOB)
            result_add_hex(result, row[i], lengths[i]);
        else if (type == ASKDB_VALUE_INTEGER && fields[i].type == MYSQL_TYPE_BIT)
            add_bits(result, row[i], lengths[i]);
        else
            result_add_text(result, type, row[i], lengths[i]);
    }
    return TRUE;
}
