#include "sim/tune/reason.h"

// A smaller change is not worth its words: a share of the time gained, or of the traffic.
static const double NOTABLE_SHARE = 0.1;

static void add_positive(cJSON *object, const char *key, double number)
{
    if (number > 0) {
        cJSON_AddNumberToObject(object, key, number);
    }
}

cJSON *reason_costs_of(const cJSON *report)
{
    const cJSON *explain = json_member(report, "explain");
    const cJSON *path = json_member(explain, "critical_path");
    const cJSON *sides = json_member(explain, "balance");
    cJSON *costs = cJSON_CreateObject();

    cJSON *parts = cJSON_AddObjectToObject(costs, "path_us");
    add_positive(parts, "launch", json_number_in(path, "launch_us"));
    for (const cJSON *part = json_first(json_member(path, "by_pipe")); part; part = part->next) {
        const char *pipe = json_text_in(json_member(json_member(explain, "pipes"), part->string), "pipe");
        // A key begins with its side, as in "aic_mte2".
        g_autofree char *on_side = g_strdup_printf("%.3s %s", part->string, pipe);
        add_positive(parts, cJSON_GetArraySize(sides) > 1 ? on_side : pipe, part->valuedouble);
    }
    cJSON *traffic = cJSON_AddObjectToObject(costs, "traffic_bytes");
    for (const cJSON *flow = json_first(json_member(explain, "traffic")); flow; flow = flow->next) {
        add_positive(traffic, flow->string, json_number_in(flow, "bytes"));
    }
    double cores = 0;
    for (const cJSON *side = json_first(sides); side; side = side->next) {
        cores += json_number_in(side, "cores");
    }
    add_positive(costs, "cores", cores);
    return costs;
}

typedef struct {
    const char *name; // NULL if nothing fell
    double from, to;
} fall;

static fall largest_fall(const sweep_row *from, const sweep_row *to, const char *group)
{
    fall largest = {0};
    for (const cJSON *item = json_first(json_member(from->costs, group)); item && item->string; item = item->next) {
        double after = json_number_in(json_member(to->costs, group), item->string);
        if (item->valuedouble - after > largest.from - largest.to) {
            largest = (fall){item->string, item->valuedouble, after};
        }
    }
    return largest;
}

static void append_traffic(GString *text, fall traffic)
{
    g_autoptr(GString) route = g_string_new(traffic.name);
    g_string_replace(route, "_to_", "→", 1);
    g_string_replace(route, "_", " ", 0);
    g_autofree char *from = g_format_size_full((guint64)traffic.from, G_FORMAT_SIZE_IEC_UNITS);
    g_string_append_printf(text, "; %s traffic falls by %.0f%%, from %s", route->str,
                           100 * (1 - traffic.to / traffic.from), from);
}

char *reason_for_gain(const sweep_row *slower, const sweep_row *faster)
{
    fall gain = largest_fall(slower, faster, "path_us");
    if (!faster->costs || !gain.name) {
        return NULL;
    }
    GString *text = g_string_new(NULL);
    g_string_printf(text, "on the critical path, %s falls from %.2f to %.2f us", gain.name, gain.from, gain.to);
    fall loss = largest_fall(faster, slower, "path_us");
    if (loss.name && loss.from - loss.to > NOTABLE_SHARE * (slower->task_us - faster->task_us)) {
        g_string_append_printf(text, " and %s rises from %.2f to %.2f us", loss.name, loss.to, loss.from);
    }
    double cores_before = json_number_in(slower->costs, "cores"), cores = json_number_in(faster->costs, "cores");
    if (cores != cores_before) {
        g_string_append_printf(text, ", with %.0f cores and not %.0f", cores, cores_before);
    }
    fall traffic = largest_fall(slower, faster, "traffic_bytes");
    if (traffic.name && traffic.to < (1 - NOTABLE_SHARE) * traffic.from) {
        append_traffic(text, traffic);
    }
    return g_string_free(text, false);
}
