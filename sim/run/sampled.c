#include "sim/run/sampled.h"

#include "sim/run/resources.h"
#include "sim/run/stage.h"
#include "sim/run/tensors.h"
#include "sim/sample/sample.h"

// Beyond this, all values cost little more than a second launch.
#define LARGEST_SAMPLED_SHARE 0.5

static bool may_sample(const case_plan *plan, const aicsim_options *options)
{
    for (int i = 0; i < plan->tensor_count; i++) {
        if (plan->tensors[i].is_output && plan->tensors[i].tolerance.max_wrong > 0) {
            return false; // a sample cannot count them
        }
    }
    bool is_large = options->sample_above_bytes > 0 && plan_size_bytes(plan) > options->sample_above_bytes;
    return plan->expects_in_parts && is_large &&
           !(options->flags & (AICSIM_TIMING_ONLY | AICSIM_NO_CHECK | AICSIM_NO_VERIFY));
}

static void record(void *flow, int core, uint64_t sequence, const isa_instruction *instruction,
                   const isa_footprint *footprint)
{
    dataflow_record(flow, core, sequence, instruction, footprint);
}

static bool is_needed(void *flow, int core, uint64_t sequence)
{
    return dataflow_is_needed(flow, core, sequence);
}

// The parts of each output in turn. NULL if there is no small sample.
static GPtrArray *choose_parts(const case_plan *plan, dataflow *flow, const aicsim_result *checked)
{
    if (!dataflow_is_whole(flow)) {
        return NULL;
    }
    g_autoptr(GPtrArray) chosen = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
    for (int tensor = 0; tensor < plan->tensor_count; tensor++) {
        if (plan->tensors[tensor].is_output) {
            GArray *parts = sample_choose_tiles(flow, checked, &plan->tensors[tensor], tensor);
            if (!parts) {
                return NULL;
            }
            g_ptr_array_add(chosen, parts);
        }
    }
    return dataflow_find_needed(flow) <= LARGEST_SAMPLED_SHARE ? g_steal_pointer(&chosen) : NULL;
}

// The default tolerance follows the values near each element, and a part lacks some of those.
static bool is_certain(const output_result *verdict, const dataflow *flow)
{
    if (verdict->passed || dataflow_may_lack_sources(flow)) {
        return verdict->passed;
    }
    const plan_tolerance *tolerance = &verdict->tensor->tolerance;
    return verdict->unexpected_nans > 0 || tolerance->has_error_bounds || tolerance->atol >= 0 || tolerance->eps >= 0;
}

static output_result *compare_parts(const case_plan *plan, const dataflow *flow, const GPtrArray *chosen,
                                    const global_memory *memory, char **error)
{
    g_autofree void **initial_contents = tensors_initial_contents(plan, memory);
    g_autofree output_result *verdicts = g_new0(output_result, chosen->len + 1);
    for (int tensor = 0, output = 0; tensor < plan->tensor_count; tensor++) {
        if (!plan->tensors[tensor].is_output) {
            continue;
        }
        output_result *verdict = &verdicts[output];
        verdict->tensor = &plan->tensors[tensor];
        const GArray *parts = chosen->pdata[output++];
        if (!sample_compare(plan, initial_contents, gm_at(memory, tensor)->data, parts, verdict, error) ||
            !is_certain(verdict, flow)) {
            return NULL;
        }
    }
    return g_steal_pointer(&verdicts);
}

static output_result *judge_sample(const sampling *run, dataflow *flow, aicsim_result *checked, char **error)
{
    g_autoptr(GPtrArray) chosen = choose_parts(run->plan, flow, checked);
    aicsim_result *computed = chosen ? run->launch(run->context, AICSIM_NO_CHECK,
                                                   &(value_watcher){.wants_values = is_needed, .context = flow})
                                     : NULL;
    output_result *verdicts = NULL;
    if (computed && computed->finished && computed->instructions == checked->instructions && !*error) {
        stage_enter(STAGE_REFERENCE);
        int64_t start_us = g_get_monotonic_time();
        verdicts = compare_parts(run->plan, flow, chosen, computed->resources->memory, error);
        checked->verify_s = seconds_since(start_us);
        checked->simulate_s += computed->simulate_s;
    }
    aicsim_result_destroy(computed);
    return verdicts;
}

aicsim_result *sampled_launch(const sampling *run, output_result **verdicts, char **error)
{
    if (!may_sample(run->plan, run->options)) {
        return NULL;
    }
    g_autoptr(dataflow) flow = dataflow_create();
    aicsim_result *checked =
        run->launch(run->context, AICSIM_TIMING_ONLY, &(value_watcher){.take_effect = record, .context = flow});
    if (!checked || !checked->finished || findings_count_of(checked->findings, SEVERITY_ERROR) > 0) {
        return checked;
    }
    *verdicts = judge_sample(run, flow, checked, error);
    if (!*verdicts) {
        g_clear_pointer(&checked, aicsim_result_destroy);
    }
    return checked;
}
