// Named on-chip buffers: qualified arrays, which are packed in the order that they are declared, and aicsim_buffer.
#include "sim/diagnostics/variable_names.h"
#include "sim/engine/state.h"

#include <inttypes.h>

// Larger than any memory, and small enough that sums do not wrap.
#define SIZE_LIMIT_BYTES (UINT64_C(1) << 48)

// Names are interned, so their addresses tell them apart.
static guint hash_region(gconstpointer key)
{
    const region *buffer = key;
    return g_direct_hash(buffer->name) + (guint)(buffer->address + 31 * buffer->size_bytes);
}

static gboolean is_same_region(gconstpointer left_key, gconstpointer right_key)
{
    const region *left = left_key, *right = right_key;
    return left->name == right->name && left->memory == right->memory && left->address == right->address &&
           left->size_bytes == right->size_bytes;
}

void buffers_open(engine *launch)
{
    launch->local.region_by_key = g_hash_table_new_full(hash_region, is_same_region, g_free, NULL);
    launch->local.name_by_site = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    region_table *regions = launch->setup.regions;
    for (isa_memory memory = ISA_UB; memory < ISA_MEMORY_COUNT; memory++) {
        regions->items[regions->count++] = (region){.name = isa_memory_name(memory),
                                                    .memory = memory,
                                                    .size_bytes = launch->setup.memory_bytes[memory],
                                                    .unnamed = true,
                                                    .cores = rules_of(launch, memory)->cores};
    }
}

void buffers_close(engine *launch)
{
    g_hash_table_unref(launch->local.region_by_key);
    g_hash_table_unref(launch->local.name_by_site);
}

// Past MAX_WINDOWS different buffers, a new one has only the bounds of its memory.
static int intern_region(engine *launch, region buffer)
{
    region_table *regions = launch->setup.regions;
    buffer.name = g_string_chunk_insert_const(launch->setup.names, buffer.name);
    int position = GPOINTER_TO_INT(g_hash_table_lookup(launch->local.region_by_key, &buffer));
    if (position > 0) {
        return position;
    }
    if (regions->count - regions->tensor_count == MAX_WINDOWS) {
        return whole_memory_region(launch, buffer.memory);
    }
    buffer.cores = rules_of(launch, buffer.memory)->cores;
    regions->items[regions->count] = buffer;
    g_hash_table_insert(launch->local.region_by_key, g_memdup2(&buffer, sizeof buffer),
                        GINT_TO_POINTER(regions->count));
    return regions->count++;
}

static uint64_t place(core *self, const void *declaration, region buffer)
{
    engine *launch = self->launch;
    placed_buffer placed = {declaration, intern_region(launch, buffer), buffer.address};
    slots_forget(self, placed.region);
    const isa_memory_rules *rules = rules_of(launch, buffer.memory);
    if (!rules->is_addressed_by_offset) {
        placed.pointer = local_pointer(launch, placed.region, buffer.address);
    }
    bool is_listed = false;
    for (guint i = 0; !declaration && i < self->buffers->len; i++) {
        is_listed |= g_array_index(self->buffers, placed_buffer, i).region == placed.region;
    }
    if (!is_listed) {
        g_array_append_val(self->buffers, placed);
        self->context = context_with_buffer(self->context, self->buffers->len, placed.region, declaration != NULL);
    }
    uint64_t end_byte = buffer.address + buffer.size_bytes;
    if (rules->cores & self->id.kind) {
        launch->used_bytes[buffer.memory] = MAX(launch->used_bytes[buffer.memory], end_byte);
        // Reported at the first access, so that the budget shows the buffers that are declared after this one.
        if (end_byte > launch->setup.memory_bytes[buffer.memory] && self->overfilled == ISA_GM) {
            self->overfilled = buffer.memory;
            self->context = ~self->context; // no earlier check of an operand holds now
        }
    }
    return placed.pointer;
}

uint64_t buffers_place_array(core *self, uint32_t site, const void *declaration, isa_memory memory, const char *name,
                             uint64_t size_bytes)
{
    for (guint i = 0; i < self->buffers->len; i++) {
        if (g_array_index(self->buffers, placed_buffer, i).declaration == declaration) {
            return g_array_index(self->buffers, placed_buffer, i).pointer;
        }
    }
    uint64_t alignment_bytes = rules_of(self->launch, memory)->alignment_bytes;
    uint64_t address = (self->array_end_bytes[memory] + alignment_bytes - 1) / alignment_bytes * alignment_bytes;
    size_bytes = MIN(size_bytes, SIZE_LIMIT_BYTES);
    self->array_end_bytes[memory] = address + size_bytes;
    return place(self, declaration, (region){name, memory, address, size_bytes, .site = site});
}

static const char *variable_name(engine *launch, uint32_t site)
{
    char *name = g_hash_table_lookup(launch->local.name_by_site, GUINT_TO_POINTER(site));
    if (!name) {
        name = variable_name_at(launch->setup.sites, site);
        g_hash_table_insert(launch->local.name_by_site, GUINT_TO_POINTER(site), name);
    }
    return name;
}

uint64_t buffers_name(core *self, uint32_t site, isa_memory memory, const char *name, uint64_t offset_bytes,
                      uint64_t size_bytes)
{
    if (!name && sites_in_tensor_api(self->launch->setup.sites, site)) {
        name = variable_name(self->launch, site);
    }
    if (memory <= ISA_GM || memory >= ISA_MEMORY_COUNT || !name) {
        finding_location where =
            locate(self, (instruction_mark){.site = site, .sequence = self->issued}, "aicsim_buffer");
        report_and_stop(self, (finding){FINDING_RANGE, .rule = "buffer", .locations = &where, .location_count = 1},
                        "aicsim_buffer needs a memory from AICSIM_UB to AICSIM_FB, and a name");
    }
    return place(
        self, NULL,
        (region){name, memory, MIN(offset_bytes, SIZE_LIMIT_BYTES), MIN(size_bytes, SIZE_LIMIT_BYTES), .site = site});
}

static finding_location locate_buffer(const core *self, const region *buffer, const char *what)
{
    finding_location where = locate(self, (instruction_mark){.site = buffer->site, .sequence = self->issued}, what);
    where.buffer = buffer->name;
    where.memory = buffer->memory;
    where.end_byte = buffer->size_bytes;
    return where;
}

bool buffers_warn_of_arrays(core *self, const isa_instruction *instruction, const isa_operand *operand)
{
    engine *launch = self->launch;
    const region *overlapped = NULL;
    for (guint i = 0; i < self->buffers->len; i++) {
        const placed_buffer *placed = &g_array_index(self->buffers, placed_buffer, i);
        const region *buffer = region_at(launch, placed->region);
        if (placed->declaration && placed->region == operand->region) {
            return false;
        }
        if (placed->declaration && buffer->memory == operand->memory &&
            operand->address - buffer->address < buffer->size_bytes) {
            overlapped = buffer;
        }
    }
    if (!overlapped) {
        return false;
    }
    if (findings_repeat(launch->setup.findings, FINDING_CAPACITY, "mixed", instruction->site, overlapped->site)) {
        return true;
    }
    finding_location both[] = {locate(self, mark_of(instruction, self->issued), "uses an address chosen by hand"),
                               locate_buffer(self, overlapped, "the array takes")};
    report(launch,
           (finding){FINDING_CAPACITY, SEVERITY_WARNING, "mixed", .locations = both, .location_count = 2,
                     .fix = "take all of a memory's buffers from arrays, or all from offsets"},
           "%s byte %" PRIu64 " is also part of the array %s: arrays and offsets both start at byte 0",
           isa_memory_name(operand->memory), operand->address, overlapped->name);
    return true;
}

// The buffers of a memory, in the order declared, with the slots of a queue as one.
static GArray *list_buffers(const core *self, isa_memory memory)
{
    GArray *listed = g_array_new(false, false, sizeof(region));
    for (guint i = 0; i < self->buffers->len; i++) {
        const region *buffer = region_at(self->launch, g_array_index(self->buffers, placed_buffer, i).region);
        region *last = listed->len ? &g_array_index(listed, region, listed->len - 1) : NULL;
        if (buffer->memory != memory) {
            continue;
        }
        if (last && last->name == buffer->name && last->address + last->size_bytes == buffer->address) {
            last->size_bytes += buffer->size_bytes;
        } else {
            g_array_append_vals(listed, buffer, 1);
        }
    }
    return listed;
}

void buffers_report_capacity(core *self)
{
    engine *launch = self->launch;
    isa_memory memory = self->overfilled;
    uint64_t capacity_bytes = launch->setup.memory_bytes[memory];
    uint64_t needed_bytes = 0;
    GString *budget = g_string_new(NULL);
    finding_location where = {0};
    GArray *listed = list_buffers(self, memory);
    for (guint i = 0; i < listed->len; i++) {
        const region *buffer = &g_array_index(listed, region, i);
        g_string_append_printf(budget, "%s%s %" PRIu64, budget->len ? " + " : "", buffer->name, buffer->size_bytes);
        if (buffer->address > needed_bytes) {
            g_string_append_printf(budget, " (at byte %" PRIu64 ")", buffer->address);
        }
        needed_bytes = MAX(needed_bytes, buffer->address + buffer->size_bytes);
        if (needed_bytes > capacity_bytes && !where.buffer) {
            where = locate_buffer(self, buffer, "there is no room for");
        }
    }
    report(launch,
           (finding){FINDING_CAPACITY, SEVERITY_ERROR, "budget", .locations = &where,
                     .location_count = where.buffer != NULL, .fix = "use smaller tiles or fewer buffers",
                     .ends_run = true},
           "%s: %s = %" PRIu64 " bytes, %" PRIu64 " available", isa_memory_name(memory), budget->str, needed_bytes,
           capacity_bytes);
    g_string_free(budget, true);
    g_array_unref(listed);
    launch_stop(self);
}
