/* file.h: lets a scope close a file. */
#pragma once

#include <glib.h>
#include <stdio.h>

G_DEFINE_AUTOPTR_CLEANUP_FUNC(FILE, fclose)
