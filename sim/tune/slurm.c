#include "sim/tune/slurm.h"

#include "sim/base/error.h"
#include "sim/base/path.h"
#include "sim/base/text.h"
#include "sim/tune/sources.h"

#include <errno.h>
#include <math.h>
#include <string.h>

// The queue is asked less and less often, to spare a controller that many share.
static const double FIRST_POLL_S = 0.2, LAST_POLL_S = 15, POLL_GROWTH = 1.2;
enum { MAX_FAILED_POLLS = 20 };

typedef struct {
    const char *folder; // each shard gets a folder within its `shards`
    int shard_count;
    char **command; // the words of one shard, without --shard, --out and --jobs
    char **sbatch_options;
    bool restart;
    bool shards_share_folder; // each writes into `folder` itself
} slurm_request;

// False if the work is cancelled meanwhile.
static bool pause_for(const aicsim_request *work, double seconds)
{
    enum { STEP_US = 50 * 1000 };
    int64_t end_us = g_get_monotonic_time() + llround(seconds * G_USEC_PER_SEC);
    while (!work->is_cancelled && g_get_monotonic_time() < end_us) {
        g_usleep(STEP_US);
    }
    return !work->is_cancelled;
}

// These variables are filters, which could hide our job.
static GStrv environment_without_filters(void)
{
    g_auto(GStrv) names = g_listenv();
    GStrv environment = g_get_environ();
    for (char **name = names; *name; name++) {
        if (g_str_has_prefix(*name, "SQUEUE_") || g_str_has_prefix(*name, "SCANCEL_")) {
            environment = g_environ_unsetenv(environment, *name);
        }
    }
    return environment;
}

// What the program printed. The error holds what it printed as an error.
static char *ask(const char *folder, char **words, char **error)
{
    g_autofree char *output = NULL;
    g_autofree char *complaint = NULL;
    int status = 0;
    g_autoptr(GError) cause = NULL;
    g_auto(GStrv) environment = environment_without_filters();
    if (!g_spawn_sync(folder, words, environment, G_SPAWN_SEARCH_PATH, NULL, NULL, &output, &complaint, &status,
                      &cause)) {
        fail(error, "--slurm needs Slurm's %s: %s", words[0], cause->message);
        return NULL;
    }
    if (status != 0) {
        fail(error, "%s failed: %s", words[0], g_strstrip(complaint));
        return NULL;
    }
    return g_strstrip(g_steal_pointer(&output));
}

// Finished or not. NULL if the folder holds no such shard, or one of sources that have changed.
static sweep_record *read_shard(const char *shards, int number, const slurm_request *request, const sweep_record *whole)
{
    g_autofree char *folder = g_strdup_printf("%s/%d", shards, number);
    g_autoptr(sweep_record) part = record_read(folder, NULL);
    bool belongs = part && g_str_equal(part->fingerprint, whole->fingerprint) && part->shard.number == number &&
                   part->shard.count == request->shard_count && sources_are_unchanged(part);
    return belongs ? g_steal_pointer(&part) : NULL;
}

static char *job_script(const slurm_request *request, const char *shards)
{
    g_autofree char *here = g_get_current_dir();
    g_autofree char *quoted_here = g_shell_quote(here);
    g_autofree char *quoted_folder = g_shell_quote(request->shards_share_folder ? request->folder : shards);
    g_autofree char *command = text_shell_line(request->command);
    // sbatch looks for options only in the comments ahead of the first command, so no parameter can be taken for one.
    return g_strdup_printf("#!/bin/sh\nset -e\ncd %s\nexec %s \\\n"
                           "    --shard \"$SLURM_ARRAY_TASK_ID/%d\" --out %s%s "
                           "--jobs \"${SLURM_CPUS_PER_TASK:-1}\"\n",
                           quoted_here, command, request->shard_count, quoted_folder,
                           request->shards_share_folder ? "" : "/\"$SLURM_ARRAY_TASK_ID\"");
}

// Gives the job's number, and after a semicolon its cluster if that is not the local one.
static char *submit(const slurm_request *request, const char *shards, const char *tasks, char **error)
{
    g_autofree char *script_path = g_build_filename(shards, "job.sh", NULL);
    g_autofree char *script = job_script(request, shards);
    g_autoptr(GError) cause = NULL;
    if (g_mkdir_with_parents(shards, 0777) != 0 || !g_file_set_contents(script_path, script, -1, &cause)) {
        fail(error, "cannot write %s: %s", script_path, cause ? cause->message : g_strerror(errno));
        return NULL;
    }
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_strv_builder_add_many(builder, "sbatch", "--job-name=aicsim", NULL);
    for (char **option = request->sbatch_options; option && *option; option++) {
        g_strv_builder_add(builder, *option);
    }
    // Slurm expands patterns in the whole path of a log, even in the part that comes from the working folder.
    g_autoptr(GString) log = g_string_new(shards);
    g_string_replace(log, "%", "%%", 0);
    g_string_append(log, "/%a.log");
    g_strv_builder_add_many(builder, "--parsable", "--output", log->str, "--array", tasks, "job.sh", NULL);
    g_auto(GStrv) words = g_strv_builder_end(builder);
    g_autofree char *answer = ask(shards, words, error);
    if (!answer) {
        return NULL;
    }
    // A site's own plugins may print lines around it.
    g_autoptr(GRegex) job_line = g_regex_new("^\\d+(;\\S+)?$", G_REGEX_MULTILINE | G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    if (!g_regex_match(job_line, answer, 0, &match)) {
        fail(error, "sbatch gave no job number: \"%s\"", answer);
        return NULL;
    }
    return g_match_info_fetch(match, 0);
}

// Even with --noheader, squeue may print a cluster's name.
static bool lists_a_job(const char *queue)
{
    return g_regex_match_simple("^\\s*\\d", queue, G_REGEX_MULTILINE | G_REGEX_RAW, 0);
}

static bool wait_for_job(const aicsim_request *work, const char *submitted, char **error)
{
    g_auto(GStrv) parts = g_strsplit(submitted, ";", 2);
    char *job = parts[0];
    g_autofree char *cluster = parts[1] ? g_strconcat("--clusters=", parts[1], NULL) : NULL;
    const char *words[] = {"squeue", "--noheader", "--all", "--format=%i", "--jobs", job, cluster, NULL};
    double pause_s = FIRST_POLL_S;
    for (int failures = 0; pause_for(work, pause_s); pause_s = fmin(pause_s * POLL_GROWTH, LAST_POLL_S)) {
        g_autofree char *cause = NULL;
        g_autofree char *queued = ask(NULL, (char **)words, &cause);
        // Slurm forgets a job some minutes after its end.
        if (queued ? !lists_a_job(queued) : strstr(cause, "Invalid job id") != NULL) {
            return true;
        }
        failures = queued ? 0 : failures + 1;
        if (failures == MAX_FAILED_POLLS) {
            return fail(error, "%s; job %s may still be running", cause, job);
        }
    }
    g_autofree char *cancelled = ask(NULL, (char *[]){(char *)"scancel", job, cluster, NULL}, error);
    return cancelled != NULL;
}

static bool is_done(sweep_record *part, const sweep_record *whole)
{
    return part && part->finished && g_str_equal(part->build_identity, whole->build_identity) &&
           record_drop_passing_rows(part) == 0;
}

// As --array takes them: "1-3,7".
static char *unfinished_tasks(const slurm_request *request, const char *shards, const sweep_record *whole)
{
    GString *tasks = g_string_new(NULL);
    for (int number = 1, first = 0; number <= request->shard_count + 1; number++) {
        g_autoptr(sweep_record) part = read_shard(shards, number, request, whole);
        bool is_due = number <= request->shard_count && (request->restart || !is_done(part, whole));
        if (!is_due && first > 0) {
            g_string_append_printf(tasks, first < number - 1 ? "%s%d-%d" : "%s%d", tasks->len > 0 ? "," : "", first,
                                   number - 1);
        }
        if (!is_due) {
            first = 0;
        } else if (first == 0) {
            first = number;
        }
    }
    return g_string_free(tasks, false);
}

static char *gather(const slurm_request *request, const char *shards, sweep_record *whole)
{
    GString *gaps = g_string_new(NULL);
    for (int number = 1; number <= request->shard_count; number++) {
        g_autoptr(sweep_record) part = read_shard(shards, number, request, whole);
        if (!part || !part->finished) {
            g_string_append_printf(gaps, "%sshard %d/%d is %s: see %s/shards/%d.log", gaps->len > 0 ? "; " : "", number,
                                   request->shard_count, part ? "unfinished" : "missing", request->folder, number);
        }
        if (part) {
            record_take_rows(whole, part);
            whole->unfit_count += part->unfit_count;
            whole->outclassed_count += part->outclassed_count;
        }
    }
    return g_string_free(gaps, gaps->len == 0);
}

static bool run_tasks(const aicsim_tuner *tuner, const slurm_request *request, const char *shards, const char *tasks,
                      char **error)
{
    g_autofree char *job = submit(request, shards, tasks, error);
    if (!job) {
        return false;
    }
    tuner_tell(tuner, "Slurm job %s runs shards %s of %d", job, tasks, request->shard_count);
    return wait_for_job(tuner->request, job, error);
}

bool slurm_run_shapes(const aicsim_tuner *tuner, const char *path, unsigned shape_count, char **error)
{
    g_auto(GStrv) shard_words = words_of_shard(tuner, true);
    g_autoptr(GStrvBuilder) words = g_strv_builder_new();
    g_strv_builder_addv(words, (const char **)shard_words);
    g_strv_builder_add_many(words, "--shapes", path, NULL);
    g_auto(GStrv) command = g_strv_builder_end(words);
    int shard_count = (int)MIN(tuner->slurm_shard_count, shape_count);
    slurm_request request = {tuner->out, shard_count, command, tuner->sbatch_options, tuner->restarts, true};
    g_autofree char *relative = g_build_filename(tuner->out, "shards", NULL);
    g_autofree char *shards = path_absolute(relative);
    g_autofree char *tasks = g_strdup_printf("1-%d", shard_count);
    return run_tasks(tuner, &request, shards, tasks, error);
}

bool slurm_run(const aicsim_tuner *tuner, sweep_record *record, char **gaps, char **error)
{
    g_auto(GStrv) command = words_of_shard(tuner, record->is_tune);
    int shard_count = (int)MIN(tuner->slurm_shard_count, space_point_count(&record->space));
    const slurm_request *request =
        &(slurm_request){tuner->out, shard_count, command, tuner->sbatch_options, tuner->restarts, false};
    g_autofree char *relative = g_build_filename(request->folder, "shards", NULL);
    g_autofree char *shards = path_absolute(relative);
    g_autofree char *tasks = unfinished_tasks(request, shards, record);
    if (*tasks && !run_tasks(tuner, request, shards, tasks, error)) {
        return false;
    }
    *gaps = gather(request, shards, record);
    record->finished = *gaps == NULL;
    return true;
}
