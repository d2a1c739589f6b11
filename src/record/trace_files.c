#include "record/trace_files.h"

#include "store/location.h"

#include <unistd.h>

#define HASH_DIGITS 12
#define TIME_FORMAT "askdb-%Y%m%dT%H%M%S.%fZ"
#define TIME_PATTERN "askdb-????????T??????.??????Z"

char *
trace_folder(const AskdbConfig *config)
{
    const char *given = config_text(config, SETTING_TRACE_DIR);

    return given ? g_strdup(given) : state_path("traces");
}

static char *
name_with(const char *time, const char *owner, const char *conversation)
{
    GString *name = g_string_new(time);
    const char *parts[] = {owner, conversation};

    for (size_t i = 0; i < G_N_ELEMENTS(parts); i++) {
        g_autofree char *hash =
            parts[i] ? g_compute_checksum_for_string(G_CHECKSUM_SHA256, parts[i], -1) : NULL;

        g_string_append_printf(name, "-%.*s", HASH_DIGITS, hash ? hash : "*");
    }
    return g_string_free(g_string_append(name, ".jsonl"), FALSE);
}

char *
trace_name(GDateTime *time, const char *owner, const char *conversation)
{
    g_autofree char *stamp = g_date_time_format(time, TIME_FORMAT);

    return name_with(stamp, owner, conversation);
}

static int
compare_paths(const void *first, const void *second)
{
    return strcmp(*(const char *const *)first, *(const char *const *)second);
}

GPtrArray *
traces_find(const char *folder, const char *owner, const char *conversation)
{
    g_autofree char *wanted = name_with(TIME_PATTERN, owner, conversation);
    g_autoptr(GPatternSpec) pattern = g_pattern_spec_new(wanted);
    g_autoptr(GDir) listing = g_dir_open(folder, 0, NULL);
    GPtrArray *paths = g_ptr_array_new_with_free_func(g_free);

    for (const char *name; listing != NULL && (name = g_dir_read_name(listing)) != NULL;) {
        if (g_pattern_spec_match_string(pattern, name))
            g_ptr_array_add(paths, g_strconcat(folder, "/", name, NULL));
    }
    g_ptr_array_sort(paths, compare_paths);
    return paths;
}

void
traces_delete(const char *folder, const char *owner, const char *conversation)
{
    g_autoptr(GPtrArray) paths = traces_find(folder, owner, conversation);

    for (guint i = 0; i < paths->len; i++)
        unlink(paths->pdata[i]);
}

void
traces_prune(const AskdbConfig *config, const char *folder)
{
    g_autoptr(GPtrArray) paths = traces_find(folder, NULL, NULL);
    g_autoptr(GDateTime) now = g_date_time_new_now_utc();
    g_autoptr(GDateTime) oldest =
        g_date_time_add_days(now, -(int)config_count(config, SETTING_TRACE_DAYS));
    g_autofree char *stamp = g_date_time_format(oldest, TIME_FORMAT);
    g_autofree char *first_kept = g_strconcat(folder, "/", stamp, NULL);
    const size_t most = config_count(config, SETTING_MAX_TRACES);

    for (guint i = 0;
         i < paths->len && (paths->len - i > most || strcmp(paths->pdata[i], first_kept) < 0); i++)
        unlink(paths->pdata[i]);
}
