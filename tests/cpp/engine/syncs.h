// Runs an entry of syncs.cpp on x = 0, 1, 2 and so on.
#pragma once

#include "tests/cpp/support/entries.h"

#define SYNCS_FILE "engine/syncs.cpp"

enum { COUNT = 64 };

static inline cJSON *run_syncs(entry_launch launch, float y[COUNT])
{
    float x[COUNT];
    for (int i = 0; i < COUNT; i++) {
        x[i] = (float)i;
        y[i] = 0;
    }
    launch.file = SYNCS_FILE;
    return LAUNCH_ENTRY(launch, IN(x), OUT_BYTES(y, sizeof x));
}
