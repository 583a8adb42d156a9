// The steps that made one element of a tensor.
#pragma once

#include "sim/trace/marks.h"

// One call on one line. Where that took part several times, this is the latest time, or else the most suspicious.
typedef struct {
    finding_location where; // without `what` and `buffer`
    const char *call;
    uint64_t number; // as in the journal
    uint32_t mask_site;
    element made;
    source_list sources;
    step_mark mark;
    bool is_scalar_store;
    int times;
} chain_step;

typedef struct value_chain {
    const case_plan *plan; // for the shapes of tensors
    element target;
    bool is_wrong;
    double expected;      // if it is wrong
    bool is_unwritten;    // by this launch
    bool is_partial;      // a bound on memory or time ended it early
    GArray *steps;        // of chain_step, the latest first
    int first_suspicious; // a position among those, or -1
} value_chain;

value_chain *chain_follow(const journal *log, const element *target);
void chain_destroy(value_chain *chain);

static inline bool step_leaves_out(const chain_step *step)
{
    return step->mark == MARK_LEFT_OUT || step->mark == MARK_STALE;
}
