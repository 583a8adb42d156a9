// What is suspicious about one step of a chain.
#pragma once

#include "sim/trace/sources.h"

// Of two that hold for a step, it has the later.
typedef enum {
    MARK_NONE,
    MARK_TIE,
    MARK_ESTIMATE,
    MARK_SATURATED,
    MARK_LOST_NAN,
    MARK_INFINITY,
    MARK_NAN,
    MARK_OVERWRITTEN,
    MARK_PADDING,
    MARK_UNDEFINED,
    MARK_LEFT_OUT,
    MARK_STALE,
} step_mark;

// Those marks that the instruction and its values show alone.
step_mark mark_of_step(const journal_entry *entry, int target, const element *made, const source_list *sources);
const char *mark_name(step_mark mark); // for the report: "left-out"
const char *mark_text(step_mark mark);
