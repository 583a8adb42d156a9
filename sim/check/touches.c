// Turns a footprint into accesses, and hands them to the histories and to definedness.
#include "sim/check/state.h"

enum { LONG_VECTOR_REPEATS = 16 };

static void list_touches(checker *check, const viewpoint *view, const isa_instruction *instruction,
                         const isa_footprint *footprint)
{
    for (int i = 0; i < footprint->box_count; i++) {
        const isa_box *box = &footprint->boxes[i];
        const isa_operand *operand = &instruction->operands[box->operand];
        touch *access = &check->touches[i];
        box_from_footprint(&access->box, box, operand->address);
        access->by = view->self;
        access->by.region = operand->region;
        access->by.memory = operand->memory;
        access->by.write = box->write;
        if (instruction->pipe == ISA_PIPE_V) {
            access->by.is_long = instruction->work.steps >= LONG_VECTOR_REPEATS;
        } else if (instruction->pipe == ISA_PIPE_S && (operand->memory == ISA_GM || !box->write)) {
            access->by.strand = STRAND_ISSUE;
        } else if (operand->memory == ISA_GM) {
            // An atomic store's footprint may show its read of the target too.
            if (operand->writes && instruction->atomic.op != ISA_ATOMIC_NONE) {
                access->by.write = true;
                access->by.atomic = instruction->atomic;
            }
        } else if (instruction->pipe == ISA_PIPE_FIX && operand->memory == ISA_L0C) {
            access->by.strand = STRAND_FIX_READ;
        }
    }
}

static void start_history(checker *check, checked_core *self, int core, isa_memory memory)
{
    if (check->repeats[memory] == NULL) {
        check->repeats[memory] = g_new0(repeat_table, 1);
    }
    self->histories[memory] = chip_history_create(check->repeats[memory], core, self->block);
}

// A bit for each strand of its own core that the instruction can race with.
static inline unsigned rival_strands_of(const checked_core *self, const viewpoint *view,
                                        const isa_instruction *instruction)
{
    unsigned strands = (1U << STRAND_COUNT) - 1;
    if (instruction->chains_safely || instruction->pipe == ISA_PIPE_S) {
        strands &= ~(1U << instruction->pipe);
    }
    if (view->self.sequence + 1 == self->order.issued) {
        strands &= ~(1U << STRAND_ISSUE); // no scalar load was issued after it
    }
    return strands;
}

static void judge_touches(checker *check, checked_core *self, const viewpoint *view, const isa_instruction *instruction,
                          int count)
{
    unsigned rival_strands = rival_strands_of(self, view, instruction);
    uint64_t storage[STRAND_COUNT];
    const uint64_t *floors = knowledge_floors(view->local, storage);
    race_set races;
    races.strands = 0;
    for (int i = 0; i < count; i++) {
        const touch *access = &check->touches[i];
        isa_memory memory = access->by.memory;
        if (memory == ISA_GM) {
            check->numbers[i] = NO_REPEAT;
            gm_history_check(check->gm, view, access, &races);
            if (!instruction->bypasses_cache) {
                scalar_cache_access(check->cache, view, access);
            }
            continue;
        }
        if (self->histories[memory] == NULL) {
            start_history(check, self, view->self.core, memory);
        }
        uint8_t number = check->numbers[i] = repeats_number(check->repeats[memory], access);
        if (number == NO_REPEAT ||
            !chip_history_rivals_are_over(self->histories[memory], number, floors, rival_strands)) {
            chip_history_check(self->histories[memory], view, access, floors, rival_strands, &races);
        }
    }
    if (instruction->kind == ISA_SCALAR_LOAD && check->touches->by.memory == ISA_UB) {
        lists_load(&self->lists, &check->setup, check->touches, &races);
    }
    if (races.strands != 0) {
        races_report(&check->setup, &races, check->signals, check->suspects);
    }
}

static void record_on_chip(chip_history *history, const touch *access, uint8_t number, int position)
{
    if (number == NO_REPEAT) {
        chip_history_add(history, access);
    } else {
        chip_history_replace(history, number, repeats_caller(history->repeats, number, &access->by), &access->by,
                             position);
    }
}

static void record_touches(checker *check, checked_core *self, const viewpoint *view, int count)
{
    uint64_t sequence = view->self.sequence;
    for (int i = 0; i < count; i++) {
        const touch *access = &check->touches[i];
        if (access->by.strand != STRAND_ISSUE) {
            self->order.work_end[access->by.strand] = sequence + 1;
        }
        if (access->by.memory == ISA_GM) {
            gm_history_add(check->gm, view, access);
            if (sequence > self->last_gm_access.sequence) {
                self->last_gm_access = access->by;
            }
            if (access->by.write && access->by.strand != STRAND_ISSUE) {
                self->last_stores[access->by.strand] = *access;
            }
        } else if (access->by.strand != STRAND_ISSUE || self->order.deferred_count > 0) {
            // Only an instruction that was issued before a scalar load can race with it.
            record_on_chip(self->histories[access->by.memory], access, check->numbers[i], i);
        }
    }
}

static void remember_instruction(checker *check, const isa_instruction *instruction, int count)
{
    if (instruction->decoding == 0 || instruction->pipe == ISA_PIPE_S || instruction->needs_values ||
        instruction->makes_undefined || count > MAX_KNOWN_TOUCHES || memchr(check->numbers, NO_REPEAT, count) != NULL) {
        return;
    }
    known_instruction *known = &check->known[instruction->decoding % KNOWN_INSTRUCTIONS];
    known->decoding = instruction->decoding;
    known->count = count;
    for (int i = 0; i < count; i++) {
        const memory_access *by = &check->touches[i].by;
        uint8_t number = check->numbers[i];
        known->touches[i] =
            (known_touch){by->memory, number, by->strand, repeats_caller(check->repeats[by->memory], number, by)};
    }
}

G_GNUC_NO_INLINE static void execute_in_full(checker *check, checked_core *self, const viewpoint *view,
                                             const isa_instruction *instruction, const isa_footprint *footprint)
{
    int count = footprint->box_count;
    list_touches(check, view, instruction, footprint);
    judge_touches(check, self, view, instruction, count);
    record_touches(check, self, view, count);
    for (int i = 0; instruction->signal != 0 && i < count; i++) {
        if (check->touches[i].by.memory == ISA_GM && check->touches[i].by.write) {
            signals_publish(check->signals, &self->order, view, &check->touches[i]);
        }
    }
    definedness_follow(check->defined, instruction, check->touches, check->numbers, count);
    remember_instruction(check, instruction, count);
}

// Whether a known instruction has nothing to judge: its boxes are defined, and whatever could race with it is over.
static inline bool is_plain_repeat(const checked_core *self, const viewpoint *view, const known_instruction *known,
                                   unsigned rival_strands)
{
    uint64_t storage[STRAND_COUNT];
    const uint64_t *floors = knowledge_floors(view->local, storage);
    for (const known_touch *next = known->touches; next < known->touches + known->count; next++) {
        // A box is known to be defined only once this core has touched it, so there is a history.
        if (!self->known_defined->of_memory[next->memory][next->number] ||
            !chip_history_rivals_are_over(self->histories[next->memory], next->number, floors, rival_strands)) {
            return false;
        }
    }
    return true;
}

static inline void record_repeat(checked_core *self, const viewpoint *view, const known_instruction *known)
{
    for (int i = 0; i < known->count; i++) {
        const known_touch *next = &known->touches[i];
        chip_history_replace(self->histories[next->memory], next->number, next->caller, &view->self, i);
        self->order.work_end[next->strand] = view->self.sequence + 1;
    }
}

void touches_execute(checker *check, checked_core *self, const viewpoint *view, const isa_instruction *instruction,
                     const isa_footprint *footprint)
{
    if (footprint->box_count == 0) {
        return;
    }
    if (instruction->unit_flag != 0) {
        order_unit_flag(&self->order, view, instruction->unit);
    }
    if (instruction->reads_state & ISA_STATE_COMPARE_MASK) {
        modes_read_compare_register(&self->modes, &check->setup, view);
    }
    if (instruction->is_estimate && self->first_estimate.form == NULL) {
        self->first_estimate = view->self;
    }
    const known_instruction *known = &check->known[instruction->decoding % KNOWN_INSTRUCTIONS];
    if (instruction->decoding != 0 && known->decoding == instruction->decoding &&
        is_plain_repeat(self, view, known, rival_strands_of(self, view, instruction))) {
        record_repeat(self, view, known);
    } else {
        execute_in_full(check, self, view, instruction, footprint);
    }
}
