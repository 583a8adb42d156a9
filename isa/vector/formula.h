// What happens in each lane, apart from how the lanes are walked.
#pragma once

#include "isa/numbers.h"
#include "isa/vector/walk.h"

typedef enum {
#define OPERATION(name_, ...) VECTOR_##name_,
#include "isa/vector/operations.def"
#undef OPERATION
    // These compute nothing between loading a lane as the source's type and storing it as the target's.
    VECTOR_COPY,
    VECTOR_FILL,
    VECTOR_CONVERT,
} vector_op;

typedef struct {
    uint64_t scalar;         // in the source type
    uint8_t op;              // vector_op
    uint8_t source, target;  // isa_type
    uint8_t rounding;        // isa_rounding, of a conversion
    bool rounds_shift;       // a right shift adds the last bit that it drops
    bool saturates_reals;    // CTRL[48] is clear
    bool saturates_integers; // CTRL[53] for arithmetic, CTRL[59] for a conversion
} vector_formula;

vector_formula vector_formula_of(const isa_call *call, vector_op op);

// The loops that are compiled once for each SIMD level, from one source. The argument of a kernel is its formula.
typedef struct {
    // Arithmetic on half and float, and the conversions that round to even and that float can carry.
    vector_kernel *reals;
    // Wrapping arithmetic, logic and moves on 16 and 32 bits.
    vector_kernel *integers;
    // Reduces each `group` of adjacent lanes as a tree over neighbours. `lanes` is a multiple of 64. Both `results` and
    // `scratch` need room for `lanes` floats.
    void (*fold)(const vector_formula *formula, uint8_t *results, const uint8_t *source, size_t lanes, unsigned group,
                 uint8_t *scratch);
} vector_loops;

extern const vector_loops vector_portable_loops, vector_avx2_loops, vector_avx512_loops;

const vector_loops *vector_loops_at(isa_simd_level level);

// The card's estimates of 1 / x and 1 / sqrt(x), which have 8 bits.
float vector_estimate_inverse(float x);
float vector_estimate_inverse_root(float x);

// One element at a time, for every conversion in every mode.
vector_kernel vector_convert_exactly;

// Adds to `*status` what the lanes raise, and leaves the target as it is.
typedef struct {
    const vector_formula *formula;
    bool reads_target;
    uint64_t *status;
} vector_status_note;
vector_kernel vector_note_status;

static inline uint64_t vector_element(const uint8_t *elements, size_t index, unsigned bits)
{
    uint64_t element = 0;
    switch (bits) {
    case 4:
        return elements[index / 2] >> (index % 2 * 4) & 0xf;
    case 8:
        return elements[index];
    case 16:
        memcpy(&element, elements + index * 2, 2);
        return element;
    case 32:
        memcpy(&element, elements + index * 4, 4);
        return element;
    default:
        memcpy(&element, elements + index * 8, 8);
        return element;
    }
}

// int4 elements must be set in order: an even one clears its neighbour.
static inline void vector_set_element(uint8_t *elements, size_t index, unsigned bits, uint64_t element)
{
    switch (bits) {
    case 4:
        elements[index / 2] = index % 2 ? elements[index / 2] | element << 4 : element & 0xf;
        break;
    case 8:
        elements[index] = element;
        break;
    case 16:
        memcpy(elements + index * 2, &element, 2);
        break;
    case 32:
        memcpy(elements + index * 4, &element, 4);
        break;
    default:
        memcpy(elements + index * 8, &element, 8);
    }
}
