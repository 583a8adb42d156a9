#include "sim/timing/banks.h"

#include <glib.h>

typedef struct {
    int cycles;     // a group serves one block a cycle
    uint64_t banks; // a bit for each
} bank_use;

void bank_memo_init(bank_memo *memo, const timing_constants *constants)
{
    bank_layout *layout = &memo->layout;
    layout->groups = (uint64_t)constants->value[UB_BANK_GROUPS];
    layout->blocks_per_row = MAX(1, layout->groups * (uint64_t)constants->value[UB_BANK_BYTES] / ISA_BLOCK_BYTES);
    layout->turnaround_cycles = constants->value[BANK_TURNAROUND_CYCLES];
}

static bool is_walked(const isa_operand *operand)
{
    return operand->memory == ISA_UB && operand->blocks_per_repeat > 0;
}

static bool contains(const uint64_t *blocks, int count, uint64_t block)
{
    for (int i = 0; i < count; i++) {
        if (blocks[i] == block) {
            return true;
        }
    }
    return false;
}

static bank_use use_of_repeat(const bank_layout *layout, const bank_walk *walk, uint64_t repeat, bool writing)
{
    uint64_t blocks[ISA_MAX_OPERANDS * ISA_BLOCKS_PER_REPEAT];
    int block_count = 0;
    int per_group[MAX_BANKS] = {0};
    bank_use use = {0};
    for (int i = 0; i < walk->operand_count; i++) {
        const isa_operand *operand = &walk->operands[i];
        if (!(writing ? operand->writes : operand->reads)) {
            continue;
        }
        uint64_t first = operand->address / ISA_BLOCK_BYTES + repeat * operand->repeat_stride;
        for (uint64_t b = 0; b < MIN(operand->blocks_per_repeat, ISA_BLOCKS_PER_REPEAT); b++) {
            uint64_t block = first + b * operand->block_stride;
            if (contains(blocks, block_count, block)) {
                continue;
            }
            blocks[block_count++] = block;
            uint64_t group = block % layout->groups;
            per_group[group]++;
            use.cycles = MAX(use.cycles, per_group[group]);
            use.banks |= UINT64_C(1) << (block / layout->blocks_per_row * layout->groups + group) % MAX_BANKS;
        }
    }
    return use;
}

static double cycles_of_repeat(const bank_layout *layout, const bank_walk *walk, uint64_t repeat)
{
    bank_use reads = use_of_repeat(layout, walk, repeat, false);
    bank_use writes = use_of_repeat(layout, walk, repeat, true);
    // A write to a bank that is being read slips by one repeat for free, unless that repeat reads its banks too.
    bool turns_around = (writes.banks & reads.banks) != 0 && walk->repeats > 1 &&
                        (writes.banks & use_of_repeat(layout, walk, repeat + 1, false).banks) != 0;
    return MAX(MAX(reads.cycles, writes.cycles), turns_around ? 1 + layout->turnaround_cycles : 0);
}

bank_walk bank_walk_of(const isa_instruction *instruction, double repeat_cycles)
{
    bank_walk walk = {.repeats = MAX(instruction->work.steps, 1), .repeat_cycles = repeat_cycles};
    for (int i = 0; i < instruction->operand_count; i++) {
        if (is_walked(&instruction->operands[i])) {
            walk.operands[walk.operand_count++] = instruction->operands[i];
        }
    }
    return walk;
}

// Groups recur after as many repeats as there are groups. Take each phase once, spread over the instruction to see
// every bank row.
double bank_walk_cycles(const bank_layout *layout, const bank_walk *walk)
{
    uint64_t samples = MIN(walk->repeats, layout->groups);
    double sum = 0;
    for (uint64_t phase = 0; phase < samples; phase++) {
        uint64_t repeat = phase + layout->groups * (phase * (walk->repeats / layout->groups) / layout->groups);
        double cycles = cycles_of_repeat(layout, walk, repeat);
        sum += MAX(walk->repeat_cycles, cycles);
    }
    return sum / (double)samples;
}

static uint64_t mix(uint64_t hash, uint64_t word)
{
    hash = (hash ^ word) * UINT64_C(0x9E3779B97F4A7C15);
    return hash ^ hash >> 29;
}

static uint64_t pattern_key(const isa_instruction *instruction, double repeat_cycles)
{
    uint64_t key = mix(mix(1, instruction->work.steps), (uint64_t)(repeat_cycles * 1024));
    for (int i = 0; i < instruction->operand_count; i++) {
        const isa_operand *operand = &instruction->operands[i];
        if (is_walked(operand)) {
            key = mix(key, operand->address << 16 | (uint64_t)operand->blocks_per_repeat << 8 |
                               (uint64_t)operand->reads << 1 | operand->writes);
            key = mix(key, (uint64_t)operand->block_stride << 32 | operand->repeat_stride);
        }
    }
    return key;
}

double bank_repeat_cycles(bank_memo *memo, const isa_instruction *instruction, double repeat_cycles)
{
    uint64_t key = pattern_key(instruction, repeat_cycles);
    size_t place = key % BANK_MEMO_SIZE;
    if (memo->keys[place] != key) {
        bank_walk walk = bank_walk_of(instruction, repeat_cycles);
        memo->keys[place] = key;
        memo->cycles[place] = bank_walk_cycles(&memo->layout, &walk);
    }
    return memo->cycles[place];
}
