// The rows of sim/timing/counters.h, for the code that treats every counter alike.
#pragma once

#include "sim/timing/totals.h"

typedef struct {
    size_t offset_bytes; // in its struct of totals
    bool is_real;        // a double, or else a uint64_t
    counter_listing listing;
    const char *key;
    counter_sharing sharing;
} counter;

typedef struct {
    const counter *begin, *end;
} counter_table;

extern const counter_table core_counters; // in a core_totals
extern const counter_table site_counters; // in a site_totals

// Each `totals` is the struct that the counter or the table belongs to.
double counter_value(const counter *counted, const void *totals);
void counter_set(const counter *counted, void *totals, double value); // an integer is rounded
void counters_add(counter_table table, void *sum_totals, const void *totals);
