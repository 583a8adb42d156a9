#include "viz/model/simulation.h"

#include "sim/base/error.h"
#include "sim/cli/request.h"

#include <ftw.h>
#include <stdatomic.h>
#include <stdio.h>

struct simulation {
    aicsim_request *request;
    char *folder;
    GThread *thread;
    _Atomic(aicsim_report *) report; // NULL while it runs
};

static aicsim_request *request_of_row(const aicsim_sweep *sweep, size_t rank, char **error)
{
    g_auto(GStrv) arguments = aicsim_sweep_run_arguments(sweep, rank);
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_strv_builder_add(builder, cli_run_usage.name);
    g_strv_builder_addv(builder, (const char **)arguments);
    g_auto(GStrv) words = g_strv_builder_end(builder);
    g_auto(cli_options) options = {0};
    if (!cli_parse(&cli_run_usage, (int)g_strv_length(words), words, &options)) {
        fail(error, "The sweep does not say how to run this point");
        return NULL;
    }
    g_autoptr(aicsim_options) run_options = cli_run_options(&options);
    aicsim_options_set_flags(run_options, options.flags | AICSIM_TIMING_ONLY);
    options.flags = 0; // a sweep that an earlier release stored may have had both --timing-only and --expect
    return cli_open_request(&options, run_options, error);
}

static void *run_request(void *context)
{
    simulation *job = context;
    job->report = aicsim_worker_run(NULL, job->request);
    return NULL;
}

simulation *simulation_start(const aicsim_sweep *sweep, size_t rank, char **error)
{
    g_autoptr(aicsim_request) request = request_of_row(sweep, rank, error);
    if (!request) {
        return NULL;
    }
    g_autoptr(GError) problem = NULL;
    char *folder = g_dir_make_tmp("aicsim-view-XXXXXX", &problem);
    if (!folder) {
        fail(error, "%s", problem->message);
        return NULL;
    }
    aicsim_request_set_out(request, folder, "0");
    aicsim_request_drop_outputs(request);
    simulation *job = g_new0(simulation, 1);
    job->request = g_steal_pointer(&request);
    job->folder = folder;
    job->thread = g_thread_new("simulation", run_request, job);
    return job;
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *position)
{
    (void)status, (void)kind, (void)position;
    return remove(path);
}

void simulation_destroy(simulation *job)
{
    if (!job) {
        return;
    }
    aicsim_request_cancel(job->request);
    g_thread_join(job->thread);
    nftw(job->folder, remove_entry, 4, FTW_DEPTH | FTW_PHYS);
    aicsim_report_destroy(job->report);
    aicsim_request_destroy(job->request);
    g_free(job->folder);
    g_free(job);
}

bool simulation_ended(simulation *job)
{
    return job->report != NULL;
}

const char *simulation_folder(const simulation *job)
{
    return job->folder;
}

const char *simulation_complaint(const simulation *job)
{
    const char *message = aicsim_report_message(job->report);
    return message ? message : aicsim_report_write_error(job->report);
}
