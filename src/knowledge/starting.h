/* starting.h: write a commented metrics file to start from. */
#pragma once

#include "db/schema.h"

/* It lists the tables of @schema, unless that is NULL. It never replaces a file. */
gboolean knowledge_write_starting(const char *path, const Schema *schema, GError **error);
