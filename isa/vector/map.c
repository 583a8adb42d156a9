// Running a kernel over a walk.
#include "isa/vector/walk.h"

// The widest repeat is that of the 128 offsets of a 16-bit gather.
enum { STAGE_BYTES = 2 * VECTOR_REPEAT_BYTES };

static unsigned lanes_to_last(vector_mask mask)
{
    uint64_t high = (uint64_t)(mask >> 64);
    return high ? 128 - __builtin_clzll(high) : 64 - __builtin_clzll((uint64_t)mask);
}

// Packed elements go to the kernel where they are. Others are gathered on a stage, one repeat at a time.
static void map_span(const vector_walk *walk, vector_span span, uint8_t *const *data, bool reads_target,
                     vector_kernel *kernel, const void *argument)
{
    vector_layout layouts[VECTOR_MAX_STREAMS];
    _Alignas(64) uint8_t stages[VECTOR_MAX_STREAMS][STAGE_BYTES];
    bool staged[VECTOR_MAX_STREAMS] = {false};
    uint8_t *at[VECTOR_MAX_STREAMS] = {NULL};
    size_t lanes = lanes_to_last(span.mask);
    bool has_holes = span.mask != vector_first_lanes(lanes);
    bool dense = lanes == walk->lanes; // so that all the repeats take one call
    for (int i = 0; i < walk->stream_count; i++) {
        vector_lay_out(&layouts[i], &walk->streams[i], span.mask);
        staged[i] = has_holes || walk->streams[i].elements_per_block || (i == 0 && walk->target_overlaps);
        if (staged[i] || layouts[i].repeat_stride_bytes != layouts[i].pieces[0].bytes) {
            dense = false;
        }
        if (has_holes) {
            memset(stages[i], 0, STAGE_BYTES);
        }
    }
    uint64_t calls = dense ? 1 : span.repeats;
    for (uint64_t repeat = span.first; repeat < span.first + calls; repeat++) {
        for (int i = 0; i < walk->stream_count; i++) {
            at[i] = staged[i] ? stages[i] : data[i] + repeat * layouts[i].repeat_stride_bytes;
            if (staged[i] && (i > 0 || reads_target)) {
                vector_pack(&layouts[i], stages[i], data[i], repeat);
            }
        }
        kernel(argument, at[0], at[1], at[2], dense ? lanes * span.repeats : lanes);
        if (staged[0]) {
            vector_unpack(&layouts[0], data[0], stages[0], repeat);
        }
    }
}

void vector_map(const vector_walk *walk, uint8_t *const *data, bool reads_target, vector_kernel *kernel,
                const void *argument)
{
    for (int number = 0; number < VECTOR_SPANS; number++) {
        vector_span span = vector_span_at(walk, number);
        if (span.repeats > 0) {
            map_span(walk, span, data, reads_target, kernel, argument);
        }
    }
}

typedef struct {
    unsigned target_bits, source_bits;
    bool reads_target;
} tag_shape;

// Constant sizes let the compiler unroll the common shapes.
static inline __attribute__((always_inline)) void merge_tags(uint8_t *target, const uint8_t *a, const uint8_t *b,
                                                             size_t groups, size_t target_bytes, size_t source_bytes,
                                                             bool reads_target)
{
    for (size_t i = 0; i < groups; i++) {
        uint8_t tag = reads_target ? isa_largest_tag(0, target + i * target_bytes, target_bytes) : 0;
        tag = isa_largest_tag(tag, a + i * source_bytes, source_bytes);
        tag = isa_largest_tag(tag, b + i * source_bytes, source_bytes);
        memset(target + i * target_bytes, tag, target_bytes);
    }
}

static bool all_defined(const uint8_t *tags, size_t size_bytes)
{
    return tags[0] == 0 && memcmp(tags, tags + 1, size_bytes - 1) == 0;
}

static void merge_some_tags(const tag_shape *shape, uint8_t *target, const uint8_t *a, const uint8_t *b, size_t lanes)
{
    size_t target_bytes = lanes * shape->target_bits / 8;
    size_t source_bytes = lanes * shape->source_bits / 8;
    if (all_defined(a, source_bytes) && all_defined(b, source_bytes) &&
        (!shape->reads_target || all_defined(target, target_bytes))) {
        memset(target, 0, target_bytes);
    } else if (shape->target_bits == 32 && shape->source_bits == 32) {
        merge_tags(target, a, b, lanes, 4, 4, shape->reads_target);
    } else if (shape->target_bits == 16 && shape->source_bits == 16) {
        merge_tags(target, a, b, lanes, 2, 2, shape->reads_target);
    } else {
        // Two int4 lanes share a byte, and so a tag.
        size_t groups = shape->target_bits == 4 || shape->source_bits == 4 ? lanes / 2 : lanes;
        merge_tags(target, a, b, groups, target_bytes / groups, source_bytes / groups, shape->reads_target);
    }
}

static void tag_kernel(const void *argument, uint8_t *target, const uint8_t *a, const uint8_t *b, size_t lanes)
{
    const tag_shape *shape = argument;
    if (!a) {
        memset(target, 0, lanes * shape->target_bits / 8);
        return;
    }
    b = b ? b : a;
    // Undefined bytes are mostly a short tail, so stretches without any take the quick way.
    for (size_t first = 0; first < lanes; first += VECTOR_MAX_LANES) {
        size_t source_offset = first * shape->source_bits / 8;
        merge_some_tags(shape, target + first * shape->target_bits / 8, a + source_offset, b + source_offset,
                        lanes - first < VECTOR_MAX_LANES ? lanes - first : VECTOR_MAX_LANES);
    }
}

void vector_map_tags(const vector_walk *walk, uint8_t *const *tags, bool reads_target)
{
    tag_shape shape = {walk->streams[0].element_bits, walk->streams[1].element_bits, reads_target};
    vector_map(walk, tags, reads_target, tag_kernel, &shape);
}
