#include "viz/model/phrase.h"

#include <math.h>
#include <string.h>

phrase phrase_of(const char *format, ...)
{
    phrase made;
    va_list arguments;
    va_start(arguments, format);
    g_vsnprintf(made.text, sizeof made.text, format, arguments);
    va_end(arguments);
    return made;
}

phrase count_phrase(double count)
{
    phrase digits = phrase_of("%.0f", fabs(count));
    size_t length = MIN(strlen(digits.text), sizeof digits.text / 2);
    phrase made = phrase_of("%s", count <= -0.5 ? "-" : "");
    char *end = strchr(made.text, '\0');
    for (size_t i = 0; i < length; i++) {
        if (i > 0 && (length - i) % 3 == 0) {
            *end++ = ',';
        }
        *end++ = digits.text[i];
    }
    *end = '\0';
    return made;
}

// To three digits, in the largest of five units that leaves a whole part.
static phrase scaled_phrase(double value, double base, const char *const units[5])
{
    int unit = 0;
    for (; unit < 4 && value >= base - 0.5; unit++) {
        value /= base;
    }
    return phrase_of("%.*g%s", value < 999.5 ? 3 : 4, unit == 0 ? round(value) : value, units[unit]);
}

phrase brief_phrase(double count)
{
    return scaled_phrase(count, 1000, (const char *const[]){"", "k", "M", "G", "T"});
}

phrase bytes_phrase(double bytes)
{
    return scaled_phrase(bytes, 1024, (const char *const[]){" B", " KiB", " MiB", " GiB", " TiB"});
}

phrase rate_phrase(double bytes, double time_us)
{
    return scaled_phrase(time_us > 0 ? bytes / time_us : 0, 1000,
                         (const char *const[]){" MB/s", " GB/s", " TB/s", " PB/s", " EB/s"});
}

phrase time_phrase(double time_us)
{
    return time_us > 0 && time_us < 1 ? phrase_of("%.1f ns", time_us * 1000)
                                      : phrase_of("%.*f µs",
                                                  time_us == 0     ? 0
                                                  : time_us < 10   ? 3
                                                  : time_us < 1000 ? 2
                                                                   : 1,
                                                  time_us);
}

phrase percent_phrase(double part, double whole)
{
    return phrase_of("%.0f%%", part > 0 && whole > 0 ? 100 * part / whole : 0);
}
