#include "isa/vector/elementwise.h"

#include <inttypes.h>

typedef struct {
    vector_walk walk;
    vector_formula formula;
} elementwise_detail;

FITS_DETAIL(elementwise_detail);

const vector_cost vector_basic_cost = {"vector_basic", "vector_basic"};

typedef enum {
    PLAIN,
    ACCUMULATING, // its second source may be what an earlier repeat wrote, and integers may saturate
    MULTIPLY_ADD, // it reads its target
    ESTIMATE,
    SHIFT,
    MOVE,
} operation_kind;

static const operation_kind kinds[] = {
#define OPERATION(name_, kind_, ...) [VECTOR_##name_] = (kind_),
#include "isa/vector/operations.def"
#undef OPERATION
    [VECTOR_COPY] = MOVE,
    [VECTOR_FILL] = MOVE,
    [VECTOR_CONVERT] = MOVE,
};

static int64_t larger(int64_t x, int64_t y)
{
    return x > y ? x : y;
}

static int64_t unbounded_result(vector_op op, int64_t x, int64_t y)
{
    switch (op) {
#define NONE (__builtin_trap(), x)
#define OPERATION(name_, kind_, call_, intrinsic_, mnemonic_, shape_, types_, cost_, reals_, integers_, unbounded_)    \
    case VECTOR_##name_:                                                                                               \
        return unbounded_;
#include "isa/vector/operations.def"
#undef OPERATION
    case VECTOR_COPY:
    case VECTOR_FILL:
    case VECTOR_CONVERT:
        break;
    }
    return x;
}

static void saturating_kernel(const void *argument, uint8_t *target, const uint8_t *a, const uint8_t *b, size_t lanes)
{
    const vector_formula *f = argument;
    unsigned bits = isa_type_bits(f->source);
    for (size_t i = 0; i < lanes; i++) {
        int64_t x = isa_integer_value(vector_element(a, i, bits), f->source);
        int64_t y = isa_integer_value(b ? vector_element(b, i, bits) : f->scalar, f->source);
        int64_t result = unbounded_result(f->op, x, y);
        vector_set_element(target, i, isa_type_bits(f->target), isa_clamp_integer(result, f->target));
    }
}

static bool converts_through_float(const vector_formula *f)
{
    bool to_byte = (f->target == ISA_INT8 || f->target == ISA_UINT8) && f->saturates_integers;
    return f->rounding == ISA_ROUND_EVEN && f->source != f->target && f->source != ISA_INT4 && f->source != ISA_INT64 &&
           (isa_is_real(f->target) || to_byte);
}

static vector_kernel *kernel_for(const vector_formula *f, const vector_loops *loops)
{
    if (f->op == VECTOR_CONVERT) {
        return converts_through_float(f) ? loops->reals : vector_convert_exactly;
    }
    if (isa_is_real(f->source) && f->op != VECTOR_FILL) {
        return loops->reals;
    }
    bool saturates = f->saturates_integers || f->source != f->target;
    return saturates && kinds[f->op] == ACCUMULATING ? saturating_kernel : loops->integers;
}

static void execute(const isa_instruction *instruction, const isa_context *context)
{
    const elementwise_detail *detail = DETAIL(elementwise_detail, instruction);
    uint8_t *data[ISA_MAX_OPERANDS];
    vector_map(&detail->walk, vector_operand_data(instruction, data), instruction->operands[0].reads,
               kernel_for(&detail->formula, vector_loops_at(context->simd)), &detail->formula);
}

static void propagate(const isa_instruction *instruction, const isa_shadow *shadow, const isa_context *context)
{
    const elementwise_detail *detail = DETAIL(elementwise_detail, instruction);
    if (detail->formula.op == VECTOR_COPY) {
        vector_map(&detail->walk, shadow->tags, false, vector_loops_at(context->simd)->integers, &detail->formula);
    } else {
        vector_map_tags(&detail->walk, shadow->tags, instruction->operands[0].reads);
    }
}

static const isa_behaviour behaviour = {.footprint = vector_footprint, .execute = execute, .propagate = propagate};

bool vector_elementwise_status(const isa_instruction *instruction, uint64_t *status)
{
    if (instruction->behaviour != &behaviour) {
        return false;
    }
    const elementwise_detail *detail = DETAIL(elementwise_detail, instruction);
    if (detail->formula.op != VECTOR_COPY && detail->formula.op != VECTOR_FILL) {
        uint8_t *data[ISA_MAX_OPERANDS];
        uint64_t raised = 0;
        const vector_status_note note = {&detail->formula, instruction->operands[0].reads, &raised};
        vector_map(&detail->walk, vector_operand_data(instruction, data), true, vector_note_status, &note);
        *status |= raised;
    }
    return true;
}

static unsigned flops_per_lane(operation_kind kind)
{
    if (kind == MOVE) {
        return 0;
    }
    return kind == MULTIPLY_ADD ? 2 : 1;
}

// asc_sub_scalar adds 0 - value, worked out in float whatever the type, so a large int32_t loses its low bits.
static uint64_t negated_through_float(uint64_t bits, isa_type type)
{
    if (isa_is_real(type)) {
        return isa_round_real(0.0F - isa_real_value(bits, type), type, ISA_ROUND_EVEN);
    }
    return isa_clamp_whole(-(float)isa_integer_value(bits, type), ISA_INT32);
}

static bool take_scalar(vector_formula *f, const vector_elementwise *variant, isa_call *call, uint64_t bits)
{
    f->scalar = variant->negates_scalar ? negated_through_float(bits, f->source) : bits;
    if (kinds[f->op] == SHIFT && bits > isa_type_bits(f->source)) {
        return isa_refuse(call, ISA_BAD_RANGE, "a shift by %" PRIu64 " is more than the %u bits of %s", bits,
                          isa_type_bits(f->source), isa_type_name(f->source));
    }
    if (variant->negates_scalar && f->source == ISA_INT32 && (uint32_t)(f->scalar + bits) != 0) {
        isa_warn(call, ISA_BAD_RANGE, "the value goes through a float, so %" PRId64 " is subtracted and not %" PRId64,
                 -isa_integer_value(f->scalar, ISA_INT32), isa_integer_value(bits, ISA_INT32));
    }
    return true;
}

static bool has_whole_int4_pairs(const vector_walk *walk)
{
    vector_mask even_lanes = ~(vector_mask)0 / 3;
    return walk->tail_lanes % 2 == 0 && (walk->mask & even_lanes) == (walk->mask >> 1 & even_lanes);
}

static vector_sharing sharing_of(const elementwise_detail *detail, int stream)
{
    const vector_formula *f = &detail->formula;
    const vector_stream *streams = detail->walk.streams;
    if (streams[0].element_bits != streams[stream].element_bits) {
        return kinds[f->op] == MULTIPLY_ADD ? VECTOR_APART : VECTOR_SAME_REPEAT;
    }
    bool accumulates = kinds[f->op] == ACCUMULATING;
    bool stands_still = streams[0].repeat_stride_bytes == 0 || streams[stream].repeat_stride_bytes == 0;
    return stream == 2 && accumulates && f->source != ISA_INT16 && stands_still ? VECTOR_FEEDS_BACK : VECTOR_SAME_LANES;
}

// The vendor's wrappers for asc_rsqrt_sync, and for asc_sub_relu_sync where it narrows, only make the plain call.
static void drop_missing_barrier(const vector_formula *f, isa_call *call)
{
    if (call->ends_with_barrier && (f->op == VECTOR_RSQRT || (f->op == VECTOR_SUB_RELU && f->source != f->target))) {
        call->ends_with_barrier = false;
        isa_warn(call, ISA_BAD_FLAG,
                 "its _sync form has no barrier in the vendor's header, and so none here; make the plain call and "
                 "then asc_sync()");
    }
}

bool vector_decode_variant(isa_instruction *instruction, isa_call *call, const vector_elementwise *variant)
{
    elementwise_detail *detail = DETAIL(elementwise_detail, instruction);
    vector_formula *f = &detail->formula;
    *f = vector_formula_of(call, variant->op);
    f->rounding = variant->rounding;
    f->rounds_shift = variant->rounds_shift;
    drop_missing_barrier(f, call);

    int field = instruction->operand_count;
    bool has_scalar = instruction->form->parameters[field].kind == ISA_VALUE || kinds[f->op] == SHIFT;
    if (has_scalar && !take_scalar(f, variant, call, call->arguments[field++])) {
        return false;
    }
    instruction->behaviour = &behaviour;
    instruction->operands[0].reads = kinds[f->op] == MULTIPLY_ADD;
    instruction->is_estimate = kinds[f->op] == ESTIMATE;
    vector_walk_regular(&detail->walk, instruction, call, field, isa_type_bits(f->target), isa_type_bits(f->source));
    if ((f->source == ISA_INT4 || f->target == ISA_INT4) && !has_whole_int4_pairs(&detail->walk)) {
        return isa_refuse(call, ISA_BAD_RANGE,
                          "int4b_t elements go in pairs: a count must be even, and a mask must treat both alike");
    }
    const char *rate = f->source == ISA_HALF ? variant->cost->half_rate : variant->cost->rate;
    vector_count_work(&detail->walk, instruction, rate, flops_per_lane(kinds[f->op]));
    for (int stream = 1; stream < detail->walk.stream_count; stream++) {
        if (!vector_check_overlap(&detail->walk, instruction, call, stream, sharing_of(detail, stream))) {
            return false;
        }
    }
    return true;
}

bool vector_decode_elementwise(isa_instruction *instruction, isa_call *call)
{
    return vector_decode_variant(instruction, call, instruction->form->variant);
}
