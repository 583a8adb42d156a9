// The events that are lit, a bit each.
#pragma once

#include "viz/model/run.h"

typedef struct {
    uint32_t count;
    uint64_t words[];
} event_set;

// The caller frees each with g_free.
// Those whose call, mnemonic, place ("add.c:21") or buffers have that text, in either case.
event_set *events_matching(const stored_run *run, const char *text);
event_set *events_of_line(const stored_run *run, uint32_t source, uint32_t line);
event_set *events_of_critical_path(const stored_run *run);

static inline bool event_set_has(const event_set *set, uint32_t event)
{
    return set->words[event / 64] >> event % 64 & 1;
}

// The first member from `first` up to but not including `end`, and the last. Or AICSIM_NO_INDEX.
uint32_t event_set_first(const event_set *set, uint32_t first, uint32_t end);
uint32_t event_set_last(const event_set *set, uint32_t first, uint32_t end);
