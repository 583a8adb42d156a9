// The clock's own state, shared by its parts: intake.c queues what is pushed, prices.c prices it, the files of core.h
// run one core as far as it can go alone, cross_core.c carries flags and signals between cores, clock.c orders the
// cores, and tally.c adds up.
#pragma once

#include "sim/timing/banks.h"
#include "sim/timing/clock.h"
#include "sim/timing/fifo.h"
#include "sim/timing/memory.h"
#include "sim/timing/path.h"

#include <math.h>

struct timing_model {
    timing_constants constants;
    GHashTable *rates; // every constant of the profile, as a chip_constant, by name
    l2_cache *l2;
    const model_accuracy *accuracy;
};

enum {
    FLAG_COUNT = ISA_PIPE_COUNT * ISA_PIPE_COUNT * ISA_EVENT_IDS,
    CROSS_MODES = 3,
    UNIT_HISTORY = 64,
    SCALAR_CACHE_LINES = 512,
    KEPT_PRICES = 4096,
};

typedef struct {
    double cycles;
    bool assumed; // for the most part
} lead_price;

// What is left of an instruction once it is priced. Ops are small, so that those of all cores stay in the host's cache.
typedef struct {
    double cycles;         // its occupancy; of a GM transfer, the least that it takes
    float lead_cycles;     // of the scalar code before it, until that has run
    uint32_t lead_account; // of the critical path
    uint32_t tag;
    uint32_t site;   // a position in the clock's sites
    uint16_t flag;   // within the core; or mode * ISA_CROSS_COUNTERS + id
    uint8_t kind;    // isa_kind
    uint8_t pipe;    // isa_pipe
    uint8_t latency; // timing_constant
    bool sets_mask;
    bool assumed;
    bool has_details; // in its pipe's `details`
} clock_op;

// What few ops need.
typedef struct {
    float conflict_cycles; // only for a timeline
    uint32_t unit_wait;    // the unit-flag hand-over of the other pipe that it waits for, counted from 1; 0: none
    uint32_t nd_row_bytes;
    uint32_t signal;     // that it is, or that it has seen
    uint16_t span_count; // in its pipe's `spans`: it reaches GM
    uint8_t access;      // l2_access
    uint8_t port_rate;   // timing_constant
    isa_cross_route route;
    bool hands_over_unit;
} op_details;

// What all instructions of one decoding cost.
typedef struct {
    uint32_t decoding;
    isa_lead lead; // the scalar code before the latest of them, which `op` includes
    clock_op op;
    uint8_t from, to; // isa_memory, or ISA_MEMORY_COUNT if it has none
    op_details details;
    double own_cycles; // without the scalar code
    double ideal_compute_cycles;
    double repeat_cycles; // on the vector pipe, without bank conflicts
} clock_price;

enum { CUBE_SIDE, FIXPIPE_SIDE, UNIT_SIDES };

// One side of the unit flag: the mmads that fill L0C for fixpipe, or the fixpipes that free it again.
typedef struct {
    uint32_t pushed, timed; // of its hand-overs
    moment starts[UNIT_HISTORY], ends[UNIT_HISTORY];
} unit_side;

typedef struct {
    moment when; // when its op was issued, and once that has started, when it left this place
    clock_op op;
} queue_place;

typedef struct {
    uint32_t queued;      // issued and not started
    uint32_t head;        // the place of the first of them
    double memory_cycles; // when the GM transfer at its head starts, or INFINITY
    moment free, done;
    double busy_from_cycles, busy_until_cycles;                // the stretch that is not yet in the totals
    double bin_from_cycles, bin_until_cycles, unbinned_cycles; // and the earlier ones in the latest bin
    queue_place *places;                                       // a ring as long as the queue
    fifo details, spans;                                       // of its ops, issued or not
} clock_pipe;

typedef struct {
    int index;
    isa_core_id id;
    core_totals *totals;
    uint64_t pushed;
    fifo unissued; // of clock_op, in program order
    bool fed_all, between_blocks, is_woken, awaits_signal;
    clock_pipe pipes[ISA_PIPE_COUNT]; // on PIPE_S, `free` is the time of the scalar unit
    unit_side *units;                 // UNIT_SIDES of them; NULL until one is used

    // Queues of moments.
    fifo flags[FLAG_COUNT];
    fifo arrivals[CROSS_MODES * ISA_CROSS_COUNTERS];
    fifo counters[ISA_CROSS_COUNTERS];

    request_window window;
    int ai_core;                                          // where it is on the chip
    double l1_fill_bytes_per_cycle, l1_fill_until_cycles; // of the latest transfer into L1
    uint64_t *scalar_lines;                               // the tags of the scalar cache; NULL until it is used
} clock_core;

// The instructions of one site that are of one kind.
typedef struct {
    double longest_wait_cycles;
    site_totals totals;
    uint64_t key;
    uint32_t next;      // of the same site, counted from 1
    uint32_t lead_site; // the position of the scalar code before them, counted from 1; 0 until there is some
    const char *rate_name;
    const chip_constant *rate;
} clock_site;

struct launch_clock {
    clock_setup setup;
    const timing_constants *constants;
    const double *k; // their values
    uint32_t queue_depth;
    memory_system memory;
    shared_server *pair_ports; // by AI core
    l2_tensor **tensors;       // by region
    clock_core *cores;
    queue_place *places; // of all their pipes
    int core_count;
    uint64_t *flag_turns;     // the turns of the server of cross-core flags that are taken; NULL until one is
    GPtrArray *woken;         // cores whose counters have risen
    fifo signals;             // when each lands, or INFINITY if it is not timed yet
    uint32_t landed_signals;  // those before the first of them, which are long past
    GPtrArray *moment_queues; // those that were ever used
    GArray *sites;            // of clock_site
    GArray *first_of_site;    // by the engine's site: a position in `sites`, counted from 1
    clock_price *prices;      // KEPT_PRICES of them, by decoding
    path_pool paths;
    bank_memo banks;
    timing_totals *totals;
    char *fault;
};

static inline clock_site *clock_site_at(const launch_clock *clock, uint32_t position)
{
    return &g_array_index(clock->sites, clock_site, position);
}

// The critical path keeps two accounts for each site, the second for cycles that rest on an assumed constant.
static inline uint32_t account_of(uint32_t site, bool assumed)
{
    return 2 * site + assumed;
}

// A tag names an instruction in 32 bits: its core, counted from 1, and the low bits of its sequence.
enum { TAG_SEQUENCE_BITS = 22, TAG_SEQUENCE_MASK = (1 << TAG_SEQUENCE_BITS) - 1 };

static inline uint32_t tag_of(int core, uint64_t sequence)
{
    return (uint32_t)(core + 1) << TAG_SEQUENCE_BITS | (sequence & TAG_SEQUENCE_MASK);
}

// The moment `cycles` after `from`, brought about by `op`.
static inline moment after(launch_clock *clock, const clock_op *op, bool assumed, moment from, double cycles)
{
    return (moment){from.cycles + cycles, path_append(&clock->paths, from, account_of(op->site, assumed)), op->tag};
}

static inline void moments_push(launch_clock *clock, fifo *queue, moment when)
{
    if (queue->capacity == 0) {
        g_ptr_array_add(clock->moment_queues, queue);
    }
    *(moment *)fifo_push(queue, sizeof(moment)) = when;
}

static inline moment moments_pop(fifo *queue)
{
    moment first = *(const moment *)fifo_at(queue, 0, sizeof(moment));
    fifo_drop(queue, 1);
    fifo_rewind_if_empty(queue);
    return first;
}

static inline unit_side *own_unit_side(const clock_core *core, isa_pipe pipe)
{
    return &core->units[pipe == ISA_PIPE_FIX ? FIXPIPE_SIDE : CUBE_SIDE];
}

static inline unit_side *other_unit_side(const clock_core *core, isa_pipe pipe)
{
    return &core->units[pipe == ISA_PIPE_FIX ? CUBE_SIDE : FIXPIPE_SIDE];
}

static inline queue_place *place_after_head(const launch_clock *clock, const clock_pipe *pipe, uint32_t count)
{
    uint32_t position = pipe->head + count;
    return &pipe->places[position < clock->queue_depth ? position : position - clock->queue_depth];
}

// Of the op that is next to run on this pipe. All zeros if it has none.
static inline const op_details *details_of(const clock_pipe *pipe, const clock_op *op)
{
    static const op_details none;
    return op->has_details ? fifo_at(&pipe->details, 0, sizeof(op_details)) : &none;
}

// pipes.c
void core_advance(launch_clock *clock, clock_core *core);
void pipe_serve_transfer(launch_clock *clock, clock_core *core, isa_pipe name);

// events.c
void core_report_stuck(launch_clock *clock, clock_core *core, double end_cycles);

// cross_core.c
// How long a flag that is set now waits for the server that all cores share.
double cross_core_queue_cycles(launch_clock *clock, double now_cycles);
void cross_core_arrive(launch_clock *clock, clock_core *sender, const clock_op *arrival, moment when);

void signal_expect(launch_clock *clock, const clock_core *sender, uint32_t signal);
void signal_land(launch_clock *clock, uint32_t signal, moment when);
// When a poll that sees the signal can be over at the earliest. False if that is not known yet.
bool signal_release(launch_clock *clock, clock_core *poller, uint32_t signal, moment *release);

// prices.c
// Prices an instruction as if no scalar code came before it.
void price_instruction(launch_clock *clock, const clock_core *core, const isa_instruction *instruction,
                       clock_price *price);
// Makes the instruction's own scalar code the one that the price includes.
void price_lead(launch_clock *clock, const clock_core *core, const isa_instruction *instruction, clock_price *price);

// scalar.c
lead_price scalar_price_lead(const timing_constants *constants, const isa_lead *lead);

// kind.c. Once all else is in the totals.
workload_kind kind_of_launch(const launch_clock *clock);

// tally.c
void tally_close_busy(launch_clock *clock, clock_core *core, isa_pipe name);
void tally_traffic(launch_clock *clock, clock_core *core, const clock_op *op, l2_access access,
                   const l2_traffic *traffic);
void tally_launch(launch_clock *clock);

static inline void tally_busy(launch_clock *clock, clock_core *core, isa_pipe pipe, double from_cycles,
                              double until_cycles)
{
    clock_pipe *state = &core->pipes[pipe];
    if (from_cycles > state->busy_until_cycles) {
        if (state->busy_until_cycles <= state->bin_until_cycles) {
            state->unbinned_cycles += state->busy_until_cycles - state->busy_from_cycles;
        } else {
            tally_close_busy(clock, core, pipe);
        }
        state->busy_from_cycles = from_cycles;
    }
    state->busy_until_cycles = MAX(state->busy_until_cycles, until_cycles);
}

static inline void tally_wait(launch_clock *clock, const clock_op *op, double held_cycles, moment release)
{
    clock_site *site = clock_site_at(clock, op->site);
    site->totals.cycles += held_cycles;
    if (held_cycles > site->longest_wait_cycles && release.link != 0) {
        site->longest_wait_cycles = held_cycles;
        site->totals.releasing_site = clock_site_at(clock, clock->paths.links[release.link].account / 2)->totals.site;
    }
}
