// One stored run, with what the views derive from it once.
#pragma once

#include "aicsim/timeline.h"
#include "sim/base/json.h"
#include "viz/draw/theme.h"
#include "viz/model/quantities.h"

// In the order in which data flows through a core.
extern const aicsim_lane lane_order[AICSIM_LANE_COUNT];

// Over all cores, of the instructions that a line issued itself or through the functions that it calls.
typedef struct {
    double count, busy_cycles, waiting_cycles, critical_cycles;
    colour ink; // 0 unless it has slices of its own
} line_cost;

// A buffer in an on-chip memory, or a range there that the kernel addresses by number.
typedef struct {
    uint64_t begin, end;
    const char *name; // the buffer's, or else that of a tensor that is copied to or from it, or NULL
} used_range;

enum { OVERVIEW_COLUMNS = 400 };

typedef struct {
    aicsim_timeline *timeline;
    const aicsim_timeline_info *info;
    cJSON *report;            // NULL if the folder has none
    uint32_t *core_order;     // each cube core, and then its vector cores
    uint32_t *overview_order; // the cube cores, and then the vector cores
    double critical_cycles;   // over all lines, and at least 1
    line_cost **lines;        // [source][line - 1]
    colour *site_colours;
    colour *overview; // [core][OVERVIEW_COLUMNS]
    GArray *used_ranges[AICSIM_SPACE_COUNT];
} stored_run;

// `path` is a folder of results or a timeline's file.
stored_run *run_open(const char *path, char **error);
void run_close(stored_run *run);

static inline aicsim_timeline_event run_event(const stored_run *run, uint32_t event)
{
    return aicsim_timeline_get_event(run->timeline, event);
}

static inline const aicsim_timeline_call *run_call_at(const stored_run *run, uint32_t event)
{
    return run->info->calls[run_event(run, event).call];
}

static inline const aicsim_timeline_call *run_call(const stored_run *run, const aicsim_timeline_event *event)
{
    return run->info->calls[event->call];
}

static inline bool call_works(const aicsim_timeline_call *call)
{
    return call->role == AICSIM_ROLE_WORK;
}

static inline bool call_waits(const aicsim_timeline_call *call)
{
    return call->role >= AICSIM_ROLE_WAIT;
}

static inline bool call_sets(const aicsim_timeline_call *call)
{
    return !call_works(call) && !call_waits(call);
}

static inline uint32_t lane_first(const stored_run *run, uint32_t core, aicsim_lane lane)
{
    return run->info->cores[core]->first_event[lane];
}

static inline uint32_t lane_end(const stored_run *run, uint32_t core, aicsim_lane lane)
{
    return run->info->cores[core]->first_event[lane + 1];
}

// NULL if the kernel addresses that memory by number.
const char *operand_buffer_name(const stored_run *run, const aicsim_timeline_operand *operand);
// The first tensor in GM that an event reads or writes, or NULL.
const char *event_tensor_name(const stored_run *run, uint32_t event, const aicsim_timeline_call *call);
// The wait that a lane never got past, or AICSIM_NO_INDEX.
uint32_t run_stuck_wait(const stored_run *run, uint32_t core, aicsim_lane lane);
label frame_label(const stored_run *run, const aicsim_timeline_frame *frame); // "add.c:21", or "" for NULL
label site_label(const stored_run *run, uint32_t site);

// Fills `used_ranges`, in order of address.
void run_find_used_ranges(stored_run *run);
