#include "sim/run/tensors.h"

#include "sim/base/error.h"
#include "sim/run/own_tiling.h"
#include "sim/run/resources.h"

#include <inttypes.h>
#include <string.h>
#include <unistd.h>

enum { SMALL_TENSOR_BYTES = 256 << 20 };

static bool fail_too_large(const case_plan *plan, const plan_tensor *tensor, const char *advice, char **error)
{
    return fail(error, "%s: tensor \"%s\": this host has too little memory for its %" PRIu64 " bytes%s",
                plan->case_path, tensor->name, tensor->size_bytes, advice);
}

bool tensors_place(const case_plan *plan, global_memory *memory, char **error)
{
    for (const plan_tensor *tensor = plan->tensors; tensor != plan->tensors + plan->tensor_count; tensor++) {
        gm_allocation *allocation = gm_allocate(memory, tensor->name, tensor->size_bytes);
        if (!allocation) {
            return fail_too_large(plan, tensor, "", error);
        }
        allocation->region.starts_defined = tensor->has_contents;
        allocation->region.is_output = tensor->is_output;
        allocation->region.bypasses_l2 = tensor->bypasses_l2;
        allocation->region.element_bytes = (unsigned)aicsim_dtype_bytes(tensor->dtype);
    }
    return true;
}

static bool fills_in_pages(const plan_tensor *tensor)
{
    return (tensor->fills_in_runs || !tensor->has_contents) && tensor->member_count == 0;
}

static void fill_bytes(void *context, const global_memory *memory, int tensor, uint64_t begin_byte, uint64_t end_byte)
{
    const tensor_source *source = context;
    const plan_tensor *planned = &source->plan->tensors[tensor];
    uint8_t *data = gm_at(memory, tensor)->data;
    size_t element_bytes = aicsim_dtype_bytes(planned->dtype);
    if (!planned->has_contents) {
        memset(data + begin_byte, POISON_BYTE, end_byte - begin_byte);
    } else if (planned->fills_in_runs) {
        plan_fill_run(source->plan, tensor, begin_byte / element_bytes, (end_byte - begin_byte) / element_bytes,
                      data + begin_byte);
    } else if (!*source->error) {
        plan_fill_tensor(source->plan, tensor, data, source->error);
    }
    for (int i = 0; i < planned->member_count; i++) {
        ((void **)data)[planned->element_count - planned->member_count + i] = gm_at(memory, planned->members[i])->data;
    }
}

static bool check_host_memory(const case_plan *plan, char **error)
{
    uint64_t free_bytes = (uint64_t)sysconf(_SC_PHYS_PAGES) * (uint64_t)sysconf(_SC_PAGESIZE);
    for (int i = 0; i < plan->tensor_count; i++) {
        const plan_tensor *tensor = &plan->tensors[i];
        if (tensor->size_bytes > free_bytes) {
            return fail_too_large(plan, tensor, " beside the other tensors; --timing-only needs none", error);
        }
        free_bytes -= tensor->size_bytes;
    }
    return true;
}

static bool is_filled_at_once(const plan_tensor *tensor, tensor_filling filling)
{
    if (filling == FILL_FOR_TIMING) {
        return false;
    }
    if (!fills_in_pages(tensor)) {
        return true; // it can fail, which is better known before the launch
    }
    return filling == FILL_FOR_VALUES && (tensor->is_output || tensor->size_bytes <= SMALL_TENSOR_BYTES);
}

bool tensors_fill(tensor_source *source, global_memory *memory, tensor_filling filling)
{
    const case_plan *plan = source->plan;
    if (filling != FILL_FOR_TIMING && !check_host_memory(plan, source->error)) {
        return false;
    }
    uint64_t page_bytes = filling == FILL_FOR_SAMPLE ? GM_SMALL_PAGE_BYTES : GM_LARGE_PAGE_BYTES;
    for (int i = 0; i < plan->tensor_count && !*source->error; i++) {
        const plan_tensor *tensor = &plan->tensors[i];
        if (is_filled_at_once(tensor, filling)) {
            fill_bytes(source, memory, i, 0, tensor->size_bytes);
        } else {
            gm_fill_on_touch(memory, i, fills_in_pages(tensor) ? page_bytes : tensor->size_bytes, fill_bytes, source);
        }
    }
    return !*source->error;
}

void **tensors_initial_contents(const case_plan *plan, const global_memory *memory)
{
    void **contents = g_new0(void *, plan->tensor_count);
    for (int tensor = 0; tensor < plan->tensor_count; tensor++) {
        const gm_allocation *allocation = gm_at(memory, tensor);
        contents[tensor] = allocation->written || allocation->unfilled ? NULL : allocation->data;
    }
    return contents;
}

void tensors_list_outputs(const case_plan *plan, const global_memory *memory, aicsim_result *result)
{
    bool has_values = result->finished && !result->timing_only;
    result->outputs = g_new0(output_result, plan->tensor_count);
    for (int tensor = 0; tensor < plan->tensor_count; tensor++) {
        if (plan->tensors[tensor].is_output) {
            result->outputs[result->output_count++] = (output_result){
                .tensor = &plan->tensors[tensor], .data = has_values ? gm_at(memory, tensor)->data : NULL};
        }
    }
}

static void warn_of_nans(const aicsim_result *result, const output_result *output, int tensor)
{
    finding_location writer;
    bool has_writer =
        launch_last_writer(result, tensor, output->first_wrong * aicsim_dtype_bytes(output->tensor->dtype), &writer);
    if (result->checked && !has_writer) {
        return; // it was there before the launch
    }
    g_autofree char *message = g_strdup_printf(
        "%s holds NaN in %" PRIu64 " of its %" PRIu64 " elements, the first at index %" PRIu64, output->tensor->name,
        output->unexpected_nans, output->tensor->element_count, output->first_wrong);
    findings_add(result->findings,
                 &(finding){FINDING_NAN, SEVERITY_WARNING, "unchecked-output", .message = message,
                            .fix =
                                "look for 0 / 0, inf - inf, or the root or logarithm of a negative number; if NaN is "
                                "right here, give the expected values with --expect",
                            .locations = &writer, .location_count = has_writer});
}

static void compare(const aicsim_result *result, output_result *output, int tensor, const plan_expected *expected)
{
    output_compare(output, expected, result->resources->check, tensor);
    if (!output->checked && output->unexpected_nans > 0 && findings_count_of(result->findings, SEVERITY_ERROR) == 0) {
        warn_of_nans(result, output, tensor);
    }
    for (wrong_element *wrong = output->worst; wrong < output->worst + output->worst_count; wrong++) {
        uint64_t offset_bytes = wrong->index * aicsim_dtype_bytes(output->tensor->dtype);
        wrong->has_writer = launch_last_writer(result, tensor, offset_bytes, &wrong->writer);
    }
}

bool tensors_verify(const case_plan *plan, const global_memory *memory, const aicsim_result *own_tiling,
                    aicsim_result *result, char **error)
{
    g_autofree void **initial_contents = tensors_initial_contents(plan, memory);
    g_autofree plan_expected *expected = g_new0(plan_expected, plan->tensor_count);
    bool has_expected = plan_expect(plan, initial_contents, expected, error);
    if (has_expected && own_tiling) {
        own_tiling_expect(own_tiling, plan, expected, result->findings);
    }
    for (int i = 0; has_expected && i < result->output_count; i++) {
        int tensor = (int)(result->outputs[i].tensor - plan->tensors);
        compare(result, &result->outputs[i], tensor, &expected[tensor]);
    }
    for (int tensor = 0; has_expected && tensor < plan->tensor_count; tensor++) {
        plan_expected_clear(&expected[tensor]);
    }
    return has_expected;
}
