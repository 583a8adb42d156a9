#include "sim/run/tensors.h"

#include "sim/base/error.h"
#include "sim/run/own_tiling.h"
#include "sim/run/resources.h"

#include <inttypes.h>
#include <string.h>
#include <unistd.h>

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

bool tensors_fill_one(const case_plan *plan, global_memory *memory, int tensor, char **error)
{
    const plan_tensor *planned = &plan->tensors[tensor];
    void *data = gm_at(memory, tensor)->data;
    if (!planned->has_contents) {
        memset(data, POISON_BYTE, planned->size_bytes);
    } else if (!plan_fill_tensor(plan, tensor, data, error)) {
        return false;
    }
    for (int i = 0; i < planned->member_count; i++) {
        ((void **)data)[planned->element_count - planned->member_count + i] = gm_at(memory, planned->members[i])->data;
    }
    return true;
}

bool tensors_fill_all(const case_plan *plan, global_memory *memory, char **error)
{
    uint64_t room_bytes = (uint64_t)sysconf(_SC_PHYS_PAGES) * (uint64_t)sysconf(_SC_PAGESIZE);
    for (const plan_tensor *tensor = plan->tensors; tensor != plan->tensors + plan->tensor_count; tensor++) {
        if (tensor->size_bytes > room_bytes) {
            return fail_too_large(plan, tensor, " beside the other tensors; --timing-only needs none", error);
        }
        room_bytes -= tensor->size_bytes;
    }
    for (int tensor = 0; tensor < plan->tensor_count; tensor++) {
        if (!tensors_fill_one(plan, memory, tensor, error)) {
            return false;
        }
    }
    return true;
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
    // The plan makes again the first contents of whatever the kernel has written.
    g_autofree void **first_contents = g_new0(void *, plan->tensor_count);
    for (int tensor = 0; tensor < plan->tensor_count; tensor++) {
        const gm_allocation *allocation = gm_at(memory, tensor);
        first_contents[tensor] = allocation->written ? NULL : allocation->data;
    }
    g_autofree plan_expected *expected = g_new0(plan_expected, plan->tensor_count);
    bool has_expected = plan_expect(plan, first_contents, expected, error);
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
