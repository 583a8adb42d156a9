// What aicsim-lower makes a build call when it watches integers.
#include "sim/compile/shim/shim.h"
#include "sim/compile/watched_integers.h"

#include <inttypes.h>
#include <stdio.h>

enum { MESSAGE_BYTES = 160 };

// The IR does not say whether an integer is signed, so one that fits either way passes.
static bool fits(int64_t value, unsigned bits)
{
    return value >= -(INT64_C(1) << (bits - 1)) && value < INT64_C(1) << bits;
}

static void warn(const void *pc, const char *message, const char *fix)
{
    if (aicsim_shim_runtime.report) {
        aicsim_shim_runtime.report(pc, &(aicsim_finding){AICSIM_WARNING, "range", WATCH_INTEGERS_RULE, message, fix});
    }
}

void aicsim_watch_cut(int64_t value, unsigned bits)
{
    if (!fits(value, bits)) {
        char message[MESSAGE_BYTES];
        snprintf(message, sizeof message, "%" PRId64 " is cut to %u bits, which leaves %" PRIu64, value, bits,
                 (uint64_t)value & ((UINT64_C(1) << bits) - 1));
        warn(CALLER, message, "keep it in a wider type; if an instruction takes no more, split the work into pieces");
    }
}

void aicsim_watch_product(int32_t a, int32_t b, int is_signed)
{
    int64_t product = (int64_t)a * b;
    if (is_signed ? product != (int32_t)product : !fits(product, 32)) {
        char message[MESSAGE_BYTES];
        snprintf(message, sizeof message, "%" PRId32 " * %" PRId32 " wraps in 32 bits, which leaves %" PRId64, a, b,
                 is_signed ? (int64_t)(int32_t)product : (int64_t)(uint32_t)product);
        warn(CALLER, message, "cast one factor to a 64-bit type before the multiplication");
    }
}
