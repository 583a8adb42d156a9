// The request of `aicsim accuracy` and `aicsim calibrate`.
#include "sim/worker/report.h"

typedef struct {
    aicsim_step_progress *progress;
    void *context;
    char *activity;
} study_watch;

static void note_step(void *context, const char *activity, size_t done, size_t total)
{
    study_watch *watch = context;
    g_free(watch->activity);
    watch->activity = g_strdup(activity);
    if (watch->progress) {
        watch->progress(watch->context, activity, done, total);
    }
}

aicsim_report *aicsim_study(const char *settings, const aicsim_options *options, aicsim_step_progress *progress,
                            void *context)
{
    study_watch watch = {progress, context, g_strdup("the measurements")};
    g_autoptr(aicsim_request) request = request_create_empty(options);
    request->wishes.job = JOB_STUDY;
    request->study_settings = g_strdup(settings);
    request->step = note_step;
    request->step_context = &watch;
    aicsim_report *report = aicsim_worker_run(NULL, request);
    if (report->figures.ending != AICSIM_CONCLUDED) {
        char *cause = report->texts[TEXT_MESSAGE] ? report->texts[TEXT_MESSAGE] : report->texts[TEXT_SUMMARY];
        g_autofree char *message = g_strdup_printf("%s: %s", watch.activity, g_strchomp(cause));
        report_refuse(report, report->figures.ending, message, request);
    }
    note_step(&watch, NULL, 0, 0);
    return report;
}
