// The summary for a terminal: the verdict and the conditions first, and whatever is wrong last, where the eye rests.
#include "sim/report/summary.h"

#include "sim/base/c_locale.h"
#include "sim/base/json.h"
#include "sim/trace/show.h"

#include <inttypes.h>
#include <string.h>

static bool all_outputs_checked(const aicsim_result *result)
{
    for (int i = 0; i < result->output_count; i++) {
        if (!result->outputs[i].checked) {
            return false;
        }
    }
    return result->output_count > 0;
}

static void append_tally(GString *text, int count, const char *noun)
{
    if (count > 0) {
        g_string_append_printf(text, ", %d %s%s", count, noun, count == 1 ? "" : "s");
    }
}

static void put_verdict(page *out, const aicsim_result *result)
{
    g_autoptr(GString) text = g_string_new(result->name ? result->name : "kernel");
    if (result->status == AICSIM_OK) {
        page_put(out, GREEN, "%s", all_outputs_checked(result) ? "PASSED" : "OK");
        g_string_append(text, result->checked ? ": no errors" : ": ordering and definedness were not checked");
    } else if (result->status == AICSIM_MISMATCH) {
        page_put(out, RED, "MISMATCH");
        g_string_append(text, ": wrong output");
    } else {
        page_put(out, RED, "FAULT");
        g_string_append(text, result->finished ? ": not safe on a card" : ": the launch did not finish");
    }
    for (int severity = SEVERITY_ERROR; result->findings && severity >= SEVERITY_NOTE; severity--) {
        append_tally(text, findings_count_of(result->findings, severity), finding_severity_name(severity));
    }
    append_tally(text, result->silenced_findings, "silenced finding");
    page_pad(out, HEADING_COLUMNS);
    page_put_wrapped(out, BOLD, "%s", text->str);
}

// Of a long list, the first item and the count.
static char *param_text(const cJSON *param)
{
    enum { LONGEST_LIST_BYTES = 48 };
    g_autofree char *whole = cJSON_IsString(param) ? g_strdup(param->valuestring) : json_valid_line(param);
    if (!cJSON_IsArray(param) || strlen(whole) <= LONGEST_LIST_BYTES || !param->child->next) {
        return g_steal_pointer(&whole);
    }
    g_autofree char *first = param_text(param->child);
    return g_strdup_printf("[%s,…+%d]", first, cJSON_GetArraySize(param) - 1);
}

static void put_params(page *out, const cJSON *params)
{
    g_autoptr(GString) text = g_string_new(NULL);
    const cJSON *param = NULL;
    cJSON_ArrayForEach(param, params)
    {
        if (cJSON_IsNull(param) || cJSON_IsFalse(param)) {
            continue;
        }
        g_autofree char *value = param_text(param);
        g_string_append_printf(text, " %s=%s", param->string, value);
    }
    if (text->len > 0) {
        page_heading(out, "Params");
        page_put_wrapped(out, DIM, "%s", text->str + 1);
    }
}

static void append_fields(GString *text, const cJSON *fields, const char *prefix)
{
    for (const cJSON *field = fields->child; field; field = field->next) {
        if (cJSON_IsObject(field)) {
            g_autofree char *path = g_strconcat(prefix, field->string, ".", NULL);
            append_fields(text, field, path);
        } else {
            g_autofree char *value = param_text(field);
            g_string_append_printf(text, "%s%s=%s ", prefix, field->string, value);
        }
    }
}

static void put_tiling(page *out, const aicsim_result *result)
{
    g_autoptr(GString) text = g_string_new(NULL);
    append_fields(text, result->tiling, "");
    page_heading(out, "Tiling");
    page_put_wrapped(out, DIM, "%s(key %" PRIu64 ")", text->str, result->tiling_key);
}

static const char *chooser_text(const char *chosen_by)
{
    if (g_str_equal(chosen_by, "planner")) {
        return "chosen by aicsim's planner, and the vendor's may choose another";
    }
    return g_str_equal(chosen_by, "user") ? "chosen by your code"
                                          : "chosen by aicsim's planner, then changed by your code or by --set";
}

static void put_cube_tiling(page *out, const cJSON *tiling)
{
    if (g_str_equal(json_text_in(tiling, "chosen_by"), "host_step")) {
        return; // the parameters show it
    }
    g_autoptr(GString) text = g_string_new(NULL);
    for (const cJSON *field = json_first(json_member(tiling, "fields")); field; field = field->next) {
        if (field->valueint != 0 || g_str_equal(field->string, "iterateOrder")) {
            g_string_append_printf(text, " %s=%d", field->string, field->valueint);
        }
    }
    page_heading(out, "Matmul");
    page_put_wrapped(out, DIM, "TCubeTiling %s:%s", chooser_text(json_text_in(tiling, "chosen_by")), text->str);
}

static void put_output(page *out, const aicsim_result *result, const output_result *output)
{
    const plan_tensor *tensor = output->tensor;
    g_autoptr(GString) text = g_string_new(NULL);
    g_string_printf(text, "%s %s[", tensor->name, aicsim_dtype_name(tensor->dtype));
    for (int axis = 0; axis < tensor->rank; axis++) {
        g_string_append_printf(text, "%s%" PRId64, axis > 0 ? "," : "", tensor->shape[axis]);
    }
    if (!output->checked) {
        const char *why = output->data ? ", not compared with anything" : ", timing only";
        page_put_wrapped(out, YELLOW, "%s]: unchecked%s", text->str, result->finished ? why : "");
        return;
    }
    g_string_append_printf(text, "]: %" PRIu64 " of %" PRIu64 " wrong", output->wrong, tensor->element_count);
    if (tensor->tolerance.max_wrong > 0) {
        g_string_append_printf(text, " (%" PRIu64 " allowed", tensor->tolerance.max_wrong);
        if (output->far_off > 0) {
            g_string_append_printf(text, ", but %" PRIu64 " too far off", output->far_off);
        }
        g_string_append_c(text, ')');
    }
    page_put_wrapped(out, output->passed ? PLAIN : RED, "%s, max error %.3g (%s)", text->str, output->max_abs_error,
                     tolerance_label(&tensor->tolerance).text);
}

static label model_error_label(const aicsim_result *result)
{
    const char *kind = NULL;
    error_figures figures = result_model_error(result, &kind);
    if (!figures.is_measured) {
        return format_label("model error not measured");
    }
    label like = kind ? format_label(" on %s kernels", kind) : format_label("%s", "");
    return format_label("model error %.1f%% mean, %.1f%% worst%s", 100 * figures.mean, 100 * figures.worst, like.text);
}

static void put_conditions(page *out, const aicsim_result *result)
{
    page_heading(out, "Chip");
    page_put_wrapped(out, PLAIN, "%s at %g MHz, %s L2; %s", result->chip.name, result->chip.clock_mhz,
                     result->warm_l2 ? "warm" : "cold", model_error_label(result).text);
    if (result->restarted_with_values) {
        page_heading(out, "Note");
        page_put_wrapped(out, YELLOW, "the scalar code reads computed data, so the run started again with values");
    }
}

static void put_buffers(page *out, const aicsim_result *result)
{
    g_autoptr(GString) text = g_string_new(NULL);
    for (isa_memory memory = ISA_UB; memory < ISA_MEMORY_COUNT; memory++) {
        double used_bytes = (double)result->used_bytes[memory];
        if (used_bytes > 0) {
            double capacity_bytes = (double)result->chip.memory_bytes[memory];
            page_add_item(text, "%s %s (%.0f%%)", isa_memory_name(memory), bytes_label(used_bytes).text,
                          100 * share_of(used_bytes, capacity_bytes));
        }
    }
    if (text->len > 0) {
        page_heading(out, "Buffers");
        page_put_wrapped(out, PLAIN, "%s", text->str);
    }
}

static void put_run(page *out, const aicsim_result *result)
{
    g_autoptr(explanation) explained = explanation_create(result);
    put_verdict(out, result);
    put_params(out, result->params);
    for (const cJSON *tiling = json_first(result->cube_tilings); tiling; tiling = tiling->next) {
        put_cube_tiling(out, tiling);
    }
    if (result->tiling) {
        put_tiling(out, result);
    }
    for (int i = 0; i < result->output_count; i++) {
        page_heading(out, i == 0 ? "Output" : "");
        put_output(out, result, &result->outputs[i]);
    }
    if (result->chip.name) { // a run whose process had to be ended leaves only its finding
        put_conditions(out, result);
    }
    if (explained) {
        page_put_times(out, explained);
    }
    put_buffers(out, result);
    // A kernel that is wrong needs its findings on the screen, not advice on its speed.
    if (explained && result->status == AICSIM_OK) {
        page_put_reasons(out, explained);
    }
    page_put_trace(out, result);
    for (int i = 0; i < result->output_count; i++) {
        page_put_wrong_elements(out, result, &result->outputs[i]);
    }
    page_put_findings(out, result);
}

char *aicsim_result_summary(const aicsim_result *result, int columns, bool colour)
{
    USE_C_LOCALE;
    page out = page_begin(columns, colour);
    if (result->status == AICSIM_INVALID) {
        page_put(&out, RED, "error:");
        page_put(&out, PLAIN, " %s\n", result->message ? result->message : "invalid input");
    } else {
        put_run(&out, result);
    }
    return g_string_free(out.text, false);
}
