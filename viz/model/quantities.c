#include "viz/model/quantities.h"

#include <math.h>
#include <string.h>

label count_label(double count)
{
    label digits = format_label("%.0f", fabs(count));
    size_t length = MIN(strlen(digits.text), sizeof digits.text / 2);
    label made = format_label("%s", count <= -0.5 ? "-" : "");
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
static label scaled_label(double value, double base, const char *const units[5])
{
    int unit = 0;
    for (; unit < 4 && value >= base - 0.5; unit++) {
        value /= base;
    }
    int digits = value < 999.5 ? 3 : 4;
    return format_label("%.*g%s", digits, unit == 0 ? round(value) : value, units[unit]);
}

label brief_label(double count)
{
    return scaled_label(count, 1000, (const char *const[]){"", "k", "M", "G", "T"});
}

label size_label(double bytes)
{
    return scaled_label(bytes, 1024, (const char *const[]){" B", " KiB", " MiB", " GiB", " TiB"});
}

label rate_label(double bytes, double time_us)
{
    return scaled_label(time_us > 0 ? bytes / time_us : 0, 1000,
                        (const char *const[]){" MB/s", " GB/s", " TB/s", " PB/s", " EB/s"});
}

label duration_label(double time_us)
{
    if (time_us == 0) {
        return format_label("0 µs");
    }
    if (time_us > 0 && time_us < 1) {
        return format_label("%.1f ns", time_us * 1000);
    }
    if (time_us < 10) {
        return format_label("%.3f µs", time_us);
    }
    return format_label("%.*f µs", time_us < 1000 ? 2 : 1, time_us);
}

label percent_label(double part, double whole)
{
    return format_label("%.0f%%", part > 0 && whole > 0 ? 100 * part / whole : 0);
}
