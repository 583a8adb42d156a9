#include "sim/trace/journal.h"

#include "sim/base/zero_pages.h"

#include <string.h>

enum { MOST_LISTED_BYTES = 128 << 20, MOST_KEPT_BYTES = 128 << 20 };

static void entry_destroy(void *given)
{
    journal_entry *entry = given;
    g_clear_pointer(&entry->read_bytes, g_byte_array_unref);
    g_free(entry->vector);
    g_free(entry);
}

journal *journal_create(const aicsim_result *result, const finding_location *last_writer)
{
    journal log = {.result = result,
                   .last_writer = last_writer,
                   .entries = g_ptr_array_new_with_free_func(entry_destroy),
                   .tensors_written = g_new0(bool, result->regions.tensor_count),
                   .mask_sites = g_new0(uint32_t, result->topology.core_count)};
    return g_memdup2(&log, sizeof log);
}

void journal_destroy(journal *log)
{
    g_ptr_array_unref(log->entries);
    g_free(log->tensors_written);
    g_free(log->mask_sites);
    g_free(log);
}

static bool writes(const effect *next)
{
    for (int i = 0; next->footprint && i < next->instruction->operand_count; i++) {
        if (next->instruction->operands[i].writes) {
            return true;
        }
    }
    return false;
}

static size_t entry_bytes(int box_count)
{
    return sizeof(journal_entry) + box_count * sizeof(isa_box);
}

static void drop_oldest(journal *log)
{
    guint count = log->entries->len / 4;
    for (guint i = 0; i < count; i++) {
        log->size_bytes -= entry_bytes(((journal_entry *)log->entries->pdata[i])->box_count);
    }
    g_ptr_array_remove_range(log->entries, 0, count);
    log->lacks_oldest = true;
}

void journal_list(void *context, const effect *next)
{
    journal *log = context;
    const isa_instruction *instruction = next->instruction;
    if (!instruction || log->is_closed) {
        return;
    }
    if (instruction->writes_state & ISA_STATE_MASK) {
        bool resets_all = instruction->writes_state & ISA_STATE_ATOMIC;
        log->mask_sites[next->core] = resets_all ? SITE_NONE : instruction->site;
    }
    if (!writes(next)) {
        return;
    }
    int box_count = next->footprint->box_count;
    journal_entry *entry = g_malloc(entry_bytes(box_count));
    *entry = (journal_entry){.number = log->listed++,
                             .sequence = next->sequence,
                             .core = next->core,
                             .block = next->block,
                             .mask_site =
                                 instruction->reads_state & ISA_STATE_MASK ? log->mask_sites[next->core] : SITE_NONE,
                             .instruction = *instruction,
                             .box_count = box_count};
    memcpy(entry->boxes, next->footprint->boxes, box_count * sizeof(isa_box));
    g_ptr_array_add(log->entries, entry);
    for (int i = 0; i < instruction->operand_count; i++) {
        if (instruction->operands[i].writes && instruction->operands[i].memory == ISA_GM) {
            log->tensors_written[instruction->operands[i].region] = true;
        }
    }
    log->size_bytes += entry_bytes(box_count);
    if (log->size_bytes > MOST_LISTED_BYTES) {
        drop_oldest(log);
    }
    const finding_location *last = log->last_writer;
    log->is_closed = last && last->core == next->core && last->sequence == next->sequence;
}

// A flag for each byte of a tensor or an on-chip memory: whether it may reach the element.
typedef struct {
    uint8_t *flags; // NULL until one is set
    uint64_t address, size_bytes;
} byte_set;

// The tensors' sets come first, and then those of each core's memories.
static byte_set *set_of(const aicsim_result *result, byte_set *sets, int core, isa_memory memory, int position)
{
    if (memory == ISA_GM) {
        sets[position].address = result->regions.items[position].address;
        sets[position].size_bytes = result->regions.items[position].size_bytes;
        return &sets[position];
    }
    byte_set *on_chip = &sets[result->regions.tensor_count + core * ISA_MEMORY_COUNT + memory];
    on_chip->size_bytes = result->chip.memory_bytes[memory];
    return on_chip;
}

// The flags of one row of a box at `address`, as far as the set reaches.
static extent row_in_set(const byte_set *set, uint64_t address, const isa_box *box, uint64_t row)
{
    uint64_t begin = address - set->address + box_row_offset(box, row);
    if (begin >= set->size_bytes) {
        return (extent){0, 0};
    }
    return (extent){(int64_t)begin, (int64_t)(begin + MIN(box->run_bytes, set->size_bytes - begin))};
}

static void add_to_set(byte_set *set, uint64_t address, const isa_box *box)
{
    if (!set->flags) {
        set->flags = map_zero_pages(set->size_bytes);
    }
    for (uint64_t row = 0; set->flags && row < box_row_count(box); row++) {
        extent run = row_in_set(set, address, box, row);
        memset(set->flags + run.begin, 1, run.end - run.begin);
    }
}

// Returns whether any of the bytes was in it.
static bool take_from_set(byte_set *set, uint64_t address, const isa_box *box)
{
    bool took = false;
    for (uint64_t row = 0; set->flags && row < box_row_count(box); row++) {
        extent run = row_in_set(set, address, box, row);
        if (memchr(set->flags + run.begin, 1, run.end - run.begin)) {
            memset(set->flags + run.begin, 0, run.end - run.begin);
            took = true;
        }
    }
    return took;
}

static bool take_written(const journal *log, byte_set *sets, const journal_entry *entry)
{
    bool took = false;
    for (const isa_box *box = entry->boxes; box < entry->boxes + entry->box_count; box++) {
        const isa_operand *operand = &entry->instruction.operands[box->operand];
        if (box->write) {
            byte_set *set = set_of(log->result, sets, entry->core, operand->memory, operand->region);
            took |= take_from_set(set, operand->address, box);
        }
    }
    return took;
}

// Returns how many bytes it reads.
static uint64_t set_read(const journal *log, byte_set *sets, const journal_entry *entry)
{
    uint64_t size_bytes = 0;
    for (const isa_box *box = entry->boxes; box < entry->boxes + entry->box_count; box++) {
        const isa_operand *operand = &entry->instruction.operands[box->operand];
        if (!box_is_read(&entry->instruction, box)) {
            continue;
        }
        size_bytes += box_row_count(box) * box->run_bytes;
        if (operand->memory != ISA_GM || log->tensors_written[operand->region]) {
            byte_set *set = set_of(log->result, sets, entry->core, operand->memory, operand->region);
            add_to_set(set, operand->address, box);
        }
    }
    return size_bytes;
}

bool journal_choose(journal *log, const element *target)
{
    int set_count = log->result->regions.tensor_count + log->result->topology.core_count * ISA_MEMORY_COUNT;
    g_autofree byte_set *sets = g_new0(byte_set, set_count);
    add_to_set(set_of(log->result, sets, 0, ISA_GM, target->region), target->address,
               &(isa_box){.run_bytes = 1, .count = {1, 1, 1}});
    uint64_t kept_bytes = 0;
    bool wants_any = false;
    for (guint i = log->entries->len; i-- > 0 && kept_bytes <= MOST_KEPT_BYTES;) {
        journal_entry *entry = log->entries->pdata[i];
        if (take_written(log, sets, entry)) {
            kept_bytes += set_read(log, sets, entry);
            entry->is_wanted = kept_bytes <= MOST_KEPT_BYTES;
            wants_any = true;
        }
    }
    for (int i = 0; i < set_count; i++) {
        if (sets[i].flags) {
            munmap(sets[i].flags, sets[i].size_bytes);
        }
    }
    return wants_any;
}

static bool is_repeat_of(const journal_entry *entry, const effect *next)
{
    return entry->core == next->core && entry->sequence == next->sequence &&
           entry->box_count == next->footprint->box_count && entry->instruction.form == next->instruction->form;
}

void journal_keep_bytes(void *context, const effect *next)
{
    journal *log = context;
    if (!next->instruction || !writes(next)) {
        return;
    }
    uint64_t position = log->repeated++ - (log->listed - log->entries->len);
    journal_entry *entry = position < log->entries->len ? log->entries->pdata[position] : NULL;
    if (!entry || !entry->is_wanted || !is_repeat_of(entry, next)) {
        return;
    }
    effect_settle(next);
    memcpy(entry->boxes, next->footprint->boxes, entry->box_count * sizeof(isa_box));
    entry->instruction = *next->instruction;
    entry->read_bytes = g_byte_array_new();
    for (const isa_box *box = entry->boxes; box < entry->boxes + entry->box_count; box++) {
        if (box_is_read(next->instruction, box)) {
            box_append_bytes(entry->read_bytes, box, next->instruction->operands[box->operand].data);
        }
    }
    if (next->instruction->picks_by_values) {
        entry->vector = g_memdup2(engine_vector_results(next->cores, next->core), sizeof *entry->vector);
    }
}
