#include "sim/report/bank_cure.h"

#include "sim/timing/banks.h"

#include <inttypes.h>
#include <math.h>

static const double WORTH_MORE_PADDING = 1.1;

// Either a gap before an operand, which moves all that lies above it, or one more block in its block stride.
typedef struct {
    const isa_operand *operand;
    const isa_operand *below; // the operand that it clashes with; NULL for a longer stride
    uint64_t gap_address, gap_bytes;
} padding;

typedef struct {
    const aicsim_result *result;
    const site_totals *site;
    padding best;
    double saved_cycles;
} search;

static bank_walk padded_walk(bank_walk walk, const padding *tried)
{
    for (isa_operand *operand = walk.operands; operand < walk.operands + walk.operand_count; operand++) {
        if (tried->below) {
            operand->address += operand->address >= tried->gap_address ? tried->gap_bytes : 0;
        } else if (operand->region == tried->operand->region && operand->block_stride == tried->operand->block_stride) {
            operand->block_stride++;
        }
    }
    return walk;
}

// Negative for a loss. One instruction stands for all of the site's.
static double saved_at(const timing_totals *totals, const site_totals *site, const padding *tried)
{
    if (site->repeats == 0) {
        return 0;
    }
    bank_walk padded = padded_walk(site->walk, tried);
    double repeat_gain = bank_walk_cycles(&totals->banks, &site->walk) - bank_walk_cycles(&totals->banks, &padded);
    return fmin(repeat_gain * (double)site->repeats, site->bank_conflict_cycles);
}

static void try_padding(search *state, padding tried)
{
    const timing_totals *totals = state->result->totals;
    bool fits = state->result->used_bytes[ISA_UB] + tried.gap_bytes <= state->result->chip.memory_bytes[ISA_UB];
    if (!fits || saved_at(totals, state->site, &tried) < state->site->bank_conflict_cycles / 3) {
        return;
    }
    double saved_cycles = 0;
    for (int i = 0; i < totals->site_count; i++) {
        saved_cycles += saved_at(totals, &totals->sites[i], &tried);
    }
    if (saved_cycles > WORTH_MORE_PADDING * state->saved_cycles) {
        state->best = tried;
        state->saved_cycles = saved_cycles;
    }
}

static double cycles_of(const search *state, const isa_operand *first, const isa_operand *second)
{
    bank_walk pair = state->site->walk;
    pair.operands[0] = *first;
    pair.operands[1] = *second;
    pair.operand_count = 2;
    return bank_walk_cycles(&state->result->totals->banks, &pair);
}

// Of the operands at lower addresses, the one that slows this one most. NULL if none does.
static const isa_operand *rival_below(const search *state, const isa_operand *operand)
{
    const bank_walk *walk = &state->site->walk;
    const isa_operand *rival = NULL;
    double most_cycles = cycles_of(state, operand, operand);
    for (const isa_operand *other = walk->operands; other < walk->operands + walk->operand_count; other++) {
        double cycles = other->address < operand->address ? cycles_of(state, operand, other) : 0;
        if (cycles > most_cycles) {
            rival = other;
            most_cycles = cycles;
        }
    }
    return rival;
}

static const region *buffer_of(const aicsim_result *result, const isa_operand *operand)
{
    static const region whole_ub = {.name = "UB"};
    return operand->region < 0 ? &whole_ub : &result->regions.items[operand->region];
}

static void try_gaps(search *state, const isa_operand *operand)
{
    const isa_operand *below = rival_below(state, operand);
    if (!below) {
        return;
    }
    const region *buffer = buffer_of(state->result, operand);
    uint64_t gap_address = buffer->address > below->address ? buffer->address : operand->address;
    const bank_layout *banks = &state->result->totals->banks;
    uint64_t span_bytes = banks->groups * ISA_BLOCK_BYTES;
    for (uint64_t bytes = ISA_BLOCK_BYTES; bytes < span_bytes; bytes += ISA_BLOCK_BYTES) {
        try_padding(state, (padding){operand, below, gap_address, bytes});
    }
    // A write may clash with a read wherever they lie in one row of banks, so try the start of the next row too.
    uint64_t row_bytes = banks->blocks_per_row * ISA_BLOCK_BYTES;
    for (uint64_t bytes = 0; bytes < span_bytes; bytes += ISA_BLOCK_BYTES) {
        try_padding(state, (padding){operand, below, gap_address, row_bytes - gap_address % row_bytes + bytes});
    }
}

static char *describe(const aicsim_result *result, const padding *chosen)
{
    const region *buffer = buffer_of(result, chosen->operand);
    if (!chosen->below) {
        return g_strdup_printf("within %s: pad its rows by %d bytes, so that the block stride is %" PRIu32,
                               buffer->name, ISA_BLOCK_BYTES, chosen->operand->block_stride + 1);
    }
    const region *lower = buffer_of(result, chosen->below);
    if (lower != buffer) {
        return g_strdup_printf("between %s and %s: put %" PRIu64 " more bytes between them", lower->name, buffer->name,
                               chosen->gap_bytes);
    }
    return g_strdup_printf("between the operands at bytes %" PRIu64 " and %" PRIu64 " of %s: put %" PRIu64
                           " more bytes between them",
                           chosen->below->address - buffer->address, chosen->operand->address - buffer->address,
                           buffer->name, chosen->gap_bytes);
}

char *bank_cure(const aicsim_result *result, const site_totals *site, double *saved_cycles)
{
    search state = {.result = result, .site = site};
    const bank_walk *walk = &site->walk;
    for (const isa_operand *operand = walk->operands; operand < walk->operands + walk->operand_count; operand++) {
        try_gaps(&state, operand);
        if (operand->block_stride > 1) {
            try_padding(&state, (padding){.operand = operand});
        }
    }
    *saved_cycles = state.saved_cycles;
    return state.best.operand ? describe(result, &state.best) : NULL;
}
