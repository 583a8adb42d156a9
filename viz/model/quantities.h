// How the viewer spells numbers.
#pragma once

#include "sim/base/label.h"

label count_label(double count);                // "1,234,567"
label brief_label(double count);                // "1.23M"
label size_label(double bytes);                 // "1.5 KiB"
label duration_label(double time_us);           // "12.35 µs"
label percent_label(double part, double whole); // "63%"
label rate_label(double bytes, double time_us); // "812 GB/s"
