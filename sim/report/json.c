// The result as JSON: its verdict, outputs, buffers and findings.
#include "sim/report/json.h"

#include "sim/base/c_locale.h"
#include "sim/base/json.h"
#include "sim/trace/show.h"

#include <math.h>

void json_add_place(cJSON *object, const aicsim_result *result, const source_frame *frame)
{
    if (frame) {
        cJSON_AddStringToObject(object, "file", frame->file);
        cJSON_AddNumberToObject(object, "line", frame->line);
        cJSON_AddStringToObject(object, "source", sites_line_text(result->sites, frame));
    }
}

static void add_stack(cJSON *object, const aicsim_result *result, uint32_t site)
{
    int frame_count = 0;
    const source_frame *frames = sites_frames(result->sites, site, &frame_count);
    cJSON *stack = cJSON_AddArrayToObject(object, "stack");
    for (int i = 0; i < frame_count; i++) {
        cJSON *frame = json_append_object(stack);
        json_add_place(frame, result, &frames[i]);
        cJSON_AddStringToObject(frame, "function", frames[i].function ? frames[i].function : "");
    }
}

void json_fill_location(cJSON *object, const aicsim_result *result, const finding_location *location)
{
    const source_frame *frame = result_frame(result, location->site);
    json_add_place(object, result, frame);
    const isa_core_id *core = result_core(result, location->core);
    if (core) {
        cJSON_AddStringToObject(object, "core", core_label(core).text);
        cJSON_AddStringToObject(object, "pipe", isa_pipe_name(location->pipe));
        cJSON_AddNumberToObject(object, "block", location->block);
        cJSON_AddNumberToObject(object, "instruction", (double)location->sequence);
    }
    if (location->what) {
        cJSON_AddStringToObject(object, "what", location->what);
    }
    if (location->buffer) {
        cJSON_AddStringToObject(object, "buffer", location->buffer);
        cJSON_AddStringToObject(object, "memory", isa_memory_name(location->memory));
        cJSON_AddNumberToObject(object, "begin_byte", (double)(int64_t)location->begin_byte);
        cJSON_AddNumberToObject(object, "end_byte", (double)(int64_t)location->end_byte);
    }
    if (frame) {
        add_stack(object, result, location->site);
    }
}

void json_add_findings(cJSON *report, const aicsim_result *result)
{
    cJSON *list = cJSON_AddArrayToObject(report, "findings");
    for (int i = 0; result->findings && i < findings_count(result->findings); i++) {
        const finding *found = findings_at(result->findings, i);
        cJSON *object = json_append_object(list);
        cJSON_AddStringToObject(object, "kind", finding_kind_name(found->kind));
        cJSON_AddStringToObject(object, "severity", finding_severity_name(found->severity));
        cJSON_AddStringToObject(object, "message", found->message);
        if (found->fix) {
            cJSON_AddStringToObject(object, "fix", found->fix);
        }
        cJSON_AddNumberToObject(object, "count", (double)found->count);
        cJSON *locations = cJSON_AddArrayToObject(object, "locations");
        for (int j = 0; j < found->location_count; j++) {
            json_fill_location(json_append_object(locations), result, &found->locations[j]);
        }
    }
    if (result->silenced_findings > 0) {
        cJSON_AddNumberToObject(report, "silenced_findings", result->silenced_findings);
    }
}

// As raw text, which keeps all of a 64-bit integer. JSON has no NaN or infinity, so those are strings.
void json_add_value(cJSON *object, const char *key, aicsim_dtype dtype, long double value)
{
    (isfinite(value) ? cJSON_AddRawToObject : cJSON_AddStringToObject)(object, key, value_label(dtype, value).text);
}

static void add_wrong_elements(cJSON *object, const aicsim_result *result, const output_result *output)
{
    cJSON_AddNumberToObject(object, "unexpected_nans", (double)output->unexpected_nans);
    cJSON_AddNumberToObject(object, "first_wrong", (double)output->first_wrong);
    cJSON_AddNumberToObject(object, "last_wrong", (double)output->last_wrong);
    if (*output->pattern.text) {
        cJSON_AddStringToObject(object, "pattern", output->pattern.text);
    }
    cJSON *list = cJSON_AddArrayToObject(object, "worst");
    for (const wrong_element *wrong = output->worst; wrong < output->worst + output->worst_count; wrong++) {
        cJSON *element = json_append_object(list);
        cJSON_AddNumberToObject(element, "index", (double)wrong->index);
        uint64_t position[PLAN_MAX_RANK];
        element_position(output->tensor, wrong->index, position);
        cJSON *axes = cJSON_AddArrayToObject(element, "position");
        for (int axis = 0; axis < output->tensor->rank; axis++) {
            json_append_number(axes, (double)position[axis]);
        }
        json_add_value(element, "got", output->tensor->dtype, wrong->got);
        json_add_value(element, "want", output->tensor->dtype, wrong->want);
        if (wrong->has_writer) {
            json_fill_location(cJSON_AddObjectToObject(element, "writer"), result, &wrong->writer);
        }
    }
}

static void add_outputs(cJSON *report, const aicsim_result *result)
{
    cJSON *list = cJSON_AddArrayToObject(report, "outputs");
    for (int i = 0; i < result->output_count; i++) {
        const output_result *output = &result->outputs[i];
        cJSON *object = json_append_object(list);
        cJSON_AddStringToObject(object, "name", output->tensor->name);
        cJSON_AddStringToObject(object, "dtype", aicsim_dtype_name(output->tensor->dtype));
        cJSON *shape = cJSON_AddArrayToObject(object, "shape");
        for (int axis = 0; axis < output->tensor->rank; axis++) {
            json_append_number(shape, (double)output->tensor->shape[axis]);
        }
        cJSON_AddBoolToObject(object, "checked", output->checked);
        cJSON_AddBoolToObject(object, "passed", output->checked && output->passed);
        if (output->checked) {
            cJSON_AddNumberToObject(object, "wrong", (double)output->wrong);
            cJSON_AddNumberToObject(object, "max_abs_error", output->max_abs_error);
        }
        if (output->sampled_elements > 0) {
            cJSON_AddNumberToObject(object, "sampled_elements", (double)output->sampled_elements);
        }
        if (output->wrong > 0) {
            add_wrong_elements(object, result, output);
        }
    }
}

static void add_buffers(cJSON *report, const aicsim_result *result)
{
    cJSON *memories = cJSON_AddObjectToObject(report, "buffers");
    for (isa_memory memory = ISA_UB; memory < ISA_MEMORY_COUNT; memory++) {
        if (result->used_bytes[memory] == 0) {
            continue;
        }
        cJSON *object = cJSON_AddObjectToObject(memories, isa_memory_name(memory));
        cJSON_AddNumberToObject(object, "used_bytes", (double)result->used_bytes[memory]);
        cJSON_AddNumberToObject(object, "capacity_bytes", (double)result->chip.memory_bytes[memory]);
        cJSON *items = cJSON_AddArrayToObject(object, "items");
        for (int i = result->regions.tensor_count; i < result->regions.count; i++) {
            const region *buffer = &result->regions.items[i];
            if (buffer->memory == memory && !buffer->unnamed) {
                cJSON *item = json_append_object(items);
                cJSON_AddStringToObject(item, "name", buffer->name);
                cJSON_AddNumberToObject(item, "address", (double)buffer->address);
                cJSON_AddNumberToObject(item, "size_bytes", (double)buffer->size_bytes);
            }
        }
    }
}

static void add_conditions(cJSON *report, const aicsim_result *result)
{
    cJSON_AddNumberToObject(report, "clock_mhz", result->chip.clock_mhz);
    cJSON_AddStringToObject(report, "l2", result->warm_l2 ? "warm" : "cold");
    const char *kind = NULL;
    error_figures figures = result_model_error(result, &kind);
    if (figures.is_measured) {
        cJSON *error = cJSON_AddObjectToObject(report, "model_error");
        cJSON_AddNumberToObject(error, "mean", figures.mean);
        cJSON_AddNumberToObject(error, "worst", figures.worst);
        if (kind) {
            cJSON_AddStringToObject(error, "kind", kind);
        }
    }
    cJSON_AddBoolToObject(report, "timing_only", result->timing_only && !result->restarted_with_values);
    if (result->restarted_with_values) {
        cJSON_AddTrueToObject(report, "restarted_with_values");
    }
    cJSON_AddBoolToObject(report, "checks", result->checked);
    cJSON_AddNumberToObject(report, "blocks", result->topology.blocks);
    cJSON_AddNumberToObject(report, "instructions", (double)result->instructions);
}

static void add_host(cJSON *report, const aicsim_result *result)
{
    cJSON *host = cJSON_AddObjectToObject(report, "host");
    cJSON_AddStringToObject(host, "aicsim", AICSIM_VERSION);
    if (result->compiler) {
        cJSON_AddStringToObject(host, "compiler", result->compiler);
    }
    cJSON_AddNumberToObject(host, "compile_s", result->compile_s);
    cJSON_AddNumberToObject(host, "simulate_s", result->simulate_s);
    cJSON_AddNumberToObject(host, "verify_s", result->verify_s);
}

char *aicsim_result_json(const aicsim_result *result)
{
    USE_C_LOCALE;
    g_autoptr(cJSON) report = cJSON_CreateObject();
    cJSON_AddNumberToObject(report, "format", REPORT_FORMAT);
    cJSON_AddStringToObject(report, "status", status_name(result->status));
    if (result->message) {
        cJSON_AddStringToObject(report, "message", result->message);
    }
    if (result->name) {
        cJSON_AddStringToObject(report, "name", result->name);
    }
    if (result->chip.name) {
        cJSON_AddStringToObject(report, "chip", result->chip.name);
    }
    cJSON_AddItemToObject(report, "params",
                          result->params ? cJSON_Duplicate(result->params, true) : cJSON_CreateObject());
    if (result->shapes) {
        cJSON_AddStringToObject(report, "shapes", result->shapes);
    }
    if (result->tiling) {
        cJSON_AddItemToObject(report, "tiling", cJSON_Duplicate(result->tiling, true));
        g_autofree char *digits = g_strdup_printf("%" G_GUINT64_FORMAT, result->tiling_key);
        cJSON_AddItemToObject(report, "tiling_key", json_parse(digits, NULL));
    }
    if (result->cube_tilings) {
        cJSON_AddItemToObject(report, "cube_tilings", cJSON_Duplicate(result->cube_tilings, true));
    }
    if (result->partial_reason) {
        cJSON_AddStringToObject(report, "partial", result->partial_reason);
    }
    g_autoptr(explanation) explained = explanation_create(result);
    if (explained) {
        json_add_times(report, explained);
    }
    if (result->status != AICSIM_INVALID && result->chip.name) {
        add_conditions(report, result);
        add_buffers(report, result);
    }
    add_outputs(report, result);
    json_add_trace(report, result);
    json_add_findings(report, result);
    if (explained) {
        json_add_explanation(report, explained);
    }
    add_host(report, result);

    return json_valid_text(report);
}
