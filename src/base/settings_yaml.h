/* settings_yaml.h: settings from a file: askdb's own names, then the sections of QueryAgent's
 * config.yaml. Both fill only what @config lacks, and an error's message starts with the number
 * of its line. */
#pragma once

#include "base/variables.h"
#include "base/yaml_entries.h"

#define YAML_SHAPE_HINT "Write one setting a line, as in \"db: shop.db\"."

typedef struct {
    const Entry *root;
    const char *name;
    SettingSource source;
    const Variables *variables;
    gboolean has_sections; /* as sections_are_certain() says */
} SettingsFile;

/* settings_yaml.c */
gboolean settings_read_file(AskdbConfig *config, const SettingsFile *file, GError **error);

/* settings_sections.c */
/* Whether @entry is for settings_read_sections(), rather than one of askdb's own names. */
gboolean sections_claim(const SettingsFile *file, const Entry *entry);
/* Whether a file that merely has the usual name is surely in this form. */
gboolean sections_are_certain(const Entry *root);
gboolean settings_read_sections(AskdbConfig *config, const SettingsFile *file, GError **error);
