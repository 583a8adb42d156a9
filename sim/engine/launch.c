// The life of a launch: its cores, the blocks that each runs, and its end.
#include "sim/base/error.h"
#include "sim/engine/state.h"

#include <string.h>

_Thread_local core *running_core;
// Only for a debugger, which finds no types here: see docs/debugging.md. The worker exports them, to outlast `strip`.
__attribute__((visibility("default"), tls_model("initial-exec"))) _Thread_local uint32_t running_block;
__attribute__((visibility("default"), tls_model("initial-exec"))) _Thread_local uint8_t **running_ub;

enum {
    BATCH_INSTRUCTIONS = 256,
    MAX_BLOCKS = 65535,
    // The checker and the arithmetic run on the kernel's stack, below its own share.
    ENGINE_STACK_BYTES = 1 << 20,
};

bool engine_place_blocks(isa_topology *topology, int cube_cores, int vector_cores, char **error)
{
    int cubes = topology->cube_ratio;
    int vectors = topology->vector_ratio;
    int places = MIN(cubes ? cube_cores / cubes : INT_MAX, vectors ? vector_cores / vectors : INT_MAX);
    if (topology->blocks < 1 || topology->blocks > MAX_BLOCKS) {
        return fail(error, "a launch has 1 to %d blocks, not %u", MAX_BLOCKS, topology->blocks);
    }
    if (places == 0) {
        return fail(error, "the chip has too few cores for a block of %d cube and %d vector cores", cubes, vectors);
    }
    places = MIN(places, (int)topology->blocks);
    isa_core_id *cores = g_new(isa_core_id, places * (cubes + vectors));
    topology->cores = cores;
    topology->core_count = places * (cubes + vectors);
    for (int place = 0; place < places; place++) {
        if (cubes) {
            *cores++ = (isa_core_id){ISA_AIC, place, place, 0};
        }
        for (int sub_block = 0; sub_block < vectors; sub_block++) {
            *cores++ = (isa_core_id){ISA_AIV, place * vectors + sub_block, place, sub_block};
        }
    }
    return true;
}

static void begin_block(core *self)
{
    const engine_setup *setup = &self->launch->setup;
    bool is_vector = self->id.kind == ISA_AIV;
    running_block = self->block;
    self->registers = (isa_registers){
        .ctrl = (uint64_t)setup->keeps_inf_nan << ISA_CTRL_KEEP_INF_NAN,
        .mask = {UINT64_MAX, UINT64_MAX},
        .architecture = setup->topology->architecture,
        .core = self->id,
        .block_index = self->block,
        .block_count = setup->topology->blocks,
        .sub_block_count = is_vector ? setup->topology->vector_ratio : 1,
        .buffer_base = is_vector ? local_pointer(self->launch, -1, 0) : 0,
    };
    self->context = self->id.kind;
    memset(self->array_end_bytes, 0, sizeof self->array_end_bytes);
    g_array_set_size(self->buffers, 0);
    self->frame_site = SITE_NONE;
    self->frame_depth = 0;
    polls_begin_block(self);
    if (setup->hooks.begin_block) {
        setup->hooks.begin_block(setup->hooks.context, self->position, self->block);
    }
}

// Block b runs on place b % places. A card deals blocks as cores come free, which kernels may not rely on.
static void run_blocks(void)
{
    core *self = running_core;
    const engine_setup *setup = &self->launch->setup;
    const isa_topology *topology = setup->topology;
    uint32_t places = isa_blocks_per_wave(topology);
    for (uint32_t block = (uint32_t)self->id.ai_core; block < topology->blocks; block += places) {
        if (self->issued >= self->batch_end) {
            core_pause(self);
        }
        if (block >= places && topology->cube_ratio && topology->vector_ratio) {
            cross_await_block(self);
        }
        self->block = block;
        begin_block(self);
        self->in_kernel = true;
        setup->hooks.invoke_kernel(setup->hooks.context);
        self->in_kernel = false;
        pipes_end_block(self);
        self->launch->watch.headway++;
    }
    self->state = CORE_DONE;
    fiber_abandon(self->thread);
}

void core_pause(core *self)
{
    fiber_yield(self->thread);
    local_expose_again(self);
}

void core_stick(core *self)
{
    self->state = CORE_STUCK;
    fiber_abandon(self->thread);
}

void launch_stop(core *self)
{
    self->launch->stopped = true;
    fiber_abandon(self->thread);
}

void launch_stop_for_values(core *self)
{
    self->launch->needs_values = true;
    launch_stop(self);
}

static void issue_first(isa_call *call, isa_instruction *instruction)
{
    pipes_issue((core *)call, instruction);
}

static bool create_core(engine *launch, int position)
{
    core *self = &launch->cores[position];
    self->launch = launch;
    self->position = position;
    self->id = launch->setup.topology->cores[position];
    self->call = (isa_call){.registers = &self->registers,
                            .results = launch->executor ? executor_results(launch->executor, position) : NULL,
                            .complain = complain,
                            .resolve = operands_resolve,
                            .issue_first = issue_first};
    self->buffers = g_array_new(false, false, sizeof(placed_buffer));
    self->windows = g_array_new(false, false, sizeof(int));
    self->unit_flags = g_new0(unit_flag, launch->setup.memory_bytes[ISA_L0C] / ISA_FRACTAL_BYTES + 1);
    self->thread = fiber_create(AICSIM_STACK_BYTES + ENGINE_STACK_BYTES, run_blocks);
    if (!self->thread) {
        return false;
    }
    self->stack_top = fiber_stack_top(self->thread);
    return true;
}

static void list_tensors(engine *launch)
{
    const engine_setup *setup = &launch->setup;
    region_table *regions = setup->regions;
    regions->items = g_new(region, gm_count(setup->memory) + MAX_WINDOWS);
    launch->tensors = g_new0(tensor_state, gm_count(setup->memory));
    for (int number = 0; number < gm_count(setup->memory); number++) {
        gm_allocation *allocation = gm_at(setup->memory, number);
        if (!allocation->freed) {
            allocation->position = regions->count++;
            regions->items[allocation->position] = allocation->region;
            regions->items[allocation->position].name = g_string_chunk_insert(setup->names, allocation->region.name);
            launch->tensors[allocation->position] = (tensor_state){allocation, .skipped_begin_byte = UINT64_MAX};
        }
    }
    regions->tensor_count = regions->count;
}

static void warn_of_waves(engine *launch)
{
    const isa_topology *topology = launch->setup.topology;
    uint32_t at_once = isa_blocks_per_wave(topology);
    if (topology->mixed && topology->blocks > at_once) {
        g_autofree char *fix = g_strdup_printf("launch at most %u blocks, and loop over the rest of the work", at_once);
        report(launch, (finding){FINDING_CAPACITY, SEVERITY_WARNING, "waves", .fix = fix},
               "the chip runs %u blocks of a __mix__(%d, %d) kernel at once, and the vendor's pages allow no more; "
               "these %u run in waves, so a sync among all cores would hang",
               at_once, topology->cube_ratio, topology->vector_ratio, topology->blocks);
    }
}

engine *engine_create(const engine_setup *setup, char **error)
{
    int core_count = setup->topology->core_count;
    engine *launch = g_new0(engine, 1);
    launch->setup = *setup;
    size_t form_count = isa_form_count();
    launch->rows = g_new0(table_row, form_count);
    launch->footprint = g_new(isa_footprint, 1);
    launch->held_footprint = g_new(isa_footprint, 1);
    launch->cores = g_new0(core, core_count);
    launch->polls.signals = g_hash_table_new(NULL, NULL);
    launch->shared_variables = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    list_tensors(launch);
    if (setup->computes_values) {
        launch->executor = executor_create(setup->threads, core_count, setup->regions->tensor_count);
    }
    bool created = local_open(launch, error);
    for (int position = 0; created && position < core_count; position++) {
        created = create_core(launch, position) || fail(error, "the host has no memory for %d cores", core_count);
    }
    if (!created) {
        engine_destroy(launch);
        return NULL;
    }
    warn_of_waves(launch);
    watchdog_start(launch);
    return launch;
}

void engine_destroy(engine *launch)
{
    if (!launch) {
        return;
    }
    if (launch->executor) {
        executor_destroy(launch->executor);
    }
    local_close(launch);
    for (core *self = launch->cores; self < launch->cores + launch->setup.topology->core_count && self->launch;
         self++) {
        fiber_destroy(self->thread);
        g_array_unref(self->buffers);
        g_free(self->slots);
        g_array_unref(self->windows);
        g_free(self->unit_flags);
        g_queue_clear_full(&self->messages, g_free);
        auto_sync_destroy(self->inserter);
        g_clear_pointer(&self->poll.seen, g_hash_table_unref);
        g_free(self->skipped_ub);
        for (int pipe = 0; pipe < ISA_PIPE_COUNT; pipe++) {
            g_free(self->queues[pipe].items);
        }
    }
    for (int tensor = 0; tensor < launch->setup.regions->tensor_count; tensor++) {
        g_free(launch->tensors[tensor].reached);
    }
    g_hash_table_unref(launch->polls.signals);
    g_free(launch->tensors);
    g_free(launch->cores);
    g_free(launch->footprint);
    g_free(launch->held_footprint);
    g_free(launch->rows);
    decodings_clear(&launch->decodings);
    g_hash_table_unref(launch->shared_variables);
    g_free(launch);
}

engine_step engine_run_core(engine *launch, int position)
{
    core *self = &launch->cores[position];
    if (!launch->stopped && self->state < CORE_STUCK) {
        watchdog_poll(launch, position);
        self->batch_start = self->issued;
        self->batch_end = self->issued + BATCH_INSTRUCTIONS;
        running_core = self;
        running_block = self->block;
        running_ub = &self->memory[ISA_UB];
        fiber_resume(self->thread);
        running_core = NULL;
        if (launch->watch.signal_number || launch->watch.passed) {
            watchdog_report(self);
        }
    }
    if (launch->stopped) {
        return ENGINE_STOPPED;
    }
    return self->state >= CORE_STUCK ? ENGINE_CORE_DONE : ENGINE_PAUSED;
}

engine_outcome engine_finish(engine *launch)
{
    if (launch->executor) {
        executor_wait_all(launch->executor);
    }
    if (launch->stopped) {
        return launch->needs_values ? ENGINE_NEEDS_VALUES : ENGINE_FAULTED;
    }
    for (int position = 0; position < launch->setup.topology->core_count; position++) {
        if (launch->cores[position].state != CORE_DONE) {
            deadlock_report(launch);
            return ENGINE_FAULTED;
        }
    }
    cross_report_leftovers(launch);
    return ENGINE_FINISHED;
}

uint64_t engine_instruction_count(const engine *launch)
{
    return launch->instructions;
}

uint64_t engine_used_bytes(const engine *launch, isa_memory memory)
{
    return launch->used_bytes[memory];
}

const isa_vector_results *engine_vector_results(engine *launch, int position)
{
    if (!launch->executor) {
        return NULL;
    }
    executor_wait_core(launch->executor, position);
    return executor_results(launch->executor, position);
}
