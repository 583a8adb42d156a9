#include "sim/base/error.h"

#include <glib.h>

bool fail(char **error, const char *format, ...)
{
    if (error) {
        va_list arguments;
        va_start(arguments, format);
        *error = g_strdup_vprintf(format, arguments);
        va_end(arguments);
    }
    return false;
}

bool fail_within(char **error, const char *format, ...)
{
    if (error) {
        va_list arguments;
        va_start(arguments, format);
        g_autofree char *context = g_strdup_vprintf(format, arguments);
        va_end(arguments);
        g_autofree char *cause = *error;
        *error = g_strconcat(context, cause, NULL);
    }
    return false;
}
