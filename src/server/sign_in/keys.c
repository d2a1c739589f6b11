#include "server/sign_in/keys.h"

#include "base/error.h"
#include "base/text.h"
#include "store/location.h"

#include <errno.h>
#include <fcntl.h>
#include <sodium.h>
#include <sys/stat.h>
#include <unistd.h>

#define BASE64URL sodium_base64_VARIANT_URLSAFE_NO_PADDING
#define LEAST_DISTINCT_CHARACTERS 8

static char *
encode(const guint8 bytes[KEY_BYTES])
{
    const size_t size = sodium_base64_encoded_len(KEY_BYTES, BASE64URL);

    return sodium_bin2base64(g_malloc(size), size, bytes, KEY_BYTES, BASE64URL);
}

GBytes *
base64url_decode(const char *text, size_t length)
{
    g_autofree guint8 *bytes = g_malloc(length + 1);
    size_t size = 0;

    if (sodium_base642bin(bytes, length, text, length, "=", &size, NULL, BASE64URL) != 0)
        return NULL;
    return g_bytes_new_take(g_steal_pointer(&bytes), size);
}

char *
secret_new(void)
{
    guint8 bytes[KEY_BYTES];

    randombytes_buf(bytes, sizeof bytes);
    return encode(bytes);
}

char *
secret_sha256(const char *text)
{
    guint8 digest[crypto_hash_sha256_BYTES];

    crypto_hash_sha256(digest, (const guint8 *)text, strlen(text));
    return encode(digest);
}

char *
secret_keyed_hash(const guint8 key[KEY_BYTES], const char *text)
{
    guint8 digest[KEY_BYTES];

    key_derive(key, text, digest, sizeof digest);
    return encode(digest);
}

gboolean
secret_equal(const char *first, const char *second)
{
    return first != NULL && second != NULL && strlen(first) == strlen(second) &&
           sodium_memcmp(first, second, strlen(first)) == 0;
}

void
key_derive(const guint8 root[KEY_BYTES], const char *purpose, guint8 *out, size_t length)
{
    g_assert(length >= crypto_generichash_BYTES_MIN && length <= crypto_generichash_BYTES_MAX);
    crypto_generichash(out, length, (const guint8 *)purpose, strlen(purpose), root, KEY_BYTES);
}

static size_t
count_distinct(const char *text)
{
    size_t count = 0;

    for (const char *at = text; *at != '\0'; at++)
        count += strchr(text, *at) == at;
    return count;
}

gboolean
key_check_strength(const AskdbConfig *config, Setting setting, size_t least_length, GError **error)
{
    static const char *const placeholders[] = {
        "changeme", "change-me", "change_me", "change-this", "change_this", "your-", "your_", NULL};
    const char *secret = config_text(config, setting);

    if (secret == NULL ||
        (strlen(secret) >= least_length && count_distinct(secret) >= LEAST_DISTINCT_CHARACTERS &&
         !text_contains_any(secret, placeholders)))
        return TRUE;
    return fail(error, ERROR_CONFIG, "Make one with: openssl rand -hex 32",
                "%s is too easy to guess: it needs %zu or more random characters",
                setting_variable(setting), least_length);
}

gboolean
key_check_destination(const AskdbConfig *config, Setting secret, Setting address, GError **error)
{
    if (config_text(config, secret) == NULL || config_text(config, address) == NULL ||
        config_source(config, secret) != SOURCE_USER ||
        config_source(config, address) != SOURCE_FOUND_FILE)
        return TRUE;
    return fail(error, ERROR_CONFIG, "Set both in one place, or name the file with --config.",
                "will not send %s to the %s of a file that was found in this folder",
                setting_variable(secret), setting_name(address));
}

/* A link appears whole and never replaces a file, so servers that start together agree. */
static gboolean
make_key_file(const char *path, GError **error)
{
    g_autofree char *folder = g_path_get_dirname(path);
    g_autofree char *draft = g_strconcat(path, ".XXXXXX", NULL);
    g_autofree char *secret = secret_new();
    const int file = g_mkdir_with_parents(folder, 0700) == 0 ? mkostemp(draft, O_CLOEXEC) : -1;
    const gboolean is_made = file >= 0 && dprintf(file, "%s\n", secret) > 0 && fsync(file) == 0 &&
                             (link(draft, path) == 0 || errno == EEXIST);

    if (!is_made)
        fail(error, ERROR_CONFIG, "Set ASKDB_SECRET_KEY, or make that folder writable.",
             "could not write the key file \"%s\": %s", path, g_strerror(errno));
    if (file >= 0) {
        close(file);
        unlink(draft);
    }
    return is_made;
}

static char *
read_key_file(GError **error)
{
    g_autofree char *path = state_path("secret.key");
    g_autofree char *secret = NULL;
    struct stat status;

    if (!g_file_test(path, G_FILE_TEST_EXISTS) && !make_key_file(path, error))
        return NULL;
    if (stat(path, &status) != 0 || !g_file_get_contents(path, &secret, NULL, NULL) ||
        strlen(g_strstrip(secret)) < KEY_BYTES)
        fail(error, ERROR_CONFIG,
             "Restore it. Deleting it signs everyone out and forgets their connections.",
             "could not read a key from \"%s\"", path);
    else if (status.st_mode & (S_IRWXG | S_IRWXO))
        fail(error, ERROR_CONFIG, "Run chmod 600 on it.",
             "other users can open the key file \"%s\"", path);
    else
        return g_steal_pointer(&secret);
    return NULL;
}

gboolean
key_load_root(const AskdbConfig *config, guint8 root[KEY_BYTES], GError **error)
{
    g_autofree char *secret = g_strdup(config_text(config, SETTING_SECRET_KEY));
    const gboolean keeps_nothing = store_is_off(config) && !config_text(config, SETTING_REDIS_URL);

    if (!key_check_strength(config, SETTING_SECRET_KEY, KEY_BYTES, error))
        return FALSE;
    if (secret == NULL)
        secret = keeps_nothing ? secret_new() : read_key_file(error);
    if (secret != NULL)
        crypto_generichash(root, KEY_BYTES, (const guint8 *)secret, strlen(secret), NULL, 0);
    return secret != NULL;
}
