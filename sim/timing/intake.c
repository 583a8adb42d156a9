// Turns each pushed instruction into a priced op: all that can be known of its time without knowing when it runs.
#include "sim/timing/state.h"

static uint64_t site_key(const clock_core *core, const isa_instruction *instruction, isa_pipe pipe)
{
    return (uint64_t)instruction->kind | (uint64_t)pipe << 8 | (uint64_t)core->id.kind << 16 |
           (uint64_t)instruction->sync.source << 24 | (uint64_t)instruction->sync.target << 32;
}

G_GNUC_NO_INLINE static uint32_t add_site(launch_clock *clock, const clock_core *core,
                                          const isa_instruction *instruction, isa_pipe pipe)
{
    g_array_set_size(clock->first_of_site, MAX(clock->first_of_site->len, instruction->site + 1));
    uint32_t *first = &g_array_index(clock->first_of_site, uint32_t, instruction->site);
    clock_site added = {
        .totals = {.site = instruction->site,
                   .form = instruction->form,
                   .kind = instruction->kind,
                   .pipe = pipe,
                   .core_kind = core->id.kind,
                   .sync = instruction->sync},
        .key = site_key(core, instruction, pipe),
        .next = *first,
    };
    g_array_append_val(clock->sites, added);
    *first = clock->sites->len;
    return *first - 1;
}

// Returns its position.
static uint32_t find_site(launch_clock *clock, const clock_core *core, const isa_instruction *instruction,
                          isa_pipe pipe)
{
    const GArray *firsts = clock->first_of_site;
    uint64_t key = site_key(core, instruction, pipe);
    uint32_t number = instruction->site < firsts->len ? g_array_index(firsts, uint32_t, instruction->site) : 0;
    for (; number != 0; number = clock_site_at(clock, number - 1)->next) {
        const clock_site *site = clock_site_at(clock, number - 1);
        if (G_LIKELY(site->key == key && site->totals.form == instruction->form)) {
            return number - 1;
        }
    }
    return add_site(clock, core, instruction, pipe);
}

static const chip_constant *find_rate(launch_clock *clock, clock_site *site, const isa_instruction *instruction)
{
    static const chip_constant unknown = {0};
    const char *name = instruction->work.rate;
    if (site->rate != NULL && site->rate_name == name) {
        return site->rate;
    }
    const chip_constant *rate = name != NULL ? g_hash_table_lookup(clock->setup.model->rates, name) : NULL;
    if (rate == NULL && clock->fault == NULL) {
        clock->fault = g_strdup_printf("%s cannot be timed: the profile of %s has no rate timing.%s",
                                       instruction->form != NULL ? instruction->form->name : "an instruction",
                                       clock->constants->hardware.name, name != NULL ? name : "(unnamed)");
    }
    site->rate_name = name;
    site->rate = rate != NULL ? rate : &unknown;
    return site->rate;
}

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
                       const isa_footprint *footprint, clock_op *op)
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
        op->span_count++;
    }
}

typedef struct {
    isa_memory from, to; // ISA_MEMORY_COUNT if it has none
} data_route;

static data_route route_of(const isa_instruction *instruction)
{
    data_route route = {ISA_MEMORY_COUNT, ISA_MEMORY_COUNT};
    for (int i = 0; i < instruction->operand_count; i++) {
        const isa_operand *operand = &instruction->operands[i];
        if (operand->writes && route.to == ISA_MEMORY_COUNT) {
            route.to = operand->memory;
        } else if (operand->reads && route.from == ISA_MEMORY_COUNT) {
            route.from = operand->memory;
        }
    }
    return route;
}

static timing_constant read_port(const isa_instruction *instruction, isa_memory target)
{
    if (target == ISA_L1) {
        return instruction->work.nd_row_bytes != 0 ? ND2NZ_BYTES_PER_CYCLE : L1_READ_BYTES_PER_CYCLE;
    }
    return target == ISA_UB ? UB_READ_BYTES_PER_CYCLE : L0_READ_BYTES_PER_CYCLE;
}

static void tally_walk(site_totals *site, const isa_instruction *instruction, double repeat_cycles,
                       double conflict_cycles)
{
    if (site->repeats == 0 || conflict_cycles > site->walk_conflict_cycles) {
        site->walk = bank_walk_of(instruction, repeat_cycles);
        site->walk_conflict_cycles = conflict_cycles;
    }
    site->repeats += instruction->work.steps;
    site->bank_conflict_cycles += conflict_cycles;
}

static void price_transfer(launch_clock *clock, clock_site *site, const isa_instruction *instruction, data_route route,
                           clock_op *op)
{
    op->cycles = clock->k[TRANSFER_LEAST_CYCLES];
    op->nd_row_bytes = instruction->work.nd_row_bytes;
    if (route.to != ISA_GM) {
        site->totals.nd_row_bytes = op->nd_row_bytes;
        op->access = L2_READ;
        op->port_rate = read_port(instruction, route.to);
        op->latency = route.to == ISA_UB ? VECTOR_READ_LATENCY_CYCLES : READ_LATENCY_CYCLES;
        return;
    }
    op->access = instruction->atomic.op != ISA_ATOMIC_NONE ? L2_ATOMIC : L2_WRITE;
    op->assumed = op->access == L2_ATOMIC && clock->constants->assumed[ATOMIC_SLOWDOWN];
    op->port_rate = WRITE_BYTES_PER_CYCLE;
    op->latency = WRITE_LATENCY_CYCLES;
    if (instruction->pipe == ISA_PIPE_FIX) {
        double drain_cycles = find_rate(clock, site, instruction)->value * (double)instruction->work.steps;
        op->cycles = MAX(clock->k[FIXPIPE_LEAST_CYCLES], drain_cycles);
        op->port_rate = FIXPIPE_BYTES_PER_CYCLE;
        op->latency = FIXPIPE_LATENCY_CYCLES;
    }
}

static void price_on_chip(launch_clock *clock, clock_core *core, clock_site *site, const isa_instruction *instruction,
                          clock_op *op)
{
    const double *k = clock->k;
    const chip_constant *rate = find_rate(clock, site, instruction);
    double steps = (double)instruction->work.steps;
    double ideal_cycles = rate->value * steps;
    op->assumed = rate->origin == ORIGIN_ASSUMED;
    switch (instruction->pipe) {
    case ISA_PIPE_V: {
        double cycles = steps * bank_repeat_cycles(&clock->banks, instruction, rate->value);
        op->conflict_cycles = (float)MAX(0, cycles - ideal_cycles - 1e-6);
        op->cycles = MAX(cycles, k[VECTOR_LEAST_CYCLES]);
        op->latency = VECTOR_LATENCY_CYCLES;
        op->sets_mask = (instruction->writes_state & ISA_STATE_MASK_CLOBBERED) != 0;
        tally_walk(&site->totals, instruction, rate->value, op->conflict_cycles);
        core->totals->bank_conflict_cycles += op->conflict_cycles;
        core->totals->ideal_compute_cycles += ideal_cycles;
        break;
    }
    case ISA_PIPE_M:
        op->cycles = ideal_cycles + k[CUBE_START_CYCLES];
        op->latency = CUBE_LATENCY_CYCLES;
        core->totals->ideal_compute_cycles += ideal_cycles;
        break;
    default:
        op->cycles = ideal_cycles + k[MTE1_START_CYCLES];
        op->latency = instruction->pipe == ISA_PIPE_MTE1 ? MTE1_LATENCY_CYCLES : ON_CHIP_LATENCY_CYCLES;
    }
}

static void take_unit_handover(clock_core *core, const isa_instruction *instruction, clock_op *op)
{
    if (core->units == NULL) {
        core->units = g_new0(unit_side, 2);
    }
    bool is_fixpipe = instruction->pipe == ISA_PIPE_FIX;
    // One from so long ago is over, and its times are no longer kept.
    bool is_forgotten = instruction->unit.awaited + UNIT_HISTORY / 2 < core->units[!is_fixpipe].pushed;
    op->unit_wait = is_forgotten ? 0 : instruction->unit.awaited;
    op->hands_over_unit = instruction->unit.number != 0;
    core->units[is_fixpipe].pushed += op->hands_over_unit;
}

G_GNUC_NO_INLINE static void price_data(launch_clock *clock, clock_core *core, clock_site *site,
                                        const isa_instruction *instruction, const isa_footprint *footprint,
                                        clock_op *op)
{
    isa_pipe pipe = instruction->pipe;
    data_route route = route_of(instruction);
    if (route.from == ISA_GM || route.to == ISA_GM) {
        take_spans(clock, &core->pipes[pipe].spans, instruction, footprint, op);
        price_transfer(clock, site, instruction, route, op);
    } else {
        price_on_chip(clock, core, site, instruction, op);
    }
    if (instruction->unit_flag >= 2) {
        take_unit_handover(core, instruction, op);
    }
    core_totals *totals = core->totals;
    totals->pipes[pipe].instructions++;
    totals->pipes[pipe].bytes += instruction->work.bytes;
    totals->flops += instruction->work.flops;
    site->totals.bytes += instruction->work.bytes;
    if (route.from != ISA_MEMORY_COUNT && route.to != ISA_MEMORY_COUNT && pipe != ISA_PIPE_M) {
        totals->path_bytes[route.from][route.to] += instruction->work.bytes;
    }
}

static uint64_t *scalar_line(clock_core *core, uint64_t address)
{
    if (core->scalar_lines == NULL) {
        core->scalar_lines = g_new0(uint64_t, SCALAR_CACHE_LINES);
    }
    return &core->scalar_lines[address / ISA_SCALAR_LINE_BYTES % SCALAR_CACHE_LINES];
}

G_GNUC_NO_INLINE static void price_scalar_access(launch_clock *clock, clock_core *core,
                                                 const isa_instruction *instruction, clock_op *op)
{
    const isa_operand *operand = &instruction->operands[0];
    timing_constant ub_cost = operand->writes ? SCALAR_UB_STORE_CYCLES : SCALAR_UB_CYCLES;
    timing_constant cost = operand->memory == ISA_GM ? SCALAR_GM_CYCLES : ub_cost;
    uint64_t words = (MAX(instruction->work.bytes, 1) + sizeof(uint64_t) - 1) / sizeof(uint64_t);
    op->cycles = clock->k[cost] * (double)words;
    op->assumed = clock->constants->assumed[cost];
    l2_tensor *tensor = tensor_of(clock, operand);
    if (tensor == NULL) {
        return;
    }
    uint64_t end = operand->address + instruction->work.bytes;
    for (uint64_t address = operand->address & -(uint64_t)ISA_SCALAR_LINE_BYTES; address < end;
         address += ISA_SCALAR_LINE_BYTES) {
        uint64_t *line = scalar_line(core, address);
        if (*line != address + 1 && op->span_count < UINT16_MAX) {
            *line = address + 1;
            *(gm_span *)fifo_push(&core->pipes[ISA_PIPE_S].spans, sizeof(gm_span)) =
                (gm_span){tensor, address & -(uint64_t)L2_SECTOR_BYTES, L2_SECTOR_BYTES, {0}, {1, 1, 1}};
            op->span_count++;
        }
    }
}

G_GNUC_NO_INLINE static void flush_scalar_cache(launch_clock *clock, clock_core *core,
                                                const isa_instruction *instruction, clock_op *op)
{
    if (instruction->operand_count == 0) {
        g_clear_pointer(&core->scalar_lines, g_free);
    } else {
        *scalar_line(core, instruction->operands[0].address) = 0;
    }
    op->cycles += clock->k[SCALAR_GM_CYCLES];
    op->assumed = clock->constants->assumed[SCALAR_GM_CYCLES];
}

// Scalar code is the scalar unit's time at the instruction's site, whichever pipe the instruction goes to.
static void price_lead(launch_clock *clock, const clock_core *core, const isa_instruction *instruction, clock_op *op)
{
    lead_price price = scalar_price_lead(clock->constants, &instruction->lead);
    if (price.cycles == 0) {
        return;
    }
    if (instruction->kind == ISA_SCALAR) {
        op->assumed = price.assumed;
        op->cycles += price.cycles;
        return;
    }
    if (clock_site_at(clock, op->site)->lead_site == 0) {
        const isa_instruction code = {.site = instruction->site, .kind = ISA_SCALAR};
        uint32_t position = find_site(clock, core, &code, ISA_PIPE_S);
        clock_site_at(clock, op->site)->lead_site = position + 1;
    }
    op->lead_cycles = (float)price.cycles;
    op->lead_account = account_of(clock_site_at(clock, op->site)->lead_site - 1, price.assumed);
}

void clock_push(launch_clock *clock, int core_index, const isa_instruction *instruction, const isa_footprint *footprint)
{
    clock_core *core = &clock->cores[core_index];
    isa_pipe pipe = isa_occupied_pipe(instruction);
    uint32_t position = find_site(clock, core, instruction, pipe);
    clock_site *site = clock_site_at(clock, position);
    const isa_sync *sync = &instruction->sync;
    site->totals.count++;
    core->totals->pipes[ISA_PIPE_S].instructions++;
    *(uint8_t *)fifo_push(&core->order, 1) = pipe;

    clock_op *op = fifo_push(&core->pipes[pipe].ops, sizeof(clock_op));
    *op = (clock_op){
        .tag = tag_of(core_index, core->pushed++),
        .site = position,
        .signal = instruction->signal,
        .kind = instruction->kind,
    };
    if (pipe == ISA_PIPE_S) {
        // Scalar work and the end of a block are no calls.
        op->cycles = instruction->work.scalar_cycles + (instruction->form != NULL ? clock->k[ISSUE_CYCLES] : 0);
    }
    if (instruction->signal != 0 && instruction->kind != ISA_POLL) {
        signal_expect(clock, core, instruction->signal);
    }
    switch (instruction->kind) {
    case ISA_DATA:
        price_data(clock, core, site, instruction, footprint, op);
        break;
    case ISA_SET_FLAG:
    case ISA_WAIT_FLAG:
        op->flag = (sync->source * ISA_PIPE_COUNT + sync->target) * ISA_EVENT_IDS + sync->id % ISA_EVENT_IDS;
        break;
    case ISA_CROSS_ARRIVE:
    case ISA_CROSS_WAIT:
        op->flag = sync->mode * ISA_CROSS_COUNTERS + sync->id % ISA_CROSS_COUNTERS;
        op->route = instruction->route;
        break;
    case ISA_SCALAR_LOAD:
    case ISA_SCALAR_STORE:
        price_scalar_access(clock, core, instruction, op);
        break;
    case ISA_CACHE_FLUSH:
        flush_scalar_cache(clock, core, instruction, op);
        break;
    default:
        break;
    }
    price_lead(clock, core, instruction, op);
}
