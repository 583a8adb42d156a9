// Turns the file's JSON tables into the structs of aicsim/timeline.h. Each table refers only to those read before it.
#include "isa/instruction.h"
#include "sim/base/error.h"
#include "sim/base/json.h"
#include "sim/timeline/timeline.h"

// A bad value reads as zero and is remembered, so that reading needs no check at each step.
typedef struct {
    aicsim_timeline *timeline;
    const char *bad_key;
    uint32_t events_in_lanes;
} reader;

static bool expect(reader *in, bool holds, const char *key)
{
    if (!holds && !in->bad_key) {
        in->bad_key = key;
    }
    return holds;
}

static double number_of(reader *in, const cJSON *item, const char *key, double limit)
{
    bool valid = cJSON_IsNumber(item) && item->valuedouble >= 0 && item->valuedouble < limit;
    return expect(in, valid, key) ? item->valuedouble : 0;
}

static double real(reader *in, const cJSON *object, const char *key)
{
    return number_of(in, json_member(object, key), key, 0x1p63);
}

static uint64_t whole(reader *in, const cJSON *object, const char *key)
{
    return (uint64_t)real(in, object, key);
}

static uint32_t below(reader *in, const cJSON *object, const char *key, uint32_t limit)
{
    return (uint32_t)number_of(in, json_member(object, key), key, limit);
}

static uint32_t below_or_none(reader *in, const cJSON *object, const char *key, uint32_t limit)
{
    return json_member(object, key) ? below(in, object, key, limit) : AICSIM_NO_INDEX;
}

static bool truth(const cJSON *object, const char *key)
{
    return cJSON_IsTrue(json_member(object, key));
}

static const char *text(reader *in, const cJSON *object, const char *key)
{
    const cJSON *item = json_member(object, key);
    return expect(in, cJSON_IsString(item), key) ? item->valuestring : "";
}

typedef void (*item_reader)(reader *in, const cJSON *object, void *item);

static void *read_list(reader *in, const cJSON *object, const char *key, item_reader read, size_t item_bytes,
                       uint32_t *count)
{
    const cJSON *list = json_member(object, key);
    *count = expect(in, cJSON_IsArray(list), key) ? (uint32_t)cJSON_GetArraySize(list) : 0;
    char *items = timeline_allocate(in->timeline, *count, item_bytes);
    const cJSON *entry = json_first(list);
    for (uint32_t i = 0; i < *count && !in->bad_key; i++, entry = entry->next) {
        read(in, entry, items + i * item_bytes);
    }
    return items;
}

// A list behind an array of pointers, which lets its struct grow without breaking programs.
static void *read_table(reader *in, const char *key, item_reader read, size_t item_bytes, uint32_t *count)
{
    char *items = read_list(in, in->timeline->tables, key, read, item_bytes, count);
    void **pointers = timeline_allocate(in->timeline, *count, sizeof(void *));
    for (uint32_t i = 0; i < *count; i++) {
        pointers[i] = items + i * item_bytes;
    }
    return pointers;
}

static void read_size(reader *in, const cJSON *number, void *item)
{
    *(uint64_t *)item = (uint64_t)number_of(in, number, "size", 0x1p63);
}

static void read_sizes(reader *in, const cJSON *object, const char *key, uint64_t *sizes, uint32_t expected_count)
{
    uint32_t count = 0;
    const uint64_t *read = read_list(in, object, key, read_size, sizeof(uint64_t), &count);
    for (uint32_t i = 0; expect(in, count == expected_count, key) && i < count; i++) {
        sizes[i] = read[i];
    }
}

static void read_core(reader *in, const cJSON *object, void *item)
{
    aicsim_timeline_core *core = item;
    core->name = text(in, object, "name");
    core->is_cube = truth(object, "is_cube");
    core->ai_core = below(in, object, "ai_core", AICSIM_NO_INDEX);
    core->start_cycles = real(in, object, "start_cycles");
    core->end_cycles = real(in, object, "end_cycles");
    uint64_t counts[AICSIM_LANE_COUNT] = {0};
    read_sizes(in, object, "lane_events", counts, AICSIM_LANE_COUNT);
    for (int lane = 0; lane < AICSIM_LANE_COUNT; lane++) {
        core->first_event[lane] = in->events_in_lanes;
        if (expect(in, counts[lane] <= in->timeline->info.event_count - in->events_in_lanes, "lane_events")) {
            in->events_in_lanes += (uint32_t)counts[lane];
        }
    }
    core->first_event[AICSIM_LANE_COUNT] = in->events_in_lanes;
}

static void read_line(reader *in, const cJSON *line, void *item)
{
    *(const char **)item = expect(in, cJSON_IsString(line), "lines") ? line->valuestring : "";
}

static void read_source(reader *in, const cJSON *object, void *item)
{
    aicsim_timeline_source *source = item;
    source->name = text(in, object, "name");
    source->in_library = truth(object, "in_library");
    source->lines = read_list(in, object, "lines", read_line, sizeof(char *), &source->line_count);
}

static void read_frame(reader *in, const cJSON *object, void *item)
{
    aicsim_timeline_frame *frame = item;
    frame->source = below(in, object, "source", in->timeline->info.source_count);
    frame->line = below(in, object, "line", INT32_MAX);
    frame->line = MAX(frame->line, 1);
    frame->function = text(in, object, "function");
}

static void read_site(reader *in, const cJSON *object, void *item)
{
    aicsim_timeline_site *site = item;
    site->frames = read_list(in, object, "frames", read_frame, sizeof(aicsim_timeline_frame), &site->frame_count);
    site->own_frame = site->frame_count > 0 ? site->frames : NULL;
    for (uint32_t i = site->frame_count; i-- > 0 && !in->bad_key;) {
        if (!in->timeline->info.sources[site->frames[i].source]->in_library) {
            site->own_frame = &site->frames[i];
        }
    }
    site->count = whole(in, object, "count");
    site->bytes = whole(in, object, "bytes");
    site->busy_cycles = real(in, object, "busy_cycles");
    site->waiting_cycles = real(in, object, "waiting_cycles");
    site->critical_cycles = real(in, object, "critical_cycles");
}

static void read_buffer(reader *in, const cJSON *object, void *item)
{
    aicsim_timeline_buffer *buffer = item;
    buffer->name = text(in, object, "name");
    buffer->space = below(in, object, "space", AICSIM_SPACE_COUNT);
    buffer->address = whole(in, object, "address");
    buffer->size_bytes = whole(in, object, "size_bytes");
    buffer->whole_memory = truth(object, "whole_memory");
    buffer->site = below(in, object, "site", in->timeline->info.site_count);
}

static void read_operand(reader *in, const cJSON *object, void *item)
{
    aicsim_timeline_operand *operand = item;
    operand->name = text(in, object, "name");
    operand->type = text(in, object, "type");
    operand->space = below(in, object, "space", AICSIM_SPACE_COUNT);
    operand->buffer = below_or_none(in, object, "buffer", in->timeline->info.buffer_count);
    operand->reads = truth(object, "reads");
    operand->writes = truth(object, "writes");
    operand->address = whole(in, object, "address");
    operand->span_bytes = whole(in, object, "span_bytes");
    operand->touched_bytes = whole(in, object, "touched_bytes");
}

static void read_call(reader *in, const cJSON *object, void *item)
{
    call_entry *entry = item;
    aicsim_timeline_call *call = &entry->call;
    call->name = text(in, object, "name");
    call->mnemonic = text(in, object, "mnemonic");
    call->role = below(in, object, "role", AICSIM_ROLE_COUNT);
    call->site = below(in, object, "site", in->timeline->info.site_count);
    call->flag_source = below(in, object, "flag_source", AICSIM_LANE_COUNT);
    call->flag_target = below(in, object, "flag_target", AICSIM_LANE_COUNT);
    call->flag_id = below(in, object, "flag_id", UINT8_MAX + 1);
    call->bytes = whole(in, object, "bytes");
    call->flops = whole(in, object, "flops");
    entry->moving_operand = below(in, object, "moving_operand", ISA_MAX_OPERANDS);
    entry->operands =
        read_list(in, object, "operands", read_operand, sizeof(aicsim_timeline_operand), &call->operand_count);
}

static void read_location(reader *in, const cJSON *object, void *item)
{
    const aicsim_timeline_info *info = &in->timeline->info;
    aicsim_timeline_location *location = item;
    location->site = below(in, object, "site", info->site_count);
    location->core = below_or_none(in, object, "core", info->core_count);
    location->event = below_or_none(in, object, "event", info->event_count);
    location->lane = below(in, object, "lane", AICSIM_LANE_COUNT);
    location->what = text(in, object, "what");
}

static void read_finding(reader *in, const cJSON *object, void *item)
{
    aicsim_timeline_finding *found = item;
    found->kind = text(in, object, "kind");
    found->severity = text(in, object, "severity");
    found->message = text(in, object, "message");
    found->fix = text(in, object, "fix");
    found->count = whole(in, object, "count");
    found->locations =
        read_list(in, object, "locations", read_location, sizeof(aicsim_timeline_location), &found->location_count);
}

bool timeline_read_tables(aicsim_timeline *timeline, char **error)
{
    reader in = {.timeline = timeline};
    const cJSON *root = timeline->tables;
    aicsim_timeline_info *info = &timeline->info;
    info->name = text(&in, root, "name");
    info->chip = text(&in, root, "chip");
    info->clock_mhz = real(&in, root, "clock_mhz");
    expect(&in, info->clock_mhz >= 1e-3, "clock_mhz");
    info->end_cycles = number_of(&in, json_member(root, "end_cycles"), "end_cycles", TIMELINE_MAX_CYCLES);
    info->truncated = truth(root, "truncated");
    read_sizes(&in, root, "space_bytes", info->space_bytes, AICSIM_SPACE_COUNT);
    timeline->last_event = below_or_none(&in, root, "last_event", info->event_count);

    info->cores = read_table(&in, "cores", read_core, sizeof(aicsim_timeline_core), &info->core_count);
    expect(&in, in.events_in_lanes == info->event_count, "lane_events");
    info->sources = read_table(&in, "sources", read_source, sizeof(aicsim_timeline_source), &info->source_count);
    info->sites = read_table(&in, "sites", read_site, sizeof(aicsim_timeline_site), &info->site_count);
    info->buffers = read_table(&in, "buffers", read_buffer, sizeof(aicsim_timeline_buffer), &info->buffer_count);
    info->calls = read_table(&in, "calls", read_call, sizeof(call_entry), &info->call_count);
    info->findings = read_table(&in, "findings", read_finding, sizeof(aicsim_timeline_finding), &info->finding_count);
    return !in.bad_key || fail(error, "a \"%s\" in its tables is missing or out of range", in.bad_key);
}
