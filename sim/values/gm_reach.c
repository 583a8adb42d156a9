#include "sim/values/gm_reach.h"

gm_reach gm_reach_of_box(const isa_box *box, uint64_t address)
{
    gm_reach reach = {.start = address + box->offset_bytes, .end = address + isa_box_end(box)};
    uint64_t pitch_bytes = box->count[0] > 1 ? box->stride_bytes[0] : 0;
    for (int d = 1; d < 3 && pitch_bytes > 0; d++) {
        if (box->count[d] > 1 && box->stride_bytes[d] % pitch_bytes != 0) {
            pitch_bytes = 0;
        }
    }
    reach.pitch_bytes = pitch_bytes;
    reach.run_bytes = pitch_bytes ? box->run_bytes : reach.end - reach.start;
    return reach;
}

bool gm_reaches_meet(const gm_reach *a, const gm_reach *b)
{
    if (a->end <= b->start || b->end <= a->start) {
        return false;
    }
    uint64_t pitch_bytes = a->pitch_bytes ? a->pitch_bytes : b->pitch_bytes;
    if (pitch_bytes == 0 || (b->pitch_bytes != 0 && b->pitch_bytes != pitch_bytes)) {
        return true;
    }
    const gm_reach *first = a->start < b->start ? a : b;
    const gm_reach *second = first == a ? b : a;
    uint64_t column = (second->start - first->start) % pitch_bytes;
    return column < first->run_bytes || column + second->run_bytes > pitch_bytes;
}
