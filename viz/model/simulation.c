#include "viz/model/simulation.h"

#include "sim/base/error.h"

#include <fcntl.h>
#include <ftw.h>
#include <glib.h>
#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>

struct simulation {
    GPid child; // 0 once it has ended
    char *scratch, *results, *log;
};

static bool spawn_run(simulation *job, const char *program, const aicsim_sweep *sweep, size_t rank, GError **problem)
{
    g_auto(GStrv) arguments = aicsim_sweep_run_arguments(sweep, rank);
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_strv_builder_add_many(builder, program, "run", "--timing-only", "--trace-cores", "0", "--out", job->results,
                            NULL);
    g_strv_builder_addv(builder, (const char **)arguments);
    g_auto(GStrv) words = g_strv_builder_end(builder);
    int log = open(job->log, O_WRONLY | O_CREAT | O_CLOEXEC, 0600);
    bool started = g_spawn_async_with_fds(NULL, words, NULL, G_SPAWN_DO_NOT_REAP_CHILD | G_SPAWN_STDOUT_TO_DEV_NULL,
                                          NULL, NULL, &job->child, -1, -1, log, problem);
    close(log);
    return started;
}

simulation *simulation_start(const char *program, const aicsim_sweep *sweep, size_t rank, char **error)
{
    g_autoptr(GError) problem = NULL;
    simulation *job = g_new0(simulation, 1);
    job->scratch = g_dir_make_tmp("aicsim-view-XXXXXX", &problem);
    if (job->scratch) {
        job->results = g_build_filename(job->scratch, "results", NULL);
        job->log = g_build_filename(job->scratch, "log", NULL);
    }
    if (!job->scratch || !spawn_run(job, program, sweep, rank, &problem)) {
        fail(error, "%s", problem->message);
        simulation_destroy(job);
        return NULL;
    }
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
    if (job->child) {
        kill(job->child, SIGKILL);
        waitpid(job->child, NULL, 0);
    }
    if (job->scratch) {
        nftw(job->scratch, remove_entry, 4, FTW_DEPTH | FTW_PHYS);
    }
    g_free(job->scratch);
    g_free(job->results);
    g_free(job->log);
    g_free(job);
}

bool simulation_ended(simulation *job)
{
    if (job->child && waitpid(job->child, NULL, WNOHANG) != 0) {
        job->child = 0;
    }
    return !job->child;
}

const char *simulation_folder(const simulation *job)
{
    return job->results;
}

char *simulation_complaint(const simulation *job)
{
    char *text = NULL;
    return g_file_get_contents(job->log, &text, NULL, NULL) ? g_strstrip(text) : g_strdup("");
}
