#include "server/connect/records.h"

#include "server/connect/permit.h"
#include "server/sign_in/accounts.h"
#include "server/state/state.h"

#include <sodium.h>

#define ID_BYTES 16
#define KEY_BYTES crypto_aead_xchacha20poly1305_ietf_KEYBYTES
#define NONCE_BYTES crypto_aead_xchacha20poly1305_ietf_NPUBBYTES
#define OVERHEAD_BYTES (NONCE_BYTES + crypto_aead_xchacha20poly1305_ietf_ABYTES)
#define SEALING "database URLs"
#define SECONDS_A_DAY 86400

static char *
group_of(const Request *request)
{
    g_autofree char *guest = permit_guest(request);

    return g_strconcat("sessions:", guest, NULL);
}

static char *
key_of(const Request *request, const char *id)
{
    g_autofree char *group = group_of(request);

    return g_strconcat(group, " ", id, NULL);
}

char *
record_id(const Request *request, const char *url, const char *name)
{
    g_autoptr(json_t) parts = json_pack("[sss?]", request->user, url, name);
    g_autofree char *text = dump_json(parts);
    guint8 key[KEY_BYTES];
    guint8 hash[ID_BYTES];
    char hex[2 * ID_BYTES + 1];

    accounts_derive_key(request->server, "session ids", key, sizeof key);
    crypto_generichash(hash, sizeof hash, (const guint8 *)text, strlen(text), key, sizeof key);
    return g_strdup(sodium_bin2hex(hex, sizeof hex, hash, sizeof hash));
}

static char *
seal(const Request *request, const char *id, const json_t *record)
{
    g_autofree char *owner = key_of(request, id);
    g_autofree char *text = dump_json(record);
    const size_t length = strlen(text);
    g_autofree guint8 *sealed = g_malloc(length + OVERHEAD_BYTES);
    guint8 key[KEY_BYTES];

    accounts_derive_key(request->server, SEALING, key, sizeof key);
    randombytes_buf(sealed, NONCE_BYTES);
    crypto_aead_xchacha20poly1305_ietf_encrypt(sealed + NONCE_BYTES, NULL, (const guint8 *)text,
                                               length, (const guint8 *)owner, strlen(owner), NULL,
                                               sealed, key);
    return g_base64_encode(sealed, length + OVERHEAD_BYTES);
}

/* NULL for a record that was altered, moved, or sealed under an earlier secret_key. */
static json_t *
unseal(const Request *request, const char *id, const char *stored)
{
    g_autofree char *owner = key_of(request, id);
    gsize length = 0;
    g_autofree guint8 *sealed = g_base64_decode(stored ? stored : "", &length);
    g_autofree char *text = g_malloc0(length + 1);
    guint8 key[KEY_BYTES];

    accounts_derive_key(request->server, SEALING, key, sizeof key);
    if (length < OVERHEAD_BYTES ||
        crypto_aead_xchacha20poly1305_ietf_decrypt((guint8 *)text, NULL, NULL, sealed + NONCE_BYTES,
                                                   length - NONCE_BYTES, (const guint8 *)owner,
                                                   strlen(owner), sealed, key) != 0)
        return NULL;
    return json_loads(text, 0, NULL);
}

json_t *
records_list(const Request *request, GError **error)
{
    g_autofree char *group = group_of(request);
    g_autoptr(json_t) stored = state_list(request->server->state, group, error);
    json_t *records = stored ? json_object() : NULL;
    const char *id;
    json_t *value;

    json_object_foreach(stored, id, value)
    {
        json_t *record = unseal(request, id, json_string_value(value));

        if (record != NULL)
            json_object_set_new(records, id, record);
    }
    return records;
}

gboolean
records_check_room(const Request *request, const char *id, GError **error)
{
    g_autoptr(json_t) others = records_list(request, error);

    if (others == NULL)
        return FALSE;
    json_object_del(others, id);
    return json_object_size(others) < MAX_USER_SESSIONS ||
           fail(error, ERROR_BUDGET, "Disconnect one that you no longer use.",
                "a user may have at most %d sessions", MAX_USER_SESSIONS);
}

gboolean
record_save(const Request *request, const char *id, const json_t *record, GError **error)
{
    const double days = config_number(request->server->config, SETTING_SESSION_DAYS);
    g_autofree char *group = group_of(request);
    g_autofree char *sealed = seal(request, id, record);
    g_autoptr(GError) cause = NULL;

    if (!state_set_in(request->server->state, group, id, sealed, days * SECONDS_A_DAY, error))
        return FALSE;
    /* Counted after it is written, so that requests at once cannot all take the last place. */
    if (records_check_room(request, id, &cause) || !error_is(cause, ERROR_BUDGET))
        return TRUE;
    json_decref(record_remove(request, id, NULL));
    return fail_with(error, &cause);
}

json_t *
record_load(const Request *request, const char *id, GError **error)
{
    g_autofree char *key = key_of(request, id);
    g_autofree char *stored = state_get(request->server->state, key, error);

    return unseal(request, id, stored);
}

json_t *
record_remove(const Request *request, const char *id, GError **error)
{
    g_autofree char *key = key_of(request, id);
    g_autofree char *stored = state_take(request->server->state, key, error);

    return unseal(request, id, stored);
}
