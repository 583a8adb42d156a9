// Words the file's tables. The timeline borrows nothing, so it takes the kernel's text along.
#include "sim/base/json.h"
#include "sim/base/text.h"
#include "sim/diagnostics/labels.h"
#include "sim/timeline/recording.h"

#include <math.h>
#include <string.h>

typedef struct {
    const timeline_recorder *recorder;
    const recorder_context *context;
    cJSON *sources, *sites;
    GHashTable *source_numbers; // by path
    GHashTable *site_numbers;   // by canonical site
} writer;

static void add_lines(cJSON *source, const char *path)
{
    g_auto(GStrv) lines = text_read_lines(path);
    cJSON_AddItemToObject(source, "lines", cJSON_CreateStringArray((const char **)lines, (int)g_strv_length(lines)));
}

// The number of a key, counted from 0 in the order of arrival. True if the key is new.
static bool number_key(GHashTable *numbers, const void *key, guint *number)
{
    void *found = NULL;
    bool known = g_hash_table_lookup_extended(numbers, key, NULL, &found);
    *number = known ? GPOINTER_TO_UINT(found) : g_hash_table_size(numbers);
    return g_hash_table_insert(numbers, (void *)key, GUINT_TO_POINTER(*number));
}

static guint source_number(writer *out, const source_frame *frame)
{
    guint number = 0;
    if (number_key(out->source_numbers, frame->path, &number)) {
        cJSON *source = json_append_object(out->sources);
        cJSON_AddStringToObject(source, "name", frame->file);
        cJSON_AddBoolToObject(source, "in_library", frame->in_library);
        add_lines(source, frame->path);
    }
    return number;
}

static uint32_t canonical_site(const writer *out, uint32_t site)
{
    return site == SITE_NONE ? SITE_NONE : sites_canonical(out->context->sites, site);
}

static void add_site_totals(const writer *out, cJSON *object, uint32_t site)
{
    const timing_totals *totals = out->context->totals;
    site_totals sum = {0};
    double waiting_cycles = 0;
    for (int i = 0; totals && i < totals->site_count; i++) {
        const site_totals *part = &totals->sites[i];
        if (canonical_site(out, part->site) == site) {
            sum.count += part->count;
            sum.bytes += part->bytes;
            sum.critical_cycles += part->critical_cycles;
            if (isa_kind_waits(part->kind)) {
                waiting_cycles += part->cycles;
            } else {
                sum.cycles += part->cycles;
            }
        }
    }
    cJSON_AddNumberToObject(object, "count", (double)sum.count);
    cJSON_AddNumberToObject(object, "bytes", (double)sum.bytes);
    cJSON_AddNumberToObject(object, "busy_cycles", fmax(sum.cycles, 0));
    cJSON_AddNumberToObject(object, "waiting_cycles", fmax(waiting_cycles, 0));
    cJSON_AddNumberToObject(object, "critical_cycles", fmax(sum.critical_cycles, 0));
}

static void add_site(writer *out, cJSON *user, uint32_t site)
{
    site = canonical_site(out, site);
    guint number = 0;
    if (number_key(out->site_numbers, GUINT_TO_POINTER(site), &number)) {
        cJSON *object = json_append_object(out->sites);
        cJSON *list = cJSON_AddArrayToObject(object, "frames");
        int frame_count = 0;
        const source_frame *frames = site == SITE_NONE ? NULL : sites_frames(out->context->sites, site, &frame_count);
        for (int i = 0; i < frame_count; i++) {
            cJSON *frame = json_append_object(list);
            cJSON_AddNumberToObject(frame, "source", source_number(out, &frames[i]));
            cJSON_AddNumberToObject(frame, "line", frames[i].line);
            cJSON_AddStringToObject(frame, "function", frames[i].function ? frames[i].function : "");
        }
        add_site_totals(out, object, site);
    }
    cJSON_AddNumberToObject(user, "site", number);
}

static void add_index(cJSON *object, const char *key, uint32_t index)
{
    if (index != AICSIM_NO_INDEX) {
        cJSON_AddNumberToObject(object, key, index);
    }
}

static void add_lane(cJSON *object, const char *key, unsigned pipe)
{
    cJSON_AddNumberToObject(object, key, pipe < ISA_PIPE_COUNT ? pipe : ISA_PIPE_S);
}

static void add_cores(const writer *out, cJSON *list)
{
    const timing_totals *totals = out->context->totals;
    for (int i = 0; i < out->recorder->core_count; i++) {
        const recorded_core *core = &out->recorder->cores[i];
        cJSON *object = json_append_object(list);
        cJSON_AddStringToObject(object, "name", core_label(&core->id).text);
        cJSON_AddBoolToObject(object, "is_cube", core->id.kind == ISA_AIC);
        cJSON_AddNumberToObject(object, "ai_core", core->id.ai_core);
        cJSON_AddNumberToObject(object, "start_cycles", totals ? totals->cores[i].start_cycles : 0);
        cJSON_AddNumberToObject(object, "end_cycles", totals ? totals->cores[i].end_cycles : out->recorder->end_cycles);
        cJSON *counts = cJSON_AddArrayToObject(object, "lane_events");
        for (int lane = 0; lane < ISA_PIPE_COUNT; lane++) {
            json_append_number(counts, core->first_event[lane + 1] - core->first_event[lane]);
        }
    }
}

static void add_buffers(writer *out, cJSON *list)
{
    for (int i = 0; i < out->context->regions->count; i++) {
        const region *buffer = &out->context->regions->items[i];
        cJSON *object = json_append_object(list);
        cJSON_AddStringToObject(object, "name", buffer->name ? buffer->name : isa_memory_name(buffer->memory));
        cJSON_AddNumberToObject(object, "space", buffer->memory);
        cJSON_AddNumberToObject(object, "address", (double)buffer->address);
        cJSON_AddNumberToObject(object, "size_bytes", (double)buffer->size_bytes);
        cJSON_AddBoolToObject(object, "whole_memory", buffer->unnamed);
        add_site(out, object, buffer->site);
    }
}

static const char *operand_name(const isa_form *form, uint32_t position)
{
    if (!form) {
        return "";
    }
    for (const isa_parameter *parameter = isa_decoded_parameters(form); parameter->kind != ISA_PARAMETER_END;
         parameter++) {
        if ((parameter->kind == ISA_POINTER || parameter->kind == ISA_OFFSET) && position-- == 0) {
            return parameter->name;
        }
    }
    return "";
}

static void add_operands(cJSON *list, const recorded_call *call)
{
    for (uint32_t i = 0; i < call->operand_count; i++) {
        const recorded_operand *operand = &call->operands[i];
        cJSON *object = json_append_object(list);
        cJSON_AddStringToObject(object, "name", operand_name(call->form, i));
        cJSON_AddStringToObject(object, "type", isa_type_name(operand->type));
        cJSON_AddNumberToObject(object, "space", operand->memory);
        add_index(object, "buffer", operand->region < 0 ? AICSIM_NO_INDEX : (uint32_t)operand->region);
        cJSON_AddBoolToObject(object, "reads", operand->reads);
        cJSON_AddBoolToObject(object, "writes", operand->writes);
        cJSON_AddNumberToObject(object, "address", (double)MIN(operand->address, (uint64_t)JSON_MAX_INTEGER));
        cJSON_AddNumberToObject(object, "span_bytes", (double)operand->span_bytes);
        cJSON_AddNumberToObject(object, "touched_bytes", (double)operand->touched_bytes);
    }
}

static aicsim_role role_of(isa_kind kind)
{
    switch (kind) {
    case ISA_SET_FLAG:
        return AICSIM_ROLE_SET;
    case ISA_CROSS_ARRIVE:
        return AICSIM_ROLE_CROSS_SET;
    case ISA_WAIT_FLAG:
        return AICSIM_ROLE_WAIT;
    case ISA_CROSS_WAIT:
        return AICSIM_ROLE_CROSS_WAIT;
    default:
        return isa_kind_waits(kind) ? AICSIM_ROLE_BARRIER : AICSIM_ROLE_WORK;
    }
}

// The barrier of a `_sync` twin and the flags of a compound call carry their call's form, but not its mnemonic.
static const char *mnemonic_of(const recorded_call *call)
{
    static const char *const by_kind[ISA_BLOCK_END + 1] = {
        [ISA_SCALAR_LOAD] = "LD", [ISA_SCALAR_STORE] = "ST", [ISA_SET_FLAG] = "SET_FLAG", [ISA_WAIT_FLAG] = "WAIT_FLAG",
        [ISA_BARRIER] = "BAR",    [ISA_BARRIER_ALL] = "BAR", [ISA_BLOCK_END] = "END",     [ISA_POLL] = "POLL",
    };
    if (by_kind[call->kind]) {
        return by_kind[call->kind];
    }
    return call->form && call->form->mnemonic ? call->form->mnemonic : "SCALAR";
}

static void add_calls(writer *out, cJSON *list)
{
    for (guint i = 0; i < out->recorder->calls->len; i++) {
        const recorded_call *call = out->recorder->calls->pdata[i];
        cJSON *object = json_append_object(list);
        cJSON_AddStringToObject(object, "name", call_name(out->context->sites, call->site, call->form, call->kind));
        cJSON_AddStringToObject(object, "mnemonic", mnemonic_of(call));
        cJSON_AddNumberToObject(object, "role", role_of(call->kind));
        add_site(out, object, call->site);
        add_lane(object, "flag_source", call->flag_source);
        add_lane(object, "flag_target", call->flag_target);
        cJSON_AddNumberToObject(object, "flag_id", call->flag_id);
        cJSON_AddNumberToObject(object, "bytes", (double)call->bytes);
        cJSON_AddNumberToObject(object, "flops", (double)call->flops);
        cJSON_AddNumberToObject(object, "moving_operand", call->moving_operand);
        add_operands(cJSON_AddArrayToObject(object, "operands"), call);
    }
}

// `kind` is NULL unless it replaces the findings' own.
static void add_findings(writer *out, cJSON *list, const finding_list *findings, const char *kind)
{
    for (int i = 0; findings && i < findings_count(findings); i++) {
        const finding *found = findings_at(findings, i);
        cJSON *object = json_append_object(list);
        cJSON_AddStringToObject(object, "kind", kind ? kind : finding_kind_name(found->kind));
        cJSON_AddStringToObject(object, "severity", finding_severity_name(found->severity));
        cJSON_AddStringToObject(object, "message", found->message);
        cJSON_AddStringToObject(object, "fix", found->fix ? found->fix : "");
        cJSON_AddNumberToObject(object, "count", (double)found->count);
        cJSON *locations = cJSON_AddArrayToObject(object, "locations");
        for (const finding_location *at = found->locations; at < found->locations + found->location_count; at++) {
            cJSON *location = json_append_object(locations);
            add_site(out, location, at->site);
            add_index(location, "core", at->core < 0 ? AICSIM_NO_INDEX : (uint32_t)at->core);
            add_index(location, "event", recording_find_event(out->recorder, at->core, at->sequence));
            add_lane(location, "lane", at->pipe);
            g_autofree char *what = location_part(at);
            cJSON_AddStringToObject(location, "what", what);
        }
    }
}

char *recording_tables(const timeline_recorder *recorder, const recorder_context *context)
{
    g_autoptr(cJSON) root = cJSON_CreateObject();
    cJSON_AddStringToObject(root, "name", context->name ? context->name : "kernel");
    cJSON_AddStringToObject(root, "chip", context->chip);
    cJSON_AddNumberToObject(root, "clock_mhz", context->clock_mhz);
    // Whole, so that printing cannot round it to below the last event's end.
    double task_cycles = context->totals && !recorder->truncated ? context->totals->task_cycles : 0;
    cJSON_AddNumberToObject(root, "end_cycles", ceil(fmax(recorder->end_cycles, task_cycles)));
    cJSON_AddBoolToObject(root, "truncated", recorder->truncated);
    add_index(root, "last_event", recorder->last_event);
    cJSON *sizes = cJSON_AddArrayToObject(root, "space_bytes");
    for (int memory = 0; memory < ISA_MEMORY_COUNT; memory++) {
        json_append_number(sizes, (double)context->memory_bytes[memory]);
    }

    g_autoptr(GHashTable) source_numbers = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GHashTable) site_numbers = g_hash_table_new(NULL, NULL);
    writer out = {recorder, context, cJSON_AddArrayToObject(root, "sources"), NULL, source_numbers, site_numbers};
    out.sites = cJSON_AddArrayToObject(root, "sites");
    add_cores(&out, cJSON_AddArrayToObject(root, "cores"));
    add_buffers(&out, cJSON_AddArrayToObject(root, "buffers"));
    add_calls(&out, cJSON_AddArrayToObject(root, "calls"));
    cJSON *findings = cJSON_AddArrayToObject(root, "findings");
    add_findings(&out, findings, context->findings, NULL);
    add_findings(&out, findings, context->traces, "trace");

    return json_valid_line(root);
}
