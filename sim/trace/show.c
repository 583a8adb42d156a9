#include "sim/trace/show.h"

#include "sim/base/json.h"
#include "sim/report/json.h"
#include "sim/report/names.h"
#include "sim/trace/chain.h"
#include "sim/trace/dump.h"

#include <inttypes.h>
#include <math.h>

enum { SHOWN_STEPS = 20 };

static label element_label(const aicsim_result *result, const element *shown)
{
    const region *buffer = &result->regions.items[shown->region];
    const case_plan *plan = result->chain->plan;
    int64_t index = (int64_t)(shown->address - buffer->address) / (int64_t)aicsim_dtype_bytes(shown->dtype);
    const plan_tensor *tensor = shown->region < plan->tensor_count ? &plan->tensors[shown->region] : NULL;
    if (!tensor || tensor->dtype != shown->dtype || (uint64_t)index >= tensor->element_count) {
        return format_label("%s[%" PRId64 "]", buffer->name, index);
    }
    uint64_t position[PLAN_MAX_RANK];
    element_position(tensor, index, position);
    g_autoptr(GString) axes = g_string_new(NULL);
    for (int axis = 0; axis < tensor->rank; axis++) {
        g_string_append_printf(axes, "%s%" PRIu64, axis > 0 ? ", " : "", position[axis]);
    }
    return format_label("%s[%s]", buffer->name, axes->str);
}

static label equation_label(const aicsim_result *result, const element *shown)
{
    return format_label("%s = %s", element_label(result, shown).text, value_label(shown->dtype, shown->value).text);
}

static const chain_step *step_at(const value_chain *chain, guint position)
{
    return &g_array_index(chain->steps, chain_step, position);
}

static char *values_text(const aicsim_result *result, const chain_step *step)
{
    if (step_leaves_out(step)) {
        return g_strdup(element_label(result, &step->made).text);
    }
    GString *text = g_string_new(equation_label(result, &step->made).text);
    for (int i = 0; i < step->sources.count; i++) {
        const element *source = &step->sources.elements[i];
        g_string_append(text, i == 0 ? " from " : ", ");
        g_string_append(text, equation_label(result, source).text);
        g_string_append(text, source->has_others ? " and others" : "");
    }
    g_string_append(text, step->is_scalar_store ? " from scalar code" : "");
    if (step->times > 1) {
        g_string_append_printf(text, " (one of %d such steps)", step->times);
    }
    return g_string_free(text, FALSE);
}

static char *headline(const aicsim_result *result)
{
    const value_chain *chain = result->chain;
    label target = chain->is_unwritten ? element_label(result, &chain->target) : equation_label(result, &chain->target);
    GString *text = g_string_new(target.text);
    if (chain->is_wrong) {
        g_string_append_printf(text, ", expected %s", value_label(chain->target.dtype, chain->expected).text);
    }
    g_string_append(text, chain->is_unwritten ? ": the kernel does not write it" : ": from its last step back");
    return g_string_free(text, FALSE);
}

// NULL unless the mask was set on another line than the step's own.
static const source_frame *mask_frame(const aicsim_result *result, const chain_step *step)
{
    const source_frame *own = result_frame(result, step->where.site), *mask = result_frame(result, step->mask_site);
    return own && mask && (own->line != mask->line || !g_str_equal(own->path, mask->path)) ? mask : NULL;
}

static void put_step(page *out, const aicsim_result *result, guint position)
{
    const value_chain *chain = result->chain;
    const chain_step *step = step_at(chain, position);
    const source_frame *frame = result_frame(result, step->where.site);
    bool is_first = (int)position == chain->first_suspicious;
    if (is_first) {
        page_put(out, RED, "> %s: ", place_label(frame).text);
    } else {
        page_put(out, BOLD, "  %s: ", place_label(frame).text);
    }
    page_put(out, PLAIN, "%s\n", frame ? sites_line_text(result->sites, frame) : step->call);
    g_autofree char *values = values_text(result, step);
    page_put(out, CYAN, "      %s %s: ", core_label(result_core(result, step->where.core)).text,
             isa_pipe_name(step->where.pipe));
    page_put(out, PLAIN, "%s", values);
    if (step->mark != MARK_NONE) {
        page_put(out, is_first ? RED : YELLOW, ": %s", mark_text(step->mark));
    }
    page_put(out, PLAIN, "\n");
    const source_frame *mask = mask_frame(result, step);
    if (mask) {
        page_put(out, DIM, "      its mask is from %s: %s", place_label(mask).text,
                 sites_line_text(result->sites, mask));
        page_put(out, PLAIN, "\n");
    }
}

static void put_chain(page *out, const aicsim_result *result)
{
    const value_chain *chain = result->chain;
    g_autofree char *first_line = headline(result);
    page_put(out, PLAIN, "\n");
    page_put(out, BOLD, "trace: ");
    page_put(out, PLAIN, "%s\n", first_line);
    guint hidden = 0;
    for (guint i = 0; i < chain->steps->len; i++) {
        if (i < SHOWN_STEPS || (int)i == chain->first_suspicious) {
            put_step(out, result, i);
        } else {
            hidden++;
        }
    }
    if (hidden > 0) {
        page_put(out, PLAIN, "  and %u more step%s; --json lists every one\n", hidden, hidden == 1 ? "" : "s");
    } else if (chain->is_partial) {
        page_put(out, PLAIN, "  earlier steps were not followed\n");
    }
}

void page_put_trace(page *out, const aicsim_result *result)
{
    const line_dump *dump = result->dump;
    if (dump) {
        page_heading(out, "Dump");
        page_put_wrapped(out, PLAIN, "%s:%d: %" PRIu64 " of %" PRIu64 " instructions, in %u files named dump-*.npy",
                         dump->file, dump->line, dump->taken, dump->seen, dump->files->len);
    }
    if (result->untraced_reason) {
        page_heading(out, "Note");
        page_put_wrapped(out, YELLOW, "%s", result->untraced_reason);
    }
    if (result->chain) {
        put_chain(out, result);
    }
}

static void fill_element(cJSON *object, const aicsim_result *result, const element *shown)
{
    cJSON_AddStringToObject(object, "element", element_label(result, shown).text);
    cJSON_AddStringToObject(object, "memory", isa_memory_name(shown->memory));
    cJSON_AddStringToObject(object, "dtype", aicsim_dtype_name(shown->dtype));
    json_add_value(object, "value", shown->dtype, shown->value);
}

static void fill_step(cJSON *object, const aicsim_result *result, const chain_step *step)
{
    json_fill_location(object, result, &step->where);
    cJSON_AddStringToObject(object, "call", step->call);
    if (!step_leaves_out(step)) {
        cJSON_AddNumberToObject(object, "times", step->times);
    }
    fill_element(object, result, &step->made);
    cJSON *sources = cJSON_AddArrayToObject(object, "sources");
    for (int i = 0; i < step->sources.count; i++) {
        cJSON *source = json_append_object(sources);
        fill_element(source, result, &step->sources.elements[i]);
        cJSON_AddBoolToObject(source, "has_others", step->sources.elements[i].has_others);
    }
    if (step->mark != MARK_NONE) {
        cJSON_AddStringToObject(object, "mark", mark_name(step->mark));
    }
    if (mask_frame(result, step)) {
        json_add_place(cJSON_AddObjectToObject(object, "mask"), result, mask_frame(result, step));
    }
}

void json_add_trace(cJSON *report, const aicsim_result *result)
{
    const value_chain *chain = result->chain;
    if (chain) {
        cJSON *object = cJSON_AddObjectToObject(report, "trace");
        fill_element(object, result, &chain->target);
        cJSON_AddBoolToObject(object, "written", !chain->is_unwritten);
        cJSON_AddBoolToObject(object, "partial", chain->is_partial);
        if (chain->first_suspicious >= 0) {
            cJSON_AddNumberToObject(object, "first_suspicious", chain->first_suspicious);
        }
        cJSON *steps = cJSON_AddArrayToObject(object, "steps");
        for (guint i = 0; i < chain->steps->len; i++) {
            fill_step(json_append_object(steps), result, step_at(chain, i));
        }
    }
    if (result->dump) {
        cJSON *names = cJSON_AddArrayToObject(report, "dump");
        for (guint i = 0; i < result->dump->files->len; i++) {
            cJSON_AddItemToArray(names, cJSON_CreateString(g_array_index(result->dump->files, dump_file, i).name));
        }
    }
}

finding_list *trace_as_findings(const aicsim_result *result)
{
    finding_list *list = findings_create(result->sites);
    const value_chain *chain = result->chain;
    if (!chain || chain->steps->len == 0) {
        return list;
    }
    g_autofree finding_location *locations = g_new(finding_location, chain->steps->len);
    g_autoptr(GPtrArray) texts = g_ptr_array_new_with_free_func(g_free);
    for (guint i = 0; i < chain->steps->len; i++) {
        const chain_step *step = step_at(chain, i);
        g_autofree char *values = values_text(result, step);
        g_ptr_array_add(texts, g_strjoin(": ", values, mark_text(step->mark), NULL));
        locations[i] = step->where;
        locations[i].what = texts->pdata[i];
    }
    g_autofree char *message = headline(result);
    findings_add(list, &(finding){.severity = SEVERITY_NOTE,
                                  .rule = "trace",
                                  .message = message,
                                  .locations = locations,
                                  .location_count = (int)chain->steps->len});
    return list;
}
