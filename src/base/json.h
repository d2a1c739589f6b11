/* json.h: the JSON that askdb prints, and small readers over Jansson.
 *
 * Output is written directly, because Jansson would print 19.9 as
 * 19.899999999999999 and build a tree for every cell first. */
#pragma once

#include <glib.h>
#include <jansson.h>

G_DEFINE_AUTOPTR_CLEANUP_FUNC(json_t, json_decref)

/* Writes the comma that the next element of an open array or object needs. */
void emit_separator(GString *json);
void emit_key(GString *json, const char *key);
/* @text is valid UTF-8, or NULL for null. Control characters are all escaped,
 * so the output is also safe on a terminal. */
void emit_string(GString *json, const char *text);
/* The shortest digits that read back as the finite @number. */
void emit_double(GString *json, double number);
/* The same, or null for one that is not finite. */
void emit_double_or_null(GString *json, double number);
void emit_string_member(GString *json, const char *key, const char *text);
void emit_integer_member(GString *json, const char *key, gint64 number);
void emit_boolean_member(GString *json, const char *key, gboolean truth);

/* These treat a missing member, null and another type alike. */
const char *member_string(const json_t *object, const char *key);
/* "" instead of NULL. */
const char *member_text(const json_t *object, const char *key);
gint64 member_integer(const json_t *object, const char *key);

/* An array of the strings in @texts. */
json_t *texts_to_json(const GPtrArray *texts);
char *dump_json(const json_t *value);
