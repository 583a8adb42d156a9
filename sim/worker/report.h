#pragma once

#include "sim/run/preview.h"
#include "sim/worker/request.h"

typedef enum {
    TEXT_MESSAGE,
    TEXT_JSON,
    TEXT_SUMMARY,
    TEXT_NOTICE,
    TEXT_WRITE_ERROR,
    REPORT_TEXT_COUNT,
} report_text;

struct aicsim_report {
    // This comes from the worker as bytes.
    struct {
        aicsim_status status;
        aicsim_ending ending;
        double task_us;
        double projected_us;     // as in pace_watch
        preview_figures preview; // of a preview, whose JSON is the parameters
    } figures;
    char *texts[REPORT_TEXT_COUNT];

    // These come ahead, in messages of their own.
    aicsim_arrays *outputs;
    aicsim_timeline *timeline;
    GPtrArray *files_read; // none if the run did not come as far as its launch
};

G_DEFINE_AUTOPTR_CLEANUP_FUNC(aicsim_report, aicsim_report_destroy)

aicsim_report *report_create(void);
// Fills the figures and texts, and writes the request's folder.
void report_describe(aicsim_report *report, const aicsim_result *result, const aicsim_request *request);
void report_refuse(aicsim_report *report, aicsim_ending ending, const char *message, const aicsim_request *request);

bool report_send(const aicsim_report *report, int channel);
// False if it makes no sense.
bool report_take(aicsim_report *report, wire_reader *wire);
