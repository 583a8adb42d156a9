#include "tests/matmul/stream.h"

#include <criterion/criterion.h>
#include <stdlib.h>

static aicsim_result *run_with(const char *name, const char *settings, unsigned flags)
{
    g_auto(GStrv) words = g_strsplit(settings, " ", -1);
    return run_case(name, (const char *const *)words, flags);
}

cJSON *report_of_matmul(const char *settings, unsigned flags)
{
    g_autoptr(aicsim_result) result = run_with("matmul", settings, flags);
    return report_of(result);
}

char *tiling_warnings(const cJSON *report)
{
    g_autofree char *params = cJSON_PrintUnformatted(json_at(report, "params"));
    GString *messages = g_string_new(NULL);
    const cJSON *finding = NULL;
    cJSON_ArrayForEach(finding, json_at(report, "findings"))
    {
        if (g_str_equal(json_text_at(finding, "kind"), "tiling")) {
            g_string_append_printf(messages, "%s\n", json_text_at(finding, "message"));
        } else if (!g_str_equal(json_text_at(finding, "severity"), "note")) {
            cr_assert_fail("%.1500s\nwith %s", cJSON_PrintUnformatted(finding), params);
        }
    }
    if (!g_str_equal(json_text_at(report, "status"), "ok")) {
        cr_assert_fail("%.3000s", cJSON_PrintUnformatted(report));
    }
    return g_string_free(messages, false);
}

static int by_program_order(const void *first, const void *second)
{
    const issued_call *a = first, *b = second;
    return a->core != b->core ? (int)a->core - (int)b->core : (int)a->sequence - (int)b->sequence;
}

static issued_call call_of_event(const aicsim_timeline *timeline, uint32_t number)
{
    const aicsim_timeline_info *info = aicsim_timeline_get_info(timeline);
    aicsim_timeline_event event = aicsim_timeline_get_event(timeline, number);
    const aicsim_timeline_call *call = info->calls[event.call];
    issued_call issued = {event.lane, event.core,  event.sequence, call->name,         "",
                          0,          call->bytes, call->flops,    event.start_cycles, event.end_cycles};
    for (uint32_t i = 0; i < call->operand_count; i++) {
        aicsim_timeline_operand operand = aicsim_timeline_get_operand(timeline, number, i);
        if (operand.space == AICSIM_SPACE_GM && operand.buffer != AICSIM_NO_INDEX) {
            issued.tensor = info->buffers[operand.buffer]->name;
            issued.offset_bytes = operand.offset_bytes;
            issued.bytes = operand.touched_bytes;
        }
    }
    return issued;
}

call_stream *stream_of(const char *name, const char *settings, unsigned flags)
{
    call_stream *stream = g_new(call_stream, 1);
    stream->result = run_with(name, settings, flags | AICSIM_KEEP_TIMELINE);
    stream->report = report_of(stream->result);
    stream->calls = g_array_new(false, false, sizeof(issued_call));
    g_free(tiling_warnings(stream->report));

    const aicsim_timeline *timeline = aicsim_result_timeline(stream->result);
    const aicsim_timeline_info *info = aicsim_timeline_get_info(timeline);
    for (uint32_t number = 0; number < info->event_count; number++) {
        aicsim_timeline_event event = aicsim_timeline_get_event(timeline, number);
        if (event.lane != AICSIM_LANE_S && info->calls[event.call]->role == AICSIM_ROLE_WORK) {
            issued_call issued = call_of_event(timeline, number);
            g_array_append_val(stream->calls, issued);
        }
    }
    g_array_sort(stream->calls, by_program_order);
    return stream;
}

void stream_destroy(call_stream *stream)
{
    g_array_unref(stream->calls);
    cJSON_Delete(stream->report);
    aicsim_result_destroy(stream->result);
    g_free(stream);
}

call_totals stream_totals(const call_stream *stream, aicsim_lane lane, const char *tensor)
{
    call_totals totals = {0};
    for (guint i = 0; i < stream->calls->len; i++) {
        const issued_call *call = &g_array_index(stream->calls, issued_call, i);
        if (call->lane == lane && g_str_equal(call->tensor, tensor)) {
            totals.count++;
            totals.bytes += call->bytes;
            totals.flops += call->flops;
        }
    }
    return totals;
}

char *stream_blocks(const call_stream *stream, uint32_t core)
{
    uint64_t n = (uint64_t)json_number_at(stream->report, "params.n");
    uint64_t base_m = (uint64_t)json_number_at(stream->report, "params.base_m");
    uint64_t base_n = (uint64_t)json_number_at(stream->report, "params.base_n");
    uint64_t element_bytes = g_str_has_suffix(json_text_at(stream->report, "params.out_dtype"), "16") ? 2 : 4;
    GString *text = g_string_new(NULL);
    for (guint i = 0; i < stream->calls->len; i++) {
        const issued_call *call = &g_array_index(stream->calls, issued_call, i);
        uint64_t element = call->offset_bytes / element_bytes;
        if (call->core == core && g_str_equal(call->tensor, "c")) {
            g_string_append_printf(text, "%d,%d ", (int)(element / n / base_m), (int)(element % n / base_n));
        }
    }
    return g_strchomp(g_string_free(text, false));
}

char *stream_digest(const call_stream *stream)
{
    const aicsim_timeline *timeline = aicsim_result_timeline(stream->result);
    const aicsim_timeline_info *info = aicsim_timeline_get_info(timeline);
    g_autoptr(GString) text = g_string_new(NULL);
    for (uint32_t number = 0; number < info->event_count; number++) {
        aicsim_timeline_event event = aicsim_timeline_get_event(timeline, number);
        if (event.lane != AICSIM_LANE_S) {
            g_autofree char *operands = aicsim_timeline_describe(timeline, number);
            g_string_append_printf(text, "%u %s %s\n", event.core, info->calls[event.call]->name, operands);
        }
    }
    return g_compute_checksum_for_string(G_CHECKSUM_MD5, text->str, -1);
}
