// Short texts, returned by value so that they can stand in an argument list: `bytes_phrase(size).text`.
#pragma once

#include <glib.h>

typedef struct {
    char text[320];
} phrase;

phrase phrase_of(const char *format, ...) G_GNUC_PRINTF(1, 2);

phrase count_phrase(double count);                // "1,234,567"
phrase brief_phrase(double count);                // "1.23M"
phrase bytes_phrase(double bytes);                // "1.5 KiB"
phrase time_phrase(double time_us);               // "12.35 µs"
phrase percent_phrase(double part, double whole); // "63%"
phrase rate_phrase(double bytes, double time_us); // "812 GB/s"
