/* people.h: mail addresses, and the operator's lists of addresses and domains. No I/O. */
#pragma once

#include "base/settings.h"

typedef struct {
    const char *user;    /* the lasting id, which owns things */
    const char *address; /* today's, in lower case */
    const char *domain;  /* that they are known to belong to */
    const char *name;    /* optional */
} Person;

/* Trimmed and in lower case; NULL unless it is one plain ASCII address, which is then safe in a
 * mail header. */
char *address_read(const char *text);
const char *address_domain(const char *address);

/* Addresses and domains in lower case. A domain may be written after "@" or "*@". */
GStrv people_read_list(const AskdbConfig *config, Setting setting, GError **error);
gboolean people_include(char **list, const Person *person);
