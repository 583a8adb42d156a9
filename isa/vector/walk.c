// Decoding a walk, and its footprint.
#include "isa/vector/walk.h"

// A count form enters counter mode, writes the mask and returns to normal mode.
enum { COUNT_FORM_SETTERS = 3 };

void vector_leave_count(isa_instruction *instruction, isa_call *call, uint64_t count)
{
    call->registers->mask[0] = count;
    call->registers->mask[1] = 0;
    call->registers->ctrl &= ~(UINT64_C(1) << ISA_CTRL_COUNTER_MASK);
    instruction->writes_state |= ISA_STATE_MASK_CLOBBERED | ISA_STATE_MASK_MODE;
    instruction->work.scalar_cycles = COUNT_FORM_SETTERS;
}

void vector_walk_unmasked(vector_walk *walk, unsigned lanes, uint32_t repeats)
{
    *walk = (vector_walk){.mask = vector_first_lanes(lanes), .repeats = repeats, .lanes = lanes};
}

void vector_walk_masked(vector_walk *walk, isa_instruction *instruction, isa_call *call, unsigned lanes, int field,
                        bool is_count)
{
    const uint64_t *mask = call->registers->mask;
    if (is_count) {
        vector_leave_count(instruction, call, call->arguments[field]);
    } else {
        instruction->reads_state |= ISA_STATE_MASK | ISA_STATE_MASK_MODE;
    }
    if (is_count || vector_ctrl_bit(call, ISA_CTRL_COUNTER_MASK)) {
        uint32_t count = (uint32_t)mask[0];
        vector_walk_unmasked(walk, lanes, count / lanes);
        walk->tail_lanes = count % lanes;
    } else {
        vector_walk_unmasked(walk, lanes, call->arguments[field]);
        walk->mask &= (vector_mask)mask[1] << 64 | mask[0];
    }
}

void vector_set_strides(isa_operand *operand, isa_call *call, unsigned blocks_per_repeat, uint64_t block_stride,
                        uint64_t repeat_stride)
{
    if (operand->writes && block_stride == 0) {
        isa_warn(call, ISA_BAD_RANGE, "a dst_block_stride of 0 is undefined on the card; it is taken as 1 here");
        block_stride = 1;
    }
    operand->blocks_per_repeat = blocks_per_repeat;
    operand->block_stride = block_stride;
    operand->repeat_stride = repeat_stride;
}

void vector_add_blocks(vector_walk *walk, isa_instruction *instruction, isa_call *call, int operand,
                       unsigned element_bits, uint64_t block_stride, uint64_t repeat_stride)
{
    isa_operand *walked = &instruction->operands[operand];
    vector_set_strides(walked, call, walk->lanes * element_bits / (8 * ISA_BLOCK_BYTES), block_stride, repeat_stride);
    walk->streams[walk->stream_count++] = (vector_stream){
        .repeat_stride_bytes = repeat_stride * ISA_BLOCK_BYTES,
        .block_stride = walked->block_stride,
        .element_bits = element_bits,
        .elements_per_block = walked->block_stride == 1 ? 0 : 8 * ISA_BLOCK_BYTES / element_bits,
        .operand = operand,
    };
}

vector_stream *vector_add_packed(vector_walk *walk, int operand, unsigned element_bits)
{
    vector_stream *stream = &walk->streams[walk->stream_count++];
    *stream = (vector_stream){
        .repeat_stride_bytes = walk->lanes * element_bits / 8, .element_bits = element_bits, .operand = operand};
    return stream;
}

void vector_walk_regular(vector_walk *walk, isa_instruction *instruction, isa_call *call, int field,
                         unsigned target_bits, unsigned source_bits)
{
    unsigned lanes = 8 * VECTOR_REPEAT_BYTES / (target_bits > source_bits ? target_bits : source_bits);
    bool is_count = vector_is_count_form(instruction, field);
    vector_walk_masked(walk, instruction, call, lanes, field, is_count);
    const uint64_t *strides = &call->arguments[field + 1];
    int operands = instruction->operand_count;
    for (int i = 0; i < operands; i++) {
        unsigned bits = i == 0 ? target_bits : source_bits;
        vector_add_blocks(walk, instruction, call, i, bits, is_count ? 1 : strides[i],
                          is_count ? lanes * bits / (8 * ISA_BLOCK_BYTES) : strides[operands + i]);
    }
}

// The elements of a stream that have a live lane.
static vector_mask live_elements(const vector_stream *stream, vector_mask lanes)
{
    if (stream->lanes_per_element <= 1) {
        return lanes;
    }
    vector_mask group = vector_first_lanes(stream->lanes_per_element);
    vector_mask elements = 0;
    for (unsigned element = 0; lanes; element++) {
        elements |= (vector_mask)((lanes & group) != 0) << element;
        lanes = lanes >> 1 >> (stream->lanes_per_element - 1);
    }
    return elements;
}

static unsigned count_lanes(vector_mask mask)
{
    return __builtin_popcountll((uint64_t)mask) + __builtin_popcountll((uint64_t)(mask >> 64));
}

void vector_count_work(const vector_walk *walk, isa_instruction *instruction, const char *rate, unsigned flops_per_lane)
{
    const vector_stream *target = &walk->streams[0];
    instruction->work.rate = rate;
    instruction->work.steps = vector_repeats_with_tail(walk);
    for (int number = 0; number < VECTOR_SPANS; number++) {
        vector_span span = vector_span_at(walk, number);
        uint64_t repeats = span.repeats;
        if (repeats > 0) {
            instruction->work.flops += repeats * count_lanes(span.mask) * flops_per_lane;
            instruction->work.bytes +=
                repeats * count_lanes(live_elements(target, span.mask)) * target->element_bits / 8;
        }
    }
    if (target->operand == VECTOR_NO_OPERAND) {
        instruction->work.bytes = 0;
    }
}

static unsigned lowest_lane(vector_mask mask)
{
    uint64_t low = (uint64_t)mask;
    uint64_t high = (uint64_t)(mask >> 64);
    if (low) {
        return __builtin_ctzll(low);
    }
    return high ? 64 + __builtin_ctzll(high) : VECTOR_MAX_LANES;
}

void vector_lay_out(vector_layout *layout, const vector_stream *stream, vector_mask mask)
{
    unsigned block_shift = __builtin_ctz(stream->elements_per_block ? stream->elements_per_block : VECTOR_MAX_LANES);
    unsigned bits = stream->element_bits;
    layout->repeat_stride_bytes = stream->repeat_stride_bytes;
    layout->piece_count = 0;
    for (mask = live_elements(stream, mask); mask;) {
        unsigned first = lowest_lane(mask);
        unsigned run_end = lowest_lane(~(mask | vector_first_lanes(first)));
        mask &= ~vector_first_lanes(run_end);
        while (first < run_end) {
            unsigned block = first >> block_shift;
            unsigned block_end = (block + 1) << block_shift;
            unsigned end = run_end < block_end ? run_end : block_end;
            layout->pieces[layout->piece_count++] = (vector_piece){
                .memory_offset = block * stream->block_stride * ISA_BLOCK_BYTES + stream->offset_bytes +
                                 (first - (block << block_shift)) * bits / 8,
                .packed_offset = first * bits / 8,
                .bytes = (end - first) * bits / 8,
            };
            first = end;
        }
    }
}

void vector_boxes_finish(vector_boxes *boxes)
{
    if (boxes->count == 0) {
        return;
    }
    isa_box box = boxes->pattern;
    box.offset_bytes += boxes->start;
    box.run_bytes = boxes->run_bytes;
    box.stride_bytes[0] = boxes->stride_bytes;
    box.count[0] = boxes->count;
    // A stride of 0 touches nothing new.
    for (int d = 0; d < 3; d++) {
        box.count[d] = box.stride_bytes[d] ? box.count[d] : 1;
    }
    isa_footprint_add(boxes->footprint, box);
    boxes->count = 0;
}

void vector_boxes_add(vector_boxes *boxes, uint64_t offset_bytes, uint64_t run_bytes)
{
    if (boxes->count > 0 && run_bytes == boxes->run_bytes && offset_bytes >= boxes->start) {
        if (boxes->count == 1) {
            boxes->stride_bytes = offset_bytes - boxes->start;
        }
        if (offset_bytes == boxes->start + boxes->count * boxes->stride_bytes) {
            boxes->count++;
            return;
        }
    }
    vector_boxes_finish(boxes);
    boxes->start = offset_bytes;
    boxes->run_bytes = run_bytes;
    boxes->count = 1;
}

static void add_span(isa_footprint *footprint, const vector_stream *stream, vector_span span, bool write)
{
    vector_layout layout;
    vector_lay_out(&layout, stream, span.mask);
    vector_boxes boxes = {.footprint = footprint,
                          .pattern = {.offset_bytes = span.first * layout.repeat_stride_bytes,
                                      .stride_bytes = {0, layout.repeat_stride_bytes},
                                      .count = {1, span.repeats, 1},
                                      .operand = stream->operand,
                                      .write = write}};
    for (int i = 0; i < layout.piece_count; i++) {
        vector_boxes_add(&boxes, layout.pieces[i].memory_offset, layout.pieces[i].bytes);
    }
    vector_boxes_finish(&boxes);
}

static bool is_one_run(const vector_walk *walk, const vector_stream *stream)
{
    return stream->elements_per_block == 0 && stream->lanes_per_element == 0 &&
           stream->repeat_stride_bytes * 8 == walk->lanes * stream->element_bits &&
           walk->mask == vector_first_lanes(walk->lanes);
}

static void add_stream(isa_footprint *footprint, const vector_walk *walk, const vector_stream *stream, bool write)
{
    if (is_one_run(walk, stream)) {
        uint64_t size_bytes = vector_total_lanes(walk) * stream->element_bits / 8;
        isa_footprint_add_rows(footprint, stream->operand, write, 0, size_bytes, 1, 0);
        return;
    }
    for (int number = 0; number < VECTOR_SPANS; number++) {
        vector_span span = vector_span_at(walk, number);
        if (span.repeats > 0) {
            add_span(footprint, stream, span, write);
        }
    }
}

void vector_footprint(const isa_instruction *instruction, isa_footprint *footprint)
{
    const vector_walk *walk = DETAIL(vector_walk, instruction);
    for (int i = walk->stream_count - 1; i >= 0; i--) {
        const vector_stream *stream = &walk->streams[i];
        if (stream->operand == VECTOR_NO_OPERAND) {
            continue;
        }
        if (instruction->operands[stream->operand].reads) {
            add_stream(footprint, walk, stream, false);
        }
        if (instruction->operands[stream->operand].writes) {
            add_stream(footprint, walk, stream, true);
        }
    }
}
