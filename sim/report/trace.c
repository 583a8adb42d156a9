// trace.json, streamed, for MindStudio Insight and Perfetto. Both keep whole nanoseconds and want the slices of a row
// disjoint, so a slice is drawn from the end of the one before it, and its exact cycles are in its `args`.
#include "sim/report/exports.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>
#include <unistd.h>

// Insight knows an operator's trace by the text before the first bracket, and wants the events last.
#define TRACE_HEAD "{\"displayTimeUnit\":\"ns\",\"profilingType\":\"op\",\"schemaVersion\":2,\"traceEvents\":["
#define TRACE_TAIL "\n]}\n"
#define MICROSECONDS "%" PRId64 ".%03d"
#define FROM_NS(ns) (ns) / 1000, (int)((ns) % 1000)

enum { FLAG_COUNT = AICSIM_LANE_COUNT * AICSIM_LANE_COUNT * ISA_EVENT_IDS, ROWS_PER_CORE = 100 };

static const struct {
    const char *name, *colour;
    int order; // of data flow
} lanes[AICSIM_LANE_COUNT] = {
    [AICSIM_LANE_MTE2] = {"MTE2", "thread_state_iowait", 1},
    [AICSIM_LANE_MTE1] = {"MTE1", "thread_state_running", 2},
    [AICSIM_LANE_M] = {"CUBE", "background_memory_dump", 3},
    [AICSIM_LANE_V] = {"VECTOR", "cq_build_failed", 4},
    [AICSIM_LANE_FIX] = {"FIXP", "thread_state_unknown", 5},
    [AICSIM_LANE_MTE3] = {"MTE3", "rail_response", 6},
    [AICSIM_LANE_S] = {"SCALAR", "startup", 7},
};

typedef struct {
    int64_t begin_ns, end_ns;
} slice;

typedef struct {
    FILE *file;
    const aicsim_timeline *timeline;
    const aicsim_timeline_info *info;
    uint64_t written_bytes, limit_bytes;
    double until_cycles;
    char **site_codes; // quoted

    // Of the core being written. The nth set of a flag pairs with its nth wait.
    uint32_t core;
    int pid;
    GArray *set_ends_ns[FLAG_COUNT];
    uint32_t wait_counts[FLAG_COUNT], sets_written[FLAG_COUNT], waits_written[FLAG_COUNT];
} tracer;

const char *vendor_lane_name(aicsim_lane lane)
{
    return lanes[lane].name;
}

char *site_code(const aicsim_timeline_info *info, uint32_t site, const char *separator)
{
    GString *code = g_string_new(NULL);
    for (uint32_t i = 0; i < info->sites[site]->frame_count; i++) {
        const aicsim_timeline_frame *frame = &info->sites[site]->frames[i];
        g_string_append_printf(code, "%s%s:%" PRIu32, i > 0 ? separator : "", info->sources[frame->source]->name,
                               frame->line);
    }
    return g_string_free(code, false);
}

// Takes the text, and gives it as a JSON string. Insight finds events by counting braces, even inside strings.
static char *quote(char *text)
{
    GString *quoted = g_string_new("\"");
    for (const char *at = text; *at; at++) {
        if (*at == '\n') {
            g_string_append(quoted, "\\n");
        } else if ((unsigned char)*at < ' ' || strchr("\"\\{}", *at)) {
            g_string_append_printf(quoted, "\\u%04x", *at);
        } else {
            g_string_append_c(quoted, *at);
        }
    }
    g_free(text);
    return g_string_free(g_string_append_c(quoted, '"'), false);
}

G_GNUC_PRINTF(2, 3) static void put(tracer *out, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    int printed_bytes = vfprintf(out->file, format, arguments);
    va_end(arguments);
    out->written_bytes += MAX(printed_bytes, 0);
}

static void begin_record(tracer *out, char phase, const char *name, int row)
{
    put(out, "%s\n{\"ph\":\"%c\",\"name\":\"%s\",\"pid\":%d,\"tid\":%d,",
        out->written_bytes > strlen(TRACE_HEAD) ? "," : "", phase, name, out->pid, out->pid * ROWS_PER_CORE + row);
}

static void name_track(tracer *out, const char *kind, int row, const char *name, int order)
{
    begin_record(out, 'M', format_label("%s_name", kind).text, row);
    put(out, "\"args\":{\"name\":\"%s\"}}", name);
    begin_record(out, 'M', format_label("%s_sort_index", kind).text, row);
    put(out, "\"args\":{\"sort_index\":%d}}", order);
}

static int64_t to_ns(const tracer *out, double cycles)
{
    return llround(cycles * 1000 / out->info->clock_mhz);
}

static int flag_of(const aicsim_timeline_call *call)
{
    return (int)((call->flag_source * AICSIM_LANE_COUNT + call->flag_target) * ISA_EVENT_IDS +
                 call->flag_id % ISA_EVENT_IDS);
}

static bool is_set(const aicsim_timeline_call *call)
{
    return call->role == AICSIM_ROLE_SET || call->role == AICSIM_ROLE_CROSS_SET;
}

// Moves the row's end to that of the slice, which lasts at least a nanosecond.
static slice place(int64_t *row_end_ns, int64_t begin_ns, int64_t end_ns)
{
    begin_ns = MAX(begin_ns, *row_end_ns);
    *row_end_ns = MAX(end_ns, begin_ns + 1);
    return (slice){begin_ns, *row_end_ns};
}

// A set is drawn as its last moment, on a row of its own, since later work may already be under way.
static slice place_set(const tracer *out, int64_t *row_end_ns, const aicsim_timeline_event *event)
{
    return place(row_end_ns, to_ns(out, event->end_cycles) - 1, to_ns(out, event->end_cycles));
}

static const char *flag_pipe_name(aicsim_lane lane)
{
    return lane == AICSIM_LANE_V ? "VEC" : lanes[lane].name;
}

// Scripts that clean the vendor's traces pair flags by this text.
static char *describe(const tracer *out, uint32_t number, const aicsim_timeline_call *call)
{
    if (call->role != AICSIM_ROLE_SET && call->role != AICSIM_ROLE_WAIT) {
        return aicsim_timeline_describe(out->timeline, number);
    }
    return g_strdup_printf("PIPE:%s,TRIGGERPIPE:%s,FLAGID:%" PRIu32 ",", flag_pipe_name(call->flag_source),
                           flag_pipe_name(call->flag_target), call->flag_id);
}

static void put_args(tracer *out, uint32_t number, const aicsim_timeline_event *event)
{
    const aicsim_timeline_call *call = out->info->calls[event->call];
    g_autofree char *detail = quote(describe(out, number, call));
    put(out,
        "\"args\":{\"pc_addr\":\"0x%" PRIx32
        "\",\"code\":%s,\"detail\":%s,\"start_cycle\":\"%lld\",\"cycles\":\"%lld\"",
        call->site, out->site_codes[call->site], detail, llround(event->start_cycles),
        llround(event->end_cycles - event->start_cycles));
    g_autofree char *name = quote(g_strdup(call->name));
    put(out, ",\"call\":%s", name);
    if (call->bytes > 0) {
        put(out, ",\"process_bytes\":\"%" PRIu64 "\"", call->bytes);
    }
    put(out, "%s}}", event->stuck ? ",\"stuck\":\"true\"" : "");
}

static void put_flag(tracer *out, uint32_t number, const aicsim_timeline_event *event, int row, int64_t *row_end_ns)
{
    const aicsim_timeline_call *call = out->info->calls[event->call];
    int flag = flag_of(call);
    bool sets = call->role == AICSIM_ROLE_SET;
    uint32_t nth = sets ? out->sets_written[flag]++ : out->waits_written[flag]++;
    bool paired = nth < out->set_ends_ns[flag]->len && nth < out->wait_counts[flag];
    int64_t set_ns = paired ? g_array_index(out->set_ends_ns[flag], int64_t, nth) : 0;
    slice drawn = sets ? place_set(out, row_end_ns, event)
                       : place(row_end_ns, to_ns(out, event->start_cycles), MAX(to_ns(out, event->end_cycles), set_ns));
    // Perfetto reads an id as a hexadecimal number of 64 bits, which is the same arrow's in every process.
    label id = format_label("\"id\":\"0x%x%012" PRIx64 "\"", (unsigned)out->pid, (uint64_t)nth * FLAG_COUNT + flag);

    begin_record(out, 'B', call->mnemonic, row);
    put(out, "\"ts\":" MICROSECONDS ",%s,\"cname\":\"%s\",", FROM_NS(drawn.begin_ns), id.text,
        sets ? "black" : "yellow");
    put_args(out, number, event);
    if (paired) {
        begin_record(out, sets ? 's' : 't', "flow", row);
        put(out, "\"ts\":" MICROSECONDS ",%s,\"cat\":\"%sTo%s\"}", FROM_NS(drawn.end_ns - 1), id.text,
            lanes[call->flag_source].name, lanes[call->flag_target].name);
    }
    begin_record(out, 'E', call->mnemonic, row);
    put(out, "\"ts\":" MICROSECONDS ",%s}", FROM_NS(drawn.end_ns), id.text);
}

// A lane has two rows: that of its sets, and that of all else.
static void put_row(tracer *out, aicsim_lane lane, bool of_sets)
{
    const uint32_t *first_event = out->info->cores[out->core]->first_event;
    int row = 2 * lanes[lane].order + of_sets;
    int64_t row_end_ns = 0;
    for (uint32_t number = first_event[lane]; number < first_event[lane + 1]; number++) {
        aicsim_timeline_event event = aicsim_timeline_get_event(out->timeline, number);
        if (event.start_cycles > out->until_cycles || out->written_bytes > out->limit_bytes || ferror(out->file)) {
            return;
        }
        const aicsim_timeline_call *call = out->info->calls[event.call];
        if (is_set(call) != of_sets) {
            continue;
        }
        if (row_end_ns == 0) {
            name_track(out, "thread", row, format_label("%s%s", lanes[lane].name, of_sets ? "_SET" : "").text, row);
        }
        if (call->role == AICSIM_ROLE_SET || call->role == AICSIM_ROLE_WAIT) {
            put_flag(out, number, &event, row, &row_end_ns);
            continue;
        }
        slice drawn = of_sets ? place_set(out, &row_end_ns, &event)
                              : place(&row_end_ns, to_ns(out, event.start_cycles), to_ns(out, event.end_cycles));
        begin_record(out, 'X', call->mnemonic, row);
        put(out, "\"ts\":" MICROSECONDS ",\"dur\":" MICROSECONDS ",\"cname\":\"%s\",", FROM_NS(drawn.begin_ns),
            FROM_NS(drawn.end_ns - drawn.begin_ns), call->role == AICSIM_ROLE_WORK ? lanes[lane].colour : "yellow");
        put_args(out, number, &event);
    }
}

static void pair_flags(tracer *out)
{
    for (int flag = 0; flag < FLAG_COUNT; flag++) {
        g_array_set_size(out->set_ends_ns[flag], 0);
        out->wait_counts[flag] = out->sets_written[flag] = out->waits_written[flag] = 0;
    }
    const uint32_t *first_event = out->info->cores[out->core]->first_event;
    int64_t row_ends_ns[AICSIM_LANE_COUNT] = {0};
    for (uint32_t number = first_event[0]; number < first_event[AICSIM_LANE_COUNT]; number++) {
        aicsim_timeline_event event = aicsim_timeline_get_event(out->timeline, number);
        const aicsim_timeline_call *call = out->info->calls[event.call];
        if (event.start_cycles > out->until_cycles) {
            continue;
        }
        int64_t end_ns = is_set(call) ? place_set(out, &row_ends_ns[event.lane], &event).end_ns : 0;
        if (call->role == AICSIM_ROLE_SET) {
            g_array_append_val(out->set_ends_ns[flag_of(call)], end_ns);
        }
        out->wait_counts[flag_of(call)] += call->role == AICSIM_ROLE_WAIT && !event.stuck;
    }
}

// Takes the core back out if it does not fit.
static bool put_core(tracer *out, const isa_topology *topology, int core)
{
    uint64_t start_bytes = out->written_bytes;
    profiler_core id = profiler_core_of(topology, core);
    out->core = core;
    out->pid = 3 * id.block_id + (id.is_cube ? 1 : 2 + id.sub_block);
    label name = format_label("core%d.%score%d", id.block_id, id.is_cube ? "cube" : "vec", id.sub_block);
    name_track(out, "process", 0, name.text, out->pid);
    pair_flags(out);
    // Perfetto keeps the file's order among events of one time, and drops an arrow whose end comes first.
    for (aicsim_lane lane = 0; lane < AICSIM_LANE_COUNT; lane++) {
        put_row(out, lane, true);
    }
    for (aicsim_lane lane = 0; lane < AICSIM_LANE_COUNT; lane++) {
        put_row(out, lane, false);
    }
    if (out->written_bytes <= out->limit_bytes || ferror(out->file)) {
        return true;
    }
    out->written_bytes = start_bytes;
    return fseeko(out->file, (off_t)start_bytes, SEEK_SET) != 0 ||
           ftruncate(fileno(out->file), (off_t)start_bytes) != 0;
}

static char *put_cores(tracer *out, const isa_topology *topology, const GArray *cores)
{
    guint count = 0;
    while (count < cores->len && put_core(out, topology, g_array_index(cores, int, count))) {
        count++;
    }
    if (count == cores->len) {
        return NULL;
    }
    double limit_mb = round((double)out->limit_bytes / 1e6);
    if (count > 0) {
        return g_strdup_printf("trace.json holds %u of %u cores, to stay under %.0f MB; --trace-cores picks them",
                               count, cores->len, limit_mb);
    }
    int first = g_array_index(cores, int, 0);
    double start_cycles = out->info->cores[first]->start_cycles;
    for (double span_cycles = out->info->end_cycles / 2; span_cycles >= 1; span_cycles /= 2) {
        out->until_cycles = start_cycles + span_cycles;
        if (put_core(out, topology, first)) {
            break;
        }
    }
    return g_strdup_printf("trace.json holds 1 of %u cores, and only up to %s, to stay under %.0f MB", cores->len,
                           time_label(out->until_cycles / out->info->clock_mhz).text, limit_mb);
}

void trace_write(FILE *file, const aicsim_result *result, const GArray *cores, uint64_t limit_bytes, char **notice)
{
    tracer out = {
        .file = file,
        .timeline = result->timeline,
        .info = aicsim_timeline_get_info(result->timeline),
        .limit_bytes = limit_bytes - strlen(TRACE_TAIL),
        .until_cycles = INFINITY,
    };
    g_auto(GStrv) site_codes = out.site_codes = g_new0(char *, out.info->site_count + 1);
    for (uint32_t site = 0; site < out.info->site_count; site++) {
        site_codes[site] = quote(site_code(out.info, site, "\n"));
    }
    for (int flag = 0; flag < FLAG_COUNT; flag++) {
        out.set_ends_ns[flag] = g_array_new(false, false, sizeof(int64_t));
    }
    put(&out, TRACE_HEAD);
    *notice = put_cores(&out, &result->topology, cores);
    put(&out, TRACE_TAIL);
    for (int flag = 0; flag < FLAG_COUNT; flag++) {
        g_array_unref(out.set_ends_ns[flag]);
    }
}
