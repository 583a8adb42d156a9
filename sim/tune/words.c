// A request and a tuner as the words of a command.
#include "sim/base/path.h"
#include "sim/base/text.h"
#include "sim/case/case.h"
#include "sim/chip/platform.h"
#include "sim/tune/settings.h"

static void add_files(GStrvBuilder *words, const char *option, const cJSON *tensors, const char *key)
{
    for (const cJSON *tensor = json_first(tensors); tensor; tensor = tensor->next) {
        if (g_path_is_absolute(json_text_in(tensor, key))) {
            text_add_option(words, option, "%s=%s", tensor->string, json_text_in(tensor, key));
        }
    }
}

static void add_descriptions(GStrvBuilder *words, const cJSON *tensors)
{
    for (const cJSON *tensor = json_first(tensors); tensor; tensor = tensor->next) {
        const cJSON *shape = json_member(tensor, "shape");
        g_autofree char *dimensions = shape ? json_valid_line(shape) : NULL;
        if (dimensions && json_member(tensor, "dtype")) {
            text_add_option(words, "--input", "%s=%s%s", tensor->string, json_text_in(tensor, "dtype"), dimensions);
        }
    }
}

static void add_build_settings(GStrvBuilder *words, const cJSON *root)
{
    if (json_member(root, "operator")) {
        text_add_option(words, "--operator", "%s", json_text_in(root, "operator"));
    }
    for (const cJSON *folder = json_first(json_member(root, "include")); folder; folder = folder->next) {
        text_add_option(words, "-I", "%s", folder->valuestring);
    }
    for (const cJSON *macro = json_first(json_member(root, "macros")); macro; macro = macro->next) {
        text_add_option(words, "-D", "%s=%s", macro->string, macro->valuestring);
    }
}

static GStrv words_of_case(const aicsim_request *request)
{
    const aicsim_case *definition = request->definition;
    const aicsim_platform *platform = request->platform;
    g_autoptr(GStrvBuilder) words = g_strv_builder_new();
    g_autofree char *operator_name = bundled_operator_of(definition->name);
    g_autofree char *name = operator_name ? g_strdup(definition->name) : path_tidy(definition->name);
    g_autofree char *chip = platform->path ? path_tidy(platform->path) : g_strdup(platform->name);
    g_strv_builder_add_many(words, name, "--chip", chip, NULL);
    text_add_option(words, "--clock", "%.15g", aicsim_platform_clock_mhz(platform));
    text_add_option(words, "--seed", "%" G_GUINT64_FORMAT, definition->seed);
    add_build_settings(words, definition->root);
    add_descriptions(words, json_member(definition->root, "tensors"));
    add_files(words, "--input", json_member(definition->root, "tensors"), "file");
    add_files(words, "--expect", json_member(definition->root, "tensors"), "expect");
    for (const cJSON *param = json_first(json_member(definition->root, "params")); param; param = param->next) {
        g_autofree char *value = value_text(param);
        text_add_option(words, "--set", "%s=%s", param->string, value);
    }
    return g_strv_builder_end(words);
}

// The flags that change a run's time or verdict.
static const struct {
    aicsim_flag flag;
    const char *option, *value;
} flag_words[] = {
    {AICSIM_WARM_L2, "--l2", "warm"},
    {AICSIM_AUTO_SYNC, "--auto-sync", "on"},
    {AICSIM_NO_AUTO_SYNC, "--auto-sync", "off"},
};

GStrv words_of_run(const aicsim_request *request, GStrv case_words)
{
    g_auto(GStrv) given = case_words ? g_strdupv(case_words) : words_of_case(request);
    g_autoptr(GStrvBuilder) words = g_strv_builder_new();
    g_strv_builder_add(words, given[0]);
    for (size_t i = 0; i < G_N_ELEMENTS(flag_words); i++) {
        if (request->options.flags & flag_words[i].flag) {
            g_strv_builder_add_many(words, flag_words[i].option, flag_words[i].value, NULL);
        }
    }
    g_strv_builder_addv(words, (const char **)given + 1);
    return g_strv_builder_end(words);
}

GStrv words_of_shard(const aicsim_tuner *tuner, bool is_tune)
{
    const aicsim_options *options = &tuner->request->options;
    g_autoptr(GStrvBuilder) words = g_strv_builder_new();
    g_strv_builder_add_many(words, tuner->slurm_program, is_tune ? "tune" : "sweep", NULL);
    g_auto(GStrv) run_words = words_of_run(tuner->request, tuner->typed_words);
    g_strv_builder_addv(words, (const char **)run_words);
    for (guint i = 0; i < tuner->vary_words->len; i++) {
        g_strv_builder_add_many(words, "--vary", tuner->vary_words->pdata[i], NULL);
    }
    const struct {
        const char *option;
        bool is_given;
        double number;
    } numbers[] = {{"--leaders", tuner->leader_count != NOT_GIVEN, tuner->leader_count},
                   {"--timeout", options->timeout_s > 0, options->timeout_s},
                   {"--max-runs", tuner->max_runs > 0, tuner->max_runs},
                   {"--max-seconds", tuner->max_seconds > 0, tuner->max_seconds}};
    for (size_t i = 0; i < G_N_ELEMENTS(numbers); i++) {
        if (numbers[i].is_given) {
            text_add_option(words, numbers[i].option, "%.15g", numbers[i].number);
        }
    }
    const struct {
        const char *option;
        bool is_given;
    } switches[] = {{"--values", tuner->has_values},
                    {"--thorough", tuner->is_thorough},
                    {"--full-check", tuner->wants_full_check},
                    {"--restart", tuner->restarts},
                    {"--no-check", options->flags & AICSIM_NO_CHECK},
                    {"--no-verify", options->flags & AICSIM_NO_VERIFY}};
    for (size_t i = 0; i < G_N_ELEMENTS(switches); i++) {
        if (switches[i].is_given) {
            g_strv_builder_add(words, switches[i].option);
        }
    }
    return g_strv_builder_end(words);
}
