/* setting_value.h: the kinds of settings, and the values that each can take. */
#pragma once

#include "base/settings.h"

typedef enum {
    KIND_TEXT,
    KIND_PATH, /* "~/" is the home folder */
    KIND_LIST, /* its items are joined by commas */
    KIND_SECRET,
    KIND_CHOICE,
    KIND_SWITCH,
    KIND_COUNT,
    KIND_SECONDS,
    KIND_FRACTION,
} SettingKind;

typedef struct {
    const char *name;
    const char *variable;
    SettingKind kind;
    const char *fallback;
    double minimum;
    double maximum;
    const char *const *choices;
} SettingSpec;

/* settings.c */
const SettingSpec *setting_spec(Setting setting);

/* config.c: whether it was given a value, which a default is not. */
gboolean config_has(const AskdbConfig *config, Setting setting);

/* Fails for what is too long, or not UTF-8. */
gboolean setting_check_text(Setting setting, const char *text, GError **error);
