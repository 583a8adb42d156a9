// Turns each pushed instruction into an op of its core: its price, and what is particular to this one issue.
#include "sim/timing/state.h"

static l2_tensor *tensor_of(const launch_clock *clock, const isa_operand *operand)
{
    bool known = operand->region >= 0 && operand->region < clock->setup.regions->tensor_count;
    if (operand->memory != ISA_GM || !known) {
        return NULL;
    }
    // A kernel may change this as it runs, with SetL2CacheHint.
    l2_set_bypass(clock->tensors[operand->region], clock->setup.regions->items[operand->region].bypasses_l2);
    return clock->tensors[operand->region];
}

static void take_spans(const launch_clock *clock, fifo *spans, const isa_instruction *instruction,
                       const isa_footprint *footprint, op_details *details)
{
    for (const isa_box *box = footprint->boxes; box < footprint->boxes + footprint->box_count; box++) {
        const isa_operand *operand = &instruction->operands[box->operand];
        l2_tensor *tensor = tensor_of(clock, operand);
        // An atomic store may list its bytes as read too.
        if (tensor == NULL || (operand->writes && !box->write)) {
            continue;
        }
        *(gm_span *)fifo_push(spans, sizeof(gm_span)) = (gm_span){
            tensor,
            operand->address + box->offset_bytes,
            box->run_bytes,
            {box->stride_bytes[0], box->stride_bytes[1], box->stride_bytes[2]},
            {box->count[0], box->count[1], box->count[2]},
        };
        details->span_count++;
    }
}

G_GNUC_NO_INLINE static void tally_walk(site_totals *site, const isa_instruction *instruction, double repeat_cycles,
                                        double conflict_cycles)
{
    if (site->repeats == 0 || conflict_cycles > site->walk_conflict_cycles) {
        site->walk = bank_walk_of(instruction, repeat_cycles);
        site->walk_conflict_cycles = conflict_cycles;
    }
    site->repeats += instruction->work.steps;
    site->bank_conflict_cycles += conflict_cycles;
}

static void take_unit_handover(clock_core *core, const isa_instruction *instruction, op_details *details)
{
    if (core->units == NULL) {
        core->units = g_new0(unit_side, UNIT_SIDES);
    }
    // One from so long ago is over, and its times are no longer kept.
    bool is_forgotten = instruction->unit.awaited + UNIT_HISTORY / 2 < other_unit_side(core, instruction->pipe)->pushed;
    details->unit_wait = is_forgotten ? 0 : instruction->unit.awaited;
    details->hands_over_unit = instruction->unit.number != 0;
    if (details->hands_over_unit) {
        own_unit_side(core, instruction->pipe)->pushed++;
    }
}

static inline void tally_data(launch_clock *clock, clock_core *core, const clock_price *price,
                              const isa_instruction *instruction)
{
    isa_pipe pipe = price->op.pipe;
    site_totals *site = &clock_site_at(clock, price->op.site)->totals;
    core_totals *totals = core->totals;
    totals->ideal_compute_cycles += price->ideal_compute_cycles;
    totals->pipes[pipe].instructions++;
    totals->pipes[pipe].bytes += instruction->work.bytes;
    totals->flops += instruction->work.flops;
    site->bytes += instruction->work.bytes;
    if (price->from != ISA_MEMORY_COUNT && price->to != ISA_MEMORY_COUNT && pipe != ISA_PIPE_M) {
        totals->path_bytes[price->from][price->to] += instruction->work.bytes;
    }
    if (price->from == ISA_GM && price->to != ISA_GM) {
        site->nd_row_bytes = price->details.nd_row_bytes;
    } else if (pipe == ISA_PIPE_V) {
        totals->bank_conflict_cycles += price->details.conflict_cycles;
        tally_walk(site, instruction, price->repeat_cycles, price->details.conflict_cycles);
    }
}

static uint64_t *scalar_line(clock_core *core, uint64_t address)
{
    if (core->scalar_lines == NULL) {
        core->scalar_lines = g_new0(uint64_t, SCALAR_CACHE_LINES);
    }
    return &core->scalar_lines[address / ISA_SCALAR_LINE_BYTES % SCALAR_CACHE_LINES];
}

static void take_scalar_misses(const launch_clock *clock, clock_core *core, const isa_instruction *instruction,
                               op_details *details)
{
    const isa_operand *operand = &instruction->operands[0];
    l2_tensor *tensor = tensor_of(clock, operand);
    if (tensor == NULL) {
        return;
    }
    uint64_t end = operand->address + instruction->work.bytes;
    for (uint64_t address = operand->address & -(uint64_t)ISA_SCALAR_LINE_BYTES; address < end;
         address += ISA_SCALAR_LINE_BYTES) {
        uint64_t *line = scalar_line(core, address);
        if (*line != address + 1 && details->span_count < UINT16_MAX) {
            *line = address + 1;
            *(gm_span *)fifo_push(&core->pipes[ISA_PIPE_S].spans, sizeof(gm_span)) =
                (gm_span){tensor, address & -(uint64_t)L2_SECTOR_BYTES, L2_SECTOR_BYTES, {0}, {1, 1, 1}};
            details->span_count++;
        }
    }
}

static void flush_scalar_cache(clock_core *core, const isa_instruction *instruction)
{
    if (instruction->operand_count == 0) {
        g_clear_pointer(&core->scalar_lines, g_free);
    } else {
        *scalar_line(core, instruction->operands[0].address) = 0;
    }
}

// A price is kept until another decoding needs its place. An instruction that has none is priced each time.
static inline const clock_price *find_price(launch_clock *clock, const clock_core *core,
                                            const isa_instruction *instruction)
{
    clock_price *price = &clock->prices[instruction->decoding % KEPT_PRICES];
    if (G_UNLIKELY(price->decoding != instruction->decoding || instruction->decoding == 0)) {
        price_instruction(clock, core, instruction, price);
    }
    if (memcmp(&price->lead, &instruction->lead, sizeof price->lead) != 0) {
        price_lead(clock, core, instruction, price);
    }
    return price;
}

static inline bool may_need_details(const clock_price *price, const isa_instruction *instruction)
{
    bool uses_scalar_cache = instruction->kind == ISA_SCALAR_LOAD || instruction->kind == ISA_SCALAR_STORE ||
                             instruction->kind == ISA_CACHE_FLUSH;
    return price->op.has_details || uses_scalar_cache ||
           (instruction->signal | instruction->unit.number | instruction->unit.awaited) != 0;
}

G_GNUC_NO_INLINE static void take_details(launch_clock *clock, clock_core *core, const clock_price *price,
                                          const isa_instruction *instruction, const isa_footprint *footprint)
{
    clock_pipe *pipe = &core->pipes[price->op.pipe];
    op_details *details = fifo_push(&pipe->details, sizeof *details);
    *details = price->details;
    details->signal = instruction->signal;
    if (instruction->signal != 0 && instruction->kind != ISA_POLL) {
        signal_expect(clock, core, instruction->signal);
    }
    if (instruction->kind == ISA_DATA) {
        if (price->from == ISA_GM || price->to == ISA_GM) {
            take_spans(clock, &pipe->spans, instruction, footprint, details);
        }
        if (instruction->unit_flag >= 2) {
            take_unit_handover(core, instruction, details);
        }
    } else if (instruction->kind == ISA_SCALAR_LOAD || instruction->kind == ISA_SCALAR_STORE) {
        take_scalar_misses(clock, core, instruction, details);
    } else if (instruction->kind == ISA_CACHE_FLUSH) {
        flush_scalar_cache(core, instruction);
    }
}

void clock_push(launch_clock *clock, int core_index, const isa_instruction *instruction, const isa_footprint *footprint)
{
    clock_core *core = &clock->cores[core_index];
    const clock_price *price = find_price(clock, core, instruction);
    clock_site_at(clock, price->op.site)->totals.count++;
    clock_op *op = fifo_push(&core->unissued, sizeof *op);
    *op = price->op;
    op->tag = tag_of(core_index, core->pushed++);
    if (may_need_details(price, instruction)) {
        op->has_details = true;
        take_details(clock, core, price, instruction, footprint);
    }
    if (instruction->kind == ISA_DATA) {
        tally_data(clock, core, price, instruction);
    }
}
