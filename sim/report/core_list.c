// Names of cores: the lists of --trace-cores, and the vendor's numbering.
#include "sim/base/error.h"
#include "sim/report/exports.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
    isa_core_kind kinds;
    guint64 first, last;
} core_range;

profiler_core profiler_core_of(const isa_topology *topology, int core)
{
    const isa_core_id *id = &topology->cores[core];
    bool has_both = topology->cube_ratio > 0 && topology->vector_ratio > 0;
    return (profiler_core){has_both ? id->ai_core : id->number, has_both && id->kind == ISA_AIV ? id->sub_block : 0,
                           id->kind == ISA_AIC};
}

static bool parse_range(const char *item, core_range *range)
{
    *range = (core_range){ISA_ANY_CORE, 0, G_MAXINT};
    if (strcmp(item, "all") == 0) {
        return true;
    }
    if (g_str_has_prefix(item, "aic") || g_str_has_prefix(item, "aiv")) {
        range->kinds = item[2] == 'c' ? ISA_AIC : ISA_AIV;
        item += strlen("aic");
        if (*item == '\0') {
            return true;
        }
    }
    bool bracketed = *item == '(' && g_str_has_suffix(item, ")");
    g_autofree char *numbers = bracketed ? g_strndup(item + 1, strlen(item) - 2) : g_strdup(item);
    char *dash = strchr(numbers, '-');
    if (dash) {
        *dash = '\0';
    }
    return g_ascii_string_to_unsigned(numbers, 10, 0, G_MAXINT, &range->first, NULL) &&
           g_ascii_string_to_unsigned(dash ? dash + 1 : numbers, 10, range->first, G_MAXINT, &range->last, NULL);
}

static GArray *parse_list(const char *list, char **error)
{
    g_autoptr(GArray) ranges = g_array_new(false, false, sizeof(core_range));
    g_auto(GStrv) items = g_strsplit_set(*list ? list : " ", ",|", -1);
    for (char **item = items; *item; item++) {
        core_range range;
        if (!parse_range(g_strstrip(*item), &range)) {
            fail(error, "expected a list such as 0,4-7 or aic0,aiv1, got \"%s\"", *item);
            return NULL;
        }
        g_array_append_val(ranges, range);
    }
    return g_steal_pointer(&ranges);
}

bool aicsim_trace_cores_valid(const char *list, char **error)
{
    g_autoptr(GArray) ranges = parse_list(list, error);
    return ranges || fail_within(error, "--trace-cores: ");
}

// A bare number is a block's: in a mixed launch, a cube core together with its vector cores.
static bool in_ranges(const GArray *ranges, isa_core_kind kind, guint64 own_number, guint64 block)
{
    for (guint i = 0; i < ranges->len; i++) {
        const core_range *range = &g_array_index(ranges, core_range, i);
        guint64 number = range->kinds == ISA_ANY_CORE ? block : own_number;
        if ((range->kinds & kind) && number >= range->first && number <= range->last) {
            return true;
        }
    }
    return false;
}

static int profiler_order(const void *first, const void *second, void *topology)
{
    profiler_core a = profiler_core_of(topology, *(const int *)first);
    profiler_core b = profiler_core_of(topology, *(const int *)second);
    return a.block_id != b.block_id ? a.block_id - b.block_id : b.is_cube - a.is_cube;
}

GArray *select_cores(const isa_topology *topology, const char *list, char **error)
{
    g_autoptr(GArray) ranges = parse_list(list ? list : "all", error);
    if (!ranges) {
        fail_within(error, "--trace-cores: ");
        return NULL;
    }
    g_autoptr(GArray) cores = g_array_new(false, false, sizeof(int));
    for (int core = 0; core < topology->core_count; core++) {
        const isa_core_id *id = &topology->cores[core];
        if (in_ranges(ranges, id->kind, id->number, profiler_core_of(topology, core).block_id)) {
            g_array_append_val(cores, core);
        }
    }
    if (list && cores->len == 0 && topology->core_count > 0) {
        fail(error, "--trace-cores: \"%s\" names none of the launch's cores, which go from %s to %s", list,
             core_label(&topology->cores[0]).text, core_label(&topology->cores[topology->core_count - 1]).text);
        return NULL;
    }
    g_array_sort_with_data(cores, profiler_order, (void *)topology);
    return g_steal_pointer(&cores);
}

bool aicsim_timeline_select_cores(const aicsim_timeline *timeline, const char *list, bool *selected, char **error)
{
    const aicsim_timeline_info *info = aicsim_timeline_get_info(timeline);
    g_autoptr(GArray) ranges = parse_list(list ? list : "all", error);
    if (!ranges) {
        return false;
    }
    bool has_cubes = false;
    for (uint32_t i = 0; i < info->core_count; i++) {
        has_cubes |= info->cores[i]->is_cube;
    }
    bool any = false;
    for (uint32_t i = 0; i < info->core_count; i++) {
        const aicsim_timeline_core *core = info->cores[i];
        guint64 number = strtoul(core->name + strcspn(core->name, "0123456789"), NULL, 10);
        selected[i] = in_ranges(ranges, core->is_cube ? ISA_AIC : ISA_AIV, number, has_cubes ? core->ai_core : number);
        any |= selected[i];
    }
    return any || info->core_count == 0 ||
           fail(error, "\"%s\" names none of the run's cores, which go from %s to %s", list ? list : "all",
                info->cores[0]->name, info->cores[info->core_count - 1]->name);
}
