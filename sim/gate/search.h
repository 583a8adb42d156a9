#pragma once

#include <glib.h>

// The names, with the cases below each folder in its place, and none twice. A folder without any stays, for the case
// opener to take or refuse.
GPtrArray *search_cases(const char *const *names);
