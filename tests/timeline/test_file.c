// The stored timeline: its layout as the manual gives it, and what is said of a file that is not sound.
#include "sim/timeline/format.h"
#include "tests/report/stream.h"

#include <criterion/criterion.h>
#include <math.h>
#include <string.h>

typedef struct {
    char *bytes;
    size_t size_bytes;
} image;

static image image_of_run(void)
{
    g_autoptr(aicsim_result) result = run_case(STREAM_CASE, WORDS("tiles=3"), AICSIM_KEEP_TIMELINE);
    image file;
    file.bytes = g_bytes_unref_to_data(g_bytes_ref(timeline_image(aicsim_result_timeline(result))), &file.size_bytes);
    return file;
}

static void assert_refused(const void *bytes, size_t size_bytes, const char *reason)
{
    g_autofree char *error = NULL;
    cr_assert_null(aicsim_timeline_parse(bytes, size_bytes, &error));
    assert_contains(error, reason);
}

static uint64_t word_at(const char *bytes, size_t offset_bytes, size_t size_bytes)
{
    uint64_t word = 0;
    memcpy(&word, bytes + offset_bytes, size_bytes);
    return word;
}

Test(file, has_the_layout_of_the_manual)
{
    image file = image_of_run();
    g_autofree char *bytes = file.bytes;
    cr_assert_arr_eq(bytes, "AICSIMTL\1\0\0\0", 12);
    uint64_t tables_at = 32 + 56 * word_at(bytes, 12, 4);
    cr_assert_eq(tables_at + word_at(bytes, 16, 8), file.size_bytes);
    uint64_t sum = 0xcbf29ce484222325;
    for (size_t at = 32; at < file.size_bytes; at += 8) {
        sum = ((sum << 29 | sum >> 35) ^ word_at(bytes, at, 8)) * 0x100000001b3;
    }
    cr_assert_eq(word_at(bytes, 24, 8), sum);

    g_autoptr(cJSON) tables = cJSON_ParseWithLength(bytes + tables_at, file.size_bytes - tables_at);
    uint64_t hbm_read_bytes = 0;
    for (size_t at = 32; at < tables_at; at += 56) {
        const cJSON *call = cJSON_GetArrayItem(json_at(tables, "calls"), (int)word_at(bytes, at + 36, 4));
        hbm_read_bytes += g_str_equal(json_text_at(call, "name"), "asc_copy_gm2ub_align") * word_at(bytes, at + 44, 4);
    }
    cr_assert_eq(hbm_read_bytes, STREAM_BLOCKS * 3 * STREAM_TILE_BYTES);
}

Test(file, is_the_same_on_every_run_and_opens_from_its_folder)
{
    image first = image_of_run();
    g_autofree char *bytes = first.bytes;
    g_autoptr(aicsim_result) result = run_case(STREAM_CASE, WORDS("tiles=3"), AICSIM_KEEP_TIMELINE);
    g_autofree char *folder = scratch_folder();
    g_autofree char *error = NULL;
    cr_assert_null(aicsim_timeline_open(folder, &error));
    assert_contains(error, "missing");
    cr_assert(aicsim_result_write(result, folder, NULL, NULL, NULL));
    aicsim_timeline *stored = aicsim_timeline_open(folder, NULL);
    g_autoptr(GBytes) expected = g_bytes_new_static(bytes, first.size_bytes);
    cr_assert(g_bytes_equal(timeline_image(stored), expected));
    aicsim_timeline_destroy(stored);
}

Test(file, cut_off_foreign_newer_and_damaged_files_are_told_apart)
{
    image file = image_of_run();
    g_autofree char *bytes = file.bytes;
    for (size_t kept = 0; kept < file.size_bytes; kept += 1 + kept / 4) {
        assert_refused(bytes, kept, "cut off");
    }
    assert_refused("{\"traceEvents\": []}", 19, "not an aicsim timeline");
    bytes[file.size_bytes / 2] ^= 1;
    assert_refused(bytes, file.size_bytes, "checksum");
    bytes[8] = 2;
    assert_refused(bytes, file.size_bytes, "format 2, which is newer");
}

static void walk(const aicsim_timeline *timeline)
{
    const aicsim_timeline_info *info = aicsim_timeline_get_info(timeline);
    for (uint32_t number = 0; number < info->event_count; number++) {
        aicsim_timeline_event event = aicsim_timeline_get_event(timeline, number);
        cr_assert(event.core < info->core_count && event.call < info->call_count);
        cr_assert(info->calls[event.call]->site < info->site_count && event.end_cycles <= info->end_cycles);
        uint32_t producer = aicsim_timeline_producer(timeline, number);
        cr_assert(producer < info->event_count || producer == AICSIM_NO_INDEX);
        g_free(aicsim_timeline_describe(timeline, number));
    }
}

Test(file, damage_under_a_right_checksum_is_refused_or_harmless)
{
    image file = image_of_run();
    g_autofree char *bytes = file.bytes;
    g_autoptr(GRand) random = g_rand_new_with_seed(2);
    int refused_count = 0;
    enum { TRIALS = 300 };
    for (int trial = 0; trial < TRIALS; trial++) {
        g_autofree char *copy = g_memdup2(bytes, file.size_bytes);
        char *victim = copy + g_rand_int_range(random, sizeof(stored_header), (gint32)file.size_bytes);
        *victim = (char)(g_ascii_isdigit(*victim) ? '9' : g_rand_int(random));
        timeline_seal(copy, file.size_bytes);
        aicsim_timeline *timeline = aicsim_timeline_parse(copy, file.size_bytes, NULL);
        refused_count += !timeline;
        if (timeline) {
            walk(timeline);
        }
        aicsim_timeline_destroy(timeline);
    }
    cr_assert(refused_count > 0 && refused_count < TRIALS);
}
