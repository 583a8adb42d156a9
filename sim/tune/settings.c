#include "sim/tune/settings.h"

#include "sim/base/c_locale.h"
#include "sim/base/error.h"

aicsim_tuner *aicsim_tuner_create(const aicsim_request *request)
{
    aicsim_tuner *tuner = g_new(aicsim_tuner, 1);
    *tuner = (aicsim_tuner){
        .request = request,
        .is_cancelled = &request->is_cancelled,
        .vary_words = g_ptr_array_new_with_free_func(g_free),
        .fixed = cJSON_CreateObject(),
        .leader_count = NOT_GIVEN,
        .shard = {1, 1},
    };
    return tuner;
}

void aicsim_tuner_destroy(aicsim_tuner *tuner)
{
    if (!tuner) {
        return;
    }
    space_clear(&tuner->varied);
    g_ptr_array_unref(tuner->vary_words);
    cJSON_Delete(tuner->fixed);
    g_free(tuner->out);
    g_free(tuner->slurm_program);
    g_strfreev(tuner->sbatch_options);
    g_strfreev(tuner->words);
    g_strfreev(tuner->typed_words);
    g_free(tuner);
}

bool aicsim_tuner_vary(aicsim_tuner *tuner, const char *key, const char *values, char **error)
{
    USE_C_LOCALE;
    if (space_find_axis(&tuner->varied, key) >= 0) {
        return fail(error, "--vary %s is given twice; join its values with a comma", key);
    }
    GPtrArray *parsed = values_parse(values, error);
    if (!parsed || !space_set_axis(&tuner->varied, key, parsed, error)) {
        return fail_within(error, "--vary %s: ", key);
    }
    g_ptr_array_add(tuner->vary_words, g_strconcat(key, "=", values, NULL));
    return true;
}

void aicsim_tuner_fix(aicsim_tuner *tuner, const char *key)
{
    json_set(tuner->fixed, key, cJSON_CreateTrue());
}

void aicsim_tuner_set_leaders(aicsim_tuner *tuner, unsigned count)
{
    tuner->leader_count = (int)MIN(count, POINT_LIMIT);
}

void aicsim_tuner_set_values(aicsim_tuner *tuner, bool at_every_point)
{
    tuner->has_values = at_every_point;
}

void aicsim_tuner_set_full_check(aicsim_tuner *tuner, bool compares_all_values)
{
    tuner->wants_full_check = compares_all_values;
}

void aicsim_tuner_set_thorough(aicsim_tuner *tuner, bool is_thorough)
{
    tuner->is_thorough = is_thorough;
}

void aicsim_tuner_set_budget(aicsim_tuner *tuner, unsigned max_runs, double max_seconds)
{
    tuner->max_runs = max_runs;
    tuner->max_seconds = max_seconds;
}

void aicsim_tuner_set_out(aicsim_tuner *tuner, const char *folder, bool restart)
{
    g_free(tuner->out);
    tuner->out = g_strdup(folder);
    tuner->restarts = restart;
}

bool aicsim_tuner_set_shard(aicsim_tuner *tuner, const char *shard, char **error)
{
    return shard_parse(shard, &tuner->shard, error);
}

static void replace_words(GStrv *words, const char *const *others)
{
    g_strfreev(*words);
    *words = g_strdupv((char **)others);
}

void aicsim_tuner_use_slurm(aicsim_tuner *tuner, const char *program, unsigned shard_count,
                            const char *const *sbatch_options)
{
    g_free(tuner->slurm_program);
    tuner->slurm_program = g_strdup(program);
    tuner->slurm_shard_count = shard_count;
    replace_words(&tuner->sbatch_options, sbatch_options);
}

void aicsim_tuner_set_words(aicsim_tuner *tuner, const char *const *anywhere, const char *const *typed)
{
    replace_words(&tuner->words, anywhere);
    replace_words(&tuner->typed_words, typed);
}

void aicsim_tuner_on_progress(aicsim_tuner *tuner, aicsim_step_progress *progress, void *context)
{
    tuner->progress = progress;
    tuner->progress_context = context;
}

void aicsim_tuner_on_news(aicsim_tuner *tuner, void (*tell)(void *context, const char *news), void *context)
{
    tuner->tell = tell;
    tuner->news_context = context;
}

int tuner_job_count(const aicsim_tuner *tuner)
{
    int jobs = tuner->request->options.threads;
    return jobs > 0 ? jobs : (int)g_get_num_processors();
}

void tuner_tell(const aicsim_tuner *tuner, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *news = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    if (tuner->tell) {
        tuner->tell(tuner->news_context, news);
    }
}
