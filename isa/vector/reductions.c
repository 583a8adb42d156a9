// Sums, maxima and minima over pairs, blocks and whole repeats.
#include "isa/vector/formula.h"

#include <inttypes.h>
#include <math.h>

typedef enum { OVER_PAIRS, OVER_BLOCKS, OVER_REPEATS } reduction_scope;
typedef enum { VALUE_INDEX, INDEX_VALUE, ONLY_VALUE, ONLY_INDEX } result_order; // as in Order_t

typedef struct {
    uint8_t op;          // vector_op
    uint8_t scope;       // reduction_scope
    uint8_t order;       // result_order
    bool to_accumulator; // and not to the target
} reduction;

typedef struct {
    vector_walk walk;
    vector_formula formula;
    reduction kind;
} reduction_detail;

FITS_DETAIL(reduction_detail);

// Repeats are folded together, so that even the top of each tree fills host vectors.
enum { BATCH_REPEATS = 32, BATCH_BYTES = BATCH_REPEATS * VECTOR_MAX_LANES * sizeof(float) };

// What a masked lane counts as.
static uint32_t identity_bits(const vector_formula *f)
{
    float identity = f->op == VECTOR_ADD ? 0.0F : f->op == VECTOR_MAX ? -INFINITY : INFINITY;
    return f->source == ISA_HALF ? isa_float_to_half(identity) * 0x10001U : isa_float_bits(identity);
}

// Orders values as the unit does, with -0 below +0. A NaN beats everything, whichever way the reduction goes.
static int64_t rank(const vector_formula *f, uint32_t bits)
{
    float value = isa_real_value(bits, f->source);
    if (isnan(value)) {
        return INT64_MAX;
    }
    int64_t magnitude = isa_float_bits(value) & INT32_MAX;
    int64_t order = signbit(value) ? -magnitude - 1 : magnitude;
    return f->op == VECTOR_MAX ? order : -order;
}

static uint32_t first_extreme(const vector_formula *f, const uint8_t *elements, unsigned count, vector_mask live)
{
    unsigned bits = f->source == ISA_HALF ? 16 : 32;
    int64_t best = INT64_MIN;
    uint32_t index = 0;
    for (unsigned i = 0; i < count; i++, live >>= 1) {
        int64_t candidate = live & 1 ? rank(f, vector_element(elements, i, bits)) : INT64_MIN;
        if (candidate > best) {
            best = candidate;
            index = i;
        }
    }
    return index;
}

// A batch of repeats of one span, packed and folded.
typedef struct {
    vector_span span;
    const uint8_t *sources;
    const uint8_t *values;
} batch;

// Keeps the extreme of all repeats so far, for asc_get_reduce_max_cnt and asc_get_reduce_min_cnt.
static void note_extreme(const reduction_detail *detail, const batch *folded, isa_vector_results *results)
{
    const vector_formula *f = &detail->formula;
    uint32_t repeat = first_extreme(f, folded->values, folded->span.repeats, ~(vector_mask)0);
    uint32_t bits = vector_element(folded->values, repeat, isa_type_bits(f->source));
    if (folded->span.first == 0 || rank(f, bits) > rank(f, results->extreme_bits)) {
        const uint8_t *lanes = folded->sources + repeat * VECTOR_REPEAT_BYTES;
        results->extreme_bits = bits;
        results->extreme_index = (folded->span.first + repeat) * detail->walk.lanes +
                                 first_extreme(f, lanes, detail->walk.lanes, folded->span.mask);
    }
}

// The repeats' sums are added in order, each time rounded to the source's type.
static void accumulate(const reduction_detail *detail, const batch *folded, const isa_context *context)
{
    size_t element_bytes = isa_type_bits(detail->formula.source) / 8;
    uint8_t *sum = (uint8_t *)&context->results->sum_bits;
    for (uint32_t i = 0; i < folded->span.repeats; i++) {
        vector_loops_at(context->simd)->reals(&detail->formula, sum, sum, folded->values + i * element_bytes, 1);
    }
}

static void write_results(const reduction_detail *detail, const batch *folded, const vector_layout *layout,
                          uint8_t *target)
{
    const vector_formula *f = &detail->formula;
    result_order order = detail->kind.order;
    unsigned bits = isa_type_bits(f->source);
    size_t values_bytes = VECTOR_REPEAT_BYTES / detail->walk.streams[0].lanes_per_element;
    for (uint32_t i = 0; i < folded->span.repeats; i++) {
        const uint8_t *results = folded->values + i * values_bytes;
        uint64_t record;
        if (order != ONLY_VALUE) {
            uint64_t value = vector_element(results, 0, bits);
            uint64_t index =
                first_extreme(f, folded->sources + i * VECTOR_REPEAT_BYTES, detail->walk.lanes, folded->span.mask);
            record = order == VALUE_INDEX ? value | index << bits : index;
            if (order == INDEX_VALUE) {
                record |= value << bits;
            }
            results = (const uint8_t *)&record;
        }
        vector_unpack(layout, target, results, folded->span.first + i);
    }
}

static void reduce_span(const isa_instruction *instruction, const isa_context *context, vector_span span)
{
    const reduction_detail *detail = DETAIL(reduction_detail, instruction);
    const vector_walk *walk = &detail->walk;
    uint8_t *packed = context->scratch;
    uint8_t *values = packed + BATCH_BYTES;
    vector_layout target;
    vector_layout source;
    vector_lay_out(&target, &walk->streams[0], span.mask);
    vector_lay_out(&source, &walk->streams[1], span.mask);
    bool dense = source.pieces[0].bytes == VECTOR_REPEAT_BYTES && source.repeat_stride_bytes == VECTOR_REPEAT_BYTES &&
                 !walk->target_overlaps;
    if (span.mask != vector_first_lanes(walk->lanes)) {
        uint32_t identity = identity_bits(&detail->formula);
        size_t words = (span.repeats < BATCH_REPEATS ? span.repeats : BATCH_REPEATS) * VECTOR_REPEAT_BYTES / 4;
        for (size_t i = 0; i < words; i++) {
            vector_set_element(packed, i, 32, identity);
        }
    }
    for (uint32_t done = 0; done < span.repeats; done += BATCH_REPEATS) {
        uint32_t repeats = span.repeats - done < BATCH_REPEATS ? span.repeats - done : BATCH_REPEATS;
        batch folded = {{span.mask, span.first + done, repeats}, packed, values};
        if (dense) {
            folded.sources = instruction->operands[1].data + (uint64_t)folded.span.first * VECTOR_REPEAT_BYTES;
        }
        for (uint32_t i = 0; !dense && i < repeats; i++) {
            vector_pack(&source, packed + i * VECTOR_REPEAT_BYTES, instruction->operands[1].data,
                        folded.span.first + i);
        }
        vector_loops_at(context->simd)
            ->fold(&detail->formula, values, folded.sources, repeats * walk->lanes, walk->streams[0].lanes_per_element,
                   values + BATCH_BYTES);
        if (detail->kind.to_accumulator) {
            accumulate(detail, &folded, context);
            continue;
        }
        if (instruction->writes_state & ISA_STATE_VECTOR_RESULT) {
            note_extreme(detail, &folded, context->results);
        }
        write_results(detail, &folded, &target, instruction->operands[0].data);
    }
}

static void execute(const isa_instruction *instruction, const isa_context *context)
{
    if (DETAIL(reduction_detail, instruction)->kind.to_accumulator) {
        context->results->sum_bits = 0;
    }
    for (int number = 0; number < VECTOR_SPANS; number++) {
        vector_span span = vector_span_at(DETAIL(vector_walk, instruction), number);
        if (span.repeats > 0) {
            reduce_span(instruction, context, span);
        }
    }
}

static void tag_kernel(const void *argument, uint8_t *target, const uint8_t *a, const uint8_t *b, size_t lanes)
{
    (void)b;
    const vector_stream *streams = argument;
    size_t group = streams[0].lanes_per_element;
    size_t result_bytes = streams[0].element_bits / 8;
    size_t element_bytes = streams[1].element_bits / 8;
    for (size_t first = 0; first < lanes; first += group, target += result_bytes) {
        size_t count = lanes - first < group ? lanes - first : group;
        memset(target, vector_largest_tag(0, a + first * element_bytes, count * element_bytes), result_bytes);
    }
}

static void propagate(const isa_instruction *instruction, const isa_shadow *shadow, const isa_context *context)
{
    (void)context;
    vector_walk walk = *DETAIL(vector_walk, instruction);
    // One repeat at a time: the results of a partial repeat may be adjacent where its lanes are not.
    walk.target_overlaps = true;
    vector_map(&walk, shadow->tags, false, tag_kernel, walk.streams);
}

static const isa_behaviour behaviour = {.footprint = vector_footprint, .execute = execute, .propagate = propagate};

static const isa_behaviour accumulating_behaviour = {.footprint = vector_footprint, .execute = execute};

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

static bool issue(isa_instruction *instruction, isa_call *call, const reduction *kind)
{
    reduction_detail *detail = DETAIL(reduction_detail, instruction);
    vector_walk *walk = &detail->walk;
    detail->kind = *kind;
    detail->formula = vector_formula_of(call, kind->op);

    unsigned bits = isa_type_bits(call->source_type);
    unsigned lanes = 8 * VECTOR_REPEAT_BYTES / bits;
    unsigned group = kind->scope == OVER_PAIRS ? 2 : kind->scope == OVER_BLOCKS ? lanes / ISA_BLOCKS_PER_REPEAT : lanes;
    unsigned result_bits = kind->order == ONLY_VALUE ? bits : kind->order == ONLY_INDEX ? 32 : 2 * bits;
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
    instruction->behaviour = &behaviour;
    if (kind->to_accumulator) {
        instruction->behaviour = &accumulating_behaviour;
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
