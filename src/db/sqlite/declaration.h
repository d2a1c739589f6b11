/* declaration.h: what SQLite tells only in the text of a CREATE statement. */
#pragma once

#include "db/schema.h"

/* Fills the expressions of generated columns from the CREATE TABLE in @sql. */
void declaration_read_expressions(Table *table, const char *sql);
/* The table whose text a virtual table indexes or lists the words of; or NULL. */
char *declaration_source_table(const char *sql);
