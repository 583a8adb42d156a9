#include "tests/support/rig.h"

#include <criterion/criterion.h>
#include <stdlib.h>
#include <string.h>

// How far on either side of a footprint the proof looks.
enum { MARGIN_BYTES = 1024 };

static void complain(isa_call *call, isa_problem problem, bool is_error, const char *message)
{
    rig *bench = (rig *)call;
    bench->complained = true;
    bench->refused |= is_error;
    bench->problem = problem;
    g_strlcpy(bench->message, message, sizeof bench->message);
}

static bool resolve(isa_call *call, uint64_t pointer, isa_memory memory, isa_operand *operand)
{
    (void)call;
    operand->memory = memory;
    operand->address = pointer;
    operand->region = -1;
    return true;
}

typedef struct {
    size_t begin, end;
} extent;

static void find_extents(const rig *bench, const isa_instruction *instruction, extent *extents)
{
    for (int i = 0; i < bench->footprint.box_count; i++) {
        const isa_box *box = &bench->footprint.boxes[i];
        const isa_operand *operand = &instruction->operands[box->operand];
        size_t size_bytes = bench->size_bytes[operand->memory];
        size_t begin = operand->address + box->offset_bytes;
        size_t end = operand->address + isa_box_end(box);
        cr_assert_leq(end, size_bytes, "%s leaves %s", instruction->form->name, isa_memory_name(operand->memory));
        extent *reach = &extents[operand->memory];
        begin = begin > MARGIN_BYTES ? begin - MARGIN_BYTES : 0;
        reach->begin = reach->end ? MIN(reach->begin, begin) : begin;
        reach->end = MAX(reach->end, MIN(end + MARGIN_BYTES, size_bytes));
    }
}

enum { IS_READ = 1, IS_WRITTEN = 2 };

static uint8_t *mark_footprint(const rig *bench, const isa_instruction *instruction, isa_memory memory, extent reach)
{
    uint8_t *marks = g_malloc0(reach.end - reach.begin + 1);
    for (int i = 0; i < bench->footprint.box_count; i++) {
        const isa_box *box = &bench->footprint.boxes[i];
        const isa_operand *operand = &instruction->operands[box->operand];
        uint64_t runs = operand->memory == memory ? (uint64_t)box->count[0] * box->count[1] * box->count[2] : 0;
        uint8_t mark = box->write ? IS_WRITTEN : IS_READ;
        if (instruction->atomic.op != ISA_ATOMIC_NONE) {
            mark |= IS_READ;
        }
        for (uint64_t run = 0; run < runs; run++) {
            uint64_t start = operand->address + box->offset_bytes + run % box->count[0] * box->stride_bytes[0] +
                             run / box->count[0] % box->count[1] * box->stride_bytes[1] +
                             run / box->count[0] / box->count[1] * box->stride_bytes[2];
            for (uint64_t byte = 0; byte < box->run_bytes; byte++) {
                marks[start + byte - reach.begin] |= mark;
            }
        }
    }
    return marks;
}

// Runs once on memory whose unread bytes are scrambled, and once for real.
static void execute_with_proof(rig *bench, const isa_instruction *instruction, const extent *extents)
{
    uint8_t *marks[ISA_MEMORY_COUNT];
    uint8_t *before[ISA_MEMORY_COUNT];
    uint8_t *scrambled[ISA_MEMORY_COUNT];
    isa_vector_results results = bench->results;
    for (int m = 0; m < ISA_MEMORY_COUNT; m++) {
        uint8_t *bytes = bench->memory[m] + extents[m].begin;
        marks[m] = mark_footprint(bench, instruction, m, extents[m]);
        before[m] = g_memdup2(bytes, extents[m].end - extents[m].begin + 1);
        for (size_t i = 0; i < extents[m].end - extents[m].begin; i++) {
            bytes[i] ^= marks[m][i] & IS_READ ? 0 : 0x5a;
        }
    }
    instruction->behaviour->execute(instruction, &bench->context);
    for (int m = 0; m < ISA_MEMORY_COUNT; m++) {
        scrambled[m] = g_memdup2(bench->memory[m] + extents[m].begin, extents[m].end - extents[m].begin + 1);
        memcpy(bench->memory[m] + extents[m].begin, before[m], extents[m].end - extents[m].begin);
    }
    bench->results = results;
    instruction->behaviour->execute(instruction, &bench->context);
    for (int m = 0; m < ISA_MEMORY_COUNT; m++) {
        const uint8_t *bytes = bench->memory[m] + extents[m].begin;
        for (size_t i = 0; i < extents[m].end - extents[m].begin; i++) {
            bool written = marks[m][i] & IS_WRITTEN;
            if (bytes[i] != (written ? scrambled[m][i] : before[m][i])) {
                cr_assert_fail("%s: %s byte %zu %s", instruction->form->name, isa_memory_name(m), extents[m].begin + i,
                               written ? "is unwritten, or depends on bytes outside the footprint"
                                       : "changed outside the footprint");
            }
        }
        g_free(marks[m]);
        g_free(before[m]);
        g_free(scrambled[m]);
    }
}

static void take_effect(isa_call *call, isa_instruction *instruction)
{
    rig *bench = (rig *)call;
    bench->footprint.box_count = 0;
    if (instruction->behaviour && instruction->behaviour->access) {
        const isa_operand *operand = &instruction->operands[0];
        instruction->behaviour->access(instruction, call, bench->memory[operand->memory] + operand->address);
    }
    if (instruction->kind != ISA_DATA || !instruction->behaviour) {
        return;
    }
    isa_shadow shadow = {.own_tag = RIG_OWN_TAG};
    for (int i = 0; i < instruction->operand_count; i++) {
        isa_operand *operand = &instruction->operands[i];
        operand->data = bench->memory[operand->memory] + operand->address;
        shadow.tags[i] = bench->tags[operand->memory] + operand->address;
    }
    instruction->behaviour->footprint(instruction, &bench->footprint);
    extent extents[ISA_MEMORY_COUNT] = {0};
    find_extents(bench, instruction, extents);
    if (instruction->behaviour->judge_values) {
        isa_fault fault = instruction->behaviour->judge_values(instruction, &bench->footprint);
        if (fault.message) {
            call->complain(call, fault.problem, true, fault.message);
            return;
        }
    }
    if (bench->follows_tags && instruction->behaviour->propagate) {
        instruction->behaviour->propagate(instruction, &shadow, &bench->context);
    }
    if (bench->proves_footprint) {
        execute_with_proof(bench, instruction, extents);
    } else {
        instruction->behaviour->execute(instruction, &bench->context);
    }
}

rig *rig_create(isa_core_kind core, uint32_t seed)
{
    static const size_t sizes_bytes[ISA_MEMORY_COUNT] = {RIG_GM_BYTES, 192 << 10, 512 << 10, 64 << 10,
                                                         64 << 10,     128 << 10, 1 << 10,   2 << 10};
    rig *bench = g_new0(rig, 1);
    bench->random = g_rand_new_with_seed(seed);
    uint64_t noise = g_rand_int(bench->random) | 1;
    for (int m = 0; m < ISA_MEMORY_COUNT; m++) {
        bench->size_bytes[m] = sizes_bytes[m];
        bench->memory[m] = g_aligned_alloc0(1, sizes_bytes[m] + 64, 64);
        bench->tags[m] = g_malloc0(sizes_bytes[m]);
        for (size_t i = 0; i < sizes_bytes[m]; i += sizeof noise) {
            noise ^= noise << 13;
            noise ^= noise >> 7;
            noise ^= noise << 17;
            memcpy(bench->memory[m] + i, &noise, sizeof noise);
        }
    }
    bench->registers = (isa_registers){.ctrl = 1ULL << ISA_CTRL_KEEP_INF_NAN,
                                       .mask = {UINT64_MAX, UINT64_MAX},
                                       .architecture = &isa_arch_2201,
                                       .core = {.kind = core},
                                       .block_count = 1,
                                       .sub_block_count = 1};
    bench->context = (isa_context){.simd = isa_best_simd_level(),
                                   .scratch = g_aligned_alloc(1, ISA_SCRATCH_BYTES, 64),
                                   .results = &bench->results,
                                   .sparse_indices = g_malloc0(ISA_SPARSE_INDEX_BYTES)};
    bench->call = (isa_call){.registers = &bench->registers,
                             .results = &bench->results,
                             .complain = complain,
                             .resolve = resolve,
                             .issue_first = take_effect};
    bench->proves_footprint = true;
    return bench;
}

void rig_destroy(rig *bench)
{
    for (int m = 0; m < ISA_MEMORY_COUNT; m++) {
        g_aligned_free(bench->memory[m]);
        g_free(bench->tags[m]);
    }
    g_aligned_free(bench->context.scratch);
    g_free(bench->context.sparse_indices);
    g_rand_free(bench->random);
    g_free(bench);
}

const isa_form *rig_find(const char *name, isa_type source, isa_type target, int argument_count)
{
    const isa_form *untyped = NULL;
    for (size_t number = 0, count = isa_form_count(); number < count; number++) {
        const isa_form *form = isa_form_at(number);
        if (strcmp(form->name, name) != 0 || isa_parameter_count(form) != argument_count) {
            continue;
        }
        if (!form->types && !untyped) {
            untyped = form;
        }
        for (const isa_type_pair *pair = form->types; pair && pair->source != ISA_TYPE_COUNT; pair++) {
            if (pair->source == source && pair->target == target) {
                return form;
            }
        }
    }
    return untyped;
}

bool rig_call(rig *bench, const char *name, isa_type source, isa_type target, int argument_count,
              const uint64_t *arguments)
{
    const isa_form *form = rig_find(name, source, target, argument_count);
    if (!form) {
        cr_assert_fail("no %s of %d arguments from %s to %s", name, argument_count, isa_type_name(source),
                       isa_type_name(target));
    }
    uint64_t words[ISA_MAX_ARGUMENTS] = {0};
    for (int i = 0; i < argument_count; i++) {
        words[i] = arguments[i];
    }
    bench->complained = bench->refused = false;
    bench->message[0] = '\0';
    bench->call.source_type = source;
    bench->call.target_type = target;
    if (!isa_decode(form, words, &bench->call, &bench->instruction) || bench->refused) {
        return false;
    }
    take_effect(&bench->call, &bench->instruction);
    return !bench->refused;
}
