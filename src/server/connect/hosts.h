/* hosts.h: addresses, and the operator's lists of them. */
#pragma once

#include "base/settings.h"

#include <netinet/in.h>

/* An IPv4 address is held in its IPv6 form, so that each has one spelling. */
typedef struct in6_addr Address;

/* Of Address, IPv4 first; empty for a name that is not found. It may wait for DNS. */
GArray *addresses_find(const char *host);
/* Reads an address, which a port or a zone may follow. */
gboolean address_parse_endpoint(const char *written, Address *address);
char *address_format(const Address *address);
/* Also TRUE for two addresses of this machine, since one listener can have both. */
gboolean address_may_be(const Address *first, const Address *second);
/* A name or an address: no socket's path, and nothing that a client library would take apart. */
gboolean host_is_plain(const char *host);

/* allow_db_hosts, or a list that takes no ports. */
GArray *host_rules_read(const AskdbConfig *config, Setting setting, GError **error);
gboolean host_rules_name(const GArray *rules, const char *host, guint port);
/* @address is one that @host was found to have. */
gboolean host_rules_allow(const GArray *rules, const char *host, const Address *address,
                          guint port);
