// Our numbers have a decimal point, whatever locale the host program has set.
#pragma once

#include <locale.h>

static inline void c_locale_leave(const locale_t *earlier)
{
    freelocale(uselocale(*earlier));
}

// On this thread, until the end of the block. Each public call that reads or writes a fraction begins with it.
#define USE_C_LOCALE                                                                                                   \
    __attribute__((cleanup(c_locale_leave), unused)) const locale_t earlier_locale =                                   \
        uselocale(newlocale(LC_ALL_MASK, "C", (locale_t)0))
