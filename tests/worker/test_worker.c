#include "aicsim/timeline.h"
#include "tests/worker/requests.h"

#include <errno.h>
#include <sys/wait.h>
#include <unistd.h>

static aicsim_report *run_on(aicsim_worker *worker, const char *setting)
{
    g_autoptr(aicsim_request) request = request_with(WORDS(setting), NULL);
    return aicsim_worker_run(worker, request);
}

Test(worker, gives_what_a_run_in_this_process_gives)
{
    g_autoptr(aicsim_options) options = aicsim_options_create();
    aicsim_options_set_flags(options, AICSIM_KEEP_TIMELINE | AICSIM_WARM_L2);
    g_autoptr(aicsim_request) request = request_with(WORDS("repeats=3"), options);
    g_autoptr(aicsim_report) report = aicsim_worker_run(NULL, request);
    g_autoptr(aicsim_result) result = run_case(DOUBLING, WORDS("repeats=3"), AICSIM_KEEP_TIMELINE | AICSIM_WARM_L2);
    g_autoptr(cJSON) own = report_of(result);
    g_autoptr(cJSON) isolated = json_parse(aicsim_report_json(report), NULL);
    cJSON_DeleteItemFromObject(own, "host");
    cJSON_DeleteItemFromObject(isolated, "host");
    cr_assert(cJSON_Compare(own, isolated, true));
    cr_assert_eq(aicsim_report_task_us(report), aicsim_result_task_us(result));
    cr_assert_arr_eq(aicsim_arrays_get(aicsim_report_outputs(report), "y")->data,
                     aicsim_result_output(result, "y", NULL), ELEMENTS * sizeof(float));
    cr_assert_eq(aicsim_timeline_get_info(aicsim_report_timeline(report))->event_count,
                 aicsim_timeline_get_info(aicsim_result_timeline(result))->event_count);
    cr_assert(waitpid(-1, NULL, WNOHANG) < 0 && errno == ECHILD, "a process is left");
}

Test(worker, goes_on_after_a_kernel_that_crashes)
{
    g_autoptr(aicsim_worker) worker = aicsim_worker_create();
    g_autoptr(aicsim_report) before = run_on(worker, "habit=0");
    g_autoptr(aicsim_report) crashed = run_on(worker, "habit=1");
    g_autoptr(aicsim_report) after = run_on(worker, "habit=0");
    assert_status(crashed, AICSIM_FAULT);
    assert_contains(aicsim_report_summary(crashed), "kernel.c:");
    assert_status(after, AICSIM_OK);
    cr_assert_eq(aicsim_report_task_us(after), aicsim_report_task_us(before));
}

static void keep_text(void *kept, const char *text)
{
    g_string_append(kept, text);
}

Test(worker, one_process_serves_many_requests_until_the_environment_changes)
{
    g_autofree char *folder = scratch_folder();
    g_free(write_file(folder, "host.c",
                      "#include <aicsim/tiling.h>\n#include <stdio.h>\n#include <unistd.h>\n"
                      "uint32_t aicsim_host_step(aicsim_context *c) { printf(\"%d\\n\", getpid()); return 0; }\n"));
    g_autofree char *path = write_file(folder, "case.json", "{\"extends\": \"" DOUBLING "\", \"host\": \"host.c\"}");
    g_autoptr(GString) printed = g_string_new(NULL);
    g_autoptr(aicsim_options) options = aicsim_options_create();
    aicsim_options_on_print(options, keep_text, printed);
    aicsim_platform *chip = aicsim_platform_open(NULL, NULL);
    aicsim_case *definition = open_case(path, NULL, &(char *){NULL});
    g_autoptr(aicsim_request) request = aicsim_request_create(definition, chip, options);
    g_autoptr(aicsim_worker) worker = aicsim_worker_create();
    aicsim_report_destroy(aicsim_worker_run(worker, request));
    aicsim_report_destroy(aicsim_worker_run(worker, request));
    g_setenv("NEW_VARIABLE", "1", true);
    aicsim_report_destroy(aicsim_worker_run(worker, request));
    g_auto(GStrv) pids = g_strsplit(printed->str, "\n", -1);
    cr_assert_eq(g_strv_length(pids), 4, "%s", printed->str);
    cr_assert_str_eq(pids[0], pids[1]);
    cr_assert_str_neq(pids[1], pids[2]);
    aicsim_case_destroy(definition);
    aicsim_platform_destroy(chip);
}

static void cancel_request(void *request, const char *text)
{
    (void)text;
    aicsim_request_cancel(*(aicsim_request **)request);
}

Test(worker, a_run_that_is_cancelled_ends_and_leaves_no_process)
{
    g_autoptr(aicsim_request) request = NULL;
    g_autoptr(aicsim_options) options = aicsim_options_create();
    aicsim_options_on_print(options, cancel_request, &request);
    request = request_with(WORDS("habit=2"), options);
    g_autoptr(aicsim_worker) worker = aicsim_worker_create();
    g_autoptr(aicsim_report) report = aicsim_worker_run(worker, request);
    cr_assert_eq(aicsim_report_ending(report), AICSIM_CANCELLED);
    cr_assert(waitpid(-1, NULL, WNOHANG) < 0 && errno == ECHILD);
}

Test(worker, a_run_is_given_up_once_it_passes_its_time_bound)
{
    g_autoptr(aicsim_worker) worker = aicsim_worker_create();
    g_autoptr(aicsim_report) whole = run_on(worker, "habit=0");
    const struct {
        const char *setting;
        double share;
        aicsim_ending ending;
    } runs[] = {{"habit=2", 2, AICSIM_GIVEN_UP}, {"habit=0", 0.999, AICSIM_GIVEN_UP}, {"habit=0", 1, AICSIM_CONCLUDED}};
    for (size_t i = 0; i < G_N_ELEMENTS(runs); i++) {
        g_autoptr(aicsim_request) request = request_with(WORDS(runs[i].setting), NULL);
        aicsim_request_set_time_bound(request, runs[i].share * aicsim_report_task_us(whole));
        g_autoptr(aicsim_report) report = aicsim_worker_run(worker, request);
        cr_assert_eq(aicsim_report_ending(report), runs[i].ending, "%s", aicsim_report_json(report));
    }
}

static void *run_in_thread(void *setting)
{
    return run_on(NULL, setting);
}

Test(worker, threads_run_at_once)
{
    const char *settings[] = {"habit=0", "habit=1", "habit=0", "habit=1"};
    GThread *threads[G_N_ELEMENTS(settings)];
    for (size_t i = 0; i < G_N_ELEMENTS(settings); i++) {
        threads[i] = g_thread_new("run", run_in_thread, (void *)settings[i]);
    }
    for (size_t i = 0; i < G_N_ELEMENTS(settings); i++) {
        g_autoptr(aicsim_report) report = g_thread_join(threads[i]);
        assert_status(report, i % 2 ? AICSIM_FAULT : AICSIM_OK);
    }
}
