// A short string that is returned by value, so that it can stand in an argument list: `core_label(core).text`.
#pragma once

#include <glib.h>

typedef struct {
    char text[320];
} label;

label format_label(const char *format, ...) G_GNUC_PRINTF(1, 2);
