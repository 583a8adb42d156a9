// A static or global variable lies in GM, where all cores share it, each through a cache of its own. That is harmless
// only while every core that reads it has stored it first, and all store the same value.
#include "sim/engine/scalar_code.h"

#include <string.h>

typedef struct {
    finding_location last_write;
    bool is_unread; // its value was not there yet at the last access
    bool has_value, has_several_values, has_several_writers;
    size_t size_bytes; // of the last write, up to that of `value`
    uint64_t value;
    bool written_by[]; // for each core
} shared_bytes;

static void note_last_value(shared_bytes *history, const void *address)
{
    if (history->is_unread) {
        uint64_t value = 0;
        memcpy(&value, address, history->size_bytes);
        history->has_several_values |= history->has_value && value != history->value;
        history->has_value = true;
        history->value = value;
        history->is_unread = false;
    }
}

static void report_sharing(core *self, const char *name, finding_location here, const shared_bytes *history)
{
    const finding_location places[] = {here, history->last_write};
    if (!findings_repeat(self->launch->setup.findings, FINDING_RACE, "shared-variable", here.site, places[1].site)) {
        report(
            self->launch,
            (finding){FINDING_RACE, SEVERITY_ERROR, "shared-variable", .locations = places, .location_count = 2,
                      .fix = "declare it __BLOCK_LOCAL__, which gives each core its own, or make it a local variable"},
            "all cores share the variable %s, so what one reads depends on when the others write it", name);
    }
}

void shared_variables_access(core *self, uint32_t site, const char *name, const void *address, size_t size_bytes,
                             bool is_write)
{
    engine *launch = self->launch;
    shared_bytes *history = g_hash_table_lookup(launch->shared_variables, address);
    finding_location here = locate(self, (instruction_mark){.site = site, .sequence = self->issued},
                                   is_write ? "a scalar store writes" : "a scalar load reads");
    if (!history && is_write) {
        history = g_malloc0(sizeof *history + launch->setup.topology->core_count * sizeof(bool));
        history->last_write = here;
        g_hash_table_insert(launch->shared_variables, (void *)address, history);
    }
    if (!history) {
        return;
    }
    note_last_value(history, address);
    if (is_write) {
        history->has_several_writers |= history->last_write.core != self->position;
        history->written_by[self->position] = history->is_unread = true;
        history->last_write = here;
        history->size_bytes = MIN(size_bytes, sizeof history->value);
    } else if (!history->written_by[self->position] || (history->has_several_writers && history->has_several_values)) {
        report_sharing(self, name, here, history);
    }
}
