// The times of a finished launch as JSON, and the reasons for them.
#include "sim/report/json.h"

#include "sim/base/json.h"
#include "sim/report/counters.h"

#include <math.h>

// Nine decimals drop the noise of floating point, and the parts of a time still add up.
static void add_real(cJSON *object, const char *key, double value)
{
    cJSON_AddNumberToObject(object, key, round(value * 1e9) / 1e9);
}

static void add_us(cJSON *object, const char *key, const explanation *explained, double cycles)
{
    add_real(object, key, result_us(explained->result, cycles));
}

static void add_counts(cJSON *object, counter_table table, const void *totals)
{
    for (const counter *counted = table.begin; counted < table.end; counted++) {
        if (counted->listing != COUNTER_COUNT) {
            continue;
        }
        if (counted->is_real) {
            add_real(object, counted->key, counter_value(counted, totals));
        } else {
            cJSON_AddNumberToObject(object, counted->key, counter_value(counted, totals));
        }
    }
}

static label pipe_key(const pipe_figures *pipe)
{
    return format_label("%s_%s", side_name(pipe->side), profiler_pipe_name(pipe->pipe));
}

void json_add_times(cJSON *report, const explanation *explained)
{
    cJSON_AddNumberToObject(report, "task_us", result_us(explained->result, explained->task_cycles));
    add_us(report, "core_us", explained, explained->sides[0].mean_cycles);
    if (explained->side_count > 1) {
        add_us(report, "aiv_core_us", explained, explained->sides[1].mean_cycles);
    }
    cJSON_AddNumberToObject(report, "cycles", round(explained->task_cycles));
    cJSON *pipes = cJSON_AddObjectToObject(report, "pipes_us");
    for (const pipe_figures *pipe = explained->pipes; pipe < explained->pipes + explained->pipe_count; pipe++) {
        add_us(pipes, format_label("%s_time", pipe_key(pipe).text).text, explained, pipe->busy_cycles);
    }
}

static void add_advice(cJSON *explain, const explanation *explained)
{
    cJSON *list = cJSON_AddArrayToObject(explain, "advice");
    for (guint i = 0; i < explained->advice->len; i++) {
        const advice *given = &g_array_index(explained->advice, advice, i);
        cJSON *object = json_append_object(list);
        cJSON_AddStringToObject(object, "kind", given->kind);
        cJSON_AddStringToObject(object, "message", given->message);
        add_us(object, "stake_us", explained, given->stake_cycles);
    }
}

static void add_places(cJSON *object, const aicsim_result *result, const source_frame *frame,
                       const source_frame *library_frame)
{
    json_add_place(object, result, frame);
    if (library_frame) {
        json_add_place(cJSON_AddObjectToObject(object, "library"), result, library_frame);
    }
}

static cJSON *append_line(cJSON *list, const explanation *explained, const line_figures *line)
{
    cJSON *object = json_append_object(list);
    add_places(object, explained->result, line->frame, line->library_frame);
    cJSON_AddStringToObject(object, "call",
                            call_name(explained->result->sites, line->main->site, line->main->form, line->main->kind));
    cJSON_AddStringToObject(object, "pipe", isa_pipe_name(line->pipe->pipe));
    return object;
}

static void add_critical_path(cJSON *explain, const explanation *explained)
{
    const aicsim_result *result = explained->result;
    cJSON *path = cJSON_AddObjectToObject(explain, "critical_path");
    cJSON_AddStringToObject(path, "core", core_label(result_core(result, result->totals->critical_core)).text);
    add_us(path, "launch_us", explained, explained->launch_cycles);
    add_us(path, "total_us", explained, explained->critical_cycles);
    add_us(path, "assumed_us", explained, result->totals->assumed_critical_cycles);
    add_us(path, "high_level_us", explained, result_high_level_cycles(result));
    cJSON *by_pipe = cJSON_AddObjectToObject(path, "by_pipe");
    for (const pipe_figures *pipe = explained->pipes; pipe < explained->pipes + explained->pipe_count; pipe++) {
        add_us(by_pipe, pipe_key(pipe).text, explained, pipe->critical_cycles);
    }
    cJSON *by_line = cJSON_AddArrayToObject(path, "by_line");
    for (guint i = 0; i < explained->lines->len; i++) {
        const line_figures *line = &g_array_index(explained->lines, line_figures, i);
        if (line->critical_cycles != 0) {
            add_us(append_line(by_line, explained, line), "us", explained, line->critical_cycles);
        }
    }
}

static void add_waits(cJSON *object, const explanation *explained, const pipe_figures *pipe)
{
    cJSON *list = cJSON_AddArrayToObject(object, "waits");
    for (guint i = 0; i < explained->waits->len; i++) {
        const wait_figures *wait = &g_array_index(explained->waits, wait_figures, i);
        if (wait->pipe != pipe) {
            continue;
        }
        cJSON *entry = json_append_object(list);
        cJSON_AddStringToObject(entry, "for", awaited_label(wait->wait).text);
        add_places(entry, explained->result, wait->frame, wait->library_frame);
        if (wait->set_frame) {
            add_places(cJSON_AddObjectToObject(entry, "set_at"), explained->result, wait->set_frame,
                       wait->set_library_frame);
        }
        cJSON_AddNumberToObject(entry, "count", (double)wait->count);
        add_us(entry, "us", explained, wait->cycles);
        add_us(entry, "held_us", explained, wait->held_cycles);
    }
}

static void add_pipes(cJSON *explain, const explanation *explained)
{
    cJSON *pipes = cJSON_AddObjectToObject(explain, "pipes");
    for (const pipe_figures *pipe = explained->pipes; pipe < explained->pipes + explained->pipe_count; pipe++) {
        cJSON *object = cJSON_AddObjectToObject(pipes, pipe_key(pipe).text);
        cJSON_AddStringToObject(object, "pipe", isa_pipe_name(pipe->pipe));
        add_us(object, "busy_us", explained, pipe->busy_cycles);
        add_us(object, "waiting_us", explained, pipe->waiting_cycles);
        add_us(object, "idle_us", explained, pipe->idle_cycles);
        add_us(object, "queue_full_us", explained, pipe->queue_full_cycles);
        add_real(object, "instructions", pipe->instructions);
        add_waits(object, explained, pipe);
    }
}

static void add_lines(cJSON *explain, const explanation *explained)
{
    cJSON *list = cJSON_AddArrayToObject(explain, "lines");
    for (guint i = 0; i < explained->lines->len; i++) {
        const line_figures *line = &g_array_index(explained->lines, line_figures, i);
        cJSON *object = append_line(list, explained, line);
        cJSON_AddNumberToObject(object, "count", (double)line->count);
        cJSON_AddNumberToObject(object, "bytes", (double)line->bytes);
        add_real(object, "busy_cycles", line->busy_cycles);
        add_real(object, "waiting_cycles", line->waiting_cycles);
        add_counts(object, site_counters, &line->sum);
    }
}

static void add_flow(cJSON *traffic, const char *key, const explanation *explained, uint64_t bytes)
{
    cJSON *object = cJSON_AddObjectToObject(traffic, key);
    cJSON_AddNumberToObject(object, "bytes", (double)bytes);
    add_real(object, "gb_per_s", explanation_gb_per_s(explained, bytes));
}

static void add_traffic(cJSON *explain, const explanation *explained)
{
    const core_totals *sum = &explained->sum;
    cJSON *traffic = cJSON_AddObjectToObject(explain, "traffic");
    for (isa_memory from = 0; from < ISA_MEMORY_COUNT; from++) {
        for (isa_memory to = 0; to < ISA_MEMORY_COUNT; to++) {
            if (sum->path_bytes[from][to] > 0) {
                add_flow(traffic, format_label("%s_to_%s", isa_memory_name(from), isa_memory_name(to)).text, explained,
                         sum->path_bytes[from][to]);
            }
        }
    }
    for (const counter *counted = core_counters.begin; counted < core_counters.end; counted++) {
        if (counted->listing == COUNTER_TRAFFIC) {
            add_flow(traffic, counted->key, explained, (uint64_t)counter_value(counted, sum));
        }
    }
}

static void add_balance(cJSON *explain, const explanation *explained)
{
    cJSON *balance = cJSON_AddObjectToObject(explain, "balance");
    for (const side_figures *side = explained->sides; side < explained->sides + explained->side_count; side++) {
        cJSON *object = cJSON_AddObjectToObject(balance, side_name(side->kind));
        cJSON_AddNumberToObject(object, "cores", side->core_count);
        cJSON_AddNumberToObject(object, "chip_cores", side->chip_core_count);
        add_us(object, "min_us", explained, side->min_cycles);
        add_us(object, "mean_us", explained, side->mean_cycles);
        add_us(object, "max_us", explained, side->max_cycles);
    }
}

static void add_roofline(cJSON *explain, const explanation *explained)
{
    cJSON *roofline = cJSON_AddObjectToObject(explain, "roofline");
    double flops = (double)explained->sum.flops;
    cJSON_AddStringToObject(roofline, "roof", roof_name(explained->roof));
    add_us(roofline, "bound_us", explained, explained->roof_cycles[explained->roof]);
    add_real(roofline, "reached", share_of(explained->roof_cycles[explained->roof], explained->task_cycles));
    cJSON *roofs = cJSON_AddObjectToObject(roofline, "roofs_us");
    for (roof_kind roof = 0; roof < ROOF_COUNT; roof++) {
        add_us(roofs, roof_name(roof), explained, explained->roof_cycles[roof]);
    }
    cJSON_AddNumberToObject(roofline, "flops", flops);
    add_real(roofline, "tflops", share_of(flops / 1e6, result_us(explained->result, explained->task_cycles)));
    add_real(roofline, "flops_per_byte",
             share_of(flops, (double)(explained->gm_read_bytes + explained->gm_write_bytes)));
}

void json_add_explanation(cJSON *report, const explanation *explained)
{
    cJSON *explain = cJSON_AddObjectToObject(report, "explain");
    cJSON_AddStringToObject(explain, "verdict", explained->verdict);
    cJSON_AddStringToObject(explain, "bound", explained->bound);
    cJSON_AddStringToObject(explain, "limiting_pipe", pipe_key(explained->limiting_pipe).text);
    cJSON_AddBoolToObject(explain, "rests_on_assumptions", explanation_notable_assumed_share(explained) > 0);
    add_advice(explain, explained);
    add_critical_path(explain, explained);
    add_pipes(explain, explained);
    add_traffic(explain, explained);
    add_real(explain, "l2_hit_rate", explanation_l2_hit_rate(explained));
    add_counts(explain, core_counters, &explained->sum);
    add_balance(explain, explained);
    add_roofline(explain, explained);
    add_lines(explain, explained);
}
