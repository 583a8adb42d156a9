// A program's launches, each with its summary and its folder.
#include "sim/base/folder.h"
#include "sim/exec/state.h"
#include "sim/report/names.h"
#include "sim/run/resources.h"
#include "sim/run/stage.h"

#include <execinfo.h>

// The kernel runs on the cores that it would have on a card, whatever the harness is told.
static void check_mode(aicsim_program *program, harness_mode mode, const kernel_entry *entry)
{
    if ((mode == HARNESS_VECTOR && entry->cube_ratio) || (mode == HARNESS_CUBE && entry->vector_ratio)) {
        program_report(program, ACL_SUCCESS, (host_problem){FINDING_STATE, .is_warning = true, "kernel-mode"},
                       "SetKernelMode leaves out the %s cores, but %s needs them and is given them",
                       mode == HARNESS_VECTOR ? "cube" : "vector", entry->name);
    }
}

// With the calls that led there, because a library may make the launch for the user.
static uint32_t launch_site(aicsim_program *program, const void *pc)
{
    enum { MOST_CALLS = 48 };
    void *returns[MOST_CALLS];
    uint32_t caller = SITE_NONE;
    for (int depth = backtrace(returns, MOST_CALLS) - 1; depth >= 0 && returns[depth] != pc; depth--) {
        caller = sites_intern(program->host->sites, caller, returns[depth]);
    }
    return sites_intern(program->host->sites, caller, pc);
}

// `failure` gets the error that a fault in this kernel gives.
static aicsim_result *simulate(aicsim_program *program, const launch_details *launch, uint32_t site, aclError *failure)
{
    char *error = NULL;
    const kernel_entry *entry = program_launched_entry(program->module, launch->symbol, &error);
    if (!entry) {
        aicsim_result *result = result_create();
        result_refuse(result, error);
        return result;
    }
    check_mode(program, launch->mode, entry);
    *failure = entry->cube_ratio ? ACL_ERROR_RT_AICORE_EXCEPTION : ACL_ERROR_RT_VECTOR_CORE_EXCEPTION;
    const launch_request request = {
        .name = entry->name,
        .module = program->module,
        .entry = entry,
        .launched_at = sites_user_frame(program->host->sites, site),
        .arguments = (const uint64_t[]){(uintptr_t)launch->arguments},
        .blocks = (uint32_t)MIN(launch->blocks, UINT32_MAX),
        .dynamic_ub_bytes = launch->dynamic_ub_bytes,
        .options = &program->options,
        .start_us = program->start_us,
    };
    aicsim_runtime on_host = *program->entry->runtime;
    *program->entry->runtime = engine_runtime;
    program->is_launching = true;
    aicsim_result *result = launch_kernel(program->card, &request);
    program->is_launching = false;
    *program->entry->runtime = on_host;
    return result;
}

static char *launch_folder(const aicsim_program *program, guint launch)
{
    return g_strdup_printf("%s/launch-%u", program->out, launch);
}

static void publish(aicsim_program *program, const aicsim_result *result, uint32_t site)
{
    const aicsim_program_settings *settings = &program->settings;
    g_autofree char *folder = program->out ? launch_folder(program, program->launch_count) : NULL;
    g_autofree char *notice = NULL;
    if (program->launch_count == 1) {
        launches_remove_stale(program); // so that a kill never leaves old launches beside new ones
    }
    if (folder && !program->write_error) {
        aicsim_result_write(result, folder, settings->trace_cores, &notice, &program->write_error);
    }
    g_autofree char *summary = aicsim_result_summary(result, settings->columns, settings->colour);
    g_autofree char *text = g_strdup_printf("\nLaunch %u, at %s\n%s%s%s", program->launch_count,
                                            place_label(sites_user_frame(program->host->sites, site)).text, summary,
                                            notice ? notice : "", notice ? "\n" : "");
    settings->show(text);
    if (settings->keeps_reports) {
        g_autofree char *json = aicsim_result_json(result);
        cJSON_AddItemToArray(program->reports, cJSON_Parse(json));
    }
}

static void note_failure(aicsim_program *program, const aicsim_result *result, aclError failure)
{
    program->last_error = program->launch_error = failure;
    g_free(program->last_message);
    program->last_message = g_strdup_printf("launch %u, of %s, did not finish", program->launch_count, result->name);
}

aclError launches_serve(aicsim_program *program, const program_request *request)
{
    if (!request->launch.is_configured) {
        return program_report(program, ACL_ERROR_INVALID_PARAM, (host_problem){FINDING_UNSUPPORTED, .rule = "call"},
                              "%s is __global__, so it can only be launched, with <<<blocks, ub_bytes, stream>>>",
                              request->call);
    }
    bool is_queued = request->place != PLACE_SHARED;
    handle *stream = is_queued ? handles_find(program, request->stream, HANDLE_STREAM) : NULL;
    if (is_queued && !stream) {
        return ACL_ERROR_INVALID_PARAM;
    }
    uint32_t site = launch_site(program, request->pc);
    program->launch_count++;
    launch_memory_open(program);
    aclError refusal = ACL_SUCCESS, failure = ACL_SUCCESS;
    aicsim_result *result = simulate(program, &request->launch, site, &failure);
    launch_memory_close(program, result);
    launch_conclude(result, false);
    if (result->status == AICSIM_INVALID) {
        program->launch_count--;
        refusal = program->launch_error =
            program_report(program, ACL_ERROR_INVALID_PARAM, (host_problem){FINDING_RANGE, .rule = "launch"},
                           "cannot launch %s: %s", request->call, result->message);
    } else {
        program->has_fault |= result->status == AICSIM_FAULT;
        program->device_us += result->finished ? aicsim_result_task_us(result) : 0;
        publish(program, result, site);
        if (!result->finished) {
            note_failure(program, result, failure);
        }
    }
    launch_memory_check_uses(program, stream);
    bool is_out_of_time = !result->finished && program->options.timeout_s > 0 &&
                          seconds_since(program->start_us) > program->options.timeout_s;
    aicsim_result_destroy(result);
    if (is_out_of_time) {
        program_stop(program);
    }
    return refusal;
}

static bool has_launch_folder(const aicsim_program *program, guint launch)
{
    g_autofree char *path = launch_folder(program, launch);
    return g_file_test(path, G_FILE_TEST_IS_DIR);
}

// The last goes first, so that a kill leaves no gap to hide the others.
void launches_remove_stale(aicsim_program *program)
{
    guint last = program->launch_count;
    while (program->out && has_launch_folder(program, last + 1)) {
        last++;
    }
    for (; last > program->launch_count; last--) {
        g_autofree char *path = launch_folder(program, last);
        folder_remove(path);
    }
}
