// The run of a case: its plan, the launches that it takes, and the verdict.
#include "aicsim/platform.h"
#include "sim/base/c_locale.h"
#include "sim/base/error.h"
#include "sim/run/cube_tilings.h"
#include "sim/run/files_read.h"
#include "sim/run/inspect.h"
#include "sim/run/own_tiling.h"
#include "sim/run/resources.h"
#include "sim/run/sampled.h"
#include "sim/run/stage.h"
#include "sim/run/tensors.h"

enum { LONG_RUN_BYTES = 32 << 20 }; // of tensors

typedef struct {
    aicsim_options options;
    int64_t start_us;
    aicsim_platform *platform;
    aicsim_case *definition;
    case_plan *plan;
    device *card;
    tensor_source source;
    const value_watcher *watcher;   // of the present launch, or NULL
    output_result *sampled_outputs; // or NULL
    aicsim_result *own_tiling;      // or NULL
    char *error;
    double compile_s;
    uint64_t prints_shown, prints_of_launch;
} case_run;

// A launch that starts again with values prints the same text again.
static void print_once(void *context, const char *text)
{
    case_run *run = context;
    if (++run->prints_of_launch > run->prints_shown && run->options.print) {
        run->prints_shown++;
        run->options.print(run->options.print_context, text);
    }
}

static bool bind_arguments(case_run *run, const kernel_entry *entry, uint64_t *words)
{
    const case_plan *plan = run->plan;
    if (!plan_bind_scalars(plan, entry, words, &run->error) || !tensors_place(plan, run->card->memory, &run->error)) {
        return false;
    }
    for (int i = 0; i < plan->argument_count; i++) {
        if (plan->arguments[i].tensor >= 0) {
            words[i] = (uintptr_t)gm_at(run->card->memory, plan->arguments[i].tensor)->data;
        }
    }
    return true;
}

static bool announce_files(case_run *run, const kernel_module *module)
{
    g_auto(GStrv) files = files_read(run->plan, module);
    const aicsim_options *options = &run->options;
    return !options->on_files_read ||
           options->on_files_read(options->files_context, (const char *const *)files, &run->error);
}

static tensor_filling filling_for(const case_run *run, const aicsim_options *options)
{
    if (options->flags & AICSIM_TIMING_ONLY) {
        return FILL_FOR_TIMING;
    }
    return run->watcher ? FILL_FOR_SAMPLE : FILL_FOR_VALUES;
}

static aicsim_result *launch_module(case_run *run, kernel_module *module, const aicsim_options *options)
{
    const case_plan *plan = run->plan;
    if (!plan_check_macros(plan, module, &run->error)) {
        return NULL;
    }
    const kernel_entry *entry = kernel_find_entry(module, plan->entry, &run->error);
    if (!entry) {
        fail_within(&run->error, "%s: \"entry\": ", plan->case_path);
        return NULL;
    }
    stage_enter(STAGE_INPUTS);
    g_autofree uint64_t *words = g_new0(uint64_t, plan->argument_count + 1);
    run->source = (tensor_source){plan, &run->error};
    if (!bind_arguments(run, entry, words) ||
        !tensors_fill(&run->source, run->card->memory, filling_for(run, options))) {
        return NULL;
    }
    stage_enter(STAGE_LAUNCH);
    run->prints_of_launch = 0;
    return launch_kernel(run->card, &(launch_request){.name = plan->name,
                                                      .module = module,
                                                      .entry = entry,
                                                      .arguments = words,
                                                      .blocks = plan->blocks,
                                                      .options = options,
                                                      .start_us = run->start_us,
                                                      .watcher = run->watcher});
}

// With fresh tensors and fresh static variables. NULL after an error, or if it needs the values that it was to skip.
static aicsim_result *launch_afresh(case_run *run, const kernel_source *source, const aicsim_options *options)
{
    stage_enter(STAGE_COMPILE);
    int64_t start_us = g_get_monotonic_time();
    kernel_source built_for_size = *source;
    built_for_size.runs_long = plan_size_bytes(run->plan) >= LONG_RUN_BYTES;
    kernel_module *module = kernel_load(&built_for_size, &engine_runtime, &run->error);
    run->compile_s += seconds_since(start_us);
    if (!module) {
        return NULL;
    }
    aicsim_result *result = announce_files(run, module) ? launch_module(run, module, options) : NULL;
    if (result) {
        result->resources->module = module;
        result->resources->memory = run->card->memory;
    } else {
        kernel_unload(module);
        gm_destroy(run->card->memory);
    }
    run->card->memory = gm_create();
    return result;
}

// Brings a new device to the state that the launch starts in. False if it lacked values for that, or after an error.
static bool prepare_device(case_run *run, unsigned flags)
{
    device_destroy(run->card);
    run->card = device_create(run->platform, &run->error);
    if (!run->card || !(run->options.flags & AICSIM_WARM_L2)) {
        return run->card != NULL;
    }
    aicsim_options quiet = run->options;
    quiet.flags = flags | AICSIM_NO_CHECK;
    quiet.print = NULL;
    quiet.progress = NULL;
    quiet.limits = (pace_limits){0};
    aicsim_result *earlier = launch_afresh(run, &run->plan->kernel, &quiet);
    bool is_warm = earlier != NULL;
    aicsim_result_destroy(earlier);
    return is_warm && !run->error;
}

static void silence_findings(const case_plan *plan, aicsim_result *result)
{
    for (int i = 0; i < plan->silence_count; i++) {
        const plan_silence *silence = &plan->silences[i];
        finding_kind kind = FINDING_RACE;
        if (finding_kind_from_name(silence->kind, &kind)) {
            result->silenced_findings += findings_silence(result->findings, kind, silence->file, silence->line);
        }
    }
}

static aicsim_result *launch_for_sample(void *context, unsigned flags, const value_watcher *watcher)
{
    case_run *run = context;
    if (!prepare_device(run, AICSIM_TIMING_ONLY)) {
        return NULL;
    }
    aicsim_options options = run->options;
    options.flags |= flags;
    aicsim_options_on_print(&options, print_once, run);
    run->watcher = watcher;
    aicsim_result *result = launch_afresh(run, &run->plan->kernel, &options);
    run->watcher = NULL;
    if (result && result->status != AICSIM_INVALID) {
        silence_findings(run->plan, result);
    }
    return result;
}

static aicsim_result *launch_case(case_run *run)
{
    if (!run->plan->auto_sync && !(run->options.flags & AICSIM_AUTO_SYNC)) {
        run->options.flags |= AICSIM_NO_AUTO_SYNC;
    }
    aicsim_result *result = sampled_launch(&(sampling){run->plan, &run->options, launch_for_sample, run},
                                           &run->sampled_outputs, &run->error);
    if (result || run->error) {
        run->options.flags |= AICSIM_TIMING_ONLY; // so that nothing looks for its values
        return result;
    }
    aicsim_options options = run->options;
    aicsim_options_on_print(&options, print_once, run);
    result = prepare_device(run, AICSIM_TIMING_ONLY) ? launch_afresh(run, &run->plan->kernel, &options) : NULL;
    if (result || run->error) {
        return result;
    }
    options.flags &= ~(unsigned)AICSIM_TIMING_ONLY;
    result = prepare_device(run, 0) ? launch_afresh(run, &run->plan->kernel, &options) : NULL;
    if (result) {
        result->restarted_with_values = run->options.flags & AICSIM_TIMING_ONLY;
    }
    return result;
}

// It works on a copy of the run, so that its errors and its times do not become those of the first launch.
static aicsim_result *launch_again(void *context, const kernel_source *source, const aicsim_options *options)
{
    case_run again = *(const case_run *)context;
    again.card = NULL;
    again.options = *options;
    again.options.effects = NULL;
    bool is_ready = prepare_device(&again, AICSIM_TIMING_ONLY) || (!again.error && prepare_device(&again, 0));
    aicsim_result *result = is_ready ? launch_afresh(&again, source, options) : NULL;
    device_destroy(again.card);
    g_free(again.error);
    return result;
}

static void add_tiling_warnings(const case_plan *plan, aicsim_result *result)
{
    for (const char *const *warning = plan->tiling_warnings; *warning; warning++) {
        findings_add(result->findings, &(finding){FINDING_TILING, SEVERITY_WARNING, "host-step", .message = *warning});
    }
}

static void judge_launch(case_run *run, aicsim_result *result)
{
    const global_memory *memory = result->resources->memory;
    tensors_list_outputs(run->plan, memory, result);
    if (result->finished && !(run->options.flags & (AICSIM_NO_VERIFY | AICSIM_TIMING_ONLY))) {
        stage_enter(STAGE_REFERENCE);
        int64_t start_us = g_get_monotonic_time();
        tensors_verify(run->plan, memory, run->own_tiling, result, &run->error);
        result->verify_s = seconds_since(start_us);
    }
    add_tiling_warnings(run->plan, result);
    silence_findings(run->plan, result);
    if (!run->error) {
        inspect_result(&(inspection){run->plan, &run->options, run->start_us, launch_again, run}, result, &run->error);
        silence_findings(run->plan, result);
    }
    if (run->sampled_outputs) {
        g_free(result->outputs);
        result->outputs = g_steal_pointer(&run->sampled_outputs);
    }
    stage_enter(STAGE_NONE);
    launch_conclude(result, run->plan->warnings_fail);
}

static aicsim_result *run_plan(case_run *run)
{
    run->own_tiling = own_tiling_run(run->plan, run->definition, run->platform, &run->options);
    aicsim_result *result = inspect_check_options(run->plan, &run->options, &run->error) ? launch_case(run) : NULL;
    if (result && result->status == AICSIM_INVALID && !run->error) {
        fail(&run->error, "%s: %s", run->plan->case_path, result->message);
    } else if (result && !run->error) {
        judge_launch(run, result);
    }
    result = result ? result : result_create();
    result->name = run->plan->name;
    result->params = run->plan->params;
    result->shapes = run->plan->shapes;
    result->tiling = run->plan->tiling;
    result->tiling_key = run->plan->tiling_key;
    cube_tilings_add_host_steps(result, run->plan->cube_tiling);
    result->partial_reason = run->plan->partial_reason;
    result->compile_s = run->plan->compile_s + run->compile_s;
    return result;
}

aicsim_result *aicsim_run(const aicsim_case *definition, const aicsim_platform *platform, const aicsim_options *options)
{
    USE_C_LOCALE;
    case_run run = {.options = options ? *options : (aicsim_options){0}};
    run.start_us = stage_begin_run(run.options.timeout_s);
    // Copies, so that the result may outlive what it was given.
    run.platform = aicsim_platform_copy(platform);
    run.definition = aicsim_case_copy(definition);
    chip_hardware chip = {0};
    if (chip_describe(run.platform, &chip, &run.error)) {
        stage_enter(STAGE_HOST_STEP);
        run.plan = plan_create(run.definition, run.platform, &run.error);
    }
    aicsim_result *result = run.plan ? run_plan(&run) : result_create();
    stage_enter(STAGE_NONE);
    device_destroy(run.card);
    aicsim_result_destroy(run.own_tiling);
    g_free(run.sampled_outputs);
    if (run.error) {
        result_refuse(result, run.error);
    }
    result->chip = chip;
    result->resources->platform = run.platform;
    result->resources->definition = run.definition;
    result->resources->plan = run.plan;
    return result;
}
