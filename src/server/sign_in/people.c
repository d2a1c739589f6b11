#include "server/sign_in/people.h"

#include "base/error.h"

#define MAX_ADDRESS_BYTES 254
#define DOMAIN_CHARACTERS G_CSET_a_2_z G_CSET_DIGITS ".-"
/* Without "%" and "!", by which some mail servers pass a message on to another domain. */
#define MAILBOX_CHARACTERS DOMAIN_CHARACTERS "_+'=&#"

static gboolean
is_domain(const char *text)
{
    return g_ascii_isalnum(text[0]) && text[strspn(text, DOMAIN_CHARACTERS)] == '\0' &&
           g_ascii_isalnum(text[strlen(text) - 1]) && strstr(text, "..") == NULL;
}

char *
address_read(const char *text)
{
    g_autofree char *address = g_strstrip(g_ascii_strdown(text, -1));
    const size_t mailbox = strspn(address, MAILBOX_CHARACTERS);

    if (mailbox == 0 || address[mailbox] != '@' || !is_domain(address + mailbox + 1) ||
        strlen(address) > MAX_ADDRESS_BYTES)
        return NULL;
    return g_steal_pointer(&address);
}

const char *
address_domain(const char *address)
{
    return strchr(address, '@') + 1;
}

static char *
read_entry(const char *text)
{
    g_autofree char *entry = g_ascii_strdown(text, -1);
    const char *domain = entry + (g_str_has_prefix(entry, "*@") ? 2 : entry[0] == '@');

    return is_domain(domain) ? g_strdup(domain) : address_read(entry);
}

GStrv
people_read_list(const AskdbConfig *config, Setting setting, GError **error)
{
    g_auto(GStrv) list = config_list(config, setting);

    for (char **item = list; *item != NULL; item++) {
        char *entry = read_entry(*item);

        if (entry == NULL) {
            fail(error, ERROR_CONFIG, "Write each as in ana@example.com or example.com.",
                 "\"%s\" in %s is neither an address nor a domain", *item, setting_name(setting));
            return NULL;
        }
        g_free(*item);
        *item = entry;
    }
    return g_steal_pointer(&list);
}

gboolean
people_include(char **list, const Person *person)
{
    return g_strv_contains((const char *const *)list, person->address) ||
           g_strv_contains((const char *const *)list, person->domain);
}
