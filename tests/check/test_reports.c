// Twenty-five faults that were reported in public from real cards, each restated as a small kernel in
// kernels/reports/. The README.md there cites the report behind each.
#include "tests/check/examples.h"

#include <criterion/criterion.h>
#include <string.h>

enum { FAULTY, FIXED };

typedef struct {
    const char *kind, *severity, *message, *fix;
    int marks;     // how many of its locations the kernel marks
    int followers; // further errors and warnings that the same fault draws
} expectation;

static void assert_finding(const example *kernel, const cJSON *report, const expectation *wanted)
{
    const cJSON *found = finding_saying(report, wanted->message);
    g_autofree char *shown = cJSON_PrintUnformatted(report);
    cr_assert_not_null(found, "%s", shown);
    cr_assert_str_eq(json_text_at(found, "kind"), wanted->kind);
    cr_assert_str_eq(json_text_at(found, "severity"), wanted->severity);
    if (wanted->fix) {
        assert_contains(json_text_at(found, "fix"), wanted->fix);
    }
    for (int i = 0; i < wanted->marks; i++) {
        g_autofree char *mark = g_strdup_printf("[%d]", i + 1);
        assert_marked(cJSON_GetArrayItem(json_at(found, "locations"), i), kernel->file, mark);
    }
    bool is_note = strcmp(wanted->severity, "note") == 0;
    cr_assert(is_note || found == json_at(report, "findings.0"), "another finding comes first: %s", shown);
    cr_assert_eq(count_findings(report, "error") + count_findings(report, "warning"), !is_note + wanted->followers,
                 "%s", shown);
    cr_assert_str_eq(json_text_at(report, "status"), strcmp(wanted->severity, "error") == 0 ? "fault" : "ok");
}

static void check_report(example kernel, expectation wanted)
{
    g_autoptr(cJSON) faulty = example_run(&kernel, FAULTY, 0);
    assert_finding(&kernel, faulty, &wanted);

    g_autoptr(cJSON) without_values = example_run(&kernel, FAULTY, AICSIM_TIMING_ONLY);
    cr_assert(cJSON_Compare(json_at(faulty, "findings"), json_at(without_values, "findings"), true),
              "a second run, without values, has other findings");

    g_autoptr(cJSON) fixed = example_run(&kernel, FIXED, 0);
    assert_clean(fixed);
    cr_assert_null(finding_saying(fixed, wanted.message));
}

#define REPORT(name, blocks, x_dtype, x_elements, y_elements, ...)                                                     \
    Test(reports, name)                                                                                                \
    {                                                                                                                  \
        check_report((example){"reports/" #name ".c", blocks, x_dtype, x_elements, y_elements, NULL},                  \
                     (expectation){.kind = __VA_ARGS__});                                                              \
    }

REPORT(01_l1_refilled_early, 1, "fp16", 1024, 256, "race", "error",
       "(WAR): asc_copy_gm2l1 on PIPE_MTE2 writes bytes 0 to 511 of panel",
       "add a PIPE_MTE1 to PIPE_MTE2 flag between lines 14 and 12", 2)
REPORT(02_wait_in_empty_loop, 1, "fp32", 128, 64, "race", "error", "(RAW): asc_div on PIPE_V reads",
       "add a PIPE_MTE2 to PIPE_V flag between lines 9 and 18", 2)
REPORT(03_indices_not_arrived, 1, "fp32", 64, 64, "race", "error", "the scalar code reads bytes 0 to 3 of indices",
       "add a PIPE_MTE2 to PIPE_S flag", 2)
REPORT(04_store_in_flight, 1, "fp32", 64, 64, "race", "note", "the store to y is still in flight", "asc_sync()", 1)
REPORT(05_no_vector_barrier, 1, "fp32", 64, 64, "race", "error", "(RAW): asc_exp on PIPE_V reads",
       "add a PIPE_V barrier between lines 10 and 14", 2)
REPORT(06_flag_never_primed, 1, "fp16", 1024, 256, "deadlock", "error",
       "PIPE_MTE1 waits for flag PIPE_M to PIPE_MTE1, id 3: wait 1, with 0 sets so far",
       "asc_sync_notify(PIPE_M, PIPE_MTE1, EVENT_ID3)", 2)
REPORT(07_credits_leak, 1, "fp16", 256, 16 * 256, "flag", "warning", "cross-core flag 1 of aic(0) still holds 2",
       "match every arrival with a wait", 1)
REPORT(08_one_id_two_meanings, 1, "fp16", 256, 256, "race", "error", "cross-core flag 3 serves two hand-offs",
       "an id of its own", 4)
REPORT(09_too_many_waits, 1, "fp16", 256, 40 * 256, "deadlock", "error",
       "wait 11, raised 10 times so far; 0 of the 2 cores that must arrive have, and it lacks aiv(0) and aiv(1) (sent "
       "10, finished)",
       "count of arrivals", 1)
REPORT(10_blocks_skip_barrier, 48, "fp32", 192, 192, "deadlock", "error",
       "24 of the 48 cores that must arrive have, and it lacks aiv(24) to aiv(47)", "every launched core", 1)
REPORT(11_barrier_on_absent_pipe, 1, "fp32", 64, 64, "unsupported", "error", "a vector core has no PIPE_FIX", NULL, 1)
REPORT(12_tile_beyond_l0b, 1, "fp16", 128 * 512, 16 * 512, "capacity", "error",
       "L0B: whole_b 131072 = 131072 bytes, 65536 available", "smaller tiles", 1)
REPORT(13_empty_fill_past_ub, 1, "fp32", 64, 64, "bounds", "error", "an operand at byte 196608 of UB", "skip the call",
       1)
REPORT(14_read_into_next_buffer, 1, "fp32", 256, 4, "bounds", "error",
       "reads bytes 0 to 1023 of limits in UB, which has 512: 512 bytes past its end", "count", 2)
REPORT(15_unaligned_slice, 1, "fp32", 256, 64, "alignment", "error", "UB byte 70660, which is 4 past a multiple of 32",
       "round the offset", 1)
REPORT(16_narrow_rows, 1, "fp32", 32, 32, "uninitialized", "error",
       "64 undefined bytes reach the output y, first bytes 16 to 31 of y; they come from the filler",
       "filled up to a multiple of 32 bytes", 3)
// 32 - 255 in 32 bits, and that modulo 256.
REPORT(17_repeat_wraps, 1, "fp32", 8, 32 * 64, "range", "error",
       "repeat is 4294967073, outside 0 to 255; its field has 8 bits, so the card would use 33", "several calls", 1)
REPORT(18_gap_overflows, 1, "fp16", 512 + 65544 * 16, 256, "range", "error",
       "src_gap is 65544, outside 0 to 65535; its field has 16 bits, so the card would use 8", "several calls", 1)
REPORT(19_tail_not_copied, 1, "fp32", 16, 12, "uninitialized", "error",
       "16 of the 48 bytes of the output y are never written; the first gap is bytes 32 to 47", "asc_copy_ub2gm_align",
       1, .followers = 1)
REPORT(20_stale_k_padding, 1, "fp16", 512, 256, "uninitialized", "error",
       "they come from bytes 512 to 1023 of b, which nothing had written", "write or clear those bytes of b", 2)
REPORT(22_cores_share_a_block, 2, "fp32", 64, 64, "coherence", "note", "different parts of one 32-byte block",
       "multiples of 32 bytes", 2)
REPORT(23_inherited_mask, 1, "fp32", 64, 64, "state", "warning", "the vector mask, which this kernel never set",
       "asc_init", 1)
REPORT(25_store_never_flushed, 4, "fp32", 8, 32, "coherence", "error", "may still be in the cache of aiv(0)",
       "asc_dcci_single after line 11", 2)

Test(reports, 24_cores_share_a_line)
{
    check_report((example){"reports/24_cores_share_a_line.c", 16, "fp32", 8, 256, "'fill': 0,"},
                 (expectation){"coherence", "error", "two cores' scalar stores write to one 64-byte cache line",
                               "a 64-byte line of their own", .marks = 2});
}

// No rule is broken, so the evidence is the card's wrong bytes and who wrote them.
Test(reports, 21_column_as_one_burst)
{
    example kernel = {"reports/21_column_as_one_burst.c", 1, "fp32", 64, 16, "'fill': 0, 'expect': 'y.bin',"};
    const float column_of_ones[16] = {1, 0, 1, 0, 1, 0, 1, 0, 1, 0, 1, 0, 1, 0, 1, 0};
    for (int variant = FAULTY; variant <= FIXED; variant++) {
        g_autofree char *path = example_write_case(&kernel, variant, NULL);
        g_autofree char *folder = g_path_get_dirname(path);
        g_autofree char *expected = g_build_filename(folder, "y.bin", NULL);
        cr_assert(g_file_set_contents(expected, (const char *)column_of_ones, sizeof column_of_ones, NULL));
        g_autoptr(cJSON) report = report_of_case(path, NULL, 0);
        if (variant == FIXED) {
            assert_clean(report);
            cr_assert(cJSON_IsTrue(json_at(report, "outputs.0.passed")));
            continue;
        }
        cr_assert_str_eq(json_text_at(report, "status"), "mismatch");
        cr_assert_eq(json_number_at(report, "outputs.0.wrong"), 8);
        cr_assert_eq(json_number_at(report, "outputs.0.worst.0.got"), 1);
        assert_marked(json_at(report, "outputs.0.worst.0.writer"), kernel.file, "[1]");
    }
}
