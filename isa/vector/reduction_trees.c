#include "isa/vector/reduction_trees.h"

#include <math.h>

FITS_DETAIL(reduction_detail);

// Repeats are folded together, so that even the top of each tree fills host vectors.
enum { BATCH_REPEATS = 32, BATCH_BYTES = BATCH_REPEATS * VECTOR_MAX_LANES * sizeof(float) };

// What a masked lane counts as.
static uint32_t identity_bits(const vector_formula *f)
{
    if (f->op == VECTOR_ADD) {
        return 0;
    }
    float identity = f->op == VECTOR_MAX ? -INFINITY : INFINITY;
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

static uint64_t record_of(result_order order, uint64_t value, uint64_t index, unsigned bits)
{
    switch (order) {
    case VALUE_INDEX:
        return value | index << bits;
    case INDEX_VALUE:
        return index | value << bits;
    default:
        return index;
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
            record = record_of(order, value, index, bits);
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
        memset(target, isa_largest_tag(0, a + first * element_bytes, count * element_bytes), result_bytes);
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

const isa_behaviour vector_reduction_behaviour = {
    .footprint = vector_footprint, .execute = execute, .propagate = propagate};
const isa_behaviour vector_accumulation_behaviour = {.footprint = vector_footprint, .execute = execute};
