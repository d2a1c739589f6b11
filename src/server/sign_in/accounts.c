#include "server/sign_in/accounts.h"

#include <sodium.h>

struct Accounts {
    char *token;
};

Accounts *
accounts_new(const Server *server, GError **error)
{
    Accounts *accounts;

    if (sodium_init() < 0 || config_text(server->config, SETTING_TOKEN) == NULL) {
        fail(error, ERROR_CONFIG, "Set ASKDB_TOKEN.", "there is no token");
        return NULL;
    }
    accounts = g_new(Accounts, 1);
    accounts->token = g_strconcat("Bearer ", config_text(server->config, SETTING_TOKEN), NULL);
    return accounts;
}

void
accounts_free(Accounts *accounts)
{
    g_free(accounts->token);
    g_free(accounts);
}

char *
accounts_link(const Server *server)
{
    return g_strconcat(server->origin, "/", NULL);
}

char *
accounts_identify(Request *request)
{
    const char *token = request->server->accounts->token;
    const char *given = request_header(request, "authorization");

    if (given != NULL && strlen(given) == strlen(token) &&
        sodium_memcmp(given, token, strlen(token)) == 0)
        return g_strdup("");
    respond_header(request, "WWW-Authenticate", "Bearer");
    respond_problem(request, HTTP_UNAUTHORIZED, "unauthorized", "Send a bearer token.",
                    "you are not signed in");
    return NULL;
}
