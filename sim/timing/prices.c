// The price of an instruction: all that can be known of its time without knowing when it runs, or where in GM.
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

static void price_transfer(launch_clock *clock, clock_site *site, const isa_instruction *instruction,
                           clock_price *price)
{
    clock_op *op = &price->op;
    op_details *details = &price->details;
    op->has_details = true;
    op->cycles = clock->k[TRANSFER_LEAST_CYCLES];
    details->nd_row_bytes = instruction->work.nd_row_bytes;
    if (price->to != ISA_GM) {
        details->access = L2_READ;
        details->port_rate = read_port(instruction, price->to);
        op->latency = price->to == ISA_UB ? VECTOR_READ_LATENCY_CYCLES : READ_LATENCY_CYCLES;
        return;
    }
    details->access = instruction->atomic.op != ISA_ATOMIC_NONE ? L2_ATOMIC : L2_WRITE;
    details->port_rate = WRITE_BYTES_PER_CYCLE;
    op->assumed = details->access == L2_ATOMIC && clock->constants->assumed[ATOMIC_SLOWDOWN];
    op->latency = WRITE_LATENCY_CYCLES;
    if (instruction->pipe == ISA_PIPE_FIX) {
        double drain_cycles = find_rate(clock, site, instruction)->value * (double)instruction->work.steps;
        details->port_rate = FIXPIPE_BYTES_PER_CYCLE;
        op->cycles = MAX(clock->k[FIXPIPE_LEAST_CYCLES], drain_cycles);
        op->latency = FIXPIPE_LATENCY_CYCLES;
    }
}

static void price_on_chip(launch_clock *clock, clock_site *site, const isa_instruction *instruction, clock_price *price)
{
    const double *k = clock->k;
    const chip_constant *rate = find_rate(clock, site, instruction);
    double steps = (double)instruction->work.steps;
    double ideal_cycles = rate->value * steps;
    clock_op *op = &price->op;
    op->assumed = rate->origin == ORIGIN_ASSUMED;
    switch (instruction->pipe) {
    case ISA_PIPE_V: {
        double cycles = steps * bank_repeat_cycles(&clock->banks, instruction, rate->value);
        price->details.conflict_cycles = (float)MAX(0, cycles - ideal_cycles - 1e-6);
        op->has_details = clock->setup.on_event != NULL;
        op->cycles = MAX(cycles, k[VECTOR_LEAST_CYCLES]);
        op->latency = VECTOR_LATENCY_CYCLES;
        op->sets_mask = (instruction->writes_state & ISA_STATE_MASK_CLOBBERED) != 0;
        price->repeat_cycles = rate->value;
        price->ideal_compute_cycles = ideal_cycles;
        break;
    }
    case ISA_PIPE_M:
        op->cycles = ideal_cycles + k[CUBE_START_CYCLES];
        op->latency = CUBE_LATENCY_CYCLES;
        price->ideal_compute_cycles = ideal_cycles;
        break;
    default:
        op->cycles = ideal_cycles + k[MTE1_START_CYCLES];
        op->latency = instruction->pipe == ISA_PIPE_MTE1 ? MTE1_LATENCY_CYCLES : ON_CHIP_LATENCY_CYCLES;
    }
}

static void price_data(launch_clock *clock, const isa_instruction *instruction, clock_price *price)
{
    clock_site *site = clock_site_at(clock, price->op.site);
    data_route route = route_of(instruction);
    price->from = route.from;
    price->to = route.to;
    if (route.from == ISA_GM || route.to == ISA_GM) {
        price_transfer(clock, site, instruction, price);
    } else {
        price_on_chip(clock, site, instruction, price);
    }
}

// Without its misses in the scalar cache.
static void price_scalar_access(const launch_clock *clock, const isa_instruction *instruction, clock_op *op)
{
    const isa_operand *operand = &instruction->operands[0];
    timing_constant ub_cost = operand->writes ? SCALAR_UB_STORE_CYCLES : SCALAR_UB_CYCLES;
    timing_constant cost = operand->memory == ISA_GM ? SCALAR_GM_CYCLES : ub_cost;
    uint64_t words = (MAX(instruction->work.bytes, 1) + sizeof(uint64_t) - 1) / sizeof(uint64_t);
    op->cycles = clock->k[cost] * (double)words;
    op->assumed = clock->constants->assumed[cost];
}

void price_instruction(launch_clock *clock, const clock_core *core, const isa_instruction *instruction,
                       clock_price *price)
{
    isa_pipe pipe = isa_occupied_pipe(instruction);
    const isa_sync *sync = &instruction->sync;
    *price = (clock_price){.decoding = instruction->decoding};
    clock_op *op = &price->op;
    op->site = find_site(clock, core, instruction, pipe);
    op->kind = instruction->kind;
    op->pipe = pipe;
    if (pipe == ISA_PIPE_S) {
        // Scalar work and the end of a block are no calls.
        op->cycles = instruction->work.scalar_cycles + (instruction->form != NULL ? clock->k[ISSUE_CYCLES] : 0);
    }
    switch (instruction->kind) {
    case ISA_DATA:
        price_data(clock, instruction, price);
        break;
    case ISA_SET_FLAG:
    case ISA_WAIT_FLAG:
        op->flag = (sync->source * ISA_PIPE_COUNT + sync->target) * ISA_EVENT_IDS + sync->id % ISA_EVENT_IDS;
        break;
    case ISA_CROSS_ARRIVE:
    case ISA_CROSS_WAIT:
        op->flag = sync->mode * ISA_CROSS_COUNTERS + sync->id % ISA_CROSS_COUNTERS;
        op->has_details = true;
        price->details.route = instruction->route;
        break;
    case ISA_SCALAR_LOAD:
    case ISA_SCALAR_STORE:
        price_scalar_access(clock, instruction, op);
        break;
    case ISA_CACHE_FLUSH:
        op->cycles += clock->k[SCALAR_GM_CYCLES];
        op->assumed = clock->constants->assumed[SCALAR_GM_CYCLES];
        break;
    default:
        break;
    }
    price->own_cycles = op->cycles;
}

// Scalar code is the scalar unit's time at the instruction's site, whichever pipe the instruction goes to.
void price_lead(launch_clock *clock, const clock_core *core, const isa_instruction *instruction, clock_price *price)
{
    lead_price lead = scalar_price_lead(clock->constants, &instruction->lead);
    clock_op *op = &price->op;
    price->lead = instruction->lead;
    if (instruction->kind == ISA_SCALAR) {
        op->assumed = lead.assumed;
        op->cycles = price->own_cycles + lead.cycles;
        return;
    }
    op->lead_cycles = (float)lead.cycles;
    if (lead.cycles == 0) {
        return;
    }
    if (clock_site_at(clock, op->site)->lead_site == 0) {
        const isa_instruction code = {.site = instruction->site, .kind = ISA_SCALAR};
        uint32_t position = find_site(clock, core, &code, ISA_PIPE_S);
        clock_site_at(clock, op->site)->lead_site = position + 1;
    }
    op->lead_account = account_of(clock_site_at(clock, op->site)->lead_site - 1, lead.assumed);
}
