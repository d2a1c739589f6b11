/* placing.h: write a verified query into the text of a metrics file.
 *
 * The text is edited in place, since an emitter would drop comments and layout. An unusual layout
 * can defeat the edit, so the caller reads the result back. */
#pragma once

#include "base/yaml_entries.h"
#include "knowledge/knowledge.h"

#define VERIFIED_SECTION "verified_queries"

/* @root is the tree of @content, which is UTF-8. A query with the same question gets the new SQL.
 */
void place_verified(GString *content, const Entry *root, const VerifiedQuery *query);
