// Finds out, by decoding them, which calls are supported and where their rates come from.
#pragma once

#include "isa/header/overloads.h"

#include <cJSON.h>

// Maps the name of each call_name to a text such as "fitted, some forms unsupported". `constants` is the `timing` of a
// profile.
GHashTable *survey_origins(const GArray *names, const cJSON *constants);
