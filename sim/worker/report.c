#include "sim/worker/report.h"

#include "aicsim/timeline.h"

#include <math.h>

aicsim_report *report_create(void)
{
    aicsim_report *report = g_new0(aicsim_report, 1);
    report->figures.task_us = NAN;
    report->outputs = arrays_create();
    report->files_read = g_ptr_array_new_with_free_func(g_free);
    return report;
}

static void clear_texts(aicsim_report *report)
{
    for (report_text text = 0; text < REPORT_TEXT_COUNT; text++) {
        g_clear_pointer(&report->texts[text], g_free);
    }
}

void aicsim_report_destroy(aicsim_report *report)
{
    if (!report) {
        return;
    }
    clear_texts(report);
    arrays_destroy(report->outputs);
    aicsim_timeline_destroy(report->timeline);
    g_ptr_array_unref(report->files_read);
    g_free(report);
}

void report_describe(aicsim_report *report, const aicsim_result *result, const aicsim_request *request)
{
    clear_texts(report);
    char **texts = report->texts;
    report->figures.status = aicsim_result_status(result);
    report->figures.task_us = aicsim_result_task_us(result);
    texts[TEXT_MESSAGE] = g_strdup(aicsim_result_message(result));
    texts[TEXT_JSON] = aicsim_result_json(result);
    if (request->wishes.has_summary) {
        texts[TEXT_SUMMARY] = aicsim_result_summary(result, request->wishes.columns, request->wishes.colour);
    }
    // Bad input leaves the results of an earlier run as they were.
    if (request->out && report->figures.status != AICSIM_INVALID) {
        aicsim_result_write(result, request->out, request->trace_cores, &texts[TEXT_NOTICE], &texts[TEXT_WRITE_ERROR]);
    }
}

void report_refuse(aicsim_report *report, aicsim_ending ending, const char *message, const aicsim_request *request)
{
    aicsim_result *result = aicsim_result_invalid(message);
    report_describe(report, result, request);
    report->figures.ending = ending;
    aicsim_result_destroy(result);
}

bool report_send(const aicsim_report *report, int channel)
{
    g_autoptr(GByteArray) wire = g_byte_array_new();
    wire_put(wire, &report->figures, sizeof report->figures);
    for (report_text text = 0; text < REPORT_TEXT_COUNT; text++) {
        wire_put_text(wire, report->texts[text]);
    }
    return arrays_send(report->outputs, channel, MESSAGE_OUTPUT) &&
           channel_send(channel, MESSAGE_REPORT, wire->data, wire->len, -1);
}

bool report_take(aicsim_report *report, wire_reader *wire)
{
    wire_take(wire, &report->figures, sizeof report->figures);
    for (report_text text = 0; text < REPORT_TEXT_COUNT; text++) {
        report->texts[text] = g_strdup(wire_take_text(wire));
    }
    return report->texts[TEXT_JSON] && report->figures.status <= AICSIM_INVALID;
}

aicsim_status aicsim_report_status(const aicsim_report *report)
{
    return report->figures.status;
}

aicsim_ending aicsim_report_ending(const aicsim_report *report)
{
    return report->figures.ending;
}

double aicsim_report_task_us(const aicsim_report *report)
{
    return report->figures.task_us;
}

const char *aicsim_report_message(const aicsim_report *report)
{
    return report->texts[TEXT_MESSAGE];
}

const char *aicsim_report_json(const aicsim_report *report)
{
    return report->texts[TEXT_JSON];
}

const char *aicsim_report_summary(const aicsim_report *report)
{
    return report->texts[TEXT_SUMMARY];
}

const char *aicsim_report_write_error(const aicsim_report *report)
{
    return report->texts[TEXT_WRITE_ERROR];
}

const char *aicsim_report_notice(const aicsim_report *report)
{
    return report->texts[TEXT_NOTICE];
}

const aicsim_arrays *aicsim_report_outputs(const aicsim_report *report)
{
    return report->outputs;
}

const aicsim_timeline *aicsim_report_timeline(const aicsim_report *report)
{
    return report->timeline;
}
