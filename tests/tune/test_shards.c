// Sweeps over many machines: by hand, and through a real one-node Slurm.
#include "tests/tune/studies.h"

#include <criterion/criterion.h>
#include <glib/gstdio.h>
#include <signal.h>
#include <string.h>

#define SWEEP "sweep", VALLEY, "--vary", "a=20:24", "--vary", "habit=0,5"

Test(shards, merge_gives_the_whole_sweep_and_names_what_does_not_belong)
{
    g_autofree char *folder = scratch_folder();
    const char *const parts[][3] = {
        {"1/3", "s1", "b=4"}, {"2/3", "s2", "b=4"}, {"3/3", "s3", "b=4"}, {"2/3", "other", "b=5"}};
    for (size_t i = 0; i < G_N_ELEMENTS(parts); i++) {
        cJSON_Delete(json_of_command(folder, 0,
                                     WORDS(SWEEP, "--shard", parts[i][0], "--out", parts[i][1], "--set", parts[i][2])));
    }
    g_autoptr(cJSON) whole = json_of_command(folder, 0, WORDS(SWEEP));
    g_autoptr(cJSON) merged = json_of_command(folder, 0, WORDS("merge", "s3", "s1", "s2", "--out", "all"));
    assert_same_rows(merged, whole);
    g_autoptr(cJSON) reopened = json_of_command(folder, 0, WORDS("merge", "all"));
    assert_same_rows(reopened, whole);

    assert_refusal(folder, WORDS("merge", "s1", "s3"), "shard 2/3 is missing");
    assert_refusal(folder, WORDS("merge", "other", "s1", "s3"), "other is foreign");
    assert_refusal(folder, WORDS("merge", "s1", "s2", "s3", "s1"), "both shard 1/3");
    assert_refusal(folder, WORDS("merge", "s1", "nowhere"), "nowhere holds no sweep");
    g_autoptr(cJSON) partial = json_of_command(folder, 0, WORDS("merge", "s1", "s3", "--partial"));
    cr_assert(row_count(partial) < row_count(whole) && cJSON_IsFalse(json_at(partial, "finished")));

    g_autofree char *text = read_file(folder, "s2/sweep.jsonl");
    *strstr(text, "{\"finished\"") = '\0';
    g_free(write_file(folder, "s2/sweep.jsonl", text));
    assert_refusal(folder, WORDS("merge", "s1", "s2", "s3"), "shard 2/3 in s2 is unfinished");
    g_free(write_file(folder, "s2/sweep.jsonl", "{\"format\":2,\"aicsim\":\"sweep\"}\n"));
    assert_refusal(folder, WORDS("merge", "s1", "s2", "s3"), "format");
}

Test(shards, slurm_that_is_not_installed_is_named)
{
    g_autofree char *folder = scratch_folder();
    g_setenv("PATH", folder, true);
    assert_refusal(folder, WORDS(SWEEP, "--slurm", "--out", "out"), "--slurm needs Slurm's sbatch");
}

static char *free_port(GSocketListener *holder)
{
    g_autoptr(GSocketAddress) any = g_inet_socket_address_new_from_string("127.0.0.1", 0);
    g_autoptr(GSocketAddress) bound = NULL;
    cr_assert(
        g_socket_listener_add_address(holder, any, G_SOCKET_TYPE_STREAM, G_SOCKET_PROTOCOL_TCP, NULL, &bound, NULL));
    return g_strdup_printf("%d", g_inet_socket_address_get_port(G_INET_SOCKET_ADDRESS(bound)));
}

// Points this process and its children at the cluster, which stops when its input closes.
static GSubprocess *start_slurm(void)
{
    g_autoptr(GSocketListener) holder = g_socket_listener_new();
    g_autofree char *controller_port = free_port(holder);
    g_autofree char *node_port = free_port(holder);
    g_socket_listener_close(holder);
    GSubprocess *cluster = g_subprocess_new(G_SUBPROCESS_FLAGS_STDIN_PIPE | G_SUBPROCESS_FLAGS_STDOUT_PIPE, NULL,
                                            SOURCE_ROOT "/tests/tune/one-node-slurm", controller_port, node_port, NULL);
    g_autoptr(GDataInputStream) lines = g_data_input_stream_new(g_subprocess_get_stdout_pipe(cluster));
    g_autofree char *configuration = g_data_input_stream_read_line(lines, NULL, NULL, NULL);
    cr_assert_not_null(configuration, "Slurm did not start");
    g_setenv("SLURM_CONF", configuration, true);
    // A user's defaults are for their own cluster.
    g_auto(GStrv) names = g_listenv();
    for (char **name = names; *name; name++) {
        if (g_regex_match_simple("^(SBATCH_|SQUEUE_|SCANCEL_|SLURM_CLUSTERS)", *name, 0, 0)) {
            g_unsetenv(*name);
        }
    }
    return cluster;
}

#define AWKWARD_SWEEP                                                                                                  \
    "sweep", VALLEY, "--vary", "a=22:24", "--vary", "note=[\"$(touch made)'; touch made\", \"x\\n#SBATCH --no\"]"
#define AWKWARD_FOLDER "it's 100%j"
#define ON_SLURM "--slurm", "--shards", "3", "--out", AWKWARD_FOLDER

static void check_a_failed_task_is_named_and_run_again_alone(const char *folder)
{
    g_autofree char *obstacle = write_file(folder, AWKWARD_FOLDER "/shards/2", "in the way of this shard's folder");
    g_autoptr(command_output) failed = run_command(folder, WORDS(AWKWARD_SWEEP, ON_SLURM));
    cr_assert_eq(failed->status, 2, "%s", failed->err);
    assert_contains(failed->err, "runs shards 1-3 of 3");
    assert_contains(failed->err, "shard 2/3 is missing: see " AWKWARD_FOLDER "/shards/2.log");
    assert_contains(failed->out, "4 of 6 points run");
    g_autofree char *log = read_file(folder, AWKWARD_FOLDER "/shards/2.log");
    assert_contains(log, "cannot make the folder");

    g_unlink(obstacle);
    g_autoptr(command_output) again = run_command(folder, WORDS(AWKWARD_SWEEP, ON_SLURM, "--json"));
    cr_assert_eq(again->status, 0, "%s", again->err);
    assert_contains(again->err, "runs shards 2 of 3");
    g_autoptr(cJSON) merged = cJSON_Parse(again->out);
    g_autoptr(cJSON) whole = json_of_command(folder, 0, WORDS(AWKWARD_SWEEP));
    assert_same_rows(merged, whole);
    g_autoptr(command_output) made = run_program(folder, WORDS("find", ".", "-name", "made"));
    cr_assert_str_empty(made->out);
}

static void check_an_interrupt_cancels_the_job(const char *folder)
{
    g_autoptr(GSubprocess) command = start_command(
        folder, WORDS("sweep", VALLEY, "--vary", "habit=4", "--timeout", "1000", "--slurm", "--out", "spins"));
    wait_for_text(folder, "spins/shards/1/sweep.jsonl", "fingerprint");
    g_subprocess_send_signal(command, SIGINT);
    g_subprocess_wait(command, NULL, NULL);
    g_autoptr(command_output) queue = run_program(NULL, WORDS("squeue", "--noheader", "--states=PENDING,RUNNING"));
    cr_assert(queue->status == 0 && !*queue->out, "%s%s", queue->out, queue->err);
}

Test(shards, on_a_real_slurm)
{
    const char *programs[] = {"/usr/sbin/munged", "/usr/sbin/slurmctld", "/usr/sbin/slurmd", "/usr/bin/sbatch"};
    for (size_t i = 0; i < G_N_ELEMENTS(programs); i++) {
        if (!g_file_test(programs[i], G_FILE_TEST_IS_EXECUTABLE)) {
            cr_skip_test("slurm-wlm and munge are not installed");
        }
    }
    g_autoptr(GSubprocess) cluster = start_slurm();
    g_autofree char *folder = scratch_folder();
    check_a_failed_task_is_named_and_run_again_alone(folder);
    check_an_interrupt_cancels_the_job(folder);
    assert_refusal(folder, WORDS(SWEEP, "--slurm", "--out", "refused", "--sbatch=--partition=absent"), "sbatch failed");
    g_output_stream_close(g_subprocess_get_stdin_pipe(cluster), NULL, NULL);
    cr_assert(g_subprocess_wait_check(cluster, NULL, NULL));
}

// The job is listed twice, but only on its own cluster and with no filter.
Test(shards, a_job_is_waited_for_on_its_own_cluster_whatever_the_users_filters)
{
    g_autofree char *folder = scratch_folder();
    g_autofree char *sbatch = write_file(folder, "bin/sbatch", "#!/bin/sh\necho 'Welcome'; echo '77;far'\n");
    g_autofree char *squeue = write_file(folder, "bin/squeue",
                                         "#!/bin/sh\necho 'CLUSTER: far'; echo poll >> polls\n"
                                         "case \"$SQUEUE_PARTITION:$*\" in :*--clusters=far*) ;; *) exit ;; esac\n"
                                         "if [ $(wc -l < polls) -le 2 ]; then echo 77_1; fi\n");
    cr_assert(g_chmod(sbatch, 0700) == 0 && g_chmod(squeue, 0700) == 0);
    g_autofree char *path = g_strdup_printf("%s/bin:%s", folder, g_getenv("PATH"));
    g_setenv("PATH", path, true);
    g_setenv("SQUEUE_PARTITION", "npu", true);
    assert_refusal(folder, WORDS(SWEEP, "--slurm", "--sbatch=--clusters=far", "--out", "out"), "is missing");
    g_autofree char *polls = read_file(folder, "polls");
    cr_assert_str_eq(polls, "poll\npoll\npoll\n");
}
