// What a tuner was told, and the steps that read it.
#pragma once

#include "aicsim/tuner.h"
#include "sim/tune/exploration.h"

struct aicsim_tuner {
    const aicsim_request *request;
    const atomic_bool *is_cancelled; // the request's, or that of the request that it is a part of
    sweep_space varied;
    GPtrArray *vary_words; // "KEY=VALUES", as they were given
    cJSON *fixed;          // an object with those keys
    int leader_count;      // the best rows that run again, or NOT_GIVEN
    bool has_values, is_thorough, wants_full_check;
    GAsyncQueue *turns;      // of the pools of several shapes, or NULL
    const cJSON *suggestion; // values of axes that have won a similar problem, or NULL
    unsigned max_runs;       // or 0
    double max_seconds;      // or 0
    char *out;
    bool restarts;
    sweep_shard shard;
    char *slurm_program; // or NULL
    unsigned slurm_shard_count;
    GStrv sbatch_options;
    GStrv words, typed_words; // or NULL

    aicsim_step_progress *progress;
    void *progress_context;
    void (*tell)(void *context, const char *news);
    void *news_context;
};

bool tuner_check_settings(const aicsim_tuner *tuner, bool is_tune, char **error);
int tuner_job_count(const aicsim_tuner *tuner);
void tuner_tell(const aicsim_tuner *tuner, const char *format, ...) G_GNUC_PRINTF(2, 3);

// search/default_point.c: adds the axes that the case declares to those that vary, and the case's own values to those.
bool tune_complete_space(const aicsim_tuner *tuner, exploration *work);
// search/search.c: false if it was stopped.
bool tune_space(const aicsim_tuner *tuner, exploration *work);

// words.c: those after `aicsim run` that give the request. `case_words` give its case and chip, or are NULL.
GStrv words_of_run(const aicsim_request *request, GStrv case_words);
// The command of one shard, without --shard and --out.
GStrv words_of_shard(const aicsim_tuner *tuner, bool is_tune);
