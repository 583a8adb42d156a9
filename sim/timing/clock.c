// Cores affect each other only through GM and cross-core flags. So each runs alone until it needs GM or more
// instructions, and those needs are met in order of time across the chip.
#include "sim/timing/state.h"

enum { FIRST_BIN_CYCLES = 8 };

// What a core needs next. PIPE_S stands for more instructions.
typedef struct {
    double cycles;
    int core;
    isa_pipe pipe;
} core_need;

// A knock-out tournament: the leaves are the cores, and entry 1 is the earliest need.
typedef struct {
    core_need *needs;
    size_t leaves;
    bool stopped;
} agenda;

static bool is_launched_alone(const launch_clock *clock, isa_core_id id)
{
    return id.kind == ISA_AIV && !clock->setup.topology->mixed;
}

// A launch of vector cores alone gives each AI core one block before it gives any a second.
static int ai_core_of(const launch_clock *clock, isa_core_id id)
{
    return is_launched_alone(clock, id) ? id.number % MAX(1, clock->constants->hardware.cube_cores) : id.ai_core;
}

// Cores start one after another. When the caches are cold the cores all fetch the same code, and wait for each
// other.
static double start_cycles(const launch_clock *clock, const clock_core *core)
{
    const double *k = clock->k;
    int peers = 0;
    for (int i = 0; i < clock->core_count; i++) {
        peers += clock->setup.topology->cores[i].kind == core->id.kind;
    }
    double cold_us = clock->setup.warm ? 0 : k[LAUNCH_COLD_US] + k[LAUNCH_COLD_PER_CORE_US] * peers;
    double turn_us = is_launched_alone(clock, core->id) ? k[LAUNCH_PER_VECTOR_CORE_US] * (core->id.number + 1)
                                                        : k[LAUNCH_PER_CORE_US] * (core->ai_core + 1);
    return (k[LAUNCH_US] + turn_us + cold_us) * clock->constants->hardware.clock_mhz;
}

static timing_totals *create_totals(const launch_clock *clock)
{
    timing_totals *totals = g_new(timing_totals, 1);
    double read_share = MAX(clock->k[HBM_VECTOR_READ_SHARE], clock->k[HBM_CUBE_READ_SHARE]);
    *totals = (timing_totals){
        .bin_cycles = FIRST_BIN_CYCLES,
        .cores = g_new0(core_totals, clock->core_count),
        .core_count = clock->core_count,
        .hbm_bytes_per_cycle = clock->memory.hbm_peak_bytes_per_cycle * read_share,
        .l2_bytes_per_cycle = clock->memory.l2_bytes_per_cycle,
    };
    return totals;
}

launch_clock *clock_create(const clock_setup *setup)
{
    launch_clock *clock = g_new0(launch_clock, 1);
    clock->setup = *setup;
    clock->constants = &setup->model->constants;
    clock->k = clock->constants->value;
    clock->queue_depth = (uint32_t)clock->k[QUEUE_DEPTH];
    clock->core_count = setup->topology->core_count;
    clock->woken = g_ptr_array_new();
    clock->moment_queues = g_ptr_array_new();
    clock->sites = g_array_new(false, false, sizeof(clock_site));
    clock->first_of_site = g_array_new(false, true, sizeof(uint32_t));
    clock->prices = g_new0(clock_price, KEPT_PRICES);
    path_pool_init(&clock->paths);
    memory_init(&clock->memory, clock->constants, setup->model->l2, clock->core_count);
    bank_memo_init(&clock->banks, clock->constants);
    clock->tensors = g_new(l2_tensor *, setup->regions->tensor_count);
    for (int i = 0; i < setup->regions->tensor_count; i++) {
        clock->tensors[i] = l2_open_tensor(setup->model->l2, &setup->regions->items[i]);
    }
    clock->totals = create_totals(clock);
    clock->pair_ports = g_new0(shared_server, clock->core_count);
    clock->cores = g_new0(clock_core, clock->core_count);
    clock->places = g_new0(queue_place, (size_t)clock->core_count * ISA_PIPE_COUNT * clock->queue_depth);
    queue_place *places = clock->places;
    for (int i = 0; i < clock->core_count; i++) {
        clock_core *core = &clock->cores[i];
        core->index = i;
        core->id = setup->topology->cores[i];
        core->totals = &clock->totals->cores[i];
        core->ai_core = ai_core_of(clock, core->id);
        core->totals->start_cycles = start_cycles(clock, core);
        core->pipes[ISA_PIPE_S].free = (moment){.cycles = core->totals->start_cycles};
        for (clock_pipe *pipe = core->pipes; pipe < core->pipes + ISA_PIPE_COUNT; pipe++) {
            pipe->memory_cycles = INFINITY;
            pipe->places = places;
            places += clock->queue_depth;
        }
    }
    return clock;
}

void clock_destroy(launch_clock *clock)
{
    if (clock == NULL) {
        return;
    }
    for (guint i = 0; i < clock->moment_queues->len; i++) {
        fifo_finish(clock->moment_queues->pdata[i]);
    }
    for (clock_core *core = clock->cores; core < clock->cores + clock->core_count; core++) {
        for (clock_pipe *pipe = core->pipes; pipe < core->pipes + ISA_PIPE_COUNT; pipe++) {
            fifo_finish(&pipe->details);
            fifo_finish(&pipe->spans);
        }
        fifo_finish(&core->unissued);
        g_free(core->units);
        g_free(core->scalar_lines);
    }
    g_ptr_array_unref(clock->woken);
    g_ptr_array_unref(clock->moment_queues);
    g_array_unref(clock->sites);
    g_array_unref(clock->first_of_site);
    path_pool_finish(&clock->paths);
    timing_totals_destroy(clock->totals);
    channels_finish(&clock->memory.channels);
    g_free(clock->prices);
    g_free(clock->flag_turns);
    g_free(clock->tensors);
    g_free(clock->pair_ports);
    g_free(clock->places);
    g_free(clock->cores);
    g_free(clock->fault);
    g_free(clock);
}

// A moment before `past_cycles` can no longer decide anything, so it gives up its chain.
static void list_moments(GPtrArray *live, moment *moments, size_t count, double past_cycles)
{
    for (moment *each = moments; each < moments + count; each++) {
        if (each->cycles < past_cycles) {
            each->link = 0;
        } else if (each->link != 0) {
            g_ptr_array_add(live, each);
        }
    }
}

static void list_places(const launch_clock *clock, const clock_core *core, clock_pipe *pipe, GPtrArray *live)
{
    for (uint32_t i = 0; i < clock->queue_depth; i++) {
        // A place that holds an op matters to its pipe, and an empty one to the scalar unit.
        const clock_pipe *user = i < pipe->queued ? pipe : &core->pipes[ISA_PIPE_S];
        list_moments(live, &place_after_head(clock, pipe, i)->when, 1, user->free.cycles);
    }
}

static void fold_paths(launch_clock *clock)
{
    g_autoptr(GPtrArray) live = g_ptr_array_new();
    for (clock_core *core = clock->cores; core < clock->cores + clock->core_count; core++) {
        for (clock_pipe *pipe = core->pipes; pipe < core->pipes + ISA_PIPE_COUNT; pipe++) {
            list_moments(live, &pipe->free, 1, 0);
            list_moments(live, &pipe->done, 1, 0);
            list_places(clock, core, pipe, live);
        }
        for (int side = 0; side < UNIT_SIDES && core->units != NULL; side++) {
            double past_cycles = core->pipes[side == CUBE_SIDE ? ISA_PIPE_FIX : ISA_PIPE_M].free.cycles;
            list_moments(live, core->units[side].starts, UNIT_HISTORY, past_cycles);
            list_moments(live, core->units[side].ends, UNIT_HISTORY, past_cycles);
        }
    }
    for (guint i = 0; i < clock->moment_queues->len; i++) {
        const fifo *queue = clock->moment_queues->pdata[i];
        list_moments(live, fifo_at(queue, 0, sizeof(moment)), fifo_length(queue), 0);
    }
    path_fold(&clock->paths, live, 2 * clock->sites->len);
}

static void update_need(agenda *next, const clock_core *core)
{
    core_need need = {INFINITY, core->index, ISA_PIPE_S};
    for (isa_pipe name = ISA_PIPE_MTE2; name < ISA_PIPE_COUNT; name++) {
        const clock_pipe *pipe = &core->pipes[name];
        if (pipe->memory_cycles < need.cycles) {
            need = (core_need){pipe->memory_cycles, core->index, name};
        }
    }
    double scalar_cycles = core->pipes[ISA_PIPE_S].free.cycles;
    if (!core->fed_all && fifo_length(&core->unissued) == 0 && scalar_cycles < need.cycles) {
        need = (core_need){scalar_cycles, core->index, ISA_PIPE_S};
    }
    size_t place = next->leaves + (size_t)core->index;
    next->needs[place] = need;
    for (place /= 2; place >= 1; place /= 2) {
        const core_need *pair = &next->needs[2 * place];
        next->needs[place] = pair[pair[1].cycles < pair[0].cycles];
    }
}

static void meet_need(launch_clock *clock, agenda *next, core_need need)
{
    clock_core *core = &clock->cores[need.core];
    if (need.pipe != ISA_PIPE_S) {
        pipe_serve_transfer(clock, core, need.pipe);
    } else if (next->stopped) {
        core->fed_all = true;
    } else {
        fifo_rewind_if_empty(&core->unissued);
        clock_feed_status status = clock->setup.feed(clock->setup.feed_context, need.core);
        core->fed_all = status != FEED_MORE;
        next->stopped = status == FEED_STOP || clock->fault != NULL;
    }
    core_advance(clock, core);
    update_need(next, core);
    while (clock->woken->len != 0) {
        core = g_ptr_array_steal_index_fast(clock->woken, clock->woken->len - 1);
        core->is_woken = false;
        core_advance(clock, core);
        update_need(next, core);
    }
}

void clock_run(launch_clock *clock)
{
    agenda next = {.leaves = (size_t)1 << g_bit_storage((gulong)clock->core_count - 1)};
    next.needs = g_new(core_need, 2 * next.leaves);
    for (size_t i = 0; i < 2 * next.leaves; i++) {
        next.needs[i] = (core_need){.cycles = INFINITY};
    }
    for (int i = 0; i < clock->core_count; i++) {
        core_advance(clock, &clock->cores[i]);
        update_need(&next, &clock->cores[i]);
    }
    while (next.needs[1].cycles != INFINITY) {
        meet_need(clock, &next, next.needs[1]);
        if (clock->paths.count >= clock->paths.fold_at) {
            fold_paths(clock);
        }
    }
    g_free(next.needs);

    tally_launch(clock);
    for (int i = 0; i < clock->core_count && clock->setup.on_event != NULL; i++) {
        core_report_stuck(clock, &clock->cores[i], clock->totals->task_cycles);
    }
}

double clock_core_cycles(const launch_clock *clock, int core)
{
    return clock->cores[core].pipes[ISA_PIPE_S].free.cycles;
}

const char *clock_fault(const launch_clock *clock)
{
    return clock->fault;
}

timing_totals *clock_take_totals(launch_clock *clock)
{
    return g_steal_pointer(&clock->totals);
}
