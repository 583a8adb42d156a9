// Looks for the fastest point of a space in few runs: a survey, and then a climb from the best points so far.
#pragma once

#include "sim/tune/trial.h"

// Each returns false if the search must stop at once.
typedef struct {
    void *context;
    bool (*preview)(void *context, point_preview *previews, size_t count);
    // Adds their rows to the record.
    bool (*run)(void *context, const uint32_t *points, size_t count, double give_up_us);
    bool (*recheck_leaders)(void *context);
    bool (*is_overdue)(void *context);
} search_hooks;

// Goes on from the rows that the record has, until it has `max_runs`. The outcome does not depend on how many run at
// once.
bool search_space(sweep_record *record, size_t max_runs, const search_hooks *hooks);
