// The predictions against the published measurements. A change that makes them worse fails here.
#include "tests/calibrate/study.h"

#include "sim/base/data.h"

#include <math.h>

// Lower these as the model improves.
static const struct {
    const char *kind;
    double mean_error;
} limits[] = {
    {"matmul", 0.04},    {"large-matmul", 0.125}, {"skinny", 0.07},      {"short-k", 0.125},
    {"split-k", 0.06},   {"pitch", 0.215},        {"cross-core", 0.065}, {"vector", 0.06},
    {"streaming", 0.04}, {"transfer", 0.04},      {"scalar", 0.04},
};
static const double scored_pipes_mean = 0.115, least_ranked_share = 0.885, most_regret = 0.05;
static const double mean_leeway = 0.001, leeway = 0.005;

static cJSON *shipped_profile(void)
{
    g_autofree char *folder = data_path("chips/families");
    g_autofree char *text = read_file(folder, "timing-2201.json");
    return cJSON_Parse(text);
}

static void expect_stated(const cJSON *measured, const cJSON *stated, double mean_within, const char *name)
{
    static const char advice[] = "the profile states another error; docs/timing.md says how to fit it again";
    cr_expect_float_eq(json_number_at(measured, "task.mean_error"), json_number_at(stated, "mean_error"), mean_within,
                       "%s: %s", name, advice);
    cr_expect_float_eq(json_number_at(measured, "task.worst_error"), json_number_at(stated, "worst_error"), leeway,
                       "%s: %s", name, advice);
}

Test(gate, the_held_out_rows_are_matched_as_well_as_the_profile_says, .disabled = UNDER_SANITIZERS)
{
    g_autoptr(cJSON) report = study_report(NULL, WORDS("accuracy", "--only", "held-out", "--json"));
    g_autoptr(cJSON) profile = shipped_profile();
    const cJSON *totals = json_at(report, "held_out.totals"), *stated = json_at(profile, "accuracy");
    cr_expect_eq(json_number_at(totals, "task.count"), 87);
    expect_stated(totals, stated, mean_leeway, "all");
    for (size_t i = 0; i < G_N_ELEMENTS(limits); i++) {
        const cJSON *measured = json_at(json_at(report, "held_out.kinds"), limits[i].kind);
        expect_stated(measured, json_at(stated, limits[i].kind), leeway, limits[i].kind);
        cr_expect_leq(json_number_at(measured, "task.mean_error"), limits[i].mean_error, "%s", limits[i].kind);
    }
    cr_expect_leq(json_number_at(totals, "pipes.mean_error"), scored_pipes_mean);
    cr_expect_eq(json_number_at(totals, "ranking.pairs"), 240);
    cr_expect_geq(json_number_at(totals, "ranking.share"), least_ranked_share);
    cr_expect_leq(json_number_at(totals, "regret.mean_error"), most_regret);
}

Test(gate, the_short_fitted_rows_are_matched)
{
    g_autoptr(cJSON) report =
        study_report(NULL, WORDS("accuracy", "--only", "probes-00*", "--only", "ub-banks", "--only", "mmv3-tiles-003",
                                 "--only", "mmv3-tiles-006", "--json"));
    cr_expect_eq(json_number_at(report, "fitted.totals.task.count"), 6 + 2);
    cr_expect_leq(json_number_at(report, "fitted.totals.task.mean_error"), 0.035);
    cr_expect_leq(json_number_at(report, "workloads.ub-banks.every_pipe.worst_error"), 0.1);
}

static void expect_error_of(const char *kind, const char *const *words)
{
    g_autoptr(cJSON) profile = shipped_profile();
    const cJSON *figures = json_at(json_at(profile, "accuracy"), kind);
    g_autoptr(command_output) output = run_command(NULL, words);
    g_autofree char *stated =
        g_strdup_printf("%.1f%% mean, %.1f%% worst on %s kernels", 100 * json_number_at(figures, "mean_error"),
                        100 * json_number_at(figures, "worst_error"), kind);
    assert_contains(output->out, stated);
}

Test(gate, a_run_states_the_error_of_its_kind)
{
    expect_error_of("transfer", WORDS("run", "silicon/probe", "--timing-only"));
    expect_error_of("vector", WORDS("run", "silicon/queues", "--timing-only"));
    expect_error_of("cross-core", WORDS("run", "silicon/ping_pong", "--timing-only", "--set", "count=20"));
    expect_error_of("pitch", WORDS("run", "silicon/pitch", "--timing-only", "--set", "k=512"));
    expect_error_of("split-k", WORDS("run", "silicon/split_k", "--timing-only", "--set", "k=2560"));
    expect_error_of("matmul", WORDS("run", "matmul", "--timing-only"));
    expect_error_of("short-k", WORDS("run", "matmul", "--timing-only", "--set", "k=64"));
    expect_error_of("skinny", WORDS("run", "matmul", "--timing-only", "--set", "m=16"));
}

Test(gate, a_sweep_takes_the_margin_of_a_tie_from_its_kind)
{
    g_autoptr(cJSON) profile = shipped_profile();
    g_autoptr(cJSON) sweep = study_report(NULL, WORDS("sweep", "silicon/queues", "--vary", "buffers=1,2", "--json"));
    cr_expect_eq(json_number_at(sweep, "tie_share"), json_number_at(profile, "accuracy.vector.mean_error"));
}

Test(gate, every_constant_says_where_it_comes_from)
{
    g_autoptr(cJSON) profile = shipped_profile();
    for (const cJSON *constant = json_at(profile, "timing")->child; constant; constant = constant->next) {
        cr_expect(*json_text_at(constant, "source"), "%s", constant->string);
    }
}

Test(gate, the_manual_can_be_followed)
{
    g_autofree char *folder = scratch_folder();
    cr_assert_geq(follow_manual("docs/timing.md", folder), 3);
}
