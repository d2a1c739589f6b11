/* catalog_tools.c: the tools with which a model looks around a database. */
#include "agent/run.h"
