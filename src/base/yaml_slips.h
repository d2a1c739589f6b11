/* yaml_slips.h: name the mistakes that people make in YAML, which libyaml's messages do not. */
#pragma once

#include <glib.h>
#include <yaml.h>

/* The remedy for a character that looks right and is not, on @line or the one above; or NULL. */
const char *slip_of_look_alike(const GString *content, size_t line);
/* Says why @parser failed. The message starts with the number of the line. */
void slip_of_syntax(const yaml_parser_t *parser, const GString *content, const char *shape_hint,
                    GError **error);
/* Fails if @rest, which follows the unquoted @text, is a comment that reads as more of it. */
gboolean slip_check_comment(const char *text, const char *rest, GError **error);
