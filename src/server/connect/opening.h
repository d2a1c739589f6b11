/* opening.h: open what a user was permitted, under those of the operator's rules that apply. */
#pragma once

#include "server/connect/permit.h"

Askdb *opening_open(const Request *request, const Target *target, GError **error);
