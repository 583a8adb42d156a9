#include "sim/run/launch.h"

#include "sim/base/error.h"
#include "sim/run/cube_tilings.h"
#include "sim/run/resources.h"
#include "sim/run/stage.h"
#include "sim/trace/effect.h"
#include "sim/trace/show.h"

#include <string.h>

typedef struct {
    const launch_request *request;
    aicsim_result *result;
    engine *cores;
    launch_clock *clock;
    checker *check;
    timeline_recorder *recorder;
    const instruction_tap *tap;
    uint32_t *blocks; // that each core is running
    pace_watch pace;
} running_launch;

device *device_create(const aicsim_platform *platform, char **error)
{
    device card = {.platform = platform};
    if (!chip_describe(platform, &card.chip, error) || !(card.model = timing_model_create(platform, error))) {
        return NULL;
    }
    card.memory = gm_create();
    return g_memdup2(&card, sizeof card);
}

void device_destroy(device *card)
{
    if (card) {
        timing_model_destroy(card->model);
        gm_destroy(card->memory);
        g_free(card);
    }
}

static void invoke_kernel(void *context)
{
    const launch_request *request = ((running_launch *)context)->request;
    kernel_invoke(request->entry, request->arguments);
}

static bool is_kernel_code(void *context, const void *pc)
{
    return kernel_contains_pc(((running_launch *)context)->request->module, pc);
}

static void issue(void *context, int core, const isa_instruction *instruction, const isa_footprint *footprint)
{
    running_launch *launch = context;
    if (launch->recorder) {
        recorder_issue(launch->recorder, core, instruction, footprint);
    }
    if (launch->tap) {
        launch->tap->issue(launch->tap->context, core, instruction, footprint);
    }
    pace_count(&launch->pace, instruction, footprint);
    clock_push(launch->clock, core, instruction, footprint);
}

static void begin_block(void *context, int core, uint32_t block)
{
    running_launch *launch = context;
    launch->blocks[core] = block;
    if (launch->check) {
        checker_begin_block(launch->check, core, block);
    }
}

static void defer(void *context, int core, uint64_t sequence, const isa_instruction *instruction)
{
    const running_launch *launch = context;
    checker_defer(launch->check, core, sequence, instruction);
}

static void execute(void *context, int core, uint64_t sequence, const isa_instruction *instruction,
                    const isa_footprint *footprint, const isa_registers *registers)
{
    const running_launch *launch = context;
    if (launch->check) {
        checker_execute(launch->check, core, sequence, instruction, footprint, registers);
    }
}

static void execute_watched(void *context, int core, uint64_t sequence, const isa_instruction *instruction,
                            const isa_footprint *footprint, const isa_registers *registers)
{
    const value_watcher *watcher = ((running_launch *)context)->request->watcher;
    if (footprint) {
        watcher->take_effect(watcher->context, core, sequence, instruction, footprint);
    }
    execute(context, core, sequence, instruction, footprint, registers);
}

static void show_effect(void *context, int core, uint64_t sequence, const isa_instruction *instruction,
                        const isa_footprint *footprint, G_GNUC_UNUSED const isa_registers *registers)
{
    const running_launch *launch = context;
    const effect_tap *tap = launch->request->options->effects;
    tap->see(tap->context, &(effect){instruction, footprint, core, launch->blocks[core], sequence, launch->cores,
                                     launch->result->topology.core_count});
}

static const isa_vector_results *vector_results(void *context, int core)
{
    return engine_vector_results(((running_launch *)context)->cores, core);
}

static double core_time_us(void *context, int core)
{
    running_launch *launch = context;
    return clock_core_cycles(launch->clock, core) / launch->result->chip.clock_mhz;
}

static const char *judge_tiling(void *context, const void *given, const void *used, const void *config)
{
    return cube_tilings_judge(((running_launch *)context)->result, given, used, config);
}

static void print(void *context, const char *text)
{
    const aicsim_options *options = ((running_launch *)context)->request->options;
    if (options->print) {
        options->print(options->print_context, text);
    }
}

static void progress(void *context, int core, uint64_t instructions, double done)
{
    const aicsim_options *options = ((running_launch *)context)->request->options;
    if (options->progress) {
        options->progress(options->progress_context, instructions, done, core_time_us(context, core));
    }
}

static bool wants_values(void *context, int core, uint64_t sequence)
{
    const value_watcher *watcher = ((running_launch *)context)->request->watcher;
    return watcher->wants_values(watcher->context, core, sequence);
}

static bool drops_sync(void *context, int core, const isa_instruction *instruction)
{
    running_launch *launch = context;
    const sync_mutator *mutator = launch->request->options->mutator;
    return mutator->drops(mutator->context, launch->result->sites, core, instruction);
}

static clock_feed_status feed(void *context, int core)
{
    running_launch *launch = context;
    if (pace_is_too_slow(&launch->pace, core, core_time_us(launch, core))) {
        launch->result->was_given_up = true;
        return FEED_STOP;
    }
    engine_step step = engine_run_core(launch->cores, core);
    if (step == ENGINE_STOPPED) {
        return FEED_STOP;
    }
    return step == ENGINE_PAUSED ? FEED_MORE : FEED_DONE;
}

static void resolve_site(void *context, const void *pc, GArray *frames)
{
    struct run_resources *owned = context;
    if (owned->adopted && g_ptr_array_find(owned->adopted, pc, NULL)) {
        int count = 0;
        const source_frame *known = sites_frames(owned->watched->sites, ((const finding_location *)pc)->site, &count);
        g_array_append_vals(frames, known, count);
    } else {
        kernel_resolve_pc(owned->launched, pc, frames);
    }
}

uint32_t launch_adopt_site(aicsim_result *result, const finding_location *location)
{
    if (!result->resources->adopted) {
        result->resources->adopted = g_ptr_array_new();
    }
    g_ptr_array_add(result->resources->adopted, (void *)location);
    return sites_intern(result->sites, SITE_NONE, location);
}

static aicsim_result *start_result(const device *card, const launch_request *request)
{
    aicsim_result *result = result_create();
    result->name = request->name;
    result->chip = card->chip;
    result->has_model_error = chip_model_error(card->platform, &result->model_mean_error, &result->model_worst_error);
    result->warm_l2 = card->is_warm;
    result->timing_only = request->options->flags & AICSIM_TIMING_ONLY;
    result->checked = !(request->options->flags & AICSIM_NO_CHECK);
    result->topology = (isa_topology){.architecture = card->chip.architecture,
                                      .blocks = request->blocks,
                                      .cube_ratio = request->entry->cube_ratio,
                                      .vector_ratio = request->entry->vector_ratio,
                                      .mixed = request->entry->mixed};
    result->resources->launched = request->module;
    result->sites = sites_create(resolve_site, result->resources);
    if (request->launched_at) {
        sites_set_launch(result->sites, request->launched_at);
    }
    result->findings = findings_create(result->sites);
    result->compiler = kernel_compiler(request->module);
    return result;
}

static bool add_constants(const kernel_module *module, global_memory *memory, char **error)
{
    size_t count = 0;
    const aicsim_variable *variables = kernel_variables(module, &count);
    for (const aicsim_variable *next = variables; next < variables + count; next++) {
        if (next->is_gm_constant && !gm_add_constant(memory, next->name, next->start, next->size_bytes)) {
            return fail(error, "the host has no room for %s", next->name);
        }
    }
    return true;
}

static engine *create_engine(running_launch *launch, device *card, char **error)
{
    aicsim_result *result = launch->result;
    const aicsim_options *options = launch->request->options;
    const value_watcher *watcher = launch->request->watcher;
    engine_setup setup = {
        .topology = &result->topology,
        .dynamic_ub_bytes = launch->request->dynamic_ub_bytes,
        .keeps_inf_nan = card->chip.keeps_inf_nan,
        .inserts_syncs = !(options->flags & AICSIM_NO_AUTO_SYNC),
        .may_poll = kernel_may_poll(launch->request->module),
        .queue_depth = timing_model_queue_depth(card->model),
        .reads_status = launch->request->entry->reads_status,
        .memory = card->memory,
        .regions = &result->regions,
        .names = result->resources->names,
        .sites = result->sites,
        .findings = result->findings,
        .computes_values = !result->timing_only,
        .threads = MAX(options->threads, 1),
        .timeout_s = options->timeout_s,
        .start_us = launch->request->start_us,
        .keeps_timeline = options->flags & AICSIM_KEEP_TIMELINE,
        .hooks = {.context = launch,
                  .invoke_kernel = invoke_kernel,
                  .is_kernel_code = is_kernel_code,
                  .issue = issue,
                  .begin_block = begin_block,
                  .defer = result->checked ? defer : NULL,
                  .execute = result->checked ? execute : NULL,
                  .core_time_us = core_time_us,
                  .judge_tiling = judge_tiling,
                  .print = print,
                  .progress = progress,
                  .drops_sync = options->mutator ? drops_sync : NULL,
                  .wants_values = watcher && watcher->wants_values ? wants_values : NULL},
    };
    if (options->effects) {
        setup.hooks.execute = show_effect;
    }
    if (watcher && watcher->take_effect) {
        setup.hooks.execute = execute_watched;
    }
    memcpy(setup.memory_bytes, card->chip.memory_bytes, sizeof setup.memory_bytes);
    return add_constants(launch->request->module, card->memory, error) ? engine_create(&setup, error) : NULL;
}

static void create_observers(running_launch *launch, device *card)
{
    aicsim_result *result = launch->result;
    if (result->checked) {
        checker_setup setup = {.topology = &result->topology,
                               .regions = &result->regions,
                               .sites = result->sites,
                               .findings = result->findings,
                               .may_poll = kernel_may_poll(launch->request->module),
                               .notes_library_sync = launch->request->options->mutator != NULL,
                               .vector_results = vector_results,
                               .context = launch};
        memcpy(setup.memory_bytes, card->chip.memory_bytes, sizeof setup.memory_bytes);
        launch->check = result->resources->check = checker_create(&setup);
    }
    if (launch->request->options->flags & AICSIM_KEEP_TIMELINE) {
        launch->recorder = result->resources->recorder = recorder_create(&result->topology);
    }
    if ((launch->tap = launch->request->options->tap)) {
        launch->tap->begin_launch(launch->tap->context, result->topology.core_count);
    }
    launch->clock = clock_create(&(clock_setup){.model = card->model,
                                                .topology = &result->topology,
                                                .regions = &result->regions,
                                                .warm = card->is_warm,
                                                .feed = feed,
                                                .feed_context = launch,
                                                .on_event = launch->recorder ? recorder_event : NULL,
                                                .event_context = launch->recorder});
}

static engine_outcome simulate(running_launch *launch)
{
    aicsim_result *result = launch->result;
    pace_limits limits = launch->request->options->limits;
    launch->pace = pace_begin(limits, &result->regions);
    clock_run(launch->clock);
    result->totals = clock_take_totals(launch->clock);
    result->projected_us = launch->pace.projected_us;
    if (result->was_given_up || pace_passes_limit(limits, result->totals->task_cycles / result->chip.clock_mhz)) {
        result->was_given_up = true;
        result_refuse(result, g_strdup("the run was given up, since it takes too long"));
        return ENGINE_FAULTED;
    }
    engine_outcome outcome = engine_finish(launch->cores);
    result->finished = outcome == ENGINE_FINISHED;
    if (launch->request->options->effects) {
        show_effect(launch, 0, 0, NULL, NULL, NULL);
    }
    if (launch->check && outcome != ENGINE_NEEDS_VALUES) {
        checker_finish(launch->check, result->finished);
    }
    result->instructions = engine_instruction_count(launch->cores);
    for (isa_memory memory = ISA_UB; memory < ISA_MEMORY_COUNT; memory++) {
        result->used_bytes[memory] = engine_used_bytes(launch->cores, memory);
    }
    if (clock_fault(launch->clock)) {
        result_refuse(result, g_strdup(clock_fault(launch->clock)));
    }
    return outcome;
}

// A struct that is passed by value is read before the kernel starts, so the engine sees no access.
static void fill_structs(const launch_request *request, const device *card)
{
    for (int i = 0; i < request->entry->parameter_count; i++) {
        gm_allocation *tensor = gm_find(card->memory, request->arguments[i]);
        if (request->entry->parameters[i].is_struct && tensor) {
            gm_fill_range(tensor, 0, tensor->region.size_bytes);
        }
    }
}

aicsim_result *launch_kernel(device *card, const launch_request *request)
{
    int64_t start_us = g_get_monotonic_time();
    aicsim_result *result = start_result(card, request);
    running_launch launch = {.request = request, .result = result};
    char *error = NULL;
    if (!engine_place_blocks(&result->topology, card->chip.cube_cores, card->chip.vector_cores, &error) ||
        !(launch.cores = create_engine(&launch, card, &error))) {
        result_refuse(result, error);
        return result;
    }
    g_autofree uint32_t *blocks = g_new0(uint32_t, result->topology.core_count);
    launch.blocks = blocks;
    create_observers(&launch, card);
    fill_structs(request, card);
    engine_outcome outcome = simulate(&launch);
    result->simulate_s = seconds_since(start_us);
    clock_destroy(launch.clock);
    engine_destroy(launch.cores);
    card->is_warm = true;
    if (outcome == ENGINE_NEEDS_VALUES) {
        g_clear_pointer(&result, aicsim_result_destroy);
    }
    return result;
}

bool launch_last_writer(const aicsim_result *result, int tensor, uint64_t offset_bytes, finding_location *writer)
{
    return result->resources->check && checker_last_writer(result->resources->check, tensor, offset_bytes, writer);
}

static aicsim_status judge(const aicsim_result *result, bool warnings_fail)
{
    if (!result->finished || findings_count_of(result->findings, SEVERITY_ERROR) > 0 ||
        (warnings_fail && findings_count_of(result->findings, SEVERITY_WARNING) > 0)) {
        return AICSIM_FAULT;
    }
    for (int i = 0; i < result->output_count; i++) {
        if (result->outputs[i].checked && !result->outputs[i].passed) {
            return AICSIM_MISMATCH;
        }
    }
    return AICSIM_OK;
}

void launch_conclude(aicsim_result *result, bool warnings_fail)
{
    if (result->status == AICSIM_INVALID) {
        return;
    }
    findings_sort(result->findings);
    result->status = judge(result, warnings_fail);
    if (result->resources->recorder) {
        finding_list *traces = trace_as_findings(result);
        recorder_context context = {.name = result->name,
                                    .chip = result->chip.name,
                                    .clock_mhz = result->chip.clock_mhz,
                                    .sites = result->sites,
                                    .regions = &result->regions,
                                    .findings = result->findings,
                                    .traces = traces,
                                    .totals = result->totals};
        memcpy(context.memory_bytes, result->chip.memory_bytes, sizeof context.memory_bytes);
        result->timeline = recorder_finish(g_steal_pointer(&result->resources->recorder), &context);
        findings_destroy(traces);
    }
}
