#include "isa/instruction.h"

#include <assert.h>

void isa_footprint_add(isa_footprint *footprint, isa_box box)
{
    if (box.run_bytes == 0 || box.count[0] == 0 || box.count[1] == 0 || box.count[2] == 0) {
        return;
    }
    assert(footprint->box_count < ISA_MAX_BOXES);
    isa_box *folded = &footprint->boxes[footprint->box_count++];
    *folded = (isa_box){.offset_bytes = box.offset_bytes,
                        .run_bytes = box.run_bytes,
                        .count = {1, 1, 1},
                        .operand = box.operand,
                        .write = box.write};
    int kept = 0;
    for (int d = 0; d < 3; d++) {
        if (box.count[d] == 1) {
            continue;
        }
        if (kept == 0 && box.stride_bytes[d] == folded->run_bytes) {
            folded->run_bytes *= box.count[d];
        } else {
            folded->count[kept] = box.count[d];
            folded->stride_bytes[kept++] = box.stride_bytes[d];
        }
    }
}

void isa_footprint_add_rows(isa_footprint *footprint, int operand, bool write, uint64_t offset_bytes,
                            uint64_t run_bytes, uint32_t count, uint64_t stride_bytes)
{
    isa_footprint_add(footprint, (isa_box){.offset_bytes = offset_bytes,
                                           .run_bytes = run_bytes,
                                           .stride_bytes = {stride_bytes},
                                           .count = {count, 1, 1},
                                           .operand = (uint8_t)operand,
                                           .write = write});
}
