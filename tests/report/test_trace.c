// trace.json, against the rules by which MindStudio Insight and Perfetto read it.
#include "sim/report/exports.h"
#include "tests/report/stream.h"

#include <criterion/criterion.h>
#include <math.h>
#include <string.h>

typedef struct {
    GHashTable *row_ends_ns; // by tid
    GHashTable *phases;      // by a flag's id and name: the phases seen so far
    GHashTable *arrow_starts_ns;
    GString *cores;
} reader;

static long ns_at(const cJSON *event, const char *key)
{
    return lround(json_number_at(event, key) * 1000);
}

static void read_slice(reader *in, const cJSON *event, char phase)
{
    void *row = GINT_TO_POINTER((int)json_number_at(event, "tid"));
    void *end_ns = NULL;
    cr_assert(g_hash_table_lookup_extended(in->row_ends_ns, row, NULL, &end_ns), "a row has no name");
    cr_assert_geq(ns_at(event, "ts"), GPOINTER_TO_INT(end_ns), "slices overlap");
    long duration_ns = phase == 'X' ? ns_at(event, "dur") : 0;
    cr_assert(phase != 'X' || duration_ns > 0);
    g_hash_table_insert(in->row_ends_ns, row, GINT_TO_POINTER(ns_at(event, "ts") + duration_ns));
    for (const cJSON *argument = phase == 'E' ? NULL : json_at(event, "args")->child; argument;
         argument = argument->next) {
        cr_assert(cJSON_IsString(argument));
    }
}

static void read_flag(reader *in, const cJSON *event, char phase)
{
    const char *name = json_text_at(event, "name");
    cr_assert(g_strv_contains(WORDS("SET_FLAG", "WAIT_FLAG"), name));
    char *key = g_strconcat(json_text_at(event, "id"), name, NULL);
    int seen = GPOINTER_TO_INT(g_hash_table_lookup(in->phases, key));
    cr_assert_eq(seen, phase == 'B' ? 0 : 'B', "%s", key);
    g_hash_table_insert(in->phases, key, GINT_TO_POINTER(phase));
}

static void read_event(reader *in, const cJSON *event)
{
    char phase = *json_text_at(event, "ph");
    const char *name = json_text_at(event, "name");
    cr_assert_not_null(strchr("XBEstM", phase));
    if (g_str_equal(name, "process_name")) {
        g_string_append_printf(in->cores, "%s ", json_text_at(event, "args.name"));
    } else if (g_str_equal(name, "thread_name")) {
        g_hash_table_insert(in->row_ends_ns, GINT_TO_POINTER((int)json_number_at(event, "tid")), NULL);
    } else if (phase == 's') {
        const char *id = json_text_at(event, "id");
        cr_assert(g_regex_match_simple("^0x[0-9a-f]{1,16}$", id, 0, 0), "Perfetto cannot read the id %s", id);
        cr_assert(g_hash_table_insert(in->arrow_starts_ns, (char *)id, GINT_TO_POINTER(ns_at(event, "ts"))));
    } else if (phase == 't') {
        cr_assert(g_hash_table_contains(in->arrow_starts_ns, json_text_at(event, "id")), "a wait precedes its set");
    } else if (strchr("XBE", phase)) {
        read_slice(in, event, phase);
    }
    if (phase == 'B' || phase == 'E') {
        read_flag(in, event, phase);
    }
}

// Gives the names of its cores.
static char *check_trace(const char *text, int *arrow_count)
{
    g_autofree char *head = g_strndup(text, strcspn(text, "["));
    assert_contains(head, "\"profilingType\":\"op\"");
    g_autoptr(cJSON) trace = cJSON_Parse(text);
    const cJSON *events = json_at(trace, "traceEvents");
    cr_assert(events && !events->next);
    g_autoptr(GHashTable) row_ends_ns = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) phases = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GHashTable) arrow_starts_ns = g_hash_table_new(g_str_hash, g_str_equal);
    reader in = {row_ends_ns, phases, arrow_starts_ns, g_string_new(NULL)};
    for (const cJSON *event = events->child; event; event = event->next) {
        read_event(&in, event);
    }
    *arrow_count = (int)g_hash_table_size(arrow_starts_ns);
    for (const cJSON *event = events->child; event; event = event->next) {
        if (*json_text_at(event, "ph") == 't') {
            const char *id = json_text_at(event, "id");
            cr_assert_geq(ns_at(event, "ts"), GPOINTER_TO_INT(g_hash_table_lookup(arrow_starts_ns, id)));
            cr_assert(g_hash_table_remove(arrow_starts_ns, id), "the arrow %s has no start", id);
        }
    }
    cr_assert_eq(g_hash_table_size(arrow_starts_ns), 0, "an arrow has no end");
    return g_string_free(in.cores, false);
}

Test(trace, has_an_arrow_for_each_flag)
{
    g_autofree char *folder = folder_of_case(STREAM_CASE, NULL);
    g_autofree char *text = read_file(folder, "trace.json");
    int arrow_count = 0;
    g_autofree char *cores = check_trace(text, &arrow_count);
    cr_assert_str_eq(cores, "core0.veccore0 core1.veccore0 ");
    // Three flags a tile, but the last two tiles free no slot.
    cr_assert_eq(arrow_count, STREAM_BLOCKS * (3 * STREAM_TILES - 2));
    assert_contains(text, "\"cat\":\"MTE2ToVECTOR\"");
    assert_contains(text, "\"detail\":\"PIPE:MTE2,TRIGGERPIPE:VEC,FLAGID:1,\"");
    assert_contains(text, "\"code\":\"stream.c:20\"");
}

Test(trace, trace_cores_picks_cores_of_a_mixed_launch)
{
    g_autoptr(aicsim_result) result = run_case("matmul", WORDS("m=64", "n=64", "k=1024", "split_k=2", "cores=2"),
                                               AICSIM_KEEP_TIMELINE | AICSIM_TIMING_ONLY);
    g_autofree char *folder = scratch_folder();
    const char *const lists[][2] = {{"1", "core1.cubecore0 core1.veccore0 core1.veccore1 "},
                                    {"aic,aiv3", "core0.cubecore0 core1.cubecore0 core1.veccore1 "}};
    for (size_t i = 0; i < G_N_ELEMENTS(lists); i++) {
        cr_assert(aicsim_result_write(result, folder, lists[i][0], NULL, NULL));
        g_autofree char *text = read_file(folder, "trace.json");
        int arrow_count = 0;
        g_autofree char *cores = check_trace(text, &arrow_count);
        cr_assert_str_eq(cores, lists[i][1]);
    }
    g_autofree char *error = NULL;
    cr_assert_not(aicsim_result_write(result, folder, "7-9", NULL, &error));
    assert_contains(error, "names none of the launch's cores");
    cr_assert_not(aicsim_trace_cores_valid("3-1", NULL));
}

static char *trace_within(const aicsim_result *result, size_t limit_bytes, char **notice)
{
    g_autofree char *folder = scratch_folder();
    g_autofree char *path = write_file(folder, "trace.json", "");
    g_autoptr(GArray) cores = select_cores(&result->topology, NULL, NULL);
    FILE *file = fopen(path, "w");
    trace_write(file, result, cores, limit_bytes, notice);
    fclose(file);
    return read_file(folder, "trace.json");
}

Test(trace, a_limit_drops_cores_and_then_time_and_says_so)
{
    g_autoptr(aicsim_result) result = run_case(STREAM_CASE, NULL, AICSIM_KEEP_TIMELINE);
    g_autofree char *no_notice = NULL;
    g_autofree char *whole = trace_within(result, SIZE_MAX, &no_notice);
    cr_assert_null(no_notice);
    for (size_t quarters = 1; quarters <= 3; quarters += 2) {
        size_t limit_bytes = strlen(whole) * quarters / 4;
        g_autofree char *notice = NULL;
        g_autofree char *text = trace_within(result, limit_bytes, &notice);
        cr_assert_leq(strlen(text), limit_bytes);
        int arrow_count = 0;
        g_autofree char *cores = check_trace(text, &arrow_count);
        cr_assert_str_eq(cores, "core0.veccore0 ");
        cr_assert_gt(arrow_count, 0);
        assert_contains(notice, quarters == 1 ? "1 of 2 cores, and only up to" : "1 of 2 cores, to stay");
    }
}

// Insight counts braces even inside strings.
Test(trace, a_deadlock_in_a_file_with_an_odd_name_still_opens)
{
    g_autofree char *path = write_case("#include \"c_api/asc_simd.h\"\n#line 1 \"{\\\"é.c\"\n"
                                       "__global__ __vector__ void k(void) { asc_sync_wait(PIPE_V, PIPE_MTE2, 0); }\n",
                                       "'blocks': 1, 'args': []");
    g_autofree char *folder = folder_of_case(path, NULL);
    g_autofree char *text = read_file(folder, "trace.json");
    int arrow_count = 0;
    g_free(check_trace(text, &arrow_count));
    cr_assert_eq(arrow_count, 0);
    assert_contains(text, "\\u007b\\u0022é.c:1");
    assert_contains(text, "\"stuck\":\"true\"");
}
