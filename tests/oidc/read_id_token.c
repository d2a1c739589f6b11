/* Prints the address and domain of an ID token, or why it is refused. The rules that hold for
 * Google alone are tested through this, since no test may reach Google.
 *
 * Usage: read_id_token TOKEN JWKS ISSUER CLIENT NONCE */
#include "server/sign_in/id_token.h"

enum {
    TOKEN = 1,
    KEYS,
    ISSUER,
    CLIENT,
    NONCE,
    ARGUMENT_COUNT
};

static void
print_verdict(char **argv)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(json_t) keys = json_loads(argv[KEYS], 0, NULL);
    g_autoptr(GBytes) key = id_token_find_key(argv[TOKEN], keys);
    g_autoptr(json_t) claims = id_token_check(
        argv[TOKEN], key, &(Expected){argv[ISSUER], argv[CLIENT], argv[NONCE]}, &error);
    g_autofree char *domain = NULL;
    g_autofree char *address =
        claims ? id_token_address(claims, argv[ISSUER], &domain, &error) : NULL;

    if (address != NULL)
        g_print("%s in %s\n", address, domain);
    else
        g_print("%s\n", error->message);
}

int
main(int argc, char **argv)
{
    if (argc != ARGUMENT_COUNT)
        return 2;
    print_verdict(argv);
    return 0;
}
