// Sweeps and tunes through the library. The command's are in tests/tune.
#include "tests/worker/requests.h"

G_DEFINE_AUTOPTR_CLEANUP_FUNC(aicsim_tuner, aicsim_tuner_destroy)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(aicsim_sweep, aicsim_sweep_destroy)

Test(tuner, a_callback_judges_the_best_rows_and_each_row_replays)
{
    int calls = 0;
    g_autoptr(aicsim_request) request = request_with(WORDS("repeats=40"), NULL);
    aicsim_request_on_reference(request, double_x, &calls);
    g_autoptr(aicsim_tuner) tuner = aicsim_tuner_create(request);
    cr_assert(aicsim_tuner_vary(tuner, "factor", "3,2", NULL));
    g_autofree char *error = NULL;
    g_autoptr(aicsim_sweep) tune = aicsim_tuner_tune(tuner, &error);
    cr_assert_not_null(tune, "%s", error);
    const aicsim_sweep_row *best = aicsim_sweep_get_row(tune, 0);
    cr_assert(aicsim_sweep_get_info(tune)->finished && best->outputs_compared && calls > 0);
    cr_assert_str_eq(best->all_params, "{\"factor\":2,\"repeats\":1,\"habit\":0}");

    g_auto(GStrv) arguments = aicsim_sweep_run_arguments(tune, 0);
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_strv_builder_add_many(builder, "run", "--json", NULL);
    g_strv_builder_addv(builder, (const char **)arguments);
    g_auto(GStrv) words = g_strv_builder_end(builder);
    g_autoptr(command_output) output = run_command("/", (const char *const *)words);
    g_autoptr(cJSON) report = cJSON_Parse(output->out);
    cr_assert_eq(json_number_at(report, "task_us"), best->task_us);
}

static void cancel_after_two(void *request, const char *activity, size_t done, size_t total)
{
    (void)activity, (void)total;
    if (done == 2) {
        aicsim_request_cancel(request);
    }
}

Test(tuner, a_sweep_that_is_cancelled_gives_its_rows_so_far)
{
    g_autoptr(aicsim_options) options = aicsim_options_create();
    aicsim_options_set_jobs(options, 1);
    g_autoptr(aicsim_request) request = request_with(NULL, options);
    g_autoptr(aicsim_tuner) tuner = aicsim_tuner_create(request);
    cr_assert(aicsim_tuner_vary(tuner, "repeats", "1:9", NULL));
    aicsim_tuner_on_progress(tuner, cancel_after_two, request);
    g_autoptr(aicsim_sweep) sweep = aicsim_tuner_sweep(tuner, NULL);
    const aicsim_sweep_info *info = aicsim_sweep_get_info(sweep);
    cr_assert(info->row_count == 2 && !info->finished);
    cr_assert_str_eq(info->problem, "interrupted");
}
