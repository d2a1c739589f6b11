/* equivalents.h: spot another engine's way of saying something, and give this one's. */
#pragma once

#include "sql/dialect.h"

/* Sentences such as "Replace LEN(a) with length(a).", or "" when nothing is foreign. */
char *sql_suggest_equivalents(const Dialect *dialect, const char *sql);
/* @sql with those calls replaced that have an exact equivalent. */
char *sql_translate_calls(const Dialect *dialect, const char *sql);
