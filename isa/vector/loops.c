// The arithmetic of the vector unit, compiled once for each SIMD level. Every level gives the same bits: each step is
// one IEEE operation, and every NaN leaves as the same NaN.
#include "isa/vector/formula.h"
#include "isa/vector/simd.h"

#define HALF_MAX 65504.0F
#define BFLOAT16_MAX 0x1.fep127F

// NaN becomes 0.
SIMD_INLINE simd_reals clamp(simd_reals x, float lowest, float highest)
{
    x = (simd_reals)((simd_words)x & ~simd_is_nan(x));
    return simd_lesser(simd_splat(highest), simd_greater(simd_splat(lowest), x));
}

SIMD_INLINE simd_reals canonical(simd_reals x)
{
    return simd_pick(simd_is_nan(x), simd_splat(isa_float_from_bits(ISA_FLOAT_NAN_BITS)), x);
}

SIMD_INLINE simd_reals load(isa_type type, const uint8_t *from)
{
    simd_halves halves;
    switch (type) {
    case ISA_FLOAT:
        return (simd_reals)simd_load_words(type, from);
    case ISA_HALF:
        memcpy(&halves, from, sizeof halves);
        return simd_from_halves(halves);
    case ISA_BFLOAT16:
        return (simd_reals)((simd_bits)simd_load_words(type, from) << 16);
    default:
        return __builtin_convertvector(simd_load_words(type, from), simd_reals);
    }
}

SIMD_INLINE simd_halves to_halves(simd_reals x, bool saturates)
{
    return simd_to_halves(saturates ? clamp(x, -HALF_MAX, HALF_MAX) : canonical(x));
}

// The value that an intermediate result has once the unit holds it as `type`.
SIMD_INLINE simd_reals held_as(isa_type type, simd_reals x, bool saturates)
{
    return type == ISA_HALF ? simd_from_halves(to_halves(x, saturates)) : x;
}

SIMD_INLINE void store(isa_type type, uint8_t *to, simd_reals x, bool saturates)
{
    if (type == ISA_FLOAT) {
        simd_store_words(4, to, (simd_words)canonical(x));
    } else if (type == ISA_HALF) {
        simd_halves halves = to_halves(x, saturates);
        memcpy(to, &halves, sizeof halves);
    } else if (type == ISA_BFLOAT16) {
        x = saturates ? clamp(x, -BFLOAT16_MAX, BFLOAT16_MAX) : x;
        simd_bits rounded = ((simd_bits)x + 0x7fff + ((simd_bits)x >> 16 & 1)) >> 16;
        simd_store_words(2, to, simd_pick_words(simd_is_nan(x), (simd_words){0} + 0x7fff, (simd_words)rounded));
    } else {
        // The sum has no bits left for a fraction, so it rounds to even and leaves the integer in its low bits.
        x = type == ISA_INT8 ? clamp(x, INT8_MIN, INT8_MAX) : clamp(x, 0, UINT8_MAX);
        simd_store_words(1, to, (simd_words)(x + 0x1.8p23F));
    }
}

// Lanes that compare in no way come out as all ones, which is a NaN.
SIMD_INLINE simd_reals extreme(bool is_max, simd_reals a, simd_reals b)
{
    simd_words x = (simd_words)a;
    simd_words y = (simd_words)b;
    simd_words at_least = a >= b;
    simd_words at_most = a <= b;
    if (is_max) {
        return (simd_reals)((x | ~at_least) & (y | ~at_most));
    }
    return (simd_reals)((x & at_most) | (y & at_least) | ~(at_least | at_most));
}

SIMD_INLINE simd_reals relu(simd_reals x)
{
    return (simd_reals)((simd_words)x & ~(x <= 0.0F));
}

static simd_reals each_lane(float (*function)(float), simd_reals x)
{
    for (int lane = 0; lane < SIMD_LANES; lane++) {
        x[lane] = function(x[lane]);
    }
    return x;
}

// The words of operations.def.
#define NONE (__builtin_trap(), a)
#define HELD(x_) held_as(target, x_, saturates)
#define OLD_TARGET load(target, old)
#define WRAPPING(a_, sign_, b_) (simd_words)((simd_bits)(a_)sign_(simd_bits)(b_))

SIMD_INLINE simd_reals real_result(vector_op op, isa_type target, bool saturates, simd_reals a, simd_reals b,
                                   const uint8_t *old)
{
    switch (op) {
#define OPERATION(name_, kind_, call_, intrinsic_, mnemonic_, shape_, types_, cost_, reals_, integers_, unbounded_)    \
    case VECTOR_##name_:                                                                                               \
        return reals_;
#include "isa/vector/operations.def"
#undef OPERATION
    case VECTOR_COPY:
    case VECTOR_FILL:
    case VECTOR_CONVERT:
        break;
    }
    return a;
}

// Whole host vectors. A step of 0 bytes repeats a source: that is how a scalar comes.
typedef struct {
    uint8_t *target;
    const uint8_t *a, *b;
    size_t target_step, a_step, b_step, steps;
} stretch;

SIMD_INLINE void real_loop(vector_op op, isa_type source, isa_type target, bool saturates, stretch s)
{
    for (size_t i = 0; i < s.steps; i++, s.target += s.target_step, s.a += s.a_step, s.b += s.b_step) {
        simd_reals x = real_result(op, target, saturates, load(source, s.a), load(source, s.b), s.target);
        if (op != VECTOR_CONVERT && source != target && op != VECTOR_FMA) {
            // Arithmetic that narrows finishes in its source type, and has no NaN to hand on.
            x = held_as(source, x, false);
            x = (simd_reals)((simd_words)x & ~simd_is_nan(x));
        }
        store(target, s.target, x, saturates);
    }
}

// A constant operation and type make a loop without branches. The rest share one loop that branches.
SIMD_INLINE bool common_real_loop(vector_op op, isa_type type, bool saturates, stretch s)
{
#define OWN_LOOP(op_)                                                                                                  \
    case op_:                                                                                                          \
        real_loop(op_, type, type, saturates, s);                                                                      \
        return true
    switch (op) {
        OWN_LOOP(VECTOR_ADD);
        OWN_LOOP(VECTOR_SUB);
        OWN_LOOP(VECTOR_MUL);
        OWN_LOOP(VECTOR_DIV);
        OWN_LOOP(VECTOR_MAX);
        OWN_LOOP(VECTOR_RELU);
        OWN_LOOP(VECTOR_EXP);
    default:
        return false;
    }
#undef OWN_LOOP
}

static bool common_conversion_loop(isa_type source, isa_type target, bool saturates, const stretch *s)
{
    if (source == ISA_FLOAT && target == ISA_HALF) {
        real_loop(VECTOR_CONVERT, ISA_FLOAT, ISA_HALF, saturates, *s);
    } else if (source == ISA_FLOAT && target == ISA_BFLOAT16) {
        real_loop(VECTOR_CONVERT, ISA_FLOAT, ISA_BFLOAT16, saturates, *s);
    } else if (source == ISA_HALF && target == ISA_FLOAT) {
        real_loop(VECTOR_CONVERT, ISA_HALF, ISA_FLOAT, saturates, *s);
    } else if (source == ISA_BFLOAT16 && target == ISA_FLOAT) {
        real_loop(VECTOR_CONVERT, ISA_BFLOAT16, ISA_FLOAT, saturates, *s);
    } else {
        return false;
    }
    return true;
}

static void real_stretch(const vector_formula *f, const stretch *s)
{
    bool done = false;
    if (f->op == VECTOR_CONVERT) {
        done = common_conversion_loop(f->source, f->target, f->saturates_reals, s);
    } else if (f->source == ISA_FLOAT && f->target == ISA_FLOAT) {
        done = common_real_loop(f->op, ISA_FLOAT, false, *s);
    } else if (f->source == ISA_HALF && f->target == ISA_HALF) {
        done = common_real_loop(f->op, ISA_HALF, f->saturates_reals, *s);
    }
    if (!done) {
        real_loop(f->op, f->source, f->target, f->saturates_reals, *s);
    }
}

// Each shifts in two steps, because the distance may be the whole width. A signed number keeps its sign.
SIMD_INLINE simd_words shifted_left(const vector_formula *f, simd_words a)
{
    unsigned distance = f->scalar;
    simd_words moved = (simd_words)((simd_bits)a << (distance / 2) << (distance - distance / 2));
    if (f->source != ISA_INT16 && f->source != ISA_INT32) {
        return moved;
    }
    int32_t sign = f->source == ISA_INT16 ? 0x8000 : INT32_MIN;
    return simd_pick_words((simd_words){0} + sign, a, moved);
}

SIMD_INLINE simd_words shifted_right(const vector_formula *f, simd_words a)
{
    unsigned distance = f->scalar;
    if (f->source != ISA_INT16 && f->source != ISA_INT32) {
        return (simd_words)((simd_bits)a >> (distance / 2) >> (distance - distance / 2));
    }
    simd_words kept = a >> (distance / 2) >> (distance - distance / 2);
    return f->rounds_shift && distance > 0 ? kept + (a >> (distance - 1) & 1) : kept;
}

// A sum of two int16_t fits in a lane, and bit 15 is its sign once wrapped.
SIMD_INLINE simd_words relu_of_int16(simd_words sum)
{
    return sum & ((sum & 0x8000) == 0);
}

SIMD_INLINE simd_words integer_result(const vector_formula *f, simd_words a, simd_words b)
{
    switch ((vector_op)f->op) {
#define OPERATION(name_, kind_, call_, intrinsic_, mnemonic_, shape_, types_, cost_, reals_, integers_, unbounded_)    \
    case VECTOR_##name_:                                                                                               \
        return integers_;
#include "isa/vector/operations.def"
#undef OPERATION
    case VECTOR_COPY:
    case VECTOR_FILL:
    case VECTOR_CONVERT:
        break;
    }
    return a;
}

static void integer_stretch(const vector_formula *formula, const stretch *whole)
{
    vector_formula f = *formula;
    stretch s = *whole;
    if (f.op == VECTOR_COPY) {
        memmove(s.target, s.a, s.steps * s.target_step);
        return;
    }
    for (size_t i = 0; i < s.steps; i++, s.target += s.target_step, s.a += s.a_step, s.b += s.b_step) {
        simd_words x = integer_result(&f, simd_load_words(f.source, s.a), simd_load_words(f.source, s.b));
        simd_store_words(s.target_step / SIMD_LANES, s.target, x);
    }
}

SIMD_INLINE size_t element_bytes(isa_type type)
{
    switch (type) {
    case ISA_INT8:
    case ISA_UINT8:
        return 1;
    case ISA_INT32:
    case ISA_UINT32:
    case ISA_FLOAT:
        return 4;
    default:
        return 2;
    }
}

// Runs the whole vectors in place, and the lanes left over on a copy, so that no byte beyond them is touched.
SIMD_INLINE void run(void (*loop)(const vector_formula *, const stretch *), const vector_formula *f, uint8_t *target,
                     const uint8_t *a, const uint8_t *b, size_t lanes)
{
    size_t source_bytes = element_bytes(f->source);
    size_t target_bytes = element_bytes(f->target);
    simd_bits scalar = (simd_bits){0} | (uint32_t)(source_bytes == 2 ? (f->scalar & 0xffff) * 0x10001 : f->scalar);
    stretch s = {.target = target,
                 .a = a ? a : (const uint8_t *)&scalar,
                 .b = b ? b : (const uint8_t *)&scalar,
                 .target_step = SIMD_LANES * target_bytes,
                 .a_step = a ? SIMD_LANES * source_bytes : 0,
                 .b_step = b ? SIMD_LANES * source_bytes : 0,
                 .steps = lanes / SIMD_LANES};
    loop(f, &s);
    size_t left = lanes % SIMD_LANES;
    if (left == 0) {
        return;
    }
    simd_bits copies[3] = {{0}};
    uint8_t *last = target + s.steps * s.target_step;
    memcpy(&copies[0], last, left * target_bytes);
    memcpy(&copies[1], s.a + s.steps * s.a_step, left * source_bytes);
    memcpy(&copies[2], s.b + s.steps * s.b_step, left * source_bytes);
    s.target = (uint8_t *)&copies[0];
    s.a = (const uint8_t *)&copies[1];
    s.b = (const uint8_t *)&copies[2];
    s.steps = 1;
    loop(f, &s);
    memcpy(last, &copies[0], left * target_bytes);
}

static void run_reals(const void *formula, uint8_t *target, const uint8_t *a, const uint8_t *b, size_t lanes)
{
    run(real_stretch, formula, target, a, b, lanes);
}

static void run_integers(const void *formula, uint8_t *target, const uint8_t *a, const uint8_t *b, size_t lanes)
{
    run(integer_stretch, formula, target, a, b, lanes);
}

// One level of the tree: `results` floats, each from two neighbours of type `from`.
SIMD_INLINE void fold_level(vector_op op, isa_type from, isa_type held, bool saturates, uint8_t *to,
                            const uint8_t *source, size_t results)
{
    size_t step = SIMD_LANES * element_bytes(from);
    for (size_t i = 0; i < results; i += SIMD_LANES, source += 2 * step, to += sizeof(simd_reals)) {
        simd_reals low = load(from, source);
        simd_reals high = load(from, source + step);
        simd_reals a = __builtin_shufflevector(low, high, SIMD_EVEN_LANES);
        simd_reals b = __builtin_shufflevector(low, high, SIMD_ODD_LANES);
        simd_reals x = op == VECTOR_ADD ? held_as(held, a + b, saturates) : extreme(op == VECTOR_MAX, a, b);
        memcpy(to, &x, sizeof x);
    }
}

static void fold(const vector_formula *f, uint8_t *results, const uint8_t *source, size_t lanes, unsigned group,
                 uint8_t *scratch)
{
    for (isa_type from = f->source; group > 1; group /= 2, from = ISA_FLOAT, source = scratch) {
        lanes /= 2;
        if (f->source == ISA_FLOAT && f->op == VECTOR_ADD) {
            fold_level(VECTOR_ADD, ISA_FLOAT, ISA_FLOAT, false, scratch, source, lanes);
        } else if (from == ISA_FLOAT && f->op == VECTOR_MAX) {
            fold_level(VECTOR_MAX, ISA_FLOAT, ISA_FLOAT, false, scratch, source, lanes);
        } else {
            fold_level(f->op, from == ISA_HALF ? ISA_HALF : ISA_FLOAT, f->source, f->saturates_reals, scratch, source,
                       lanes);
        }
    }
    vector_formula narrow = *f;
    narrow.op = VECTOR_CONVERT;
    narrow.source = ISA_FLOAT;
    run_reals(&narrow, results, scratch, NULL, lanes);
}

const vector_loops SIMD_LOOPS = {.reals = run_reals, .integers = run_integers, .fold = fold};
