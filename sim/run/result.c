// The life of a result, and its plain accessors.
#include "aicsim/platform.h"
#include "aicsim/timeline.h"
#include "sim/run/resources.h"
#include "sim/trace/chain.h"
#include "sim/trace/dump.h"

#include <math.h>
#include <string.h>

aicsim_result *result_create(void)
{
    aicsim_result *result = g_new0(aicsim_result, 1);
    result->resources = g_new0(struct run_resources, 1);
    result->resources->names = g_string_chunk_new(256);
    return result;
}

void result_refuse(aicsim_result *result, char *message)
{
    g_free(result->message);
    result->message = message;
    result->status = AICSIM_INVALID;
    result->finished = false;
}

aicsim_result *aicsim_result_invalid(const char *message)
{
    aicsim_result *result = result_create();
    result_refuse(result, g_strdup(message));
    return result;
}

aicsim_result *aicsim_result_stopped(bool timed_out, const char *message)
{
    aicsim_result *result = result_create();
    result->status = AICSIM_FAULT;
    result->findings = findings_create(NULL);
    findings_add(result->findings, &(finding){timed_out ? FINDING_TIMEOUT : FINDING_CRASH, SEVERITY_ERROR, "stopped",
                                              message, .ends_run = true});
    return result;
}

void aicsim_result_destroy(aicsim_result *result)
{
    if (!result) {
        return;
    }
    struct run_resources *owned = result->resources;
    g_clear_pointer(&owned->check, checker_destroy);
    g_clear_pointer(&owned->recorder, recorder_destroy);
    g_clear_pointer(&result->timeline, aicsim_timeline_destroy);
    g_clear_pointer(&result->totals, timing_totals_destroy);
    g_clear_pointer(&result->findings, findings_destroy);
    g_clear_pointer(&result->sites, sites_destroy);
    g_clear_pointer(&result->chain, chain_destroy);
    g_clear_pointer(&result->dump, dump_destroy);
    g_clear_pointer(&owned->adopted, g_ptr_array_unref);
    g_clear_pointer(&owned->watched, aicsim_result_destroy);
    g_clear_pointer(&owned->module, kernel_unload);
    g_clear_pointer(&owned->memory, gm_destroy);
    g_clear_pointer(&owned->plan, plan_destroy);
    g_clear_pointer(&owned->definition, aicsim_case_destroy);
    g_clear_pointer(&owned->platform, aicsim_platform_destroy);
    g_string_chunk_free(owned->names);
    g_free(owned);
    g_free((void *)result->topology.cores);
    g_free(result->regions.items);
    cJSON_Delete(result->cube_tilings);
    g_free(result->outputs);
    g_free(result->message);
    g_free(result);
}

aicsim_status aicsim_result_status(const aicsim_result *result)
{
    return result->status;
}

const char *aicsim_result_message(const aicsim_result *result)
{
    return result->message;
}

double aicsim_result_task_us(const aicsim_result *result)
{
    return result->finished ? result->totals->task_cycles / result->chip.clock_mhz : NAN;
}

const void *aicsim_result_output(const aicsim_result *result, const char *name, size_t *size_bytes)
{
    for (int i = 0; i < result->output_count; i++) {
        const output_result *output = &result->outputs[i];
        if (output->data && strcmp(output->tensor->name, name) == 0) {
            if (size_bytes) {
                *size_bytes = output->tensor->size_bytes;
            }
            return output->data;
        }
    }
    return NULL;
}

const aicsim_timeline *aicsim_result_timeline(const aicsim_result *result)
{
    return result->timeline;
}
