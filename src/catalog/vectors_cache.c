#include "catalog/vectors_cache.h"

#include "base/cache.h"

#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

/* Changes with the layout of a record or of a value. */
#define FORMAT "1"
#define KEY_BYTES 32

struct VectorCache {
    char *path;
    size_t value_bytes;
    size_t record_bytes;
};

VectorCache *
vector_cache_new(const char *model, size_t value_bytes)
{
    VectorCache *cache = g_new(VectorCache, 1);
    g_autofree char *digest = g_compute_checksum_for_string(G_CHECKSUM_SHA256, model, -1);
    g_autofree char *name = g_strdup_printf("vectors/%.32s-%zu." FORMAT, digest, value_bytes);

    *cache =
        (VectorCache){cache_path(name), value_bytes, KEY_BYTES + value_bytes + sizeof(guint64)};
    return cache;
}

void
vector_cache_free(VectorCache *cache)
{
    g_free(cache->path);
    g_free(cache);
}

static void
write_key(guint8 *key, const char *text)
{
    g_autoptr(GChecksum) digest = g_checksum_new(G_CHECKSUM_SHA256);

    g_checksum_update(digest, (const guchar *)text, -1);
    g_checksum_get_digest(digest, key, &(gsize){KEY_BYTES});
}

static guint
hash_key(const void *key)
{
    guint hash;

    memcpy(&hash, key, sizeof hash);
    return hash;
}

static gboolean
are_same_key(const void *first, const void *second)
{
    return memcmp(first, second, KEY_BYTES) == 0;
}

/* FNV-1a: GLib's digests would take several times as long as the reading. */
static guint64
checksum_of(const VectorCache *cache, const guint8 *record)
{
    guint64 sum = 0xCBF29CE484222325;

    for (size_t i = 0; i < KEY_BYTES + cache->value_bytes; i++)
        sum = (sum ^ record[i]) * 0x100000001B3;
    return sum;
}

static gboolean
is_intact(const VectorCache *cache, const guint8 *record)
{
    const guint64 sum = checksum_of(cache, record);

    return memcmp(record + KEY_BYTES + cache->value_bytes, &sum, sizeof sum) == 0;
}

/* @wanted maps each key to where its value belongs, and keeps those that were not found. */
static void
read_records(const VectorCache *cache, GHashTable *wanted)
{
    g_autoptr(FILE) file = fopen(cache->path, "rbe");
    g_autofree guint8 *record = g_malloc(cache->record_bytes);

    while (file != NULL && g_hash_table_size(wanted) > 0 &&
           fread(record, cache->record_bytes, 1, file) == 1) {
        void *value = g_hash_table_lookup(wanted, record);

        if (value != NULL && is_intact(cache, record)) {
            memcpy(value, record + KEY_BYTES, cache->value_bytes);
            g_hash_table_remove(wanted, record);
        }
    }
}

GArray *
vector_cache_read(const VectorCache *cache, const GPtrArray *texts, void *values)
{
    g_autofree guint8 *keys = g_malloc_n(texts->len, KEY_BYTES);
    g_autoptr(GHashTable) wanted = g_hash_table_new(hash_key, are_same_key);
    GArray *missing = g_array_new(FALSE, FALSE, sizeof(guint));

    for (size_t i = 0; i < texts->len; i++) {
        write_key(keys + i * KEY_BYTES, texts->pdata[i]);
        g_hash_table_insert(wanted, keys + i * KEY_BYTES, (char *)values + i * cache->value_bytes);
    }
    read_records(cache, wanted);
    for (guint i = 0; i < texts->len; i++) {
        if (g_hash_table_contains(wanted, keys + (size_t)i * KEY_BYTES))
            g_array_append_val(missing, i);
    }
    return missing;
}

/* A record that a crash cut short would put all later ones out of step. */
static gboolean
trim(const VectorCache *cache, int descriptor)
{
    struct stat status;
    off_t kept;

    if (fstat(descriptor, &status) != 0)
        return FALSE;
    kept = status.st_size > MAX_VECTOR_CACHE_BYTES
               ? 0
               : status.st_size - status.st_size % (off_t)cache->record_bytes;
    return kept == status.st_size || ftruncate(descriptor, kept) == 0;
}

gboolean
vector_cache_write(const VectorCache *cache, const GPtrArray *texts, const void *values,
                   const guint *places, guint count, GError **error)
{
    g_autofree char *folder = g_path_get_dirname(cache->path);
    g_autofree guint8 *records = g_malloc_n(count, cache->record_bytes);
    g_autoptr(FILE) file = NULL;

    for (guint i = 0; i < count; i++) {
        guint8 *record = records + i * cache->record_bytes;
        guint64 sum;

        write_key(record, texts->pdata[places[i]]);
        memcpy(record + KEY_BYTES, (const char *)values + places[i] * cache->value_bytes,
               cache->value_bytes);
        sum = checksum_of(cache, record);
        memcpy(record + KEY_BYTES + cache->value_bytes, &sum, sizeof sum);
    }
    if (!cache_make_folder(folder, error))
        return FALSE;
    file = fopen(cache->path, "abe");
    return (file != NULL && fchmod(fileno(file), 0600) == 0 && flock(fileno(file), LOCK_EX) == 0 &&
            trim(cache, fileno(file)) &&
            fwrite(records, cache->record_bytes, count, file) == count && fflush(file) == 0) ||
           cache_fail(cache->path, error);
}
