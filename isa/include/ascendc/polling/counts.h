// Counts in GM by which vector cores tell each other how far they are. Each has 32 bytes, and travels through UB.
#pragma once

#include "ascendc/tensor.h"

AICSIM_BEGIN_C
// 1 before the loads that decide whether a core goes on waiting for another, and -1 after them.
void aicsim_poll(int step);
AICSIM_END_C

namespace aicsim
{

constexpr uint32_t count_bytes = 32, count_words = count_bytes / sizeof(int32_t);

template <class T> AICSIM_CALL T polled(const T *place)
{
    aicsim_poll(1);
    T value = *(const volatile T *)place;
    aicsim_poll(-1);
    return value;
}

// It lands after all that the core has issued so far.
AICSIM_CALL void store_count(int32_t *gm, int32_t *ub, int32_t count)
{
    asc_sync();
    for (uint32_t i = 0; i < count_words; i++) {
        ub[i] = count;
    }
    asc_sync();
    asc_copy_ub2gm_sync(gm, ub, count_bytes);
}

// Copies `number` neighbouring counts into UB.
AICSIM_CALL int32_t lowest_count(int32_t *gm, int32_t *ub, uint32_t number)
{
    asc_sync();
    asc_copy_gm2ub_sync(ub, gm, number * count_bytes);
    int32_t lowest = INT32_MAX;
    for (uint32_t i = 0; i < number; i++) {
        int32_t count = polled(ub + i * count_words);
        lowest = count < lowest ? count : lowest;
    }
    return lowest;
}

AICSIM_CALL void await_counts(int32_t *gm, int32_t *ub, uint32_t number, int32_t least)
{
    while (lowest_count(gm, ub, number) < least) {
    }
}

// Waits until the count is `from`, and then makes it `to`.
AICSIM_CALL void turn_count(int32_t *gm, int32_t *ub, int32_t from, int32_t to)
{
    while (lowest_count(gm, ub, 1) != from) {
    }
    store_count(gm, ub, to);
}

} // namespace aicsim
