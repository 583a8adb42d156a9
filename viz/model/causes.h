// Why an instruction did not start sooner.
#pragma once

#include "viz/model/run.h"

typedef enum {
    CAUSE_LAUNCH, // its core had not started
    CAUSE_ISSUE,  // the scalar unit had not reached it
    CAUSE_WORK,   // other work had to get further
    CAUSE_STUCK,  // it is a wait that was never released
} cause_kind;

typedef struct {
    cause_kind kind;
    uint32_t producer; // that work, or AICSIM_NO_INDEX
    uint32_t wait;     // the wait or barrier that held it, or AICSIM_NO_INDEX
} cause;

// For a wait: why it did not end sooner.
cause cause_of(const stored_run *run, uint32_t event);
// The earliest work whose producer this is, on another lane if there is any. Or AICSIM_NO_INDEX.
uint32_t consumer_of(const stored_run *run, uint32_t event);

// The first work of a lane from that event on, and the last before that event. Or AICSIM_NO_INDEX.
uint32_t work_from(const stored_run *run, uint32_t core, aicsim_lane lane, uint32_t event);
uint32_t work_before(const stored_run *run, uint32_t core, aicsim_lane lane, uint32_t event);
// The first event of a lane that starts after that time, or the lane's end.
uint32_t first_start_after(const stored_run *run, uint32_t core, aicsim_lane lane, double cycles);
