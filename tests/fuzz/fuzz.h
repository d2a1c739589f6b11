/* fuzz.h: what the targets share. Each calls the product on bytes, and asserts what must hold for
 * any bytes. None opens a socket; the files that they need go into the working directory. */
#pragma once

#include "base/json.h"
#include "db/schema.h"
#include "sql/dialect.h"

#include <askdb.h>

/* Parts an input into a target's arguments. */
#define PART_END "\f"
#define DIALECT_COUNT 4

typedef struct {
    const char *name;
    /* Exactly one of these two. Text is valid UTF-8; bytes have a NUL after them. */
    void (*take_text)(const char *text);
    void (*take_bytes)(const char *bytes, size_t size);
    void (*prepare)(void); /* optional */
} Target;

extern const Target LEXER_TARGET, REWRITE_TARGET, EXTRACT_TARGET, GUARD_TARGET, SECRETS_TARGET,
    MEND_TARGET, EVENTS_TARGET, THINKING_TARGET, CLICKHOUSE_TARGET, URL_TARGET, FIGURES_TARGET,
    TRACE_TARGET, DOTENV_TARGET, CASES_TARGET, MCP_TARGET;

/* targets.c */
const Target *target_prepare(const char *name);
void target_run(const Target *target, const char *bytes, size_t size);
/* The same choices for the same bytes, so that a finding can be repeated. */
guint32 seed_of(const char *bytes, size_t size);
/* From 1 to @left, and mostly small. Moves @seed on. */
size_t draw_length(guint32 *seed, size_t left);
/* "" past the last part. */
char *input_part(const char *text, guint index);
void overwrite_file(int file, const char *bytes, size_t size);
/* Fails unless @text is JSON. */
json_t *parse_json(const char *text);
void assert_text(const char *text);
/* An error must be fit to show. */
void assert_error(const GError *error);

/* databases.c */
const Dialect *dialect_at(size_t index);
/* From NULL-terminated name, value pairs. */
AskdbConfig *config_of(const char *const *pairs);
/* Its column "email" is hidden. */
Askdb *open_shop(const char *database);
Schema *read_demo_schema(void);
