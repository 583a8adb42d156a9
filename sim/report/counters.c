#include "sim/report/counters.h"

#include <glib.h>
#include <math.h>

#define IS_REAL(type) _Generic((type)0, double: true, uint64_t: false)
#define CORE_ROW(type, name, listing, key, sharing) {offsetof(core_totals, name), IS_REAL(type), listing, key, sharing},
#define SITE_ROW(type, name, listing, key_) {offsetof(site_totals, name), IS_REAL(type), listing, .key = (key_)},

static const counter core_rows[] = {CORE_COUNTERS(CORE_ROW)};
static const counter site_rows[] = {SITE_COUNTERS(SITE_ROW)};

const counter_table core_counters = {core_rows, core_rows + G_N_ELEMENTS(core_rows)};
const counter_table site_counters = {site_rows, site_rows + G_N_ELEMENTS(site_rows)};

double counter_value(const counter *counted, const void *totals)
{
    if (counted->is_real) {
        return G_STRUCT_MEMBER(double, totals, counted->offset_bytes);
    }
    return (double)G_STRUCT_MEMBER(uint64_t, totals, counted->offset_bytes);
}

void counter_set(const counter *counted, void *totals, double value)
{
    if (counted->is_real) {
        G_STRUCT_MEMBER(double, totals, counted->offset_bytes) = value;
    } else {
        G_STRUCT_MEMBER(uint64_t, totals, counted->offset_bytes) = (uint64_t)llround(value);
    }
}

void counters_add(counter_table table, void *sum_totals, const void *totals)
{
    for (const counter *counted = table.begin; counted < table.end; counted++) {
        counter_set(counted, sum_totals, counter_value(counted, sum_totals) + counter_value(counted, totals));
    }
}
