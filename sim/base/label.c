#include "sim/base/label.h"

label format_label(const char *format, ...)
{
    label made;
    va_list arguments;
    va_start(arguments, format);
    g_vsnprintf(made.text, sizeof made.text, format, arguments);
    va_end(arguments);
    return made;
}
