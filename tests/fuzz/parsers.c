#include "tests/fuzz/parsers.h"

#include "sim/case/npy.h"
#include "sim/compile/token_pass.h"
#include "sim/timeline/format.h"
#include "sim/tune/values.h"

#include <string.h>

static bool parse_npy(const uint8_t *bytes, size_t size_bytes, char **error)
{
    npy_array array;
    if (!npy_parse(bytes, size_bytes, &array, error)) {
        return false;
    }
    static const aicsim_dtype dtypes[] = {AICSIM_FP16, AICSIM_BF16, AICSIM_FP32, AICSIM_INT8, AICSIM_UINT64};
    for (size_t i = 0; i < G_N_ELEMENTS(dtypes); i++) {
        g_autofree void *elements = g_malloc_n(array.element_count + 1, aicsim_dtype_bytes(dtypes[i]));
        g_autofree double *values = g_new(double, array.element_count + 1);
        if (npy_check_type(&array, dtypes[i], NULL)) {
            npy_convert(&array, dtypes[i], elements, NULL);
            npy_to_doubles(&array, dtypes[i], values);
        }
    }
    return true;
}

static void query_events(const aicsim_timeline *timeline, const aicsim_timeline_info *info)
{
    for (uint32_t number = 0; number < info->event_count; number++) {
        aicsim_timeline_event event = aicsim_timeline_get_event(timeline, number);
        for (uint32_t operand = 0; operand < info->calls[event.call]->operand_count; operand++) {
            aicsim_timeline_get_operand(timeline, number, operand);
        }
        g_free(aicsim_timeline_describe(timeline, number));
        aicsim_timeline_producer(timeline, number);
        aicsim_timeline_seek(timeline, event.core, event.lane, event.end_cycles);
    }
}

static bool parse_timeline(const uint8_t *bytes, size_t size_bytes, char **error)
{
    // Or the checksum would turn away every mutation at the door.
    void *image = g_memdup2(bytes, size_bytes);
    if (size_bytes >= sizeof(stored_header)) {
        timeline_seal(image, size_bytes);
    }
    aicsim_timeline *timeline = timeline_load(g_bytes_new_take(image, size_bytes), error);
    if (!timeline) {
        return false;
    }
    enum { BINS = 7 };
    const aicsim_timeline_info *info = aicsim_timeline_get_info(timeline);
    query_events(timeline, info);
    for (uint32_t lane = 0; lane < info->core_count * AICSIM_LANE_COUNT; lane++) {
        aicsim_timeline_get_load(timeline, lane / AICSIM_LANE_COUNT, lane % AICSIM_LANE_COUNT, 0,
                                 info->end_cycles / BINS, (aicsim_timeline_load[BINS]){0}, BINS);
    }
    aicsim_timeline_get_traffic(timeline, 0, info->end_cycles / BINS, (aicsim_timeline_traffic[BINS]){0}, BINS);
    aicsim_timeline_destroy(timeline);
    return true;
}

static bool run_token_pass(const uint8_t *bytes, size_t size_bytes, bool is_cpp, bool for_host, char **error)
{
    char *const no_folders[] = {NULL};
    g_autoptr(token_list) list = tokens_read((const char *)bytes, size_bytes);
    g_autoptr(GString) before = g_string_new(NULL);
    token_pass_defines_entry(list);
    token_pass_casts_offsets(list, no_folders);
    bool passed = token_pass_run(&(token_pass){list, no_folders, is_cpp, for_host, .before = before}, error);
    g_string_free(tokens_write(list, 0, list->count), TRUE);
    return passed;
}

static bool parse_tokens(const uint8_t *bytes, size_t size_bytes, char **error)
{
    run_token_pass(bytes, size_bytes, true, true, NULL);
    return run_token_pass(bytes, size_bytes, false, false, error);
}

static bool parse_ranges(const uint8_t *bytes, size_t size_bytes, char **error)
{
    g_autofree char *text = g_strndup((const char *)bytes, size_bytes);
    g_autoptr(GPtrArray) values = values_parse(text ? text : "", error);
    for (guint i = 0; values && i < MIN(values->len, 100); i++) {
        cJSON_Delete(value_json(values->pdata[i]));
    }
    return values != NULL;
}

bool parse_fully(const char *parser, const uint8_t *bytes, size_t size_bytes, char **error)
{
    static const struct {
        const char *name;
        bool (*parse)(const uint8_t *bytes, size_t size_bytes, char **error);
    } parsers[] = {
        {"npy", parse_npy}, {"timeline", parse_timeline}, {"tokens", parse_tokens}, {"ranges", parse_ranges}};
    for (size_t i = 0; i < G_N_ELEMENTS(parsers); i++) {
        if (g_strcmp0(parser, parsers[i].name) == 0) {
            return parsers[i].parse(bytes, size_bytes, error);
        }
    }
    g_error("there is no parser \"%s\"", parser);
}
