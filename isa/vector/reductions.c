// Sums, maxima and minima over pairs, blocks and whole repeats: their rows and operand rules.
#include "isa/vector/reduction_trees.h"

#include <inttypes.h>

static const char *rate_of(const reduction *kind, isa_type type)
{
    if (kind->scope == OVER_REPEATS) {
        return "vector_reduce_repeat";
    }
    return kind->scope == OVER_BLOCKS && type == ISA_HALF ? "vector_reduce_block_fp16" : "vector_basic";
}

enum { REPEAT = 2, TARGET_REPEAT_STRIDE, SOURCE_BLOCK_STRIDE, SOURCE_REPEAT_STRIDE, CHOICE };

static void note_extreme_source(const isa_instruction *instruction, isa_call *call)
{
    const isa_operand *source = &instruction->operands[1];
    bool skips_repeats = instruction->work.steps > 1 && source->repeat_stride != ISA_BLOCKS_PER_REPEAT;
    call->registers->vector.extreme_type = call->source_type;
    call->registers->vector.extreme_is_strided = source->block_stride != 1 || skips_repeats;
}

static unsigned lanes_in_group(reduction_scope scope, unsigned repeat_lanes)
{
    switch (scope) {
    case OVER_PAIRS:
        return 2;
    case OVER_BLOCKS:
        return repeat_lanes / ISA_BLOCKS_PER_REPEAT;
    default:
        return repeat_lanes;
    }
}

static unsigned bits_in_result(result_order order, unsigned element_bits)
{
    switch (order) {
    case ONLY_VALUE:
        return element_bits;
    case ONLY_INDEX:
        return 32;
    default:
        return 2 * element_bits;
    }
}

static bool issue(isa_instruction *instruction, isa_call *call, const reduction *kind)
{
    reduction_detail *detail = DETAIL(reduction_detail, instruction);
    vector_walk *walk = &detail->walk;
    detail->kind = *kind;
    detail->formula = vector_formula_of(call, kind->op);

    unsigned bits = isa_type_bits(call->source_type);
    unsigned lanes = 8 * VECTOR_REPEAT_BYTES / bits;
    unsigned group = lanes_in_group(kind->scope, lanes);
    unsigned result_bits = bits_in_result(kind->order, bits);
    unsigned results_bytes = lanes / group * result_bits / 8;
    unsigned alignment_bytes = results_bytes < ISA_BLOCK_BYTES ? results_bytes : ISA_BLOCK_BYTES;
    if (instruction->operands[0].address % alignment_bytes) {
        return isa_refuse(call, ISA_BAD_ALIGNMENT, "dst is at UB byte %" PRIu64 ", which is not a multiple of %u",
                          instruction->operands[0].address, alignment_bytes);
    }

    bool is_count = vector_is_count_form(instruction, REPEAT);
    const uint64_t *arguments = call->arguments;
    vector_walk_masked(walk, instruction, call, lanes, REPEAT, is_count);
    vector_stream *target = vector_add_packed(walk, 0, result_bits);
    target->lanes_per_element = group;
    target->repeat_stride_bytes = results_bytes * (is_count ? 1 : arguments[TARGET_REPEAT_STRIDE]);
    vector_add_blocks(walk, instruction, call, 1, bits, is_count ? 1 : arguments[SOURCE_BLOCK_STRIDE],
                      is_count ? ISA_BLOCKS_PER_REPEAT : arguments[SOURCE_REPEAT_STRIDE]);
    vector_count_work(walk, instruction, rate_of(kind, call->source_type), 1);
    instruction->behaviour = &vector_reduction_behaviour;
    if (kind->to_accumulator) {
        instruction->behaviour = &vector_accumulation_behaviour;
        instruction->operands[0].writes = false;
        instruction->writes_state |= ISA_STATE_VECTOR_RESULT;
        instruction->work.bytes = 0;
        return true;
    }
    if (kind->scope == OVER_REPEATS && kind->op != VECTOR_ADD) {
        note_extreme_source(instruction, call);
        instruction->writes_state |= ISA_STATE_VECTOR_RESULT;
    }
    return vector_check_overlap(walk, instruction, call, 1, VECTOR_SAME_REPEAT);
}

static bool decode(isa_instruction *instruction, isa_call *call)
{
    return issue(instruction, call, instruction->form->variant);
}

// The last argument of an intrinsic says where a sum goes, or in what order an extreme and its index are stored.
static bool decode_with_choice(isa_instruction *instruction, isa_call *call)
{
    reduction kind = {.op = *(const uint8_t *)instruction->form->variant, .scope = OVER_REPEATS, .order = ONLY_VALUE};
    if (kind.op == VECTOR_ADD) {
        kind.to_accumulator = call->arguments[CHOICE];
    } else {
        kind.order = call->arguments[CHOICE];
    }
    return issue(instruction, call, &kind);
}

static bool return_extreme(isa_instruction *instruction, isa_call *call)
{
    call->returned = call->results->extreme_bits | (uint64_t)call->results->extreme_index << 32;
    instruction->reads_state = ISA_STATE_VECTOR_RESULT;
    return !call->registers->vector.extreme_is_strided ||
           isa_refuse(call, ISA_BAD_RANGE,
                      "it holds only after a reduction with a src_block_stride of 1 and a src_repeat_stride of 8; read "
                      "that reduction's results from UB");
}

static bool get_extreme(isa_instruction *instruction, isa_call *call)
{
    isa_type reduced = call->registers->vector.extreme_type;
    if (reduced != ISA_VOID && reduced != call->source_type) {
        return isa_refuse(call, ISA_BAD_RANGE, "val is a %s, but the reduction was of %s",
                          isa_type_name(call->source_type), isa_type_name(reduced));
    }
    memcpy(vector_host_pointer(call->arguments[0]), &call->results->extreme_bits, isa_type_bits(call->source_type) / 8);
    memcpy(vector_host_pointer(call->arguments[1]), &call->results->extreme_index, sizeof(uint32_t));
    return return_extreme(instruction, call);
}

static bool return_sum(isa_instruction *instruction, isa_call *call)
{
    call->returned = call->results->sum_bits;
    instruction->reads_state = ISA_STATE_VECTOR_RESULT;
    return true;
}

#define OPERANDS ISA_OUT("dst", ISA_UB, ISA_TARGET_TYPE, 0), UB_SOURCE("src")
#define REPEAT_FIELDS                                                                                                  \
    REPEAT_FIELD, ISA_UINT("dst_repeat_stride", 16), ISA_UINT("src_block_stride", 16), ISA_UINT("src_repeat_stride", 16)

static const isa_parameter reduce_by_count[] = {OPERANDS, COUNT_FIELD, ISA_END};
static const isa_parameter reduce_by_repeat[] = {OPERANDS, REPEAT_FIELDS, ISA_END};
static const isa_parameter sum_with_choice[] = {OPERANDS, REPEAT_FIELDS, ISA_BOOL("mode"), ISA_END};
static const isa_parameter extreme_with_choice[] = {OPERANDS, REPEAT_FIELDS, ISA_ENUM("order", "Order_t", ONLY_INDEX),
                                                    ISA_END};
static const isa_parameter value_and_index[] = {{.name = "val", .kind = ISA_RESULT, .type = ISA_SOURCE_TYPE},
                                                {.name = "index", .kind = ISA_RESULT, .type = ISA_UINT32},
                                                ISA_END};

#define REDUCTION(name_, mnemonic_, op_, scope_, order_)                                                               \
    VECTOR_ROWS(name_, mnemonic_, reduce, vector_real_types, decode, (&(const reduction){op_, scope_, order_, false}))
#define PARTIAL_REDUCTION(name_, intrinsic_, mnemonic_, op_, scope_)                                                   \
    VECTOR_CALLS(name_, intrinsic_, mnemonic_, reduce, vector_real_types, decode,                                      \
                 (&(const reduction){op_, scope_, ONLY_VALUE, false}))
#define WITH_CHOICE(name_, mnemonic_, parameters_, op_)                                                                \
    VECTOR_ROW(name_, mnemonic_, parameters_, vector_real_types, false, decode_with_choice, &(const uint8_t){op_})

static const isa_form forms[] = {
    PARTIAL_REDUCTION("asc_pair_reduce_sum", "vcpadd", "VCPADD", VECTOR_ADD, OVER_PAIRS),
    PARTIAL_REDUCTION("asc_datablock_reduce_sum", "vcgadd", "VCGADD", VECTOR_ADD, OVER_BLOCKS),
    PARTIAL_REDUCTION("asc_datablock_reduce_max", "vcgmax", "VCGMAX", VECTOR_MAX, OVER_BLOCKS),
    PARTIAL_REDUCTION("asc_datablock_reduce_min", "vcgmin", "VCGMIN", VECTOR_MIN, OVER_BLOCKS),
    REDUCTION("asc_repeat_reduce_sum", "VCADD", VECTOR_ADD, OVER_REPEATS, ONLY_VALUE),
    REDUCTION("asc_repeat_reduce_max_only_value", "VCMAX", VECTOR_MAX, OVER_REPEATS, ONLY_VALUE),
    REDUCTION("asc_repeat_reduce_max_only_index", "VCMAX", VECTOR_MAX, OVER_REPEATS, ONLY_INDEX),
    REDUCTION("asc_repeat_reduce_max_value_index", "VCMAX", VECTOR_MAX, OVER_REPEATS, VALUE_INDEX),
    REDUCTION("asc_repeat_reduce_max_index_value", "VCMAX", VECTOR_MAX, OVER_REPEATS, INDEX_VALUE),
    REDUCTION("asc_repeat_reduce_min_only_value", "VCMIN", VECTOR_MIN, OVER_REPEATS, ONLY_VALUE),
    REDUCTION("asc_repeat_reduce_min_only_index", "VCMIN", VECTOR_MIN, OVER_REPEATS, ONLY_INDEX),
    REDUCTION("asc_repeat_reduce_min_value_index", "VCMIN", VECTOR_MIN, OVER_REPEATS, VALUE_INDEX),
    REDUCTION("asc_repeat_reduce_min_index_value", "VCMIN", VECTOR_MIN, OVER_REPEATS, INDEX_VALUE),
    VECTOR_GETTER("asc_get_reduce_max_cnt", "GET_MAX_MIN_CNT", value_and_index, vector_real_types, ISA_VOID,
                  get_extreme),
    VECTOR_GETTER("asc_get_reduce_min_cnt", "GET_MAX_MIN_CNT", value_and_index, vector_real_types, ISA_VOID,
                  get_extreme),
    VECTOR_GETTER("asc_get_acc_val", "GET_ACC_VAL", vector_no_parameters, NULL, ISA_INT64, return_sum),

    WITH_CHOICE("vcadd", "VCADD", sum_with_choice, VECTOR_ADD),
    WITH_CHOICE("vcmax", "VCMAX", extreme_with_choice, VECTOR_MAX),
    WITH_CHOICE("vcmin", "VCMIN", extreme_with_choice, VECTOR_MIN),
    VECTOR_GETTER("get_max_min_cnt", "GET_MAX_MIN_CNT", vector_no_parameters, NULL, ISA_INT64, return_extreme),
    VECTOR_GETTER("get_acc_val", "GET_ACC_VAL", vector_no_parameters, NULL, ISA_INT64, return_sum),
};

const isa_family vector_reduction_family = ISA_FAMILY(forms);
